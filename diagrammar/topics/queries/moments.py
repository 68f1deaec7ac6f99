"""Means, variances and covariances, of a model's wires or of a state."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from diagrammar.elaboration.arguments import usage
from diagrammar.elaboration.context import Context
from diagrammar.elaboration.sorts import wrong_sort
from diagrammar.errors import InputError, LimitError, NoValue
from diagrammar.grammar import syntax
from diagrammar.numbers.values import is_scalar, to_sympy
from diagrammar.prover.moments import law_in, with_mass_one
from diagrammar.semantics.continuous import moments
from diagrammar.semantics.continuous.laws import Law
from diagrammar.semantics.continuous.quadrature import Kept
from diagrammar.semantics.continuous.values import flat
from diagrammar.semantics.substitution import substitute
from diagrammar.topics.continuous.distributions import law_of
from diagrammar.topics.continuous.vectors import shape
from diagrammar.topics.queries.formulas import operands_of
from diagrammar.topics.queries.probabilities import query_of, sides_of

Moment = Callable[[Context, syntax.Call], object]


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


def _at_point(moment: Moment) -> Moment:
    """Under `subs`, a moment with no general closed form comes from the model at the point."""

    def found(ctx: Context, call: syntax.Call) -> object:
        point = ctx.points.get(call)
        inner = {syntax.callee(part) for part in syntax.walk(call)}
        if not point or not ctx.has_model or inner & {"diff", "subs"}:
            return moment(ctx, call)
        generic = None
        with suppress(InputError, NoValue):
            generic = ctx.apart(lambda apart: moment(apart, call))
            values = (to_sympy(x) for x in flat([generic.value]) if is_scalar(x))
            if not generic.conditions and not any(value.has(Kept) for value in values):
                return ctx.use(generic)
        model = ctx.use(substitute(ctx.model_term, point))
        # A wire, or a formula's variable, may hide a parameter's name.
        hidden = {*model.wiring.names, *ctx.locals}
        visible = (x for x in point if x.name not in hidden and ctx.scope.get(x.name) is x)
        named = {x.name: point[x] for x in visible}
        there = ctx.with_model(model).bind(named)
        try:
            return ctx.use(there.apart(lambda apart: moment(apart, call)))
        except (LimitError, NoValue):
            if generic is None:
                raise
            return ctx.use(generic)

    return found


@_at_point
def mean(ctx: Context, call: syntax.Call) -> object:
    return moments.mean(_law(ctx, call, 1))


@_at_point
def variance(ctx: Context, call: syntax.Call) -> object:
    law = _law(ctx, call, 1)
    if law.size != 1:
        raise InputError("`variance` is of one number", call, "for a vector, write `covariance(…)`")
    return moments.covariance(law, 0, 0)


@_at_point
def covariance(ctx: Context, call: syntax.Call) -> object:
    law = _law(ctx, call, 2)
    return (
        moments.covariance(law, 0, 1) if len(sides_of(call)[0]) == 2 else moments.covariances(law)
    )
