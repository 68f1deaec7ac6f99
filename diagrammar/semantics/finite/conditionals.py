"""A conditional as a kernel at every point of the parameters.

A row with weights N and evidence E = ΣN is N/E where E is not 0, and is arbitrary elsewhere. Each
entry of a row whose evidence may vanish is then one more variable v of the table's polynomials.
The weights vanish with their sum, so E·v = N everywhere, and that removes v where it is harmless.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from diagrammar.numbers.exact import Scalar
from diagrammar.semantics.finite import polynomials
from diagrammar.semantics.finite.polynomials import Entry
from diagrammar.semantics.finite.table import FiniteSpaces, Table, size

ENTRIES = 1_000
"""The most entries that become variables. Rows past that stay 0/0, and no value may need them."""


@dataclass(frozen=True, eq=False)
class Conditional:
    """Row `i` of the joint is its stretch of `weights` over `scales[i]`.

    The table has the `columns` of each row: all, or those of an event, as in `P(y = 1 | x)`.
    """

    dom: FiniteSpaces
    cod: FiniteSpaces
    weights: Sequence[Entry]
    scales: Sequence[Entry]
    columns: range
    outcomes: FiniteSpaces
    """The spaces whose values name the joint's columns."""

    @classmethod
    def of(cls, joint: Table) -> Conditional:
        columns = range(joint.width)
        return cls(joint.dom, joint.cod, joint.numerators, joint.denominators, columns, joint.cod)

    @property
    def width(self) -> int:
        return len(self.weights) // len(self.scales)

    def _row(self, row: int) -> Sequence[Entry]:
        return self.weights[row * self.width : (row + 1) * self.width]

    @cached_property
    def ratios(self) -> Table:
        """Each row over its sum, which is right only where the row has evidence."""
        rows = [self._row(row) for row in range(size(self.dom))]
        totals = [0 if polynomials.vanishes(x) else x for x in map(polynomials.total, rows)]
        tops = [
            row[at] if total != 0 else 0
            for row, total in zip(rows, totals, strict=True)
            for at in self.columns
        ]
        return Table(self.dom, self.cod, tops, totals)

    @cached_property
    def evidence(self) -> tuple[Scalar, ...]:
        """For each row, a scalar that is 0 just where the row has no evidence."""
        return tuple(map(_with_same_zeros, self.ratios.denominators))

    @cached_property
    def table(self) -> Table:
        """Rows that never have evidence stay 0/0, since few values need them."""
        varying = [row for row, x in enumerate(self.evidence) if not isinstance(x, Fraction)]
        return self._with_variables(varying)

    @cached_property
    def filled(self) -> Table:
        lacking = [row for row, x in enumerate(self.evidence) if x != 1]
        return self._with_variables(lacking) if self._allows(lacking) else self.table

    def substituted(self, value: Callable[[Scalar], Scalar]) -> Conditional:
        rows = [
            [value(polynomials.scalar(weight, scale)) for weight in self._row(row)]
            for row, scale in enumerate(self.scales)
        ]
        weights, scales = polynomials.over_denominators(
            [*map(dict, map(enumerate, rows))], self.width
        )
        return replace(self, weights=weights, scales=scales)

    def _allows(self, rows: Collection[int]) -> bool:
        return len(rows) * (self.width - 1) <= ENTRIES

    def _with_variables(self, rows: Collection[int]) -> Table:
        ratios, count = self.ratios, len(self.columns)
        if not rows:
            return replace(ratios, conditional=self)
        tops, bottoms = list(ratios.numerators), list(ratios.denominators)
        if self._allows(rows):
            made = self._variables(rows)
            ring = polynomials.ring_of([*self.weights, *(x for row in made for x in row)])
            tops, bottoms = ([polynomials.into(ring, x) for x in xs] for xs in (tops, bottoms))
            for row, entries in zip(rows, made, strict=True):
                entries = [polynomials.into(ring, entry) for entry in entries]
                entries.append(1 - polynomials.total(entries))
                tops[row * count : (row + 1) * count] = [entries[at] for at in self.columns]
                bottoms[row] = 1
        else:
            for row in rows:
                tops[row * count : (row + 1) * count], bottoms[row] = [0] * count, 0
        return Table(self.dom, self.cod, tops, bottoms, conditional=self)

    def _variables(self, rows: Collection[int]) -> list[list[Entry]]:
        """The entries of these rows, but for the last of each."""
        from diagrammar.numbers.domains import choose, condition
        from diagrammar.semantics.finite import choices

        scales = (scale for scale in self.scales for _ in range(self.width))
        values = tuple(map(polynomials.scalar, self.weights, scales))
        joint, made = choices.Joint(self.dom, self.outcomes, values), []
        for row in rows:
            total, free = self.ratios.denominators[row], choices.arbitrary_row(joint, row)[:-1]
            if total == 0:
                made.append([top for top, _ in polynomials.quotients(free)])
                continue
            test = condition(self.evidence[row], "!=", 0)
            made.append(
                [
                    polynomials.share(choose(test, polynomials.scalar(top, total), x), top, total)
                    for top, x in zip(self._row(row), free, strict=False)
                ]
            )
        return made


def _with_same_zeros(total: Entry) -> Scalar:
    if isinstance(total, int):
        return Fraction(total != 0)
    from diagrammar.semantics.finite.choices import vanishing_part

    return vanishing_part(polynomials.scalar(total))
