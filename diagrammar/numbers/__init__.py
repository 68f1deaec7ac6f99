"""Exact extended reals: fractions, formulas in parameters, and certified enclosures."""
