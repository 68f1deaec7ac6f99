"""Events on the wires of a model, and the questions that are asked with them.

Nothing here depends on a semantics. An event's `text` names it in the working that a reader sees.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from diagrammar.diagrams.boxes import Value
from diagrammar.diagrams.wiring import Wiring

Point: TypeAlias = tuple[Value, ...]
"""A value for each of several wires."""


class Expression(NamedTuple):
    """A function of some wires.

    `at` gets a number, a name or a list for each wire. On a real wire the numbers are symbols.
    If it is a sum, `terms` may list the summands, which spares evaluating it at every point.
    Compared with a name, it stands for `spelling` unless its own value is rational.
    """

    wires: tuple[int, ...]
    at: Callable[[Sequence[object]], object]
    terms: tuple[Expression, ...] = ()
    spelling: str | None = None


class Equals(NamedTuple):
    """The wires have these values. As evidence on a real wire, it weighs by the density."""

    wires: tuple[int, ...]
    point: Point
    text: str = ""


class Member(NamedTuple):
    """The wires have the values of one of the points."""

    wires: tuple[int, ...]
    points: tuple[Point, ...]
    text: str = ""


@dataclass(frozen=True)
class Comparison:
    """A chain such as `0 < x + y <= 1`."""

    operands: tuple[Expression, ...]
    operators: tuple[str, ...]
    text: str = ""

    @property
    def wires(self) -> tuple[int, ...]:
        return wires_of(self.operands)


@dataclass(frozen=True)
class Connective:
    """`not` has one part."""

    operator: Literal["and", "or", "not"]
    parts: tuple[Event, ...]
    text: str = ""

    @property
    def wires(self) -> tuple[int, ...]:
        return wires_of(self.parts)


Event: TypeAlias = Equals | Member | Comparison | Connective


def wires_of(readers: Sequence[Event | Expression]) -> tuple[int, ...]:
    """Each wire that they read, once."""
    return tuple(dict.fromkeys(wire for reader in readers for wire in reader.wires))


def values_in(events: Sequence[Event]) -> list[tuple[int, Value]]:
    """Each wire with each value that these events give it."""
    fixed = (zip(x.wires, x.point, strict=True) for x in events if isinstance(x, Equals))
    return list(dict.fromkeys(pair for pairs in fixed for pair in pairs))


class Query(NamedTuple):
    """`P(subjects, events | given, evidence)`, in a model on which any `do` has been done.

    `subjects` and `given` are wires without values: the outputs and the inputs of the answer.
    """

    model: Wiring
    subjects: tuple[int, ...] = ()
    events: tuple[Event, ...] = ()
    given: tuple[int, ...] = ()
    evidence: tuple[Event, ...] = ()
    text: str = "P"
