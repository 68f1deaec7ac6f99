"""`P(… | …)`: a probability, or a conditional table, after conditioning and intervening."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from diagrammar.diagrams.boxes import Kind
from diagrammar.diagrams.spaces import RealSpace
from diagrammar.diagrams.terms import Generator, Term
from diagrammar.diagrams.wiring import Wiring
from diagrammar.display import Step
from diagrammar.elaboration.arguments import usage
from diagrammar.elaboration.context import Context
from diagrammar.errors import InputError, NoValue
from diagrammar.grammar import connectives, syntax
from diagrammar.numbers.exact import Scalar
from diagrammar.numbers.operations import divide
from diagrammar.semantics.finite import inference, runs
from diagrammar.semantics.finite.events import CERTAIN, Event
from diagrammar.semantics.finite.evidence import TableOfP
from diagrammar.semantics.finite.functor import headed
from diagrammar.semantics.finite.network import network_of
from diagrammar.semantics.finite.table import Conditional, Table
from diagrammar.topics.kernels import events
from diagrammar.topics.kernels.conditioning import observing
from diagrammar.topics.kernels.operations import boxed


def probability(ctx: Context, call: syntax.Call) -> object:
    model = ctx.model
    try:
        return _finite_probability(ctx, call, model)
    except NoValue:
        if not any(isinstance(space, RealSpace) for space in model.spaces):
            raise
    from diagrammar.topics.continuous import queries

    return queries.probability(ctx, call)


def sides_of(call: syntax.Call) -> tuple[list[syntax.Expr], list[syntax.Expr]]:
    """What stands before and after the bar."""
    match call:
        case syntax.Call(function=syntax.Index()) | syntax.Call(arguments=[]):
            raise InputError("this is not how `P` is written", call, usage(call))
        case syntax.Call(arguments=[syntax.Conditional(subjects=subjects, conditions=conditions)]):
            return connectives.conjuncts(subjects), connectives.conjuncts(conditions)
    return connectives.conjuncts(call.arguments), []


def _finite_probability(ctx: Context, call: syntax.Call, model: Wiring) -> object:
    subjects, written = sides_of(call)
    conditions, actions = [], []
    for item in written:
        if isinstance(item, syntax.Call) and syntax.callee(item) == "do":
            actions += item.arguments
            valued = syntax.Pair | syntax.Comparison | syntax.Connective
            conditions += [part for part in item.arguments if not isinstance(part, valued)]
        else:
            conditions.append(item)
    if actions:
        model = events.intervened(ctx, model, actions)
    columns, event = events.event_of(ctx, model, subjects)
    rows, evidence = events.event_of(ctx, model, conditions)
    wide = not rows and not columns and network_of(model).ring is not None
    if wide and (value := _by_runs(ctx, model, evidence, event)) is not None:
        return value
    try:
        table = inference.probability(model, rows, evidence, columns, event)
    except inference.OpenInput as stop:
        name = next((name for name, wires in model.names.items() if stop.wire in wires), "x")
        message = f"the probability depends on the model's input `{name}`"
        raise InputError(message, call, f"condition on it: `P(… | {name} = …)`") from None
    if not any(table.denominators):
        raise _impossible_evidence(model, call, conditions)
    _remark_on_screened(ctx, model, evidence)
    if not rows and not columns:
        ctx.conditions += table.nonzero
        value = table.entry(0, 0)
        ctx.working.append(lambda: _steps(model, call.text, event, evidence, value))
        return value
    kind = Kind.KERNEL if event == CERTAIN else Kind.PARTIAL
    box = boxed(ctx, call.text, headed(table, model, rows, columns), kind).box
    if table.conditional is None or all(x == 1 for x in table.conditional.evidence):
        return Generator(box)
    state = replace(observing(model, evidence), outputs=tuple(rows))
    return TableOfP(
        box, table.conditional, state, partial(_has_evidence, ctx, box.name, table.conditional)
    )


def _has_evidence(ctx: Context, name: str, conditional: Conditional) -> Term:
    from diagrammar.numbers.domains import choose, condition

    tests = (condition(evidence, "!=", 0) for evidence in conditional.evidence)
    table = Table.from_rows(conditional.dom, (), ([choose(test, 1, 0)] for test in tests))
    return boxed(ctx, f"evidence of {name}", table, Kind.PARTIAL)


def _remark_on_screened(ctx: Context, model: Wiring, evidence: Event) -> None:
    """A kernel without a body that the evidence screens off may still make it impossible."""
    network = network_of(model)
    if (evidence == CERTAIN and network.total) or all(n.box.body is not None for n in model.nodes):
        return
    seen = evidence.both(network.observations)
    if any(piece.obstacle for piece in network.needed(seen.values, seen.tests)):
        ctx.remarks.append("the kernels without bodies must make the evidence possible")


def _by_runs(ctx: Context, model: Wiring, evidence: Event, event: Event) -> Scalar | None:
    both = evidence.both(event)
    if not runs.is_wide(model, both) or not event.values.keys().isdisjoint(model.inputs):
        return None
    above, below = runs.mass(model, both), runs.mass(model, evidence)
    if above is None or below is None or below.value == 0:
        return None
    ctx.conditions += above.nonzero
    return divide(above.value, below.value, ctx.conditions)


def _steps(
    model: Wiring, text: str, event: Event, evidence: Event, value: Scalar
) -> Iterable[Step]:
    from diagrammar.semantics.finite.working import probability_steps

    return probability_steps(model, text, event, evidence, value)


def _impossible_evidence(model: Wiring, call: syntax.Call, items: list[syntax.Expr]) -> InputError:
    hint = "a probability given an event of probability 0 is not defined"
    listed = ", ".join(item.text for item in items)
    observes = any(not node.box.kind.total for node in model.nodes)
    if not items:
        message = "the evidence is impossible: the model's observations have probability 0"
        return InputError(message, call, hint)
    message = f"the evidence is impossible: `{listed[:200]}` has probability 0"
    return InputError(message + " with the model's observations" * observes, items[0], hint)
