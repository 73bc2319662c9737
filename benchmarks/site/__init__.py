"""What the site costs: `python -m benchmarks.site --json`. docs/performance.md has the method."""
