"""Wiring systems together: in series, in parallel and in loops. States are kept side by side."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from diagrammar import limits
from diagrammar.diagrams.spaces import Space, product_text
from diagrammar.diagrams.terms import Parallel, mismatch_words
from diagrammar.diagrams.wiring import Node, Wiring, WiringBuilder
from diagrammar.errors import InputError, LimitError
from diagrammar.semantics.dynamics.systems import (
    Link,
    Port,
    Ports,
    System,
    Wires,
    distinct,
    spaces_of,
)

End = tuple[int, int]
"""A part's position, and that of one of its inputs or outputs."""

_LOOP = "the loop has no delay: an output on it reads the input that it feeds"
_LOOP_HINT = "pass it through a state, as in `x' = u` and `return x`"


class Network:
    """Parts are added, their outputs are connected to inputs, and the whole is a system."""

    def __init__(self) -> None:
        self.parts: list[System] = []
        self._offsets: list[int] = []
        self._spaces: list[Space] = []
        self._sources: dict[int, int] = {}
        self._links: list[Link] = []
        self._open: set[int] = set()

    def add(self, system: System) -> tuple[list[End], list[End]]:
        """Its inputs and its outputs."""
        part, offset, step = len(self.parts), len(self._spaces), system.step
        if offset + len(step.spaces) > limits.DIAGRAM_SIZE:
            raise LimitError(f"the system passes the limit of {limits.DIAGRAM_SIZE:,} wires")
        self.parts.append(system)
        self._offsets.append(offset)
        self._spaces += step.spaces
        # An abstract wire that only passes through, as in a bare `copy`, takes any space.
        touched = {wire for node in step.nodes for wire in node.inputs} | {*system.now}
        passing = (wire for wire in step.inputs if wire not in touched)
        self._open.update(offset + wire for wire in passing if type(step.spaces[wire]) is Space)
        inputs, outputs = (range(len(side)) for side in (system.inputs, system.outputs))
        return [(part, port) for port in inputs], [(part, port) for port in outputs]

    def connect(self, sources: Iterable[End], sinks: Iterable[End]) -> None:
        for source, sink in zip(sources, sinks, strict=True):
            giver, taker = self.parts[source[0]], self.parts[sink[0]]
            root, wire = self._root(self._output(source)), self._input(sink)
            if root == wire:
                raise InputError(_LOOP, hint=_LOOP_HINT)
            gives, takes = self._spaces[root], self._spaces[wire]
            if root in self._open and wire not in self._open:
                self._open.remove(root)
                self._spaces[root] = takes
            elif gives is not takes and wire not in self._open:
                raise InputError(*mismatch_words(giver.name, [gives], taker.name, [takes]))
            self._sources[wire] = root
            self._links.append(Link(source[0], sink[0], giver.outputs[source[1]].name))

    def finish(self, name: str, inputs: Sequence[End], outputs: Sequence[End]) -> System:
        placed = list(zip(self.parts, self._offsets, strict=True))
        now = [offset + wire for part, offset in placed for wire in part.now]
        nexts = [offset + wire for part, offset in placed for wire in part.nexts]
        given, shown = [*map(self._input, inputs)], [*map(self._output, outputs)]
        builder = WiringBuilder(tuple(self._spaces[wire] for wire in given + now))
        moved = dict(zip(given + now, builder.inputs, strict=True))

        def here(wires: Iterable[int]) -> Wires:
            return tuple(moved[self._root(wire)] for wire in wires)

        for box, read, written in self._in_order(placed):
            moved.update(zip(written, builder.add(box, here(read)), strict=True))

        def ports(names: Iterable[str], wires: Sequence[int], taken: Ports = ()) -> Ports:
            chosen = distinct(names, (port.name for port in taken))
            return tuple(map(Port, chosen, (builder.spaces[wire] for wire in here(wires))))

        states = ports((port.name for part in self.parts for port in part.states), now)
        ins = ports((self.parts[part].inputs[port].name for part, port in inputs), given, states)
        held = {wire: port.name for wire, port in zip(here(given + now), ins + states, strict=True)}
        own = [self.parts[part].outputs[port] for part, port in outputs]
        # An output that was called after a state keeps that state's name.
        direct = {
            end
            for end, port, wire in zip(outputs, own, here(shown), strict=True)
            if wire in held and (port in self.parts[end[0]].states or port.name == held[wire])
        }
        fresh = ports((port.name for port in own), shown, ins + states)
        outs = tuple(
            Port(held[wire] if end in direct else port.name, port.space)
            for end, wire, port in zip(outputs, here(shown), fresh, strict=True)
        )
        inner = [
            (word, here(offset + wire for wire in wires))
            for part, offset in placed
            for word, wires in part.step.names.items()
        ]
        words = distinct((word for word, _ in inner), held.values())
        names = {word: wires for word, (_, wires) in zip(words, inner, strict=True)}
        starts = [part.start for part in self.parts if part.start]
        links = (
            *(Link(None, end[0], port.name) for end, port in zip(inputs, ins, strict=True)),
            *self._links,
            *(Link(end[0], None, port.name) for end, port in zip(outputs, outs, strict=True)),
        )
        step: Wiring = builder.finish(here(nexts + shown), names)
        start = Parallel(starts) if len(starts) == len(self.parts) else None
        return System(name, ins, states, outs, step, start, tuple(self.parts), links)

    def _input(self, end: End) -> int:
        return self._offsets[end[0]] + self.parts[end[0]].step.inputs[end[1]]

    def _output(self, end: End) -> int:
        return self._offsets[end[0]] + self.parts[end[0]].results[end[1]]

    def _root(self, wire: int) -> int:
        while wire in self._sources:
            wire = self._sources[wire]
        return wire

    def _in_order(self, placed: Sequence[tuple[System, int]]) -> list[Node]:
        nodes = [
            Node(box, *(tuple(offset + wire for wire in side) for side in sides))
            for part, offset in placed
            for box, *sides in part.step.nodes
        ]
        makers = {wire: place for place, node in enumerate(nodes) for wire in node.outputs}
        needs = {
            place: [makers[root] for root in map(self._root, node.inputs) if root in makers]
            for place, node in enumerate(nodes)
        }
        try:
            return [nodes[place] for place in TopologicalSorter(needs).static_order()]
        except CycleError:
            raise InputError(_LOOP, hint=_LOOP_HINT) from None


