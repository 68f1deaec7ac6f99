"""A scalar is a `Fraction`, or a sympy expression for anything else. Fractions load no library."""

from __future__ import annotations

import sys
from fractions import Fraction
from functools import lru_cache
from typing import TypeGuard

from diagrammar.errors import InputError
from diagrammar.numbers.exact import Formula, Node, Scalar, Symbol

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


def is_constant(scalar: Scalar | int) -> bool:
    return isinstance(scalar, Fraction | int) or not symbols_of(scalar)


def varies(scalar: Scalar | int) -> TypeGuard[Formula]:
    """Whether it has a parameter, and so is a formula."""
    return not is_constant(scalar)


@lru_cache(maxsize=1 << 16)
def symbols_of(formula: Node) -> frozenset[Symbol]:
    """`free_symbols`, which would visit a shared part once for each of its uses."""
    if formula.is_Add or formula.is_Mul or formula.is_Pow or formula.is_Relational:
        return frozenset().union(*map(symbols_of, formula.args))
    return frozenset(formula.free_symbols)


def infinity() -> Formula:
    import sympy

    unbounded: Formula = sympy.oo
    return unbounded


def infinite_sign(scalar: Scalar | int) -> int:
    """1 for `oo`, -1 for `-oo`, and 0 for anything else."""
    if isinstance(scalar, Fraction | int) or not scalar.is_Number or scalar.is_finite:
        return 0
    return 1 if scalar.is_extended_positive else -1


def to_sympy(scalar: Scalar | int) -> Formula:
    import sympy

    if isinstance(scalar, Fraction | int):
        number: Formula = sympy.Rational.from_coprime_ints(scalar.numerator, scalar.denominator)
        if scalar.numerator.bit_length() > LONG_BITS or scalar.denominator.bit_length() > LONG_BITS:
            settle_signs(number)
        return number
    if not issubclass(type(scalar), sympy.Basic):
        raise TypeError(f"{scalar!r} is not an exact number")
    return scalar


def settle_signs(formula: Formula) -> None:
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


def fraction(rational: Formula) -> Fraction:
    return Fraction(int(rational.p), int(rational.q))


def from_sympy(expression: Scalar | int) -> Scalar:
    """A `Fraction` if the expression is a rational number, and otherwise itself."""
    if isinstance(expression, Fraction | int):
        return Fraction(expression)
    if expression.is_Rational:
        return fraction(expression)
    import sympy

    if expression is sympy.nan or expression is sympy.zoo:
        raise Undefined("the value is undefined", hint="it divides by zero, or is `oo - oo`")
    return expression
