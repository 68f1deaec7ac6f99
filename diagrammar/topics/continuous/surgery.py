"""New models from one with real wires: after an intervention, and with events observed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from diagrammar.diagrams.boxes import Box, Kind, Observation
from diagrammar.diagrams.wiring import Node, Wiring
from diagrammar.elaboration.context import Context
from diagrammar.errors import InputError
from diagrammar.grammar import syntax
from diagrammar.semantics.continuous.functor import body
from diagrammar.semantics.continuous.images import restricted
from diagrammar.semantics.continuous.kernel import Kernel
from diagrammar.semantics.continuous.laws import Point
from diagrammar.semantics.continuous.variables import finite_among, interleaved, real_coordinates
from diagrammar.semantics.finite.interventions import intervene, wire_key
from diagrammar.semantics.finite.table import points
from diagrammar.topics.continuous.questions import (
    assigned,
    assignment_of,
    event,
    reader,
    sources_of,
    wires_in,
)


def intervened(ctx: Context, model: Wiring, actions: Sequence[syntax.Expr]) -> Wiring:
    sources = [source for action in actions for source in sources_of(ctx, model, action)]
    if len({wire_key(wire) for wire, _ in sources}) < len(sources):
        raise InputError("a wire is set twice", actions[-1], "keep one")
    return intervene(model, sources)


def conditioned(ctx: Context, model: Wiring, events: Sequence[syntax.Expr]) -> Wiring:
    """Not normalised."""
    tests = (test for node in events for test in observers(ctx, model, node))
    return replace(model, nodes=[*model.nodes, *tests])


def observers(ctx: Context, model: Wiring, item: syntax.Expr) -> list[Node]:
    """The boxes that keep the runs in which an event holds."""
    if (assignment := assignment_of(model, item)) is None:
        return [_test(ctx, model, item)]
    nodes = []
    for wire, point in assigned(ctx, model, *assignment):
        value = Observation(point[0] if len(point) == 1 else point)
        box = Box(item.text, model.spaces_of([wire]), (), Kind.PARTIAL, value)
        nodes.append(Node(box, (wire,), ()))
    return nodes


def _test(ctx: Context, model: Wiring, node: syntax.Expr) -> Node:
    """The partial kernel that passes just the runs in an event."""
    wires = tuple(wire for name in wires_in(model, [node]) for wire in model.names[name])
    dom, (formulas, operators) = model.spaces_of(wires), event(ctx, model, node)
    inputs, gaps = real_coordinates("x", dom), reader(ctx, model, [node], formulas)
    cases = tuple(
        restricted(Point(gaps(interleaved(dom, case, inputs))), operators, observed=False)
        for case in points(finite_among(dom))
    )
    return Node(
        Box(node.text, dom, (), Kind.PARTIAL, body(Kernel(dom, (), inputs, cases))), wires, ()
    )
