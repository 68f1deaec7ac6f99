"""Fractions as text, exactly and in decimals."""

from __future__ import annotations

import sys
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from fractions import Fraction

from diagrammar.display import Display

SHORT_DENOMINATOR = 1000
SHOWN_DIGITS = 400
DECIMAL_PLACES = 6


def fraction_text(scalar: Fraction | int) -> str:
    top = _digits(scalar.numerator)
    return top if scalar.denominator == 1 else f"{top}/{_digits(scalar.denominator)}"


def display_fraction(scalar: Fraction, decimals: bool = True) -> Display:
    top, bottom = (_shortened(_digits(abs(part))) for part in scalar.as_integer_ratio())
    sign = "-" if scalar < 0 else ""
    text, latex = sign + top, sign + top
    if bottom != "1":
        text, latex = f"{text}/{bottom}", rf"{sign}\frac{{{top}}}{{{bottom}}}"
    exact = Display(text, latex.replace("…", r"\ldots "), nearest_float(scalar))
    long = scalar.denominator > SHORT_DENOMINATOR or "…" in text
    return with_decimals(exact, scalar) if long and decimals else exact


def with_decimals(exact: Display, near: Fraction) -> Display:
    decimals = decimal_text(near)
    mantissa, _, exponent = decimals.partition("e")
    latex = rf"{mantissa} \times 10^{{{exponent}}}" if exponent else mantissa
    return Display(f"{exact.text} ≈ {decimals}", rf"{exact.latex} \approx {latex}", exact.number)


def decimal_text(value: Fraction, digits: int = DECIMAL_PLACES, rounding: str | None = None) -> str:
    """`digits` significant digits. `rounding` is one of the `decimal` module's modes."""
    context = Context(digits, rounding, MIN_EMIN, MAX_EMAX)
    rounded = context.divide(Decimal(value.numerator), Decimal(value.denominator))
    return format(rounded, "g").replace("e+", "e")


def nearest_float(value: Fraction) -> float | None:
    return float(value) if abs(value) <= sys.float_info.max else None


def _digits(integer: int) -> str:
    # `str` refuses an integer of more than 4,300 digits.
    return str(Decimal(integer))


def _shortened(digits: str) -> str:
    return digits if len(digits) <= SHOWN_DIGITS else f"{digits[:20]}…{digits[-20:]}"
