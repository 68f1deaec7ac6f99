"""Decides a comparison of `I`, `H` and `D`: by its values, by a proof, or by an example."""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction
from functools import cache
from typing import TYPE_CHECKING

from diagrammar.errors import LimitError, NoValue
from diagrammar.grammar import syntax
from diagrammar.topics.expressions.comparisons import compare_values
from diagrammar.topics.information import forms, tables
from diagrammar.topics.information.calls import measure_calls
from diagrammar.topics.information.reading import Reader, Unreadable
from diagrammar.trusted.information.claims import Contrast, Measure, is_shannon
from diagrammar.verdict import Truth, Verdict, unknown

if TYPE_CHECKING:
    from diagrammar.elaboration.context import Context
    from diagrammar.prover.information.problems import Problem
    from diagrammar.topics.information.pursuit import Pursuit


def decide(ctx: Context, node: syntax.Comparison) -> Verdict:
    if not any(call for part in (node, *ctx.given) for call in measure_calls(ctx, part)):
        return compare_values(ctx, node)
    try:
        reader = Reader(ctx, [node])
        claim = forms.clauses(reader, node, ctx.within)
        problem, notation = reader.finish(forms.premises(reader, ctx.given))
    except Unreadable as cause:
        try:
            return compare_values(ctx, node)
        except NoValue as lack:
            return unknown(f"{cause}, and there is no value to compute: {lack}")
    problem.check_restrictions()
    measures = reader.measures.values()
    if not tables.is_concrete(problem, measures) and any(
        _has_evidence(measure, problem.shape.total) for measure in measures
    ):
        ctx.remarks.append("the claim is made where the evidence is possible")

    @cache
    def pursuit() -> Pursuit:
        """Made on demand, since a claim that its values settle should not load the prover."""
        from diagrammar.topics.information.pursuit import Pursuit

        return Pursuit(reader, notation, problem, claim)

    concrete = tables.is_concrete(problem, measures) and "±" not in node.text
    # A proof cannot tell that a concrete claim is defined nowhere, which is an error.
    defined = problem.shape.total and all(map(is_shannon, measures)) and not problem.shape.real
    # Nor is it of use against a figure, which only the value can match.
    figures = any(condition.difference.constant != 0 for clause in claim for condition in clause)
    proof_first = (not concrete or (defined and not figures)) and not problem.premises
    if proof_first and (verdict := pursuit().by_order()) is not None:
        return verdict
    if concrete and (tables.is_numeric(problem, measures) or problem.stand_ins):
        concrete = False
        try:
            if (verdict := _by_values(ctx, node)) is not None:
                return verdict
        except LimitError:
            if (verdict := pursuit().quickly(with_tables=False)) is None:
                raise
            return verdict
    if concrete:
        _require_possible(reader, problem)
    if (verdict := pursuit().quickly(with_tables=True)) is not None:
        return verdict
    with suppress(LimitError):
        if concrete and (verdict := _by_values(ctx, node)) is not None:
            return verdict
    return pursuit().thoroughly(node)


def _has_evidence(measure: Measure, total: bool) -> bool:
    after_bar = isinstance(measure, Contrast) or getattr(measure, "event", None)
    return bool(measure.wires and (after_bar or not total))


def _require_possible(reader: Reader, problem: Problem) -> None:
    """Raises an `InputError` if the evidence is impossible at all the parameters that are given."""
    for call, measure in reader.measures.items():
        if _has_evidence(measure, problem.shape.total):
            with suppress(NoValue, LimitError):
                reader.ctx.scalar(call)
    if reader.ctx.conditions and problem.restrictions:
        from diagrammar.prover.numbers.compare import compare

        zero = Fraction(0)
        compare(zero, "==", zero, nonzero=reader.ctx.conditions, given=problem.restrictions)


def _by_values(ctx: Context, node: syntax.Comparison) -> Verdict | None:
    with suppress(NoValue):
        verdict = compare_values(ctx, node)
        if verdict.truth is not Truth.UNKNOWN:
            return verdict
    return None
