"""Equality of diagrams: free laws, concrete tables and counterexamples."""
