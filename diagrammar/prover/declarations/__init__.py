"""Typed constructors of spaces and bodies, which prove that what they make is well formed."""
