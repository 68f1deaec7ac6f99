"""`replace`: a model with other rows in one of its tables, usually with parameters in them."""

from __future__ import annotations

from diagrammar.diagrams.terms import Term, Wired
from diagrammar.diagrams.wiring import Wiring
from diagrammar.elaboration.arguments import usage
from diagrammar.elaboration.context import Context
from diagrammar.errors import InputError
from diagrammar.grammar import syntax
from diagrammar.prover.declarations.sensitivity import with_new_rows
from diagrammar.semantics.finite.indicators import conjunction
from diagrammar.semantics.finite.interventions import Alias
from diagrammar.semantics.finite.table import finite
from diagrammar.topics.kernels.bodies import row_of
from diagrammar.topics.queries.conditioning import model_and_items
from diagrammar.topics.queries.events import events_of
from diagrammar.topics.queries.probabilities import sides_of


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
    bare, events = events_of(ctx, model, subjects)
    columns = conjunction(model, events).values
    wires = [*bare, *columns]
    index = model.producers.get(wires[0]) if len(subjects) == len(wires) == 1 else None
    if index is None or isinstance(wires[0], Alias) or len(model.nodes[index].outputs) != 1:
        hint = "write `P(x | …) = {…}` or `P(x = v | …) = a`"
        raise InputError("expected a wire that has a table of its own", subjects[0], hint)
    box, inputs, _ = model.nodes[index]
    free, evidence = events_of(ctx, model, conditions)
    parents = conjunction(model, evidence)
    if free or parents.tests or parents.contradictory or not parents.values.keys() <= {*inputs}:
        names = ", ".join(name for name, named in model.names.items() if named[0] in inputs)
        hint = f"its parents are {names}" if names else "it has no parents"
        raise InputError("a row is picked by one value for some of the wire's parents", key, hint)
    row = row_of(ctx, value, finite(box.cod)) if bare else {columns[wires[0]]: ctx.scalar(value)}
    changed = with_new_rows(model, index, parents.values, (row, value), not bare, ctx.conditions)
    return ctx.use(changed)
