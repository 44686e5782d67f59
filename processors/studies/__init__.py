"""The published studies, each a short declaration on top of `run`, `compare` and `analyze`."""
