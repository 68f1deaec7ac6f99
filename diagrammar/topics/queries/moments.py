"""Means, variances and covariances, of a model's wires or of a state."""

from __future__ import annotations

from diagrammar.elaboration.arguments import usage
from diagrammar.elaboration.context import Context
from diagrammar.elaboration.sorts import wrong_sort
from diagrammar.errors import InputError
from diagrammar.grammar import syntax
from diagrammar.prover.moments import law_in, with_mass_one
from diagrammar.semantics.continuous import moments
from diagrammar.semantics.continuous.laws import Law
from diagrammar.topics.continuous.distributions import law_of
from diagrammar.topics.continuous.vectors import shape
from diagrammar.topics.queries.formulas import operands_of
from diagrammar.topics.queries.probabilities import query_of, sides_of


def _law(ctx: Context, call: syntax.Call, most: int) -> Law:
    subjects, conditions = sides_of(call)
    if not 1 <= len(subjects) <= most:
        raise InputError(f"this is not how `{syntax.callee(call)}` is written", call, usage(call))
    if not ctx.has_model and not conditions and len(subjects) == 1:
        law = law_of(ctx, ctx.evaluate(subjects[0]), subjects[0])
        return ctx.use(with_mass_one(law, ctx.conditions))

    def numbers(at: Context, node: syntax.Expr) -> object:
        value = at.evaluate(node)
        if len(size := shape(value, node)) > 1 or (size and len(subjects) > 1):
            raise wrong_sort(node, value, "a number")
        return value

    query = query_of(ctx, [], conditions, call.text)
    return ctx.use(law_in(query, operands_of(ctx, query.model, subjects, numbers), ctx.conditions))


def mean(ctx: Context, call: syntax.Call) -> object:
    return moments.mean(_law(ctx, call, 1))


def variance(ctx: Context, call: syntax.Call) -> object:
    law = _law(ctx, call, 1)
    if law.size != 1:
        raise InputError("`variance` is of one number", call, "for a vector, write `covariance(…)`")
    return moments.covariance(law, 0, 0)


def covariance(ctx: Context, call: syntax.Call) -> object:
    law = _law(ctx, call, 2)
    return (
        moments.covariance(law, 0, 1) if len(sides_of(call)[0]) == 2 else moments.covariances(law)
    )
