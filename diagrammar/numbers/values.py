"""A scalar is a `Fraction`, or a sympy expression for anything else. Fractions load no library."""

from __future__ import annotations

import sys
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeGuard

from diagrammar.display import Display
from diagrammar.errors import InputError
from diagrammar.numbers.exact import Scalar

SHORT_DENOMINATOR = 1000
SHOWN_DIGITS = 400
DECIMAL_PLACES = 6

# A test of primality on a shorter integer takes a few milliseconds.
LONG_BITS = 1_000


class Undefined(InputError):
    """The formula has no value, as `1/0` and `oo - oo` have none."""

    def __init__(self, message: str, hint: str = "treat that case apart, with `if`") -> None:
        super().__init__(message, hint=hint)


def is_scalar(value: object) -> TypeGuard[Scalar]:
    if isinstance(value, Fraction):
        return True
    sympy = sys.modules.get("sympy")
    return sympy is not None and isinstance(value, sympy.Expr) and not value.is_Matrix


def is_constant(scalar: Scalar) -> bool:
    return isinstance(scalar, Fraction | int) or not symbols_of(scalar)


@lru_cache(maxsize=1 << 16)
def symbols_of(formula: Any) -> frozenset[Any]:
    """`free_symbols`, which would visit a shared part once for each of its uses."""
    if formula.is_Add or formula.is_Mul or formula.is_Pow or formula.is_Relational:
        return frozenset().union(*map(symbols_of, formula.args))
    return frozenset(formula.free_symbols)


def infinity() -> Scalar:
    import sympy

    return sympy.oo


def infinite_sign(scalar: Scalar) -> int:
    """1 for `oo`, -1 for `-oo`, and 0 for anything else."""
    if isinstance(scalar, Fraction | int) or not scalar.is_Number or scalar.is_finite:
        return 0
    return 1 if scalar.is_extended_positive else -1


def to_sympy(scalar: Scalar) -> Any:
    import sympy

    if isinstance(scalar, Fraction | int):
        number = sympy.Rational.from_coprime_ints(scalar.numerator, scalar.denominator)
        if scalar.numerator.bit_length() > LONG_BITS or scalar.denominator.bit_length() > LONG_BITS:
            settle_signs(number)
        return number
    if not isinstance(scalar, sympy.Basic):
        raise TypeError(f"{scalar!r} is not an exact number")
    return scalar


def settle_signs(formula: Any) -> None:
    """Have sympy work out the sign and parity of each long integer in a formula, which it keeps.

    Asked if an integer is negative or even, it tries related facts in random order. One is
    primality, which for a long integer takes hours that cannot be interrupted. Asked first if it
    is positive and if it is odd, it answers at once, and deduces the rest.
    """
    import sympy

    for number in formula.atoms(sympy.Rational):
        # Its neighbours too: sympy compares the argument of `log` or `floor` with 1 and 2.
        near = (abs(part) + step for part in (number.p, number.q) for step in range(-2, 3))
        for integer in (number, *map(sympy.Integer, near)):
            _ = integer.is_positive, integer.is_odd


def from_sympy(expression: Any) -> Scalar:
    """A `Fraction` if the expression is a rational number, and otherwise itself."""
    if isinstance(expression, Fraction | int):
        return Fraction(expression)
    if expression.is_Rational:
        return Fraction(int(expression.p), int(expression.q))
    import sympy

    if expression is sympy.nan or expression is sympy.zoo:
        raise Undefined("the value is undefined", hint="it divides by zero, or is `oo - oo`")
    return expression


def source_text(scalar: Scalar) -> str:
    """Source that has exactly this value."""
    if isinstance(scalar, Fraction | int):
        top = _digits(scalar.numerator)
        return top if scalar.denominator == 1 else f"{top}/{_digits(scalar.denominator)}"
    from diagrammar.numbers.printing import formula_text

    return formula_text(scalar)


def display(scalar: Scalar, decimals: bool = True) -> Display:
    """A short form, with decimals beside a long fraction or an irrational number."""
    scalar = from_sympy(scalar)
    if not isinstance(scalar, Fraction):
        from diagrammar.numbers.printing import display_formula

        return display_formula(scalar, decimals)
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
