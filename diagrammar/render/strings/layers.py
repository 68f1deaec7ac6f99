"""A wiring in layers, ordered for few crossings: Sugiyama's method, with ports and shared trunks.

A wire with several readers runs as one trunk, and branches just before each of them. A wire with
none has no stop: it ends where it is made, and so crosses nothing.
"""

from __future__ import annotations

import random
from bisect import bisect_right, insort
from dataclasses import dataclass, field
from enum import Enum, auto

from diagrammar.diagrams.wiring import Wiring
from diagrammar.errors import LimitError

STOPS = 150_000
_EFFORT = 30_000
"""Stops visited in the search for an order, beyond one pass each way."""


class Role(Enum):
    INPUT = auto()
    NODE = auto()
    PASS = auto()
    OUTPUT = auto()


@dataclass(eq=False, slots=True)
class Stop:
    """One thing in a layer. `index` is a node's position, or else a wire.

    An edge is the stop at its other end, the port there, and the port here.
    """

    role: Role
    index: int
    width: int = 1
    below: list[tuple[Stop, int, int]] = field(default_factory=list)
    above: list[tuple[Stop, int, int]] = field(default_factory=list)
    place: int = 0


def layered(wiring: Wiring, outputs: str) -> list[list[Stop]]:
    """The inputs, the layers of boxes, and the outputs: `ordered`, `free`, or left `short`."""
    layers = _stops(wiring, outputs == "short")
    _untangle(layers, free=outputs == "free")
    return layers


def _levels(wiring: Wiring) -> tuple[list[int], int]:
    """Each node's layer, and the outputs'. A node waits for its readers if that shortens wires."""
    nodes = wiring.nodes
    born = [0] * len(wiring.spaces)
    readers: list[list[int]] = [[] for _ in wiring.spaces]
    levels = []
    for index, node in enumerate(nodes):
        levels.append(1 + max([born[wire] for wire in node.inputs], default=0))
        for wire in node.inputs:
            readers[wire].append(index)
        for wire in node.outputs:
            born[wire] = levels[-1]
    top = 1 + max(levels, default=0)
    for index in reversed(range(len(nodes))):
        _, inputs, outputs = nodes[index]
        gain = sum(bool(readers[wire]) for wire in outputs) - len(inputs)
        followed = all(born[wire] and len(readers[wire]) == 1 for wire in inputs)
        waits = [levels[reader] - 1 for wire in outputs for reader in readers[wire]]
        if waits and gain + followed > 0:
            levels[index] = min(waits)
    return levels, top


def _stops(wiring: Wiring, short: bool) -> list[list[Stop]]:
    levels, top = _levels(wiring)
    layers: list[list[Stop]] = [[] for _ in range(top + 1)]
    trunks: dict[int, tuple[int, list[tuple[Stop, int]]]] = {}
    count = 0

    def add(role: Role, index: int, level: int, wires: tuple[int, ...]) -> Stop:
        stop = Stop(role, index)
        for port, wire in enumerate(wires):
            source, source_port = reach(wire, level - 1)
            source.above.append((stop, port, source_port))
            stop.below.append((source, source_port, port))
        layers[level].append(stop)
        return stop

    def reach(wire: int, level: int) -> tuple[Stop, int]:
        nonlocal count
        born, trunk = trunks[wire]
        while born + len(trunk) <= level:
            trunk.append((add(Role.PASS, wire, born + len(trunk), (wire,)), 0))
            count += 1
        if count > STOPS:
            message = f"the figure's wires pass the limit of {STOPS:,} rows in all"
            raise LimitError(message, hint="draw it with `view = dag`, or draw a part")
        return trunk[level - born]

    for wire in wiring.inputs:
        trunks[wire] = 0, [(add(Role.INPUT, wire, 0, ()), 0)]
    for index, (node, level) in enumerate(zip(wiring.nodes, levels, strict=True)):
        stop = add(Role.NODE, index, level, node.inputs)
        stop.width = max(len(node.inputs), len(node.outputs), 1)
        trunks.update((wire, (level, [(stop, port)])) for port, wire in enumerate(node.outputs))
    for wire in () if short else wiring.outputs:
        add(Role.OUTPUT, wire, top, (wire,))
    return layers


def _untangle(layers: list[list[Stop]], free: bool) -> None:
    """Sweep by barycentres and exchange neighbours, from a few starts. Keep the best order."""
    movable = range(1, len(layers) - (not free))
    for layer in layers:
        _number(layer)
    best, fewest = [list(layer) for layer in layers], crossings(layers)
    chance = random.Random(0)
    size = sum(map(len, layers))
    for sweep in range(max(2, min(_EFFORT // (size + 1), 6 * size))):
        if not fewest:
            break
        if sweep and sweep % 6 == 0:
            for level in movable:
                # Only `random()` gives the same numbers in every version of Python.
                layers[level].sort(key=lambda _: chance.random())
                _number(layers[level])
        upward = (sweep + sweep // 6) % 2 == 1
        for level in movable if upward else reversed(movable):
            _by_barycentre(layers[level], upward)
        for _ in range(8 if size < _EFFORT // 10 else 1):
            if not sum([_exchange(layers[level], sweep % 3 == 1) for level in movable]):
                break
        if (count := crossings(layers)) < fewest:
            best, fewest = [list(layer) for layer in layers], count
    layers[:] = best
    for layer in layers:
        _number(layer)


def _number(layer: list[Stop]) -> None:
    for place, stop in enumerate(layer):
        stop.place = place


def _ends(edges: list[tuple[Stop, int, int]]) -> list[float]:
    return [other.place + port / other.width for other, port, _ in edges]


def _by_barycentre(layer: list[Stop], upward: bool) -> None:
    """A stop with no edge on that side keeps its place."""
    ends = {stop: _ends(stop.below if upward else stop.above) for stop in layer}
    linked = [stop for stop in layer if ends[stop]]
    order = iter(sorted(linked, key=lambda stop: sum(ends[stop]) / len(ends[stop])))
    layer[:] = [next(order) if ends[stop] else stop for stop in layer]
    _number(layer)


def _exchange(layer: list[Stop], ties: bool) -> int:
    """Exchange neighbours where that uncrosses edges. Returns how many crossings it saved."""
    ends = [(_ends(stop.below), _ends(stop.above)) for stop in layer]
    saved = 0
    for place in range(len(layer) - 1):
        gain = 0
        for lefts, rights in zip(ends[place], ends[place + 1], strict=True):
            for left in lefts:
                for right in rights:
                    gain += (left > right) - (left < right)
        if gain > 0 or (ties and gain == 0):
            layer[place], layer[place + 1] = layer[place + 1], layer[place]
            ends[place], ends[place + 1] = ends[place + 1], ends[place]
            saved += gain
    _number(layer)
    return saved


def crossings(layers: list[list[Stop]]) -> int:
    total = 0
    for layer in layers[:-1]:
        seen: list[tuple[int, int]] = []
        edges = [(s.place, here, t.place, there) for s in layer for t, there, here in s.above]
        for edge in sorted(edges):
            total += len(seen) - bisect_right(seen, edge[2:])
            insort(seen, edge[2:])
    return total
