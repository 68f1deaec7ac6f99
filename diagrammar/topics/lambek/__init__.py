"""Grammars in a file: atoms, words, sequents, derivations and meanings."""
