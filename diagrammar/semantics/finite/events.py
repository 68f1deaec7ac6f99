"""Events on the wires of a model."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from diagrammar.diagrams.boxes import Observation
from diagrammar.diagrams.spaces import FiniteSpace
from diagrammar.diagrams.wiring import Node, Wiring
from diagrammar.semantics.finite.table import FiniteSpaces, Table, size


@dataclass(frozen=True)
class Event:
    """Each wire of `values` is at that position, and each test, a box without outputs, passes."""

    values: Mapping[int, int] = field(default_factory=dict)
    tests: tuple[Node, ...] = ()
    contradictory: bool = False

    @property
    def wires(self) -> list[int]:
        return [*self.values, *(wire for test in self.tests for wire in test.inputs)]

    def both(self, other: Event) -> Event:
        clash = any(self.values.get(wire, at) != at for wire, at in other.values.items())
        contradictory = clash or self.contradictory or other.contradictory
        return Event({**self.values, **other.values}, self.tests + other.tests, contradictory)


CERTAIN = Event()


def passing(event: Event, wires: Sequence[int], spaces: FiniteSpaces) -> list[bool]:
    """Whether the event holds, at each value of these wires, which include all that it reads."""
    sizes = {wire: len(space.values) for wire, space in zip(wires, spaces, strict=True)}

    def rows(inputs: Sequence[int]) -> list[int]:
        """The row of a table on `inputs`, at each value of all the wires."""
        strides, stride = dict.fromkeys(sizes, 0), 1
        for wire in reversed(inputs):
            strides[wire] += stride
            stride *= sizes[wire]
        found = [0]
        for wire, count in sizes.items():
            found = [row + position * strides[wire] for row in found for position in range(count)]
        return found

    holds = [not event.contradictory] * size(spaces)
    for wire, position in event.values.items():
        holds = [was and at == position for was, at in zip(holds, rows([wire]), strict=True)]
    for box, inputs, _ in event.tests:
        assert isinstance(box.body, Table)
        passes = [box.body.entry(row, 0) != 0 for row in range(size(box.body.dom))]
        holds = [was and passes[row] for was, row in zip(holds, rows(inputs), strict=True)]
    return holds


def observations(wiring: Wiring) -> tuple[Event, list[int]]:
    """What the model observes of its finite wires, and its other nodes that can fail."""
    values: dict[int, int] = {}
    others, contradictory = [], False
    for index, (box, inputs, _) in enumerate(wiring.nodes):
        if isinstance(box.body, Observation) and isinstance(box.dom[0], FiniteSpace):
            position = box.dom[0].position(str(box.body.value))
            contradictory |= values.setdefault(inputs[0], position) != position
        elif not box.kind.total:
            others.append(index)
    return Event(values, (), contradictory) if values else CERTAIN, others
