"""Points, constraints and sums of constraints, in the names of a region's coordinates."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from diagrammar.display import Step
from diagrammar.numbers.text import source_text
from diagrammar.semantics.convex.domains import coordinate_names
from diagrammar.semantics.convex.regions import Region
from diagrammar.trusted.convex import Assignment, Multipliers, consequence
from diagrammar.trusted.rows import Row


class Names:
    """Hidden variables are `#1`, `#2`, …"""

    def __init__(self, region: Region) -> None:
        self.names = coordinate_names(region.dom, region.cod)

    def __getitem__(self, variable: int) -> str:
        hidden = variable - len(self.names) + 1
        return f"#{hidden}" if hidden > 0 else self.names[variable]

    def point(self, point: Assignment) -> str:
        pairs = (f"{name} = {source_text(point[at])}" for at, name in enumerate(self.names))
        return f"({', '.join(pairs)})"

    def row(self, row: Row) -> str:
        """With no minus sign on a variable."""
        left, right = (
            [
                self[v] if abs(a) == 1 else f"{source_text(Fraction(abs(a)))}*{self[v]}"
                for v, a in row.terms
                if a * sign > 0
            ]
            for sign in (1, -1)
        )
        if len(row.terms) == 1:
            [(variable, a)] = row.terms
            operator = "==" if row.equality else ">=" if a > 0 else "<="
            return f"{self[variable]} {operator} {source_text(Fraction(row.bound, a))}"
        if row.bound:
            (right if row.bound > 0 else left).append(source_text(Fraction(abs(row.bound))))
        operator = "==" if row.equality else ">="
        return f"{' + '.join(left) or 0} {operator} {' + '.join(right) or 0}"

    def total(self, multipliers: Multipliers) -> str:
        coefficients, bound = consequence(multipliers, multipliers)
        return self.row(Row.of(coefficients.items(), bound))

    def sum(self, multipliers: Multipliers) -> str:
        terms = (f"{_weight(row, y)} × [{self.row(row)}]" for row, y in multipliers.items())
        return " + ".join(terms) or "always"

    def addition(self, multipliers: Multipliers) -> Iterator[Step]:
        if len(multipliers) == 1:
            yield Step(self.total(multipliers), reason="a constraint of the region")
            return
        for row, weight in multipliers.items():
            yield Step(self.row(row), reason=f"times {_weight(row, weight)}")
        yield Step(self.total(multipliers), reason="their sum, in lowest terms")


def _weight(row: Row, weight: Fraction) -> str:
    """A bound on one variable is printed with its coefficient divided out."""
    return source_text(weight * abs(row.terms[0][1]) if len(row.terms) == 1 else weight)
