"""Measurements for docs/measurements.md. Run each as `./run python -m benchmarks.NAME`."""
