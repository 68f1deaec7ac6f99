"""Finite kernels in a file: their bodies, queries, conditioning and BIF networks."""
