"""What the concrete part of a model says, as premises for the prover.

Wires that need no abstract kernel have known entropies, and a table bounds what it passes on.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import combinations
from typing import TYPE_CHECKING, Any

from diagrammar.diagrams.boxes import Box, Constant, Observation
from diagrammar.diagrams.spaces import FiniteSpace
from diagrammar.errors import LimitError, NoValue
from diagrammar.numbers.exact import Scalar
from diagrammar.numbers.logarithms import LogSum
from diagrammar.numbers.powers import from_log_sum
from diagrammar.numbers.values import is_constant
from diagrammar.prover.information.problems import COMPUTED, Problem, budgeted
from diagrammar.trusted.information.claims import (
    NONE,
    Condition,
    Distance,
    Form,
    Measure,
    entropy,
    is_shannon,
)

if TYPE_CHECKING:
    from diagrammar.topics.information.reading import Reader


def _boxes(problem: Problem, measures: Iterable[Measure]) -> Iterator[Box]:
    sides = [d for m in measures if isinstance(m, Distance) for d in (m.first, m.second)]
    return (node.box for wiring in (problem.shape.model, *sides) for node in wiring.nodes)


def is_concrete(problem: Problem, measures: Iterable[Measure]) -> bool:
    return all(box.body is not None for box in _boxes(problem, measures))


def is_numeric(problem: Problem, measures: Iterable[Measure]) -> bool:
    """Whether every box is a table of fractions, so that computing is the quickest way."""
    return all(map(_is_rational, _boxes(problem, measures)))


def _is_rational(box: Box) -> bool:
    body: Any = box.body
    finite = all(isinstance(space, FiniteSpace) for space in box.dom + box.cod)
    return (
        body is not None
        and finite
        and (isinstance(body, Constant | Observation) or (body.ring is None and not body.arbitrary))
    )


def with_known_values(reader: Reader, problem: Problem) -> Problem:
    model = problem.shape.model
    if all(box.body is None for box in _boxes(problem, reader.measures.values())):
        return problem
    known: set[int] = set()
    for box, read, written in model.nodes:
        if _is_rational(box) and known.issuperset(read):
            known.update(written)
        elif not box.kind.total:
            # Whether it succeeds bears on every wire, and is not known.
            known.clear()
            break
    values: dict[Measure, Scalar] = {}
    with suppress(NoValue, LimitError):
        for call, measure in reader.measures.items():
            whole = isinstance(measure, Distance) and all(
                _is_rational(node.box) for d in (measure.first, measure.second) for node in d.nodes
            )
            if whole or (measure.wires and measure.wires <= known):
                values[measure] = reader.ctx.scalar(call)
        mentioned = NONE.union(*(measure.wires for measure in reader.measures.values()))
        fixed = sorted(mentioned & known)
        for count in range(1, 1 + (len(fixed) if len(fixed) <= 4 else 1)):
            for wires in combinations(fixed, count):
                values.setdefault(entropy(frozenset(wires)), _entropy(problem, wires))
    facts = [Condition(Form.of(m), "==", Form(constant=v), COMPUTED) for m, v in values.items()]
    fixed_values = {measure: value for measure, value in values.items() if is_constant(value)}
    return replace(problem, premises=(*problem.premises, *facts), known=fixed_values)


def _entropy(problem: Problem, wires: tuple[int, ...]) -> Scalar:
    from diagrammar.semantics.finite.functor import marginal

    masses: Iterable[Fraction] = marginal(problem.shape.model, wires).rows[0]
    return from_log_sum(LogSum.entropy(masses))


def with_channels(reader: Reader, problem: Problem) -> Problem | None:
    """The problem with bounds from each table, if there are any. They bring in more variables."""
    measures = [*dict.fromkeys(reader.measures.values())]
    tables = {box for box in _boxes(problem, measures) if box.kind.total and _is_rational(box)}
    if not tables:
        return None
    from diagrammar.topics.information import channels

    shape = problem.shape
    facts: list[Condition] = []
    positions = [at for at, node in enumerate(shape.model.nodes) if node.box in tables]
    with suppress(NoValue, LimitError):
        facts += channels.contractions(shape, measures, tables)
        facts += channels.table_bounds(shape, positions) if any(map(is_shannon, measures)) else ()
    mentioned = NONE.union(*(measure.wires for measure in measures if is_shannon(measure)))
    nodes = [shape.model.nodes[position] for position in positions[-channels.MOST_TABLES :]]
    ports = [frozenset(read + written) for _, read, written in nodes if read]
    for wires in (mentioned, *ports) if mentioned else ():
        with budgeted(), suppress(NoValue):
            facts += channels.support_bounds(shape.model, wires, tables)
    return problem.assuming([*problem.premises, *dict.fromkeys(facts)]) if facts else None
