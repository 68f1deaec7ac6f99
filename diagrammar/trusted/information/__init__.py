"""Checks proofs and distributions for claims in `I`, `H` and `D`.

A proof rests on `replay`, the laws in `order`, `diagrams` and `shannon`, and `separation`.
A distribution rests on `witness`, `layers` or `roots`. `claims` has the types that they share.
"""