def series(name: str, systems: Sequence[System]) -> System:
    network = Network()
    ends = [network.add(system) for system in systems]
    for place, (before, after) in enumerate(pairwise(systems)):
        if len(before.outputs) != len(after.inputs):
            gives, takes = spaces_of(before.outputs), spaces_of(after.inputs)
            raise InputError(*mismatch_words(before.name, gives, after.name, takes))
        network.connect(ends[place][1], ends[place + 1][0])
    return network.finish(name, ends[0][0], ends[-1][1])


def parallel(name: str, systems: Sequence[System]) -> System:
    network = Network()
    inputs, outputs = zip(*map(network.add, systems), strict=True)
    return network.finish(
        name, *([end for ends in side for end in ends] for side in (inputs, outputs))
    )


def feedback(name: str, system: System, wires: int = 1) -> System:
    """The trace: its last outputs feed its last inputs."""
    network = Network()
    inputs, outputs = network.add(system)
    if wires > min(len(inputs), len(outputs)):
        arrow = " -> ".join(product_text(spaces_of(x)) for x in (system.inputs, system.outputs))
        raise InputError(f"`{system.name}` is {arrow}, which has no {wires} wires to feed back")
    network.connect(outputs[-wires:], inputs[-wires:])
    return network.finish(name, inputs[:-wires], outputs[:-wires])
