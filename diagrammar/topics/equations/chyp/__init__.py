"""Declares the generators, terms and rules of chyp files, and runs their proofs."""
