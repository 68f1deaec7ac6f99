"""Functors out of diagrams, and the exact numbers that they compute with."""
