"""Every feature, timed through the interface that users call. Run `python -m benchmarks.speed`."""
