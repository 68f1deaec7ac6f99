"""Equations, axioms and lemmas in `.diag` files, and exchange with DisCoPy."""
