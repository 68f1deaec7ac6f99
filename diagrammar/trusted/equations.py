"""Replays the evidence that two diagrams are freely equal, or that some tables tell them apart.

A proof labels the wires of both sides so that they read as one hypergraph. Only a total box may go
unlabelled, if nothing uses it, and only a function may appear twice under the same labels.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from diagrammar.diagrams.boxes import Box, Kind
from diagrammar.diagrams.wiring import Node, Wiring
from diagrammar.errors import CertificateError
from diagrammar.numbers.exact import Scalar
from diagrammar.trusted.evaluation import Interpretation, Values, capacity, distribution

Labelled = tuple[Box, tuple[int | None, ...], tuple[int | None, ...]]


@dataclass(frozen=True, eq=False)
class Labelling:
    """The label of each wire that matters, on each side."""

    left: Mapping[int, int]
    right: Mapping[int, int]


@dataclass(frozen=True, eq=False)
class Counterexample:
    """Given `inputs`, the sides weigh differently the `outcome` of the outputs at `ports`."""

    interpretation: Interpretation
    inputs: Values
    ports: tuple[int, ...]
    outcome: Values


def check_equal(left: Wiring, right: Wiring, labelling: Labelling) -> None:
    if _image(left, labelling.left) != _image(right, labelling.right):
        raise CertificateError("the labelled sides are different graphs")


def _image(wiring: Wiring, labels: Mapping[int, int]) -> object:
    label = labels.get
    inputs = tuple(map(label, wiring.inputs))
    sources, expected = {None, *inputs}, 1 + len(inputs)
    graph: dict[Labelled, int] = {}
    used: list[int | None] = []
    for box, read, written in wiring.nodes:
        outputs = tuple(map(label, written))
        if (not outputs or outputs[0] is None) and box.kind.total and set(outputs) <= {None}:
            continue
        node = box, tuple(map(label, read)), outputs
        if node in graph:
            if box.kind is Kind.FUNCTION:
                continue
            graph[node] += 1
        else:
            graph[node] = 1
        used += node[1]
        sources.update(outputs)
        expected += len(outputs)
    outputs = tuple(map(label, wiring.outputs))
    if len(sources) != expected:
        raise CertificateError("a label is missing, or stands for two values")
    if None in used or None in outputs:
        raise CertificateError("a wire that is used has no label")
    return wiring.spaces_of(wiring.inputs), inputs, outputs, graph


def weights(left: Wiring, right: Wiring, example: Counterexample) -> tuple[Scalar, Scalar]:
    """Both sides' weights for the outcome, once the tables are seen to be of the right kinds."""
    interpretation = example.interpretation
    interpretation.validate()
    if not interpretation.contains(left.spaces_of(left.inputs), example.inputs):
        raise CertificateError("the input is not a value of its space")

    def weight(side: Wiring) -> Scalar:
        wires = [side.outputs[port] for port in example.ports]
        return distribution(side, interpretation.row, example.inputs, wires).get(example.outcome, 0)

    return weight(left), weight(right)


def check_model(interpretation: Interpretation, axioms: Sequence[tuple[Wiring, Wiring]]) -> None:
    """Raise `CertificateError` unless each axiom's sides agree on every input."""
    interpretation.validate()
    for left, right in axioms:
        for inputs in interpretation.values(left.spaces_of(left.inputs)):
            ours, theirs = (distribution(s, interpretation.row, inputs) for s in (left, right))
            if any(ours.get(out, 0) != theirs.get(out, 0) for out in (*ours, *theirs)):
                raise CertificateError("the tables break an axiom")


def without_points(wiring: Wiring) -> Wiring:
    """The wiring less its wires of one value, for `check_equal`: such a space is the unit."""

    def kept(wires: tuple[int, ...]) -> tuple[int, ...]:
        return tuple([wire for wire in wires if capacity(wiring.spaces[wire]) > 1])

    nodes = [Node(box, kept(read), kept(written)) for box, read, written in wiring.nodes]
    return Wiring(wiring.spaces, nodes, kept(wiring.inputs), kept(wiring.outputs))
