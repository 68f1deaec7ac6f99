"""Scopes, contexts, values and the table of built-ins. It knows no topic."""
