"""Recordings: a header, then the engine's events, as JSON Lines."""
