"""The files that analyses are written to."""
