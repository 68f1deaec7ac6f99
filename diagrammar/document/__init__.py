"""Runs a file: scopes, an elaborator for each sort, statements, built-ins and importers."""
