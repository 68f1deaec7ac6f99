"""A question about a wiring, and an order of its boxes in which few wires are alive at once."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from diagrammar.diagrams.boxes import Observation
from diagrammar.diagrams.wiring import Node, Wiring
from diagrammar.semantics.continuous.kernel import Kernel, body_of, coordinates_of
from diagrammar.semantics.continuous.laws import Vector


class Step(NamedTuple):
    """Run the node, then observe wires, then forget those that nothing later reads.

    The first step has no node: it stands for the inputs.
    """

    node: Node | None
    observed: list[tuple[int, Vector | None]]
    forgotten: list[int]


class Plan:
    """The wires `given` become further inputs, and are observed with the value None."""

    def __init__(
        self,
        wiring: Wiring,
        outputs: Sequence[int],
        evidence: Sequence[tuple[int, Vector]] = (),
        given: Sequence[int] = (),
    ) -> None:
        self.wiring, self.outputs, self.given = wiring, tuple(outputs), tuple(given)
        self.dom = wiring.spaces_of((*wiring.inputs, *given))
        self.cod = wiring.spaces_of(outputs)
        observed: list[tuple[int, Vector | None]] = [*evidence, *((wire, None) for wire in given)]
        roots = {wiring.producers.get(wire) for wire in (*outputs, *(w for w, _ in observed))}
        for index, (box, inputs, _) in enumerate(wiring.nodes):
            if isinstance(box.body, Observation):
                observed.append((inputs[0], coordinates_of(box.body.value)))
                roots.add(wiring.producers.get(inputs[0]))
            elif not box.kind.total:
                roots.add(index)
        self.nodes = [
            wiring.nodes[i] for i in _ordered(wiring, [r for r in roots if r is not None])
        ]
        self.bodies: Mapping[object, Kernel] = {node.box: body_of(node.box) for node in self.nodes}
        self.observed = list(dict.fromkeys(observed))
        self.total = not observed and all(node.box.kind.total for node in self.nodes)
        self.steps = [Step(node, [], []) for node in (None, *self.nodes)]
        last = dict.fromkeys(wiring.inputs, 0)
        born = dict(last)
        for place, node in enumerate(self.nodes, 1):
            last.update(dict.fromkeys(node.inputs + node.outputs, place))
            born.update(dict.fromkeys(node.outputs, place))
        for wire, value in self.observed:
            self.steps[born[wire]].observed.append((wire, value))
        for wire in last.keys() - set(outputs):
            self.steps[last[wire]].forgotten.append(wire)

    @property
    def nonzero(self) -> Vector:
        return tuple(dict.fromkeys(x for body in self.bodies.values() for x in body.nonzero))


def _ordered(wiring: Wiring, roots: Sequence[int]) -> list[int]:
    """The roots and their ancestors, depth first from the shallowest root: a filter's order."""
    depths = dict.fromkeys(wiring.inputs, 0)
    levels = []
    for _, inputs, outputs in wiring.nodes:
        levels.append(1 + max((depths[wire] for wire in inputs), default=0))
        depths.update(dict.fromkeys(outputs, levels[-1]))
    return wiring.ancestors(
        nodes=sorted(roots, key=lambda index: (levels[index], index)),
        reads=lambda index: sorted(wiring.nodes[index].inputs, key=depths.__getitem__),
    )
