"""Measurements behind the figures in docs/. Run them as `python -m benchmarks.NAME`."""
