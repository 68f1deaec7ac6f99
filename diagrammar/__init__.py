"""A language and checker for string diagrams."""
