"""The connected components of a hypergraph."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar

Item = TypeVar("Item")


def connected(
    items: Sequence[Item], touches: Callable[[Item], Iterable[Hashable]]
) -> list[list[Item]]:
    """The finest groups such that no two touch the same thing. Each keeps its items' order."""
    holders = defaultdict(list)
    for position, item in enumerate(items):
        for thing in touches(item):
            holders[thing].append(position)
    groups, unseen = [], set(range(len(items)))
    for start in range(len(items)):
        if start in unseen:
            unseen.remove(start)
            group = [start]
            for position in group:
                for thing in touches(items[position]):
                    found = unseen.intersection(holders.pop(thing, ()))
                    unseen -= found
                    group += found
            groups.append([items[position] for position in sorted(group)])
    return groups
