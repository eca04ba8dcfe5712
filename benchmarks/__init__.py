"""Speed and memory. Run them all with `python -m benchmarks`."""
