"""Short formulas for polynomials: products, and products plus a constant.

The second is the form of a chain of channels, whose expansion is exponentially longer.
"""

from __future__ import annotations

from functools import lru_cache
from typing import Any

from diagrammar.diagrams.spaces import Scalar
from diagrammar.semantics.scalars.polynomials import Field, Quotient, factors, rational
from diagrammar.semantics.scalars.values import from_sympy

_SHORT = 4

_field = lru_cache(maxsize=32)(Field)


def short_formula(top: Any, bottom: Any, variables: tuple[Scalar, ...]) -> Scalar:
    field, common = _field(variables), top.gcd(bottom)
    top, bottom = top / common, bottom / common
    if bottom.is_constant() and (constant := _offset(top / bottom)) is not None:
        rest = field.factored(Quotient(top - constant * bottom, bottom))
        return rational(constant) + rest
    return from_sympy(field.factored(Quotient(top, bottom)))


def _offset(polynomial: Any) -> Any:
    """A constant c that leaves a much shorter product, or None.

    If p = c + f g and f lacks x or is repeated, then f divides ∂p/∂x, and p mod f is c.
    """
    if len(polynomial) <= _SHORT:
        return None
    variable = next(index for index, degree in enumerate(polynomial.degrees()) if degree)
    divisors = [factor for factor, _ in factors(polynomial.derivative(variable))[1]]
    for factor in sorted((factor for factor in divisors if len(factor) > 1), key=len)[:_SHORT]:
        rest = polynomial % factor
        if rest.is_constant() and not rest.is_zero():
            length = _length(polynomial - rest) + 1
            if length <= 3 * len(divisors) or length < _length(polynomial):
                return rest.coefficient(0)
    return None


def _length(polynomial: Any) -> int:
    return sum(len(factor) for factor, _ in factors(polynomial)[1])
