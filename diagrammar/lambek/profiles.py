"""All that the rest of a proof net needs to know of a stretch whose atoms are linked together.

Planar links cut the plane into regions. After Pentus, they are a proof in L* exactly when each
region has one par and this order has no cycle: a connective waits for the one above it, and a
tensor for its region's par. They are a proof in L if, also, no subtype is linked only to itself.

A cycle can leave a stretch only through its outer region or a binder that encloses one of its two
ends, so the number of profiles depends on the order of the types and not on the sentence.
"""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple, TypeAlias

from diagrammar.lambek.frames import Gap

_OUTER = 0


class End(NamedTuple):
    """The binders round one end. Those with a bit in `live` have tensors not yet in a region."""

    binders: int
    live: int


Waits: TypeAlias = tuple[int, int, bool]
"""For how many binders of the left end, and of the right, it waits; and if for the region."""


class Profile(NamedTuple):
    """`par` says that the outer region has its par, and `low` is the least depth of any gap.

    `waits` has a row for each binder of the left end, each of the right, and the outer region.
    Bit `n` of `stops` says that the `n`th run of pars round the left end stops in the outer region.
    """

    par: bool
    left: End
    right: End
    low: int
    waits: tuple[Waits, ...]
    stops: int


class Arc(NamedTuple):
    """A link with all beneath it and the gap before it, whose depth is `depth`.

    Its profile's `stops` has the runs of pars that enclose the whole link.
    """

    profile: Profile
    depth: int


@lru_cache(maxsize=4096)
def empty(gap: Gap) -> Profile:
    """Of the stretch that is one gap."""
    order = _Order(_binders(gap.depth))
    chain = order.chain(_binders(gap.depth))
    order.add_gap(gap, chain)
    profile = order.profile(gap.par, chain, gap.before, chain, gap.after, gap.depth, -1)
    assert profile is not None
    return profile._replace(stops=-1 << gap.depth // 2)


@lru_cache(maxsize=4096)
def link(before: Gap, inner: Profile, after: Gap, allow_empty: bool) -> Arc | None:
    """Link the atoms on either side of a stretch, which closes its outer region."""
    if not inner.par:
        return None
    left_size, right_size = _binders(before.depth), _binders(after.depth)
    order = _Order(max(left_size, right_size, inner.left.binders, inner.right.binders))
    left = order.chain(max(left_size, inner.left.binders))
    right = order.chain(max(right_size, inner.right.binders), left[: _binders(inner.low)])
    order.add_waits(inner.waits[:-1], left[: inner.left.binders], right[: inner.right.binders])
    left, right = left[:left_size], right[:right_size]
    order.add_gap(before, left)
    low = min(inner.low, before.depth, after.depth)
    enclosing = 0 if allow_empty else (1 << inner.low // 2) - 1
    profile = order.profile(before.par, left, before.before, right, after.after, low, enclosing)
    return profile and Arc(profile, before.depth)


@lru_cache(maxsize=4096)
def join(arc: Arc, rest: Profile) -> Profile | None:
    """Put an arc in front of a stretch. They share their outer region."""
    first = arc.profile
    stops = first.stops & rest.stops
    if (first.par and rest.par) or stops >> arc.depth // 2:
        return None
    order = _Order(max(first.left.binders, first.right.binders, rest.right.binders))
    left = order.chain(first.left.binders)
    middle = order.chain(first.right.binders, left[: _binders(first.low)])
    right = order.chain(rest.right.binders, middle[: _binders(rest.low)])
    order.add_waits(first.waits, left, middle)
    order.add_waits(rest.waits, middle, right)
    par, low = first.par or rest.par, min(first.low, rest.low)
    stops |= -1 << arc.depth // 2
    return order.profile(par, left, first.left.live, right, rest.right.live, low, stops)


def _binders(depth: int) -> int:
    return (depth + 1) // 2


class _Order:
    """What waits for what, among the outer region and a few chains of nested binders."""

    def __init__(self, longest: int) -> None:
        self.stride = max(longest, 1)
        self.next_chain = _OUTER + 1
        self.edges: dict[int, list[int]] = {_OUTER: []}

    def chain(self, size: int, shared: list[int] | None = None) -> list[int]:
        """Nodes for nested binders, outermost first, that start with those of another chain."""
        nodes = list(shared or ())
        for node in range(self.next_chain + len(nodes), self.next_chain + size):
            self.edges[node] = nodes[-1:]
            nodes.append(node)
        self.next_chain += self.stride
        return nodes

    def add_gap(self, gap: Gap, chain: list[int]) -> None:
        if gap.par:
            self.edges[_OUTER] += chain[-1:]
        elif gap.depth % 2:
            self.edges[chain[-1]].append(_OUTER)

    def add_waits(self, waits: tuple[Waits, ...], left: list[int], right: list[int]) -> None:
        for node, (lefts, rights, outer) in zip([*left, *right, _OUTER], waits, strict=False):
            targets = self.edges[node]
            if lefts:
                targets.append(left[lefts - 1])
            if rights:
                targets.append(right[rights - 1])
            if outer:
                targets.append(_OUTER)

    def profile(
        self,
        par: bool,
        left: list[int],
        left_live: int,
        right: list[int],
        right_live: int,
        low: int,
        stops: int,
    ) -> Profile | None:
        """None if there is a cycle. Waiting for what can wait for nothing new is forgotten."""
        reach = self._closure()
        if reach is None:
            return None
        lefts = sum(1 << node for level, node in enumerate(left) if left_live >> level & 1)
        rights = sum(1 << node for level, node in enumerate(right) if right_live >> level & 1)

        def deepest(nodes: int) -> int:
            return (nodes.bit_length() - 2) % self.stride + 1 if nodes else 0

        waits = tuple(
            (deepest(nodes & lefts), deepest(nodes & rights), not par and bool(nodes & 1 << _OUTER))
            for nodes in map(reach.__getitem__, [*left, *right, _OUTER])
        )
        ends = End(len(left), left_live), End(len(right), right_live)
        return Profile(par, *ends, low, waits, stops)

    def _closure(self) -> dict[int, int] | None:
        """For each node, a bit for each that it waits for."""
        reach: dict[int, int] = {}
        opened = set()
        pending = list(reversed(self.edges))
        while pending:
            node = pending[-1]
            nodes = 0
            for target in self.edges[node]:
                if target not in reach:
                    opened.add(node)
                    if target in opened:
                        return None
                    pending.append(target)
                    break
                nodes |= reach[target] | 1 << target
            else:
                reach[pending.pop()] = nodes
        return reach
