"""Scalars as text. Fractions load no library."""

from __future__ import annotations

from fractions import Fraction

from diagrammar.display import Display
from diagrammar.numbers.decimals import display_fraction, fraction_text
from diagrammar.numbers.exact import Scalar, Test
from diagrammar.numbers.values import from_sympy

_QUOTED_CHARACTERS = 120


def source_text(scalar: Scalar | int | Test) -> str:
    """Source that has exactly this value."""
    if isinstance(scalar, Fraction | int):
        return fraction_text(scalar)
    from diagrammar.numbers.printing import formula_text

    return formula_text(scalar)


def display(scalar: Scalar | int, decimals: bool = True) -> Display:
    """A short form, with decimals beside a long fraction or an irrational number."""
    scalar = from_sympy(scalar)
    if not isinstance(scalar, Fraction):
        from diagrammar.numbers.printing import display_formula

        return display_formula(scalar, decimals)
    return display_fraction(scalar, decimals)


def brief(scalar: Scalar, decimals: bool = True) -> str:
    """A value's text, cut to fit in a sentence."""
    shown = display(scalar, decimals)
    if len(shown.text) <= _QUOTED_CHARACTERS:
        return shown.text
    return f"about {shown.number:.15g}" if shown.number else f"{shown.text[:60]}…"
