"""The command line and the screens of rinc-tui."""
