"""Focused proofs in LP, where an antecedent is a multiset.

A goal is taken apart, a head is chosen, and the rest is shared among the head's arguments so that
every atom balances. Without a product as some function's result, these are the proofs up to βη.
With one, a proof may be found more than once. Features are ignored here.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, groupby, product
from math import comb, prod
from typing import NamedTuple, TypeAlias

from diagrammar.lambek.balance import Balances
from diagrammar.lambek.lattice import Lattice, Link, Occurrence
from diagrammar.lambek.search import Deep, Way, all_linkings, unwind
from diagrammar.lambek.types import Product, Slash, Type, skeleton, uncurried
from diagrammar.limits import Budget

Context: TypeAlias = tuple[Occurrence, ...]

_STEPS = 20
_MULTIPLICITY_BITS = 12


class _Share(NamedTuple):
    """The context is to be shared among the goals, and the last of them gets `extra` too."""

    context: Context
    goals: Context
    extra: Context = ()


class _Choice(NamedTuple):
    """The words up to this boundary are to have this multiset of types."""

    boundary: int
    multiset: int
    later: Context


class CommutativeForest:
    def __init__(self, lattice: Lattice, budget: Budget) -> None:
        self._lattice, self._budget = lattice, budget
        self._balance = Balances()
        self._ranks: dict[Type, int] = {}
        self._known: dict[object, int] = {}
        self._goal = Occurrence(skeleton(lattice.goal), lattice.addresses[-2])
        # A multiset of the words' types is one integer, with a few bits for each type.
        self._units: dict[Type, int] = {}
        self._ending: dict[int, list[tuple[int, Occurrence]]] = defaultdict(list)
        self._prefixes = [Counter({0: 1})] + [Counter[int]() for _ in range(lattice.length)]
        for (start, end, entry), address in zip(
            lattice.word_edges, lattice.addresses, strict=False
        ):
            word = Occurrence(skeleton(entry.type), address)
            unit = self._units.setdefault(word.type, 1 << _MULTIPLICITY_BITS * len(self._units))
            self._ending[end].append((start, word))
            budget.spend(len(self._prefixes[start]) * (4 + len(self._units) // 50))
            for multiset, ways in self._prefixes[start].items():
                self._prefixes[end][multiset + unit] += ways

    def count(self) -> int:
        return sum(
            self._prefixes[-1][multiset] * unwind(self._proofs(share, False))
            for multiset, share in self._balanced()
        )

    def linkings(self) -> Iterator[tuple[Link, ...]]:
        roots: Iterator[Way[_Share | _Choice]] = (
            ((), [_Choice(self._lattice.length, multiset, ())])
            for multiset, share in self._balanced()
            if self._provable(share)
        )
        return all_linkings(roots, self._ways)

    def _balanced(self) -> Iterator[tuple[int, _Share]]:
        for multiset in self._prefixes[-1]:
            self._budget.spend(self._lattice.length + len(self._units))
            types = [
                type_
                for type_, unit in self._units.items()
                for _ in range(multiset // unit % (1 << _MULTIPLICITY_BITS))
            ]
            if sum(map(self._balance, types)) == self._balance(self._goal.type):
                yield multiset, self._root(Occurrence(type_, 0) for type_ in types)

    def _root(self, words: Iterable[Occurrence]) -> _Share:
        return _Share(self._with((), words), (self._goal,))

    def _ways(self, item: _Share | _Choice) -> Iterator[Way[_Share | _Choice]]:
        if isinstance(item, _Share):
            for links, shares, _ in self._moves(item, every=True):
                if all(map(self._provable, shares)):
                    yield links, shares
        elif item.boundary == 0:
            yield (), [self._root(item.later)]
        else:
            for start, word in self._ending[item.boundary]:
                rest = item.multiset - self._units[word.type]
                if rest in self._prefixes[start]:
                    yield (), [_Choice(start, rest, (word, *item.later))]

    def _provable(self, share: _Share) -> bool:
        return bool(unwind(self._proofs(share, True)))

    def _proofs(self, share: _Share, one_will_do: bool) -> Deep[int]:
        self._budget.spend(_STEPS + len(share.context))
        key = (one_will_do, *(tuple([part.type for part in parts]) for parts in share))
        if key not in self._known:
            total = 0
            for _, shares, ways in self._moves(share, every=False):
                for part in shares:
                    ways = ways and ways * (yield self._proofs(part, one_will_do))
                total += ways
                if total and one_will_do:
                    break
            self._known[key] = total
        return self._known[key]

    def _moves(
        self, share: _Share, every: bool
    ) -> Iterator[tuple[Sequence[Link], Sequence[_Share], int]]:
        """Unless `every`, one move stands for all that differ only in which equal type they take."""
        context, (goal, *others), extra = share
        if others:
            for taken, rest, ways in self._portions(context, goal.type, every):
                yield (), [_Share(taken, (goal,)), _Share(rest, tuple(others), extra)], ways
            return
        if not context and not extra:
            return
        added = list(extra)
        while isinstance(goal.type, Slash):
            goal, hypothesis = goal.result_and_argument
            added.append(hypothesis)
        context = self._with(context, added)
        if isinstance(goal.type, Product):
            yield (), [_Share(context, goal.parts)], 1
        for group in _groups(context):
            _, result = uncurried(group[0].type)
            if result is not goal.type and not isinstance(result, Product):
                continue
            ways = 1 if every else len(group)
            for head in group if every else group[:1]:
                index = context.index(head)
                rest = context[:index] + context[index + 1 :]
                given, arguments = _spine(head)
                if isinstance(result, Product):
                    yield (), [_Share(rest, (*arguments, goal), (given,))], ways
                elif arguments or not rest:
                    shares = [_Share(rest, arguments)] if arguments else []
                    yield [(given.address, goal.address)], shares, ways

    def _portions(
        self, context: Context, goal: Type, every: bool
    ) -> Iterator[tuple[Context, Context, int]]:
        """The parts of the context whose atoms balance the goal's, each with the remainder."""
        groups = _groups(context)
        weights = [self._balance(group[0].type) for group in groups]
        reachable = [{0}]
        for group, weight in zip(groups, weights, strict=True):
            self._budget.spend(len(reachable[-1]) * len(group) * (2 + weight.bit_length() // 256))
            numbers = range(len(group) + 1)
            reachable.append({total + n * weight for total in reachable[-1] for n in numbers})
        pending: list[tuple[int, int, tuple[int, ...]]] = [(len(groups), self._balance(goal), ())]
        while pending:
            left, wanted, sizes = pending.pop()
            self._budget.spend(3)
            if wanted not in reachable[left]:
                continue
            if left:
                pending += [
                    (left - 1, wanted - n * weights[left - 1], (n, *sizes))
                    for n in range(len(groups[left - 1]), -1, -1)
                ]
                continue
            ways = 1 if every else prod(map(comb, map(len, groups), sizes))
            for taken, rest in _selections(groups, sizes, every):
                self._budget.spend(len(context))
                yield taken, rest, ways

    def _with(self, context: Context, added: Iterable[Occurrence]) -> Context:
        """Products are taken apart, and equal types are kept together."""
        parts, pending = list(context), list(added)
        while pending:
            part = pending.pop()
            if isinstance(part.type, Product):
                pending += part.parts
            else:
                self._ranks.setdefault(part.type, len(self._ranks))
                parts.append(part)
        return tuple(sorted(parts, key=lambda part: (self._ranks[part.type], part.address)))


def _groups(context: Context) -> list[Context]:
    return [tuple(group) for _, group in groupby(context, key=lambda part: part.type)]


def _spine(head: Occurrence) -> tuple[Occurrence, Context]:
    arguments = []
    while isinstance(head.type, Slash):
        head, argument = head.result_and_argument
        arguments.append(argument)
    return head, tuple(arguments)


def _selections(
    groups: list[Context], sizes: Sequence[int], every: bool
) -> Iterator[tuple[Context, Context]]:
    """So many from each group, and the remainder."""
    sized = list(zip(groups, sizes, strict=True))
    if not every:
        taken = tuple([part for group, size in sized for part in group[:size]])
        yield taken, tuple([part for group, size in sized for part in group[size:]])
        return
    for picks in product(*(combinations(group, size) for group, size in sized)):
        taken = tuple([part for pick in picks for part in pick])
        yield taken, tuple([part for group in groups for part in group if part not in taken])
