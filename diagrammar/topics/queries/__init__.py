"""Probabilities, conditionals and interventions, read once for every semantics."""
