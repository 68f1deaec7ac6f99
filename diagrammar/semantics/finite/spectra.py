"""The n-th power of a kernel M for symbolic n, from the factors of its characteristic polynomial.

Each factor has a projector E, a polynomial in M. For a root λ, MⁿE = Σⱼ C(n, j) λⁿ⁻ʲ (M - λ)ʲ E.
For a pair of roots s ± d, MⁿE is a combination of E and (M - s) E.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import sympy
from sympy.polys.matrices import DomainMatrix

from diagrammar.diagrams.spaces import Scalar
from diagrammar.errors import LimitError, NoValue
from diagrammar.semantics.finite.table import Table
from diagrammar.semantics.scalars.domains import choose, condition
from diagrammar.semantics.scalars.polynomials import factored
from diagrammar.semantics.scalars.values import from_sympy, to_sympy

STATES = 64


def closed_power(table: Table, n: Scalar) -> Table:
    """Right for every whole n ≥ 0, where its denominators are not 0."""
    if table.width > STATES:
        raise LimitError(f"a symbolic power passes the limit of {STATES} states")
    matrix = DomainMatrix.from_Matrix(table.matrix(), composite=True).to_field()
    field, x = matrix.domain, sympy.Dummy("x")
    whole = sympy.Poly.from_list(matrix.charpoly(), x, domain=field)
    result = sympy.zeros(table.width)
    for factor, times in whole.factor_list()[1]:
        rest = whole.exquo(factor**times)
        projector = matrix.eval_poly((rest * rest.invert(factor**times)).rep.to_list())
        for weight, part in _parts(matrix, projector, factor.monic(), n):
            result += part.to_Matrix() * weight
    rows = [[from_sympy(entry) for entry in row] for row in result.tolist()]
    return Table.from_rows(table.dom, table.cod, rows)


def _parts(matrix: Any, projector: Any, factor: Any, n: Scalar) -> Iterator[tuple[Any, Any]]:
    field, coefficients = matrix.domain, factor.rep.to_list()
    vanishing = matrix.eval_poly(coefficients)
    if factor.degree() == 1:
        root, order = factored(-field.to_sympy(coefficients[1])), 0
        while not projector.is_zero_matrix:
            if root == 0:
                yield to_sympy(choose(condition(n, "==", order), 1, 0)), projector
            else:
                ways = sympy.Mul(*[(n - j) / (j + 1) for j in range(order)])
                yield ways * root**n / root**order, projector
            projector, order = vanishing * projector, order + 1
    elif factor.degree() == 2 and (vanishing * projector).is_zero_matrix:
        centre = -coefficients[1] / field(2)
        even, odd = _pair(field.to_sympy(centre), field.to_sympy(coefficients[2]), n)
        yield even, projector
        yield odd, matrix.eval_poly([field.one, -centre]) * projector
    else:
        raise NoValue(
            f"no closed form was found for the power: some eigenvalues are the roots of a "
            f"polynomial of degree {factor.degree()}; use a number as the power"
        )


def _pair(centre: Any, product: Any, n: Scalar) -> tuple[Any, Any]:
    """(λⁿ + μⁿ)/2 and (λⁿ - μⁿ)/(λ - μ), in real terms, for roots with this mean and product."""
    square = factored(centre**2 - product)
    real = condition(from_sympy(square), ">=", 0)
    if real is True:
        half = sympy.sqrt(square)
        upper, lower = (centre + half) ** n, (centre - half) ** n
        return (upper + lower) / 2, (upper - lower) / (2 * half)
    if condition(from_sympy(square), "<=", 0) is True:
        radius = sympy.sqrt(factored(product))
        angle = n * sympy.acos(centre / radius)
        return radius**n * sympy.cos(angle), radius**n * sympy.sin(angle) / sympy.sqrt(-square)
    raise NoValue(
        "no closed form was found for the power: two eigenvalues may be real or complex; "
        "give the parameters values or narrower ranges"
    )
