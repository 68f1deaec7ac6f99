"""Means, variances and covariances, of a model's wires or of a state."""

from __future__ import annotations

from diagrammar.elaboration.arguments import usage
from diagrammar.elaboration.context import Context
from diagrammar.elaboration.sorts import wrong_sort
from diagrammar.errors import InputError
from diagrammar.grammar import syntax
from diagrammar.numbers.exact import Scalar
from diagrammar.numbers.values import to_sympy
from diagrammar.prover.declarations import checks
from diagrammar.semantics.continuous.functor import determined
from diagrammar.semantics.continuous.laws import Law, Normal, Vector
from diagrammar.semantics.continuous.simplifying import tidy
from diagrammar.semantics.continuous.variables import ONE
from diagrammar.topics.continuous.distributions import law_of
from diagrammar.topics.continuous.questions import Setting, law_given
from diagrammar.topics.continuous.vectors import shape
from diagrammar.topics.kernels.queries import sides_of


def _law(ctx: Context, call: syntax.Call, most: int) -> Law:
    subjects, conditions = sides_of(call)
    if not 1 <= len(subjects) <= most:
        raise InputError(f"this is not how `{syntax.callee(call)}` is written", call, usage(call))
    if not ctx.has_model and not conditions and len(subjects) == 1:
        law = law_of(ctx, ctx.evaluate(subjects[0]), subjects[0])
        fault = "the total weight is not 1, so there are no moments until it is normalised"
        checks.demand(ctx.conditions, law.mass(), "==", ONE, fault)
        return law

    def formulas(at: Context) -> Vector:
        found: list[Scalar] = []
        for node in subjects:
            value = at.evaluate(node)
            if len(size := shape(value, node)) > 1 or (size and len(subjects) > 1):
                raise wrong_sort(node, value, "a number")
            found += value if isinstance(value, list) else [value]
        return tuple(map(to_sympy, found))

    return law_given(ctx, subjects, formulas, Setting(ctx, conditions))


def mean(ctx: Context, call: syntax.Call) -> object:
    law = _law(ctx, call, 1)
    means = [determined(law.expectation(place)) for place in range(law.size)]
    return means[0] if law.size == 1 else means


def _covariance(law: Law, i: int, j: int) -> Scalar:
    if isinstance(law, Normal):
        return determined(law.covariance[i][j])
    means = law.expectation(i), law.expectation(j)
    if any(mean.is_infinite for mean in means):
        raise InputError("the mean is infinite, so there is no variance")
    return determined(tidy(law.expectation(i, j) - means[0] * means[1]))


def variance(ctx: Context, call: syntax.Call) -> object:
    law = _law(ctx, call, 1)
    if law.size != 1:
        raise InputError("`variance` is of one number", call, "for a vector, write `covariance(…)`")
    return _covariance(law, 0, 0)


def covariance(ctx: Context, call: syntax.Call) -> object:
    law = _law(ctx, call, 2)
    if len(sides_of(call)[0]) == 2:
        return _covariance(law, 0, 1)
    return [[_covariance(law, i, j) for j in range(law.size)] for i in range(law.size)]
