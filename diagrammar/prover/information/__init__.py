"""Searches for proofs of information inequalities, and for distributions that break them."""
