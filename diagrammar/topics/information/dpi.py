"""`dpi(m)`: the data-processing inequalities between a model's named wires."""

from __future__ import annotations

from contextlib import suppress
from itertools import combinations_with_replacement

from diagrammar.elaboration.arguments import split_arguments
from diagrammar.elaboration.context import Context
from diagrammar.errors import InputError, LimitError, NoValue
from diagrammar.grammar import syntax
from diagrammar.numbers.exact import Scalar
from diagrammar.numbers.values import is_constant
from diagrammar.prover.information.dpi import Inequalities, data_processing
from diagrammar.prover.information.notation import LONG_NUMBER
from diagrammar.topics.information import arguments
from diagrammar.topics.information.reading import Reader
from diagrammar.trusted.information.claims import Information, Measure

MOST_WIRES = 32


def dpi(ctx: Context, call: syntax.Call) -> Inequalities:
    (subject, *chosen), _ = split_arguments(call, 1, None)
    inner = Context(ctx.scope, {"in": [subject]})
    inner.locals, inner.conditions = ctx.locals, ctx.conditions
    model = inner.model
    arguments.wires_of(model, chosen)
    listed = [arguments.wire_name(item) for item in chosen] or model.names
    names = [
        *{model.names[name]: name for name in reversed([*listed]) if model.names[name]}.values()
    ]
    names.reverse()
    if not names:
        raise InputError("this diagram has no named wires", subject, "write it as a block")
    if len(names) > MOST_WIRES:
        message = f"`dpi` lists the inequalities of at most {MOST_WIRES} wires, not {len(names):,}"
        raise LimitError(message, call, "name the wires of interest: `dpi(m, x, y, z)`")
    calls = {pair: _call(call, *pair) for pair in combinations_with_replacement(names, 2)}
    reader = Reader(inner, calls.values())
    question = reader.question([])
    pairs = {
        frozenset(pair): m
        for pair, made in calls.items()
        if isinstance(m := reader.measures[made], Information)
    }
    conditions = [*data_processing(question.problem.shape, names, pairs)]
    values: dict[Measure, Scalar] = {}
    used = {measure for condition in conditions for _, measure in condition.difference.terms}
    for made, measure in reader.measures.items():
        with suppress(NoValue, InputError):
            value = inner.scalar(made) if measure in used else None
            if value is not None and (is_constant(value) or len(str(value)) <= LONG_NUMBER):
                values[measure] = value
    return Inequalities(question.problem, question.notation, conditions, values)


def _call(call: syntax.Call, first: str, second: str) -> syntax.Call:
    """`I(first; second)`, with the divergence that `call` has."""
    place = call.source, call.start, call.end
    function: syntax.Expr = syntax.Name(*place, "I")
    if isinstance(call.function, syntax.Index):
        function = syntax.Index(*place, function, call.function.items)
    sides: list[syntax.Expr] = [syntax.Name(*place, first), syntax.Name(*place, second)]
    return syntax.Call(*place, function, [syntax.Chain(*place, sides, [";"])])
