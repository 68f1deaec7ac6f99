"""Marks the files that students hand in."""
