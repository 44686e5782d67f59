"""The Python interface. Its public names are those of the rinc_tui package."""
