"""Sheets of exercises, drawn at random, with worked solutions."""
