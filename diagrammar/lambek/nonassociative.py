r"""Normal proofs in NL, over every bracketing of the words.

A structure has a *neutral* type when it is one word or hypothesis, or when one half applies to the
other. It may also be halved by taking apart a product that is its neutral type. Doing that only
when the halves are needed leaves one proof for each class up to βη. Features are ignored here.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from diagrammar.lambek.lattice import Lattice, Link, Occurrence
from diagrammar.lambek.search import Way, all_linkings
from diagrammar.lambek.structure import skeleton
from diagrammar.lambek.types import Over, Product, Slash, Type, Under
from diagrammar.limits import Budget

_STEPS = 5


class _Words(NamedTuple):
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class _Hypothesis:
    """Hypotheses of one type are equal, so that they share their counts."""

    type: Type
    address: int = field(default=0, compare=False)


class _Pair(NamedTuple):
    left: Structure
    right: Structure


Structure: TypeAlias = _Words | _Hypothesis | _Pair
Goal: TypeAlias = tuple[Structure, Occurrence]


class NonassociativeForest:
    def __init__(self, lattice: Lattice, edges: Iterable[int], budget: Budget) -> None:
        """Only these edges of the lattice are used."""
        self._budget = budget
        self._words: dict[Structure, list[Occurrence]] = defaultdict(list)
        for index in sorted(edges):
            start, end, entry = lattice.edges[index]
            word = Occurrence(skeleton(entry.type), lattice.addresses[index])
            self._words[_Words(start, end)].append(word)
        goal = Occurrence(skeleton(lattice.goal), lattice.addresses[-2])
        self._root = _Words(0, lattice.length), goal
        self._neutral: dict[Structure, Counter[Type]] = {}
        self._normal: dict[tuple[Structure, Type], int] = {}
        self._fill(lattice.length)

    def count(self) -> int:
        words, goal = self._root
        return self._proofs(words, goal.type) if words.end else 0

    def linkings(self) -> Iterator[tuple[Link, ...]]:
        return all_linkings(self._ways(self._root) if self.count() else iter(()), self._ways)

    def _fill(self, length: int) -> None:
        """Shorter stretches first, halving each only where one half is a function."""
        ends: dict[int, set[int]] = defaultdict(set)
        starts: dict[int, set[int]] = defaultdict(set)
        for width in range(1, length + 1):
            for start in range(length - width + 1):
                end = start + width
                halves = [(_Words(start, k), _Words(k, end)) for k in ends[start] | starts[end]]
                for found in self._find_neutral(_Words(start, end), halves):
                    if isinstance(found, Over):
                        ends[start].add(end)
                    elif isinstance(found, Under):
                        starts[end].add(start)

    def _types(self, whole: Structure) -> Counter[Type]:
        """How many proofs there are of each neutral type."""
        known = self._neutral.get(whole)
        return self._find_neutral(whole, _halves(whole)) if known is None else known

    def _find_neutral(
        self, whole: Structure, halves: Iterable[tuple[Structure, Structure]]
    ) -> Counter[Type]:
        self._budget.spend(4 * _STEPS)
        found = Counter(leaf.type for leaf in self._leaves(whole))

        def apply(left: Structure, right: Structure, weight: int) -> None:
            self._budget.spend(_STEPS)
            for function, argument, slash in (left, right, Over), (right, left, Under):
                for type_, number in self._types(function).items():
                    if isinstance(type_, slash) and (
                        ways := self._proofs(argument, type_.argument)
                    ):
                        found[type_.result] += weight * number * ways

        for left, right in halves:
            apply(left, right, 1)
        opened: set[Type] = set()
        while products := [t for t in found if isinstance(t, Product) and t not in opened]:
            largest = max(products, key=lambda product: product.size)
            opened.add(largest)
            apply(_Hypothesis(largest.left), _Hypothesis(largest.right), found[largest])
        self._neutral[whole] = found
        return found

    def _proofs(self, whole: Structure, goal: Type) -> int:
        if not isinstance(goal, Slash | Product):
            return self._types(whole).get(goal, 0)
        if (whole, goal) not in self._normal:
            if isinstance(goal, Slash):
                number = self._proofs(_extended(whole, Occurrence(goal, 0)), goal.result)
            else:
                number = 0
                for left, right, weight in self._splits(whole):
                    self._budget.spend(2 * _STEPS)
                    number += weight * self._pairs(left, right, goal)
            self._normal[whole, goal] = number
        return self._normal[whole, goal]

    def _pairs(self, left: Structure, right: Structure, goal: Product) -> int:
        """The smaller factor first, since it rules out most halvings at little cost."""
        first, second = (left, goal.left), (right, goal.right)
        if goal.right.size < goal.left.size:
            first, second = second, first
        ways = self._proofs(*first)
        return ways and ways * self._proofs(*second)

    def _splits(self, whole: Structure) -> Iterator[tuple[Structure, Structure, int]]:
        for left, right in _halves(whole):
            yield left, right, 1
        for type_, number in self._types(whole).items():
            if isinstance(type_, Product):
                yield _Hypothesis(type_.left), _Hypothesis(type_.right), number

    def _leaves(self, whole: Structure) -> list[Occurrence]:
        if isinstance(whole, _Hypothesis):
            return [Occurrence(whole.type, whole.address)]
        return self._words.get(whole, [])

    def _ways(self, item: Goal) -> Iterator[Way[Goal]]:
        whole, goal = item
        if isinstance(goal.type, Slash):
            yield (), [(_extended(whole, goal), goal.result_and_argument[0])]
        elif isinstance(goal.type, Product):
            first, second = goal.parts
            for left, right, goals in self._placed_splits(whole, 0):
                if self._pairs(left, right, goal.type):
                    yield (), [*goals, (left, first), (right, second)]
        else:
            for head, goals in self._spines(whole, goal.type):
                yield [(head.address, goal.address)], goals

    def _spines(self, whole: Structure, result: Type) -> Iterator[tuple[Occurrence, list[Goal]]]:
        """Each occurrence that gives the structure this neutral type, with the goals on the way."""
        yield from ((leaf, []) for leaf in self._leaves(whole) if leaf.type is result)
        for left, right, goals in self._placed_splits(whole, result.size):
            for function, argument, slash in (left, right, Over), (right, left, Under):
                for type_ in self._types(function):
                    fits = isinstance(type_, slash) and type_.result is result
                    if fits and isinstance(type_, Slash) and self._proofs(argument, type_.argument):
                        for head, earlier in self._spines(function, type_):
                            given, wanted = head.result_and_argument
                            yield given, [*goals, *earlier, (argument, wanted)]

    def _placed_splits(
        self, whole: Structure, larger_than: int
    ) -> Iterator[tuple[Structure, Structure, list[Goal]]]:
        for left, right in _halves(whole):
            yield left, right, []
        for type_ in self._types(whole):
            if isinstance(type_, Product) and type_.size > larger_than:
                for product, goals in self._spines(whole, type_):
                    first, second = product.parts
                    yield _Hypothesis(*first), _Hypothesis(*second), goals


def _halves(whole: Structure) -> Iterable[tuple[Structure, Structure]]:
    if isinstance(whole, _Words):
        start, end = whole
        return [(_Words(start, k), _Words(k, end)) for k in range(start + 1, end)]
    return [whole] if isinstance(whole, _Pair) else []


def _extended(whole: Structure, goal: Occurrence) -> _Pair:
    hypothesis = _Hypothesis(*goal.result_and_argument[1])
    return _Pair(whole, hypothesis) if isinstance(goal.type, Over) else _Pair(hypothesis, whole)
