"""Times diagrammar beside its peers. Run `python -m benchmarks`."""
