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


class _ShortField(Field):
    def formula(self, polynomial: Any) -> Any:
        """If p = c + f g and f lacks x, then f divides ∂p/∂x, and p leaves c on division by f."""
        if len(polynomial) > _SHORT:
            variable = next(index for index, degree in enumerate(polynomial.degrees()) if degree)
            candidates = [factor for factor, _ in factors(polynomial.derivative(variable))[1]]
            for factor in sorted((f for f in candidates if len(f) > 1), key=len)[:_SHORT]:
                rest = polynomial % factor
                if rest.is_constant() and not rest.is_zero():
                    shifted = Quotient(polynomial - rest, polynomial.context().constant(1))
                    if len(found := factors(shifted.top)[1]) > 1 or found[0][1] > 1:
                        return rational(rest.coefficient(0)) + self.factored(shifted)
        return super().formula(polynomial)


_field = lru_cache(maxsize=32)(_ShortField)


def short_formula(top: Any, bottom: Any, variables: tuple[Scalar, ...]) -> Scalar:
    common = top.gcd(bottom)
    return from_sympy(_field(variables).factored(Quotient(top / common, bottom / common)))
