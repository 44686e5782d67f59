"""Stimulus against control."""
