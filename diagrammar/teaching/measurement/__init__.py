"""Measuring a language model on a table of contexts, and reporting the result."""
