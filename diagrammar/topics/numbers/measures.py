"""The values of `D`, `H`, `I`, `contraction` and `capacity`, on kernels and on a model's wires."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from diagrammar.diagrams.boxes import Box
from diagrammar.diagrams.printing import wire_names
from diagrammar.diagrams.spaces import RealSpace, product_text
from diagrammar.diagrams.terms import Copy, Generator, Term
from diagrammar.diagrams.wiring import Wiring
from diagrammar.elaboration.arguments import positional, split_arguments, usage
from diagrammar.elaboration.sketches import parallel_arrows, settled
from diagrammar.errors import InputError, NoValue
from diagrammar.grammar import syntax
from diagrammar.numbers.exact import Scalar
from diagrammar.semantics import measures
from diagrammar.semantics.finite.functor import kernel_of
from diagrammar.semantics.finite.table import Table
from diagrammar.topics.information import arguments
from diagrammar.topics.numbers.divergences import divergence_of
from diagrammar.trusted.information.divergences import Divergence

if TYPE_CHECKING:
    from diagrammar.elaboration.context import Context

Wires = tuple[int, ...]


def divergence(ctx: Context, call: syntax.Call) -> Scalar:
    kind = divergence_of(ctx, call)
    if len(call.arguments) != 1 or not isinstance(sides := call.arguments[0], syntax.Versus):
        raise InputError("`D` takes two sides, with `||` between", call, usage(call))
    if arguments.is_wire_side(ctx, sides.left) or arguments.is_wire_side(ctx, sides.right):
        p, q = (_law(ctx, side) for side in (sides.left, sides.right))
        if p.cod != q.cod:
            spaces = f"{product_text(p.cod)} and {product_text(q.cod)}"
            raise InputError(f"the two sides lie in different spaces, {spaces}", sides)
    else:
        p, q = _kernels(ctx, sides.left, sides.right)
    if _is_real(p.wiring) or _is_real(q.wiring):
        from diagrammar.topics.continuous import queries

        return queries.divergence(ctx, kind, p, q)
    return measures.divergence(kind, _table(ctx, p, sides.left), _table(ctx, q, sides.right))


def entropy(ctx: Context, call: syntax.Call) -> Scalar:
    kind = divergence_of(ctx, call)
    if arguments.is_about_wires(ctx, call):
        return _of_wires(ctx, kind, call)
    (node,) = positional(call, 1)
    (k,) = _kernels(ctx, node)
    if _is_real(k.wiring):
        from diagrammar.topics.continuous import queries

        return queries.divergence(ctx, kind, k >> Copy(k.cod), Copy(k.dom) >> (k @ k))
    outputs = range(len(k.cod))
    return measures.information(kind, _table(ctx, k, node), outputs, outputs)


def information(ctx: Context, call: syntax.Call) -> Scalar:
    kind = divergence_of(ctx, call)
    if arguments.is_about_wires(ctx, call):
        return _of_wires(ctx, kind, call)
    (node,) = positional(call, 1)
    k = ctx.diagram(node)
    if len(k.cod) != 2:
        hint = "name its wires in a block, and write `I(x; y) in MODEL`"
        raise InputError(f"`I` needs a diagram with 2 outputs, not {len(k.cod)}", node, hint)
    if _is_real(k.wiring):
        from diagrammar.topics.continuous import queries

        return queries.information(ctx, kind, k.wiring, k.wiring.outputs[:1], k.wiring.outputs[1:])
    return measures.information(kind, _table(ctx, k, node), [0], [1])


def contraction(ctx: Context, call: syntax.Call) -> Scalar:
    from diagrammar.semantics.contraction import contraction, contraction_at

    kind, (nodes, _) = divergence_of(ctx, call), split_arguments(call, 1, 2)
    k, *priors = map(ctx.diagram, nodes)
    rows = _table(ctx, k, nodes[0]).rows
    if not priors:
        return contraction(kind, rows)
    if priors[0].dom or priors[0].cod != k.dom:
        raise InputError(f"the prior must be a state on {product_text(k.dom)}", nodes[1])
    return contraction_at(kind, rows, _table(ctx, priors[0], nodes[1]).row(0))


def capacity(ctx: Context, call: syntax.Call) -> Scalar:
    from diagrammar.semantics.capacity import capacity

    (node,) = positional(call, 1)
    return capacity(_table(ctx, ctx.diagram(node), node).rows)


def _kernels(ctx: Context, *nodes: syntax.Expr) -> list[Term]:
    """Diagrams with one boundary. A distribution such as `normal(0, var = 1)` is a state."""
    values = [ctx.sketch(node) for node in nodes]
    if any(hasattr(value, "law") for value in values):
        from diagrammar.topics.continuous import queries

        return queries.as_states(ctx, [settled(value) for value in values])
    return parallel_arrows(nodes, values, False)


def _table(ctx: Context, term: Term, node: syntax.Expr) -> Table:
    try:
        table = measures.require_markov(kernel_of(term.wiring))
    except InputError as error:
        error.at = error.at or node
        raise
    ctx.conditions += table.nonzero
    return table


def _is_real(wiring: Wiring) -> bool:
    return any(isinstance(space, RealSpace) for space in wiring.spaces)


def _of_wires(ctx: Context, kind: Divergence, call: syntax.Call) -> Scalar:
    groups = arguments.wire_groups(call)
    events = [item for item in groups.conditions if _is_event(item)]
    model, evidence = _intervened(ctx, events)
    sides = [arguments.wires_of(model, side) for side in groups.sides]
    given = arguments.wires_of(model, (x for x in groups.conditions if not _is_event(x)))
    wires = tuple(dict.fromkeys(wire for group in (*sides, given) for wire in group))
    try:
        table = _conditional(ctx, model, wires, evidence, call)
    except NoValue:
        if events or not _is_real(model):
            raise
        from diagrammar.topics.continuous import queries

        return queries.information(ctx, kind, model, sides[0], sides[-1], given)
    groups_at = ([wires.index(wire) for wire in group] for group in (sides[0], sides[-1], given))
    return measures.information(kind, table, *groups_at)


def _is_event(item: syntax.Expr) -> bool:
    return isinstance(item, syntax.Pair | syntax.Call | syntax.Comparison | syntax.Connective)


def _law(ctx: Context, side: syntax.Expr) -> Term:
    """One side of `D(w | s = 0 || w | s = 1)`."""
    subjects, events = [side], []
    if isinstance(side, syntax.Conditional):
        subjects, events = side.subjects, side.conditions
    subjects = list(arguments.opened(subjects))
    try:
        model, evidence = _intervened(ctx, events)
        table = _conditional(ctx, model, arguments.wires_of(model, subjects), evidence, side)
    except NoValue:
        if not _is_real(ctx.model) or not all(map(_is_event, events)):
            raise
        from diagrammar.topics.continuous import queries

        return queries.conditional(ctx, subjects, events)
    return Generator(Box(side.text, (), table.cod, body=table))


def _intervened(ctx: Context, items: Sequence[syntax.Expr]) -> tuple[Wiring, list[syntax.Expr]]:
    """The model after each `do`, whose wires are numbered afresh, and the other conditions."""
    from diagrammar.topics.kernels import events

    model = ctx.model
    actions = [x for x in items if isinstance(x, syntax.Call) and syntax.callee(x) == "do"]
    if actions:
        model = events.intervened(ctx, model, [part for x in actions for part in x.arguments])
    return model, [x for x in items if x not in actions]


def _conditional(
    ctx: Context, model: Wiring, wires: Wires, evidence: Sequence[syntax.Expr], at: syntax.Expr
) -> Table:
    """The joint law of the wires, given the events."""
    from diagrammar.semantics.finite.inference import OpenInput, conditional
    from diagrammar.topics.kernels import events

    bare, event = events.event_of(ctx, model, evidence)
    if bare:
        raise InputError("a condition in `D` needs a value", at, "write it as `s = 1`")
    try:
        table = conditional(model, (), wires, event)
    except OpenInput as stop:
        name = wire_names(model)[stop.wire]
        hint = f"give it a state, or a value: `| {name} = …`"
        raise InputError(f"the value depends on the model's input `{name}`", at, hint) from None
    if table.arbitrary:
        raise InputError("the evidence is impossible: it has probability 0", at)
    ctx.conditions += table.nonzero
    return table
