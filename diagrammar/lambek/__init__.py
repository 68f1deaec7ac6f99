"""Lambek calculi: types, lexicons, proof search, derivations and terms."""
