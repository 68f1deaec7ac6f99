"""Focused proof search, memoised on sequents.

A goal is taken apart, a head is chosen, and the rest is shared among the head's arguments so that
every atom balances. Without a product as some function's result, these are the proofs up to βη.
Features are ignored here.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple, TypeAlias

from diagrammar.lambek.balance import Balances
from diagrammar.lambek.lattice import Lattice, Link, Occurrence
from diagrammar.lambek.search import Deep, Way, all_linkings, unwind
from diagrammar.lambek.structure import sentence_order, uncurried
from diagrammar.lambek.types import Over, Product, Slash
from diagrammar.limits import Budget, OutOfWork

Context: TypeAlias = tuple[Occurrence, ...]

_STEPS = 40


class Share(NamedTuple):
    """A problem: to divide the context among the goals so that each is derivable.

    In LP the last goal also gets `extra`, a product that a function has just returned.
    """

    context: Context
    goals: Context
    extra: Context = ()


Move: TypeAlias = tuple[Sequence[Link], Sequence[Share], int]
"""A step of the search: the links that it makes, what is left to prove, and its multiplicity."""


class FocusedSearch(ABC):
    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.balance = Balances()
        self._known: dict[object, int] = {}

    @abstractmethod
    def moves(self, share: Share, every: bool) -> Iterator[Move]:
        """Unless `every`, one move may stand for all that differ only among equal types."""

    def settles(self, question: Callable[[], object]) -> bool:
        """Whether the budget is enough for a question, whose answer is then remembered."""
        try:
            question()
        except OutOfWork:
            if self.budget.left >= 0:
                raise  # The statement's time is up.
            return False
        return True

    def proofs(self, share: Share) -> int:
        return unwind(self._proofs(share, False))

    def provable(self, share: Share) -> bool:
        return bool(unwind(self._proofs(share, True)))

    def ways(self, share: Share) -> Iterator[Way[Share]]:
        for links, shares, _ in self.moves(share, every=True):
            if all(map(self.provable, shares)):
                yield links, shares

    def _proofs(self, share: Share, one_will_do: bool) -> Deep[int]:
        key = tuple(tuple([part.type for part in parts]) for parts in share)
        total = self._known.get((key, False), self._known.get((key, one_will_do)))
        if total is None:
            total = 0
            for _, shares, ways in self.moves(share, every=False):
                for part in shares:
                    self.budget.spend(_STEPS + 2 * len(part.context))
                    ways = ways and ways * (yield self._proofs(part, one_will_do))
                total += ways
                if total and one_will_do:
                    break
            self._known[key, one_will_do] = total
        return total


class OrderedForest(FocusedSearch):
    """For L and L*, when each word has one entry. Its cost does not grow with the types' order,
    as the chart's does, but hypotheses that pile up can make it exponential."""

    def __init__(self, lattice: Lattice, allow_empty: bool, budget: Budget) -> None:
        super().__init__(budget)
        self._allow_empty = allow_empty
        placed = zip(lattice.edges, lattice.addresses, strict=False)
        *words, goal = (Occurrence(edge.entry.type, address) for edge, address in placed)
        self._root = Share(factors(words), (goal,))
        self._balanced = sum(self.balance(word.type) for word in words) == self.balance(goal.type)

    def count(self) -> int:
        return self.proofs(self._root) if self._balanced else 0

    def derivable(self) -> bool:
        return self._balanced and self.provable(self._root)

    def linkings(self) -> Iterator[tuple[Link, ...]]:
        return all_linkings(self.ways(self._root) if self.derivable() else iter(()), self.ways)

    def moves(self, share: Share, every: bool) -> Iterator[Move]:
        context, (goal, *others), _ = share
        if others:
            totals = accumulate((self.balance(part.type) for part in context), initial=0)
            for at, total in enumerate(totals):
                if total == self.balance(goal.type):
                    yield (), [Share(context[:at], (goal,)), Share(context[at:], (*others,))], 1
            return
        if not context and not self._allow_empty:
            return
        while isinstance(goal.type, Slash):
            rightward = isinstance(goal.type, Over)
            goal, hypothesis = goal.result_and_argument
            added = factors([hypothesis])
            context = context + added if rightward else added + context
        if isinstance(goal.type, Product):
            yield (), [Share(context, goal.parts)], 1
        for at, head in enumerate(context):
            slashes, result = uncurried(head.type)
            if result is not goal.type:
                continue
            given, arguments = spine(head)
            wanted = tuple(arguments[number] for number in sentence_order(slashes))
            leftward = sum(not isinstance(slash, Over) for slash in slashes)
            sides = (
                Share(context[:at], wanted[:leftward]),
                Share(context[at + 1 :], wanted[leftward:]),
            )
            if all(side.goals or not side.context for side in sides):
                yield [(given.address, goal.address)], [side for side in sides if side.goals], 1


def factors(given: Iterable[Occurrence]) -> Context:
    """With products taken apart."""
    parts, pending = [], list(given)[::-1]
    while pending:
        part = pending.pop()
        if isinstance(part.type, Product):
            pending += part.parts[::-1]
        else:
            parts.append(part)
    return tuple(parts)


def spine(head: Occurrence) -> tuple[Occurrence, Context]:
    """A function's final result, and its arguments in the order of application."""
    arguments = []
    while isinstance(head.type, Slash):
        head, argument = head.result_and_argument
        arguments.append(argument)
    return head, tuple(arguments)
