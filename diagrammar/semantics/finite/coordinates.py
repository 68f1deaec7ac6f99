"""Coordinates in which a long chain of channels has short polynomials.

The rows of a composite differ by the product of its channels' differences, as in (1 - 2a)(1 - 2b)….
In a, b, … that has 2ⁿ terms. With each difference as a variable, it has one.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction

from diagrammar.numbers.exact import Formula, Scalar, Symbol
from diagrammar.numbers.values import to_sympy

_PLAIN_PARAMETERS = 8


class Coordinates:
    """One file's choice. `forms` maps a parameter to the linear form that takes its place."""

    def __init__(self) -> None:
        self.seen: set[Symbol] = set()
        self.forms: dict[Symbol, Formula] = {}

    def admit(self, rows: Sequence[Mapping[int, Scalar]]) -> Mapping[Symbol, Formula]:
        """The forms for a new table. A parameter's coordinate is fixed when it is first met."""
        formulas = {x for row in rows for x in row.values() if not isinstance(x, Fraction | int)}
        fresh = {symbol for formula in formulas for symbol in formula.free_symbols} - self.seen
        if fresh and len(rows) > 1 and len(self.seen) >= _PLAIN_PARAMETERS:
            form = _linear_difference(rows[0], rows[1])
            if form is not None and form.free_symbols <= fresh:
                self.forms[max(form.free_symbols, key=lambda symbol: symbol.name)] = form
        self.seen |= fresh
        return self.forms


def _linear_difference(first: Mapping[int, Scalar], second: Mapping[int, Scalar]) -> Formula | None:
    for column in sorted({*first, *second}):
        difference = to_sympy(first.get(column, 0) - second.get(column, 0))
        linear = all(part.is_Symbol or part == 1 for part in difference.as_coefficients_dict())
        if difference.is_Add and linear:
            return difference
    return None
