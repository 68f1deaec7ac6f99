"""Finds one diagram with a hole, `C`, such that `C[p]` and `C[q]` are a given pair of diagrams.

Then `D(C[p] || C[q]) <= D(p || q)`. The pair is walked back from its outputs in step: two wires
are either an output of the hole, or come from the same box.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from typing import TypeAlias

from diagrammar.diagrams.boxes import Box
from diagrammar.diagrams.normal_form import normal_form
from diagrammar.diagrams.wiring import Wiring, WiringBuilder
from diagrammar.limits import Budget
from diagrammar.prover.trusted.information_claims import Distance
from diagrammar.prover.trusted.information_order import InContext

WALK_STEPS = 1_000_000

Pair: TypeAlias = tuple[int | None, int | None]
"""A wire of the context, as it appears on each side. None is a side that has no use for it."""
Source: TypeAlias = tuple[Pair | str, int]
"""The node that writes a wire, and the port. A node is a pair of positions, or one of these."""
_HOLE, _INPUT = "hole", "input"


@dataclass
class _Walk:
    pending: list[Pair]
    sources: dict[Pair, Source]
    nodes: dict[Pair | str, tuple[Box, list[Pair]]]
    images: tuple[dict[int, int], dict[int, int]]

    def copy(self) -> _Walk:
        images = dict(self.images[0]), dict(self.images[1])
        return _Walk([*self.pending], dict(self.sources), dict(self.nodes), images)


def contexts(larger: Distance, smaller: Distance, swapped: bool) -> Iterator[InContext]:
    """Candidates, each still to be checked."""
    return _Search(larger, smaller, swapped).run()


class _Search:
    def __init__(self, larger: Distance, smaller: Distance, swapped: bool) -> None:
        self.larger, self.smaller, self.swapped = larger, smaller, swapped
        parts = [normal_form(larger.first), normal_form(larger.second)]
        self.parts = parts[::-1] if swapped else parts
        self.wholes = normal_form(smaller.first), normal_form(smaller.second)
        part = parts[0]
        self.hole = Box("□", part.spaces_of(part.inputs), part.spaces_of(part.outputs))
        self.inputs: list[Pair] = [*zip(*(whole.inputs for whole in self.wholes), strict=True)]
        self.outputs: list[Pair] = [*zip(*(whole.outputs for whole in self.wholes), strict=True)]
        self.budget = Budget(WALK_STEPS, "the search for a common context")

    def run(self) -> Iterator[InContext]:
        sources: dict[Pair, Source] = {pair: (_INPUT, at) for at, pair in enumerate(self.inputs)}
        walks = [_Walk([*self.outputs], sources, {}, ({}, {}))]
        while walks:
            walk = walks.pop()
            if not walk.pending:
                if self._feed_hole(walk) and (context := self._build(walk)):
                    yield InContext(self.larger, self.smaller, context, self.hole, self.swapped)
                continue
            pair = walk.pending.pop()
            holes = [*self._as_hole(walk, pair)]
            if pair in walk.sources or self._as_box(walk, pair):
                walks.append(walk)
            walks += holes

    def _as_hole(self, walk: _Walk, pair: Pair) -> Iterator[_Walk]:
        if walk.sources.get(pair, (_INPUT,))[0] != _INPUT:
            return
        for port in range(len(self.hole.cod)):
            found = [
                self._unify(part, part.outputs[port], whole, wire, image)
                for part, whole, wire, image in zip(
                    self.parts, self.wholes, pair, walk.images, strict=True
                )
            ]
            if found[0] is not None and found[1] is not None:
                self.budget.spend(len(walk.sources) // 16)
                branch = walk.copy()
                branch.images[0].update(found[0])
                branch.images[1].update(found[1])
                branch.sources.setdefault(pair, (_HOLE, port))
                yield branch

    def _unify(
        self, part: Wiring, start: int, whole: Wiring, end: int | None, image: dict[int, int]
    ) -> dict[int, int] | None:
        """What must be added to `image`, to lay all that `start` needs over what `end` needs."""
        added: dict[int, int] = {}
        pending = [(start, end)]
        while pending:
            self.budget.spend()
            ours, theirs = pending.pop()
            bound = added.get(ours, image.get(ours))
            if bound is not None or theirs is None:
                if bound != theirs:
                    return None
            elif ours not in part.producers:
                if part.spaces[ours] is not whole.spaces[theirs]:
                    return None
                added[ours] = theirs
            else:
                if theirs not in whole.producers:
                    return None
                node, other = part.nodes[part.producers[ours]], whole.nodes[whole.producers[theirs]]
                if node.box is not other.box or other.outputs[node.outputs.index(ours)] != theirs:
                    return None
                added.update(zip(node.outputs, other.outputs, strict=True))
                pending += zip(node.inputs, other.inputs, strict=True)
        return added

    def _as_box(self, walk: _Walk, pair: Pair) -> bool:
        self.budget.spend()
        sides = [(whole, wire) for whole, wire in zip(self.wholes, pair, strict=True)]
        if any(wire is not None and wire not in whole.producers for whole, wire in sides):
            return False
        first, second = (None if wire is None else whole.producers[wire] for whole, wire in sides)
        nodes = [
            None if place is None else whole.nodes[place]
            for whole, place in zip(self.wholes, (first, second), strict=True)
        ]
        boxes = {node.box for node in nodes if node}
        if len(boxes) != 1:
            return False
        box = boxes.pop()

        def paired(part: int, count: int) -> list[Pair]:
            ours, theirs = (node[part] if node else [None] * count for node in nodes)
            return [*zip(ours, theirs, strict=True)]  # type: ignore[arg-type]

        read, written = paired(1, len(box.dom)), paired(2, len(box.cod))
        if pair not in written:
            return False
        walk.nodes[first, second] = box, read
        for port, output in enumerate(written):
            walk.sources.setdefault(output, ((first, second), port))
        walk.pending += read
        return True

    def _feed_hole(self, walk: _Walk) -> bool:
        """Walk on from the hole's inputs, first from those that both sides use."""
        ours, theirs = (
            [image.get(wire) for wire in part.inputs]
            for part, image in zip(self.parts, walk.images, strict=True)
        )
        read: list[Pair] = [*zip(ours, theirs, strict=True)]
        walk.nodes[_HOLE] = self.hole, read
        walk.pending = sorted(read, key=lambda pair: None not in pair)
        while walk.pending:
            pair = walk.pending.pop()
            if pair in walk.sources or pair == (None, None):
                continue
            if None in pair:
                self.budget.spend(len(walk.sources))
                side = pair.index(None) ^ 1
                same = next((known for known in walk.sources if known[side] == pair[side]), None)
                if same is not None:
                    walk.sources[pair] = walk.sources[same]
                    continue
            if not self._as_box(walk, pair):
                return False
        return True

    def _build(self, walk: _Walk) -> Wiring | None:
        self.budget.spend(len(walk.nodes) + len(self.wholes[0].nodes))
        before = {
            key: [walk.sources[pair][0] for pair in read if pair in walk.sources]
            for key, (_, read) in walk.nodes.items()
        }
        try:
            order = [key for key in TopologicalSorter(before).static_order() if key != _INPUT]
        except CycleError:
            return None
        builder = WiringBuilder(self.wholes[0].spaces_of(self.wholes[0].inputs))
        made: dict[Pair | str, tuple[int, ...]] = {_INPUT: builder.inputs}

        def wire(pair: Pair) -> int:
            key, port = walk.sources[pair]
            return made[key][port]

        for key in order:
            box, read = walk.nodes[key]
            # Any state will do for an input that neither side reads.
            inputs = [
                wire(pair) if pair in walk.sources else builder.add(Box("any", (), (space,)), ())[0]
                for pair, space in zip(read, box.dom, strict=True)
            ]
            made[key] = builder.add(box, tuple(inputs))
        return builder.finish(map(wire, self.outputs))
