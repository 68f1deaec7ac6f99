"""Conceptual spaces and narratives in the language."""
