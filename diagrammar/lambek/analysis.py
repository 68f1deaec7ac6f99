"""The readings of a sentence or sequent in one calculus: whether there are any, how many, which.

Every proof in AB is one in NL, every one in NL is one in L, and every one in L is one in L* and LP.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from diagrammar.errors import InputError
from diagrammar.lambek.chart import Chart
from diagrammar.lambek.lattice import Lattice
from diagrammar.lambek.readings import Reading
from diagrammar.lambek.search import Forest
from diagrammar.lambek.types import Calculus, Product, Slash, Type, subtypes
from diagrammar.limits import Budget

SEARCH_STEPS = 25_000_000
_STEPS_PER_LINK = 40


class Analysis:
    """Each question may raise `OutOfWork`. Readings come in the same order on every run."""

    def __init__(
        self, lattice: Lattice, calculus: Calculus = Calculus.L, budget: Budget | None = None
    ) -> None:
        if calculus is Calculus.AB and lattice.has_product:
            raise InputError("AB has no product", hint="curry the type, or work in NL or L")
        self.lattice, self.calculus = lattice, calculus
        self._budget = budget or Budget(SEARCH_STEPS, f"the proof search in {calculus}")

    @cached_property
    def witness(self) -> Reading | None:
        """Any one reading, found the quickest way."""
        if self.calculus is Calculus.LP:
            for linking in self._chart.linkings():
                return Reading(self.lattice, self.calculus, linking)
        return next(self.readings(), None)

    def count(self) -> int:
        if self._forest_is_exact:
            return self._forest.count()
        return sum(1 for _ in self._charged())

    def readings(self) -> Iterator[Reading]:
        seen = set()
        exact = self._forest_is_exact
        for linking in self._forest.linkings():
            reading = Reading(self.lattice, self.calculus, linking)
            if not exact:
                self._budget.spend(_STEPS_PER_LINK * len(linking))
                if reading.clash or (key := tuple(sorted(linking))) in seen:
                    continue
                seen.add(key)
            yield reading

    def reading(self, number: int) -> Reading:
        """Counting from 1."""
        found = 0
        for found, reading in enumerate(self._charged(), 1):
            if found == number:
                return reading
        there_are = "there is 1 reading" if found == 1 else f"there are {found} readings"
        raise InputError(f"there is no reading {number}", hint=there_are)

    def _charged(self) -> Iterator[Reading]:
        for reading in self.readings():
            self._budget.spend(4 * len(reading.linking))
            yield reading

    @cached_property
    def _chart(self) -> Chart:
        return Chart(self.lattice, self.calculus, self._budget)

    @cached_property
    def _forest(self) -> Forest:
        if self.calculus is Calculus.LP:
            from diagrammar.lambek.commutative import CommutativeForest

            return CommutativeForest(self.lattice, self._budget)
        if self.calculus is Calculus.NL and self._chart.derives_from(0):
            from diagrammar.lambek.nonassociative import NonassociativeForest

            edges = self._chart.used_edges() - {len(self.lattice.word_edges)}
            return NonassociativeForest(self.lattice, edges, self._budget)
        return self._chart

    @cached_property
    def _forest_is_exact(self) -> bool:
        """Whether each of its trees is a reading, and a different one."""
        if self.calculus not in (Calculus.NL, Calculus.LP):
            return True
        repeats = self.calculus is Calculus.LP and any(
            _returns_product(edge.entry.type) for edge in self.lattice.edges
        )
        return not repeats and not self.lattice.has_features


def _returns_product(whole: Type) -> bool:
    parts = subtypes(whole)
    return any(isinstance(part, Slash) and isinstance(part.result, Product) for part in parts)
