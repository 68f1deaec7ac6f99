"""A constant to so many decimals, every one of them proved. A half goes away from zero."""

from __future__ import annotations

from decimal import Decimal
from fractions import Fraction

from diagrammar.errors import InputError, NoValue
from diagrammar.numbers.exact import Scalar


def decimals(constant: Scalar, places: int) -> str:
    units = _nearest_integer(constant * 10**places)
    sign, digits, _ = Decimal(units).as_tuple()
    return format(Decimal((sign, digits, -places)), "f")


def _nearest_integer(constant: Scalar) -> int:
    if isinstance(constant, Fraction):
        return int(constant + Fraction(1 if constant > 0 else -1, 2))
    from diagrammar.numbers.constants import whole_part
    from diagrammar.numbers.values import to_sympy

    half = to_sympy(Fraction(1, 2))
    try:
        up = whole_part(constant + half)
        return up if up > 0 else -whole_part(half - constant)
    except NoValue:
        message = "the value is not known well enough to be sure of the last decimal"
        raise InputError(message, hint="ask for another number of decimals") from None
