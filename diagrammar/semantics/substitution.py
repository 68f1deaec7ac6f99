"""A diagram at particular values of its parameters."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Protocol, runtime_checkable

from diagrammar.diagrams.boxes import Body, Box, Constant, Observation
from diagrammar.diagrams.terms import Generator, Term, Wired
from diagrammar.numbers.domains import require
from diagrammar.numbers.exact import Scalar, Symbol
from diagrammar.numbers.partial import Partial
from diagrammar.semantics.finite import parameters
from diagrammar.semantics.finite.choices import Instance
from diagrammar.semantics.finite.table import Table


@runtime_checkable
class Parametric(Protocol):
    """A body that knows its own instances."""

    def substitute(self, values: Mapping[Symbol, Scalar]) -> Body: ...


def substitute(term: Term, point: Mapping[Symbol, Scalar]) -> Partial[Term]:
    at, conditions = Instance(point), list[Scalar]()

    def body(box: Box) -> Body | None:
        match box.body:
            case Table() as table if table.ring is not None or table.conditional:
                fault = f"`{box.name}` is undefined at these values"
                for guard in table.nonzero:
                    require(at.value(guard), "!=", fault, conditions)
                return parameters.substituted(table, at.value)
            case Constant(value=value) | Observation(value=value) if not isinstance(value, str):
                moved = tuple(map(at.value, value)) if isinstance(value, tuple) else at.value(value)
                return replace(box.body, value=moved)
            case Parametric() as other:
                return other.substitute(point)
        return box.body

    wiring = parameters.with_bodies(term.wiring, body)
    instance = Generator(wiring.nodes[0].box) if isinstance(term, Generator) else Wired(wiring)
    return Partial(instance, tuple(conditions))
