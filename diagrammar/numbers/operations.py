"""Arithmetic on the extended reals. It never gives nan or a complex number, and limits sizes.

An operation on constants raises `Undefined` where it has no value. On formulas it appends to
`nonzero` the scalars that vanish where it has none, since sympy cancels `a/a` and `sqrt(a)^2`.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from math import log2
from typing import Any, TypeAlias

from diagrammar import limits
from diagrammar.errors import LimitError, NoValue
from diagrammar.numbers.exact import Scalar
from diagrammar.numbers.values import (
    Undefined,
    from_sympy,
    infinite_sign,
    infinity,
    is_constant,
    to_sympy,
)

Guards: TypeAlias = list[Scalar] | None

NUMBER_BITS = int(limits.NUMBER_DIGITS * log2(10)) + 1
HALF = Fraction(1, 2)

# The signs of `left - right` that satisfy each comparison.
SIGNS = {
    "==": frozenset({0}),
    "!=": frozenset({-1, 1}),
    "<": frozenset({-1}),
    "<=": frozenset({-1, 0}),
    ">": frozenset({1}),
    ">=": frozenset({0, 1}),
}


def sign(constant: Scalar) -> int:
    """-1, 0 or 1, decided exactly. Raises `NoValue` if the constant cannot be told from 0."""
    if isinstance(constant, Fraction | int):
        return (constant.numerator > 0) - (constant.numerator < 0)
    from diagrammar.numbers.constants import decide_sign

    return decide_sign(constant)[0]


def order(left: Scalar, right: Scalar) -> int:
    """The sign of `left - right`, for constants. An infinity equals itself."""
    if infinite_sign(left) or infinite_sign(right):
        return sign(infinite_sign(left) - infinite_sign(right))
    if isinstance(left, Fraction) and isinstance(right, Fraction):
        return (left > right) - (left < right)
    return sign(to_sympy(left) - to_sympy(right))


def negate(scalar: Scalar) -> Scalar:
    return -scalar


def add(terms: Sequence[Scalar], nonzero: Guards = None) -> Scalar:
    total, formulas = Fraction(0), []
    for term in terms:
        if isinstance(term, Fraction):
            total = allowed(total + term)
        else:
            formulas.append(term)
    if not formulas:
        return total
    import sympy

    from diagrammar.numbers.domains import require_sum

    infinities = {infinite_sign(term) for term in formulas} - {0}
    if len(infinities) == 2:
        raise Undefined("`oo - oo` is undefined", hint="compare the two values instead")
    require_sum(formulas, nonzero)
    if infinities:
        return infinities.pop() * sympy.oo
    return allowed(sympy.Add(to_sympy(total), *formulas))


def multiply(factors: Sequence[Scalar], nonzero: Guards = None, absorb: bool = False) -> Scalar:
    """With `absorb`, 0 · ∞ is 0, as in 0 log 0. Without, it is undefined."""
    total, formulas = Fraction(1), []
    for factor in factors:
        if isinstance(factor, Fraction):
            total = allowed(total * factor)
        else:
            formulas.append(factor)
    if not formulas:
        return total
    import sympy

    product = allowed(
        sympy.Mul(to_sympy(total), *(infinite_sign(factor) or factor for factor in formulas))
    )
    if not any(map(infinite_sign, formulas)):
        return product
    if is_constant(product):
        direction = sign(product)
        if not direction and not absorb:
            raise Undefined("`0 * oo` is undefined")
        return direction * sympy.oo if direction else Fraction(0)
    from diagrammar.numbers.domains import by_sign, require

    if not absorb:
        require(product, "!=", "`0 * oo` is undefined", nonzero)
    return by_sign(product, -sympy.oo, Fraction(0), sympy.oo)


def divide(top: Scalar, bottom: Scalar, nonzero: Guards = None) -> Scalar:
    if infinite_sign(top) and infinite_sign(bottom):
        raise Undefined("`oo / oo` is undefined")
    if not isinstance(top, Fraction) and not isinstance(bottom, Fraction):
        from diagrammar.numbers.domains import require_quotient

        require_quotient(top, bottom, nonzero)
    return multiply([top, power(bottom, Fraction(-1), nonzero)])


def power(base: Scalar, exponent: Scalar, nonzero: Guards = None) -> Scalar:
    """0^0 is 1. A negative base needs a whole exponent."""
    if isinstance(base, Fraction) and isinstance(exponent, Fraction) and exponent.denominator == 1:
        if not base and exponent < 0:
            raise Undefined("division by zero")
        allow_bits(abs(exponent) * Fraction(log2(max(abs(base.numerator), base.denominator))))
        return base**exponent.numerator
    from diagrammar.numbers.functions import general_power

    return general_power(base, exponent, nonzero)


def logarithm(argument: Scalar, base: Scalar | None = None, nonzero: Guards = None) -> Scalar:
    """Natural, if there is no base. The logarithm of 0 is -∞."""
    if isinstance(argument, Fraction) and argument > 0 and base == 2:
        from diagrammar.numbers.logarithms import LogSum

        return LogSum.of([(1, argument)]).scalar()
    from diagrammar.numbers.functions import general_logarithm

    return general_logarithm(argument, base, nonzero)


def absolute(scalar: Scalar) -> Scalar:
    if is_constant(scalar):
        return -scalar if sign(scalar) < 0 else scalar
    from diagrammar.numbers.domains import magnitude

    return allowed(magnitude(scalar))


def maximum(scalars: Sequence[Scalar]) -> Scalar:
    return _extreme(scalars, 1)


def minimum(scalars: Sequence[Scalar]) -> Scalar:
    return _extreme(scalars, -1)


def _extreme(scalars: Sequence[Scalar], direction: int) -> Scalar:
    best, formulas = None, []
    for scalar in dict.fromkeys(scalars):
        if not is_constant(scalar):
            formulas.append(scalar)
            continue
        try:
            best = scalar if best is None or order(scalar, best) == direction else best
        except NoValue:
            formulas.append(to_sympy(scalar))
    if best is not None:
        if not formulas or infinite_sign(best) == direction:
            return best
        if not infinite_sign(best):
            formulas.append(to_sympy(best))
    from diagrammar.numbers.domains import extreme_formula

    return allowed(extreme_formula(formulas, direction))


def floor(scalar: Scalar) -> Scalar:
    if isinstance(scalar, Fraction):
        return Fraction(scalar.numerator // scalar.denominator)
    if is_constant(scalar):
        from diagrammar.numbers.constants import whole_part

        return scalar if infinite_sign(scalar) else Fraction(whole_part(scalar))
    import sympy

    return scalar if scalar.is_integer else sympy.floor(scalar, evaluate=False)


def modulo(scalar: Scalar, modulus: Scalar, nonzero: Guards = None) -> Scalar:
    """The remainder has the sign of the modulus."""
    if isinstance(scalar, Fraction) and isinstance(modulus, Fraction) and modulus:
        return scalar % modulus
    if infinity() in (scalar, -scalar, modulus, -modulus):
        raise Undefined("`mod` needs finite numbers")
    return add([scalar, -multiply([modulus, floor(divide(scalar, modulus, nonzero))])])


def allowed(scalar: Any) -> Scalar:
    """The scalar, if it is real and within the limits of size."""
    if isinstance(scalar, Fraction):
        allow_bits(max(scalar.numerator.bit_length(), scalar.denominator.bit_length()))
        return scalar
    from diagrammar.numbers.sizes import allow_formula

    allow_formula(scalar)
    return from_sympy(scalar)


def allow_bits(bits: Fraction | int) -> None:
    if bits > NUMBER_BITS:
        message = f"the number passes the limit of {limits.NUMBER_DIGITS:,} digits"
        raise LimitError(message, hint="work with its logarithm")
