"""Exact answers about convex regions, by linear programming."""
