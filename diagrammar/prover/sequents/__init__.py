"""Verdicts on sequents, sentences and written derivations."""
