"""Texts as circuits with a lasting wire for each noun, and as state-space models."""
