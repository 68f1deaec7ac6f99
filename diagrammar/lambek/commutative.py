"""Focused proofs in LP, where an antecedent is a multiset.

When a function's result is a product, it may be taken apart at several points of what is one proof
up to βη, so such a proof is found more than once.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, combinations, filterfalse, groupby
from math import comb, prod
from operator import or_
from typing import NamedTuple

from diagrammar.lambek.focused import Context, FocusedSearch, Move, Share, factors, spine
from diagrammar.lambek.lattice import Lattice, Link, Occurrence
from diagrammar.lambek.search import Way, all_linkings
from diagrammar.lambek.structure import skeleton, uncurried
from diagrammar.lambek.types import Product, Slash, Type
from diagrammar.limits import Budget

_MULTIPLICITY_BITS = 12


class _Choice(NamedTuple):
    """The words up to this boundary are to have this multiset of types."""

    boundary: int
    multiset: int
    later: Context


class CommutativeForest(FocusedSearch):
    def __init__(self, lattice: Lattice, budget: Budget) -> None:
        super().__init__(budget)
        self._lattice = lattice
        self._ranks: dict[Type, int] = {}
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
            budget.spend(len(self._prefixes[start]) * (10 + len(self._units) // 5))
            for multiset, ways in self._prefixes[start].items():
                self._prefixes[end][multiset + unit] += ways

    def count(self) -> int:
        return sum(
            self._prefixes[-1][multiset] * self.proofs(share)
            for multiset, share in self._balanced()
        )

    def linkings(self) -> Iterator[tuple[Link, ...]]:
        roots: Iterator[Way[Share | _Choice]] = (
            ((), [_Choice(self._lattice.length, multiset, ())])
            for multiset, share in self._balanced()
            if self.provable(share)
        )
        return all_linkings(roots, self._ways)

    def _balanced(self) -> Iterator[tuple[int, Share]]:
        for multiset in self._prefixes[-1]:
            self.budget.spend(self._lattice.length + len(self._units))
            types = [
                type_
                for type_, unit in self._units.items()
                for _ in range(multiset // unit % (1 << _MULTIPLICITY_BITS))
            ]
            if sum(map(self.balance, types)) == self.balance(self._goal.type):
                yield multiset, self._root(Occurrence(type_, 0) for type_ in types)

    def _root(self, words: Iterable[Occurrence]) -> Share:
        return Share(self._with((), words), (self._goal,))

    def _ways(self, item: Share | _Choice) -> Iterator[Way[Share | _Choice]]:
        if isinstance(item, Share):
            yield from self.ways(item)
        elif item.boundary == 0:
            yield (), [self._root(item.later)]
        else:
            for start, word in self._ending[item.boundary]:
                rest = item.multiset - self._units[word.type]
                if rest in self._prefixes[start]:
                    yield (), [_Choice(start, rest, (word, *item.later))]

    def moves(self, share: Share, every: bool) -> Iterator[Move]:
        context, (goal, *others), extra = share
        if others:
            for taken, rest, ways in self._portions(context, goal.type, every):
                yield (), [Share(taken, (goal,)), Share(rest, tuple(others), extra)], ways
            return
        if not context and not extra:
            return
        added = list(extra)
        while isinstance(goal.type, Slash):
            goal, hypothesis = goal.result_and_argument
            added.append(hypothesis)
        context = self._with(context, added)
        if isinstance(goal.type, Product):
            yield (), [Share(context, goal.parts)], 1
        for group in _groups(context):
            _, result = uncurried(group[0].type)
            if result is not goal.type and not isinstance(result, Product):
                continue
            ways = 1 if every else len(group)
            for head in group if every else group[:1]:
                index = context.index(head)
                rest = context[:index] + context[index + 1 :]
                given, arguments = spine(head)
                if isinstance(result, Product):
                    yield (), [Share(rest, (*arguments, goal), (given,))], ways
                elif arguments or not rest:
                    shares = [Share(rest, arguments)] if arguments else []
                    yield [(given.address, goal.address)], shares, ways

    def _portions(
        self, context: Context, goal: Type, every: bool
    ) -> Iterator[tuple[Context, Context, int]]:
        """The parts of the context whose atoms balance the goal's, each with the remainder."""
        groups = self._connected(_groups(context))
        weights = [self.balance(group[0].type) for group in groups]
        # An atom must balance once no later group can change it.
        masks = [self.balance.digits(group[0].type) for group in groups]
        later = [*accumulate(reversed(masks), or_, initial=0)][-2::-1]
        reachable = [{-self.balance(goal)}]
        for group, weight, open_digits in zip(groups, weights, later, strict=True):
            self.budget.spend(len(reachable[-1]) * len(group) * (15 + weight.bit_length() // 64))
            totals = {total + n * weight for total in reachable[-1] for n in range(len(group) + 1)}
            reachable.append(self.balance.zero_at(~open_digits, totals))
        pending: list[tuple[int, int, tuple[int, ...]]] = [(len(groups), 0, ())]
        while pending:
            left, wanted, sizes = pending.pop()
            self.budget.spend(3)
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
                self.budget.spend(len(context))
                yield taken, rest, ways

    def _connected(self, groups: list[Context]) -> list[Context]:
        """Those that share an atom stand close, so that few atoms are unsettled at a time."""
        self.budget.spend(len(groups) ** 2 // 8)
        left = [(self.balance.digits(group[0].type), group) for group in groups]
        ordered, met = [], 0
        while left:
            sharing = (at for at, (digits, _) in enumerate(left) if digits & met)
            digits, group = left.pop(next(sharing, 0))
            ordered.append(group)
            met |= digits
        return ordered

    def _with(self, context: Context, added: Iterable[Occurrence]) -> Context:
        """Products are taken apart, and equal types are kept together."""
        parts = context + factors(added)
        for part in parts[len(context) :]:
            self._ranks.setdefault(part.type, len(self._ranks))
        return tuple(sorted(parts, key=lambda part: (self._ranks[part.type], part.address)))


def _groups(context: Context) -> list[Context]:
    return [tuple(group) for _, group in groupby(context, key=lambda part: part.type)]


def _selections(
    groups: list[Context], sizes: Sequence[int], every: bool
) -> Iterator[tuple[Context, Context]]:
    """So many from each group, and the remainder."""
    sized = list(zip(groups, sizes, strict=True))
    if not every:
        taken = tuple([part for group, size in sized for part in group[:size]])
        yield taken, tuple([part for group, size in sized for part in group[size:]])
        return
    fixed = tuple([part for group, size in sized if size == len(group) for part in group])
    context = [part for group in groups for part in group]
    for picked in _picks([(group, size) for group, size in sized if 0 < size < len(group)]):
        chosen = {*fixed, *picked}
        yield (
            tuple(filter(chosen.__contains__, context)),
            tuple(filterfalse(chosen.__contains__, context)),
        )


def _picks(sized: list[tuple[Context, int]]) -> Iterator[Context]:
    """`itertools.product` would list every combination before giving the first."""
    if not sized:
        yield ()
        return
    for first in combinations(*sized[0]):
        yield from (first + rest for rest in _picks(sized[1:]))
