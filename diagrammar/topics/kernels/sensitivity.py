"""`replace`: a model with other rows in one of its tables, usually with parameters in them."""

from __future__ import annotations

from dataclasses import replace as changed
from fractions import Fraction

from diagrammar.diagrams.boxes import Box, Kind
from diagrammar.diagrams.terms import Term, Wired
from diagrammar.diagrams.wiring import Wiring
from diagrammar.elaboration.arguments import usage
from diagrammar.elaboration.context import Context
from diagrammar.errors import InputError
from diagrammar.grammar import syntax
from diagrammar.numbers.exact import Scalar
from diagrammar.numbers.operations import add, divide, multiply
from diagrammar.prover.declarations.tables import Row, check_rows
from diagrammar.semantics.finite.interventions import Alias
from diagrammar.semantics.finite.network import table_of
from diagrammar.semantics.finite.parameters import with_rows
from diagrammar.semantics.finite.table import point_at
from diagrammar.topics.kernels import events
from diagrammar.topics.kernels.bodies import row_of
from diagrammar.topics.kernels.conditioning import model_and_items
from diagrammar.topics.kernels.queries import sides_of


def replace(ctx: Context, call: syntax.Call) -> Term:
    model, items = model_and_items(ctx, call)
    for item in items:
        match item:
            case syntax.Pair(key=syntax.Call() as key, separator="=") if syntax.callee(key) == "P":
                model = _replaced(ctx, model, key, item.value)
            case _:
                raise InputError("expected `P(…) = …`", item, usage(call))
    return Wired(model)


def _replaced(ctx: Context, model: Wiring, key: syntax.Call, value: syntax.Expr) -> Wiring:
    subjects, conditions = sides_of(key)
    bare, event = events.event_of(ctx, model, subjects)
    wires = [*bare, *event.values]
    index = model.producers.get(wires[0]) if len(subjects) == len(wires) == 1 else None
    if index is None or isinstance(wires[0], Alias) or len(model.nodes[index].outputs) != 1:
        hint = "write `P(x | …) = {…}` or `P(x = v | …) = a`"
        raise InputError("expected a wire that has a table of its own", subjects[0], hint)
    box, inputs, _ = node = model.nodes[index]
    free, parents = events.event_of(ctx, model, conditions)
    if free or parents.tests or parents.contradictory or not parents.values.keys() <= {*inputs}:
        names = ", ".join(name for name, named in model.names.items() if named[0] in inputs)
        hint = f"its parents are {names}" if names else "it has no parents"
        raise InputError("a row is picked by one value for some of the wire's parents", key, hint)
    old = table_of(box).filled
    written = row_of(ctx, value, old.cod) if bare else {event.values[wires[0]]: ctx.scalar(value)}

    def row(index: int) -> Row:
        for wire, space, at in zip(inputs, old.dom, point_at(old.dom, index), strict=True):
            if parents.values.get(wire, space.position(at)) != space.position(at):
                return dict(enumerate(old.row(index)))
        return written if bare else _rescaled(ctx, old.row(index), written)

    table = with_rows(old, row)
    kind = Kind.KERNEL if box.kind.total else box.kind
    check_rows(table, box.name, kind, lambda index: (row(index), value), ctx.conditions)
    nodes = list(model.nodes)
    nodes[index] = node._replace(box=Box(box.name, box.dom, box.cod, kind, table, box.label))
    return changed(model, nodes=nodes)


def _rescaled(ctx: Context, old: tuple[Scalar, ...], written: Row) -> Row:
    """The other entries share what is left in their old proportions, or evenly if all were 0."""
    ((column, entry),) = written.items()
    shares = {at: share for at, share in enumerate(old) if at != column}
    if not any(share != 0 for share in shares.values()):
        shares = dict.fromkeys(shares, Fraction(1))
    left, whole = add([*old, -entry]), add(list(shares.values()))
    return written | {
        at: divide(multiply([left, share]), whole, ctx.conditions) for at, share in shares.items()
    }
