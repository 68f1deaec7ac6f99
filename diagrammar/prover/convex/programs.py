"""Linear programs over a region. Constraints that share no variable are solved apart."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import NamedTuple

from diagrammar.errors import CertificateError
from diagrammar.groups import connected
from diagrammar.prover.linear import Constraint, Status, minimise
from diagrammar.semantics.convex.regions import Region
from diagrammar.trusted.convex import Assignment, Multipliers
from diagrammar.trusted.rows import Row, variables_of


class Answer(NamedTuple):
    """With no point, the multipliers sum to a contradiction; with one, to the least value."""

    point: Assignment | None
    multipliers: Multipliers
    value: Fraction = Fraction(0)


def solve(
    rows: Sequence[Row], objective: Mapping[int, int], fixed: Assignment | None = None
) -> Answer:
    known = fixed or {}
    constraints = [
        Constraint(
            {v: a for v, a in terms if v not in known},
            bound - sum(a * known[v] for v, a in terms if v in known),
            equality,
        )
        for terms, bound, equality in rows
    ]
    solution = minimise(objective, constraints)
    if solution.status is Status.UNBOUNDED:
        raise CertificateError("the region is not bounded")
    multipliers = {rows[position]: y for position, y in solution.multipliers.items()}
    point = solution.point if solution.status is Status.OPTIMAL else None
    return Answer(point, multipliers, solution.value)


def blocks(region: Region) -> list[list[Row]]:
    """Groups of rows that share no hidden variable."""
    visible = region.width
    return connected(region.rows, lambda row: [v for v in row.variables if v >= visible])


class Program:
    def __init__(self, region: Region) -> None:
        self.region, self.rows = region, frozenset(region.rows)
        self.parts = connected(region.rows, lambda row: row.variables)
        self._part_of = {v: at for at, part in enumerate(self.parts) for v in variables_of(part)}

    @cached_property
    def sample(self) -> Answer:
        """Any point of the region, or why there is none."""
        point: dict[int, Fraction] = {}
        for part in self.parts:
            answer = solve(part, {})
            if answer.point is None:
                return answer
            point.update(answer.point)
        return Answer(point, {})

    @cached_property
    def hidden(self) -> list[list[int]]:
        """The hidden variables of each block."""
        visible = self.region.width
        return [[v for v in variables_of(rows) if v >= visible] for rows in blocks(self.region)]

    @property
    def empty(self) -> bool:
        return self.sample.point is None

    def around(self, variables: Iterable[int]) -> list[Row]:
        """The rows that bear on these variables, given that the region is not empty."""
        wanted = sorted({self._part_of[variable] for variable in variables})
        return [row for at in wanted for row in self.parts[at]]

    def lowest(self, terms: Iterable[tuple[int, int]]) -> tuple[Assignment, Multipliers, Fraction]:
        """Where a linear form is least on a region that is not empty, the proof, and its value."""
        objective = dict(terms)
        point, multipliers, value = solve(self.around(objective), objective)
        assert point is not None and self.sample.point is not None
        return {**self.sample.point, **point}, multipliers, value

    def extent(self, variable: int) -> tuple[Fraction, Fraction]:
        return self.lowest([(variable, 1)])[2], -self.lowest([(variable, -1)])[2]


program_of = lru_cache(maxsize=64)(Program)
