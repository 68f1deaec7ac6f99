"""Verdicts on comparisons of scalars, over the ranges of their parameters."""
