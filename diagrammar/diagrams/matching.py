"""Maps of one hypergraph into another that keep boxes and the order of their ports.

Nodes are tried in an order that follows wires, so each after the first has few candidates.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from diagrammar.diagrams.boxes import Box, Kind
from diagrammar.diagrams.wiring import Node
from diagrammar.limits import Budget


class Incidence:
    """For some nodes: which writes each wire, which read it, and which use each box."""

    def __init__(self, nodes: Sequence[Node]) -> None:
        self.nodes = nodes

    @cached_property
    def writer(self) -> dict[int, int]:
        return {wire: index for index, node in enumerate(self.nodes) for wire in node[2]}

    @cached_property
    def readers(self) -> Mapping[int, list[int]]:
        readers: dict[int, list[int]] = defaultdict(list)
        for index, node in enumerate(self.nodes):
            for wire in node[1]:
                listed = readers[wire]
                if not listed or listed[-1] != index:
                    listed.append(index)
        return readers

    @cached_property
    def uses(self) -> Mapping[Box, list[int]]:
        uses = defaultdict(list)
        for index, node in enumerate(self.nodes):
            uses[node[0]].append(index)
        return uses

    def components(self, starts: Iterable[int], cut: Iterable[int] = ()) -> Iterator[list[int]]:
        """The connected parts, once the wires `cut` are gone. Each node follows a neighbour."""
        seen_wires, seen = set(cut), set()
        for start in starts:
            if start in seen:
                continue
            seen.add(start)
            part = [start]
            for index in part:
                _, read, written = self.nodes[index]
                for wire in read + written:
                    if wire not in seen_wires:
                        seen_wires.add(wire)
                        for other in (self.writer.get(wire, index), *self.readers[wire]):
                            if other not in seen:
                                seen.add(other)
                                part.append(other)
            yield part


def embeddings(
    pattern: Sequence[Node],
    host: Incidence,
    wires: dict[int, int],
    budget: Budget,
    roots: Callable[[int], Iterable[int]],
    allowed: Callable[[int, int], bool] | None = None,
) -> Iterator[list[int]]:
    """Each placing of the pattern's nodes on the host's, as the host's position for each.

    `wires` maps wires of the pattern to the host's, and is extended while a placing is in hand.
    `roots(i)` are the places for node `i` if it touches no earlier one. Only functions may share a
    place. The list that is yielded is reused.
    """
    places: list[int] = []
    if not pattern:
        yield places
        return
    taken: set[int] = set()
    undo: list[tuple[list[int], bool]] = []
    stack = [iter(roots(0))]
    while stack:
        depth = len(stack) - 1
        if len(places) > depth:
            bound, exclusive = undo.pop()
            place = places.pop()
            if exclusive:
                taken.remove(place)
            for wire in bound:
                del wires[wire]
        box, read, written = pattern[depth]
        for place in stack[-1]:
            budget.spend()
            other = host.nodes[place]
            if other[0] is not box or place in taken or (allowed and not allowed(depth, place)):
                continue
            fresh = _bind(wires, read + written, other[1] + other[2])
            if fresh is not None:
                break
        else:
            stack.pop()
            continue
        places.append(place)
        undo.append((fresh, box.kind is not Kind.FUNCTION))
        if box.kind is not Kind.FUNCTION:
            taken.add(place)
        if depth + 1 == len(pattern):
            yield places
        else:
            near = _neighbours(pattern[depth + 1], host, wires)
            stack.append(iter(roots(depth + 1) if near is None else near))


def _bind(wires: dict[int, int], ours: Sequence[int], theirs: Sequence[int]) -> list[int] | None:
    """Extend the map and return the wires that are new to it, or leave it and return None."""
    fresh = []
    for wire, image in zip(ours, theirs, strict=True):
        if wire not in wires:
            wires[wire] = image
            fresh.append(wire)
        elif wires[wire] != image:
            for added in fresh:
                del wires[added]
            return None
    return fresh


def _neighbours(node: Node, host: Incidence, wires: Mapping[int, int]) -> Sequence[int] | None:
    for wire in node.outputs:
        if wire in wires:
            return [host.writer[wires[wire]]] if wires[wire] in host.writer else []
    lists = [host.readers[wires[wire]] for wire in node.inputs if wire in wires]
    return min(lists, key=len, default=None)
