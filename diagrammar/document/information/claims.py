"""Decides a comparison of `I`, `H` and `D`: by its values, by a proof, or by an example."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from diagrammar.document.claims import compare_values
from diagrammar.document.information import forms, tables, verdicts
from diagrammar.document.information.reading import Reader, Unreadable
from diagrammar.errors import LimitError, NoValue
from diagrammar.grammar import syntax
from diagrammar.prover.information.decide import QUICK, THOROUGH, Inconsistent, Inquiry
from diagrammar.prover.information.notation import Notation
from diagrammar.prover.information.problems import Problem
from diagrammar.prover.information.proofs import MOST_VARIABLES, Effort
from diagrammar.prover.trusted.information.claims import is_shannon
from diagrammar.verdict import Truth, Verdict, unknown

if TYPE_CHECKING:
    from diagrammar.document.context import Context


def decide(ctx: Context, node: syntax.Comparison) -> Verdict:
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
    inquiry = Inquiry(problem, claim)
    try:
        if (verdict := _pursue(inquiry, reader, notation, node)) is not None:
            return verdict
    except Inconsistent as error:
        raise verdicts.impossible(reader, notation, error.conflict) from None
    if inquiry.counterexample:
        return verdicts.witnessed(reader, notation, inquiry.counterexample, Truth.FALSE)
    if inquiry.settled:
        return verdicts.proved(reader, notation, inquiry.proofs)
    return unknown(what_was_tried(reader, problem))


def _pursue(
    inquiry: Inquiry, reader: Reader, notation: Notation, node: syntax.Comparison
) -> Verdict | None:
    """Settles the inquiry if it can, or else gives a verdict from values or from algebra."""
    problem, measures = inquiry.problem, reader.measures.values()
    concrete = tables.is_concrete(problem, measures) and "±" not in node.text
    # A proof cannot tell that a concrete claim is defined nowhere, which is an error.
    defined = problem.shape.total and all(map(is_shannon, measures)) and not problem.shape.real
    # Nor is it of use against a figure, which only the value can match.
    figures = any(
        condition.difference.constant != 0 for clause in inquiry.open for condition in clause
    )
    if (
        (not concrete or (defined and not figures))
        and not problem.premises
        and inquiry.advance([Effort.ORDER])
    ):
        return None
    refusal = None
    if concrete and (tables.is_numeric(problem, measures) or problem.stand_ins):
        concrete = False
        try:
            if (verdict := _by_values(reader.ctx, node)) is not None:
                return verdict
        except LimitError as error:
            refusal = error
    inquiry.problem = problem if refusal else tables.with_known_values(reader, problem)
    if inquiry.advance(QUICK):
        return None
    if refusal:
        raise refusal
    with suppress(LimitError):
        if concrete and (verdict := _by_values(reader.ctx, node)) is not None:
            return verdict
    if problem.stand_ins:
        from diagrammar.document.information import formulas

        if (verdict := formulas.proved(inquiry.problem, notation, inquiry.open)) is not None:
            return verdict
    if richer := tables.with_channels(reader, inquiry.problem):
        inquiry.attempt(richer)
    inquiry.advance(THOROUGH)
    return None


def _by_values(ctx: Context, node: syntax.Comparison) -> Verdict | None:
    with suppress(NoValue):
        verdict = compare_values(ctx, node)
        if verdict.truth is not Truth.UNKNOWN:
            return verdict
    return None


def what_was_tried(reader: Reader, problem: Problem) -> str:
    measures = reader.measures.values()
    wires = {wire for measure in measures for wire in measure.wires}
    advice = "a `given` claim or a table may settle it"
    if problem.stand_ins:
        advice = "a claim that is not linear needs few measures, all of them finite"
    elif wires & problem.shape.real:
        advice = "a real wire may have infinite entropy, which no step may subtract"
    elif not all(map(is_shannon, measures)):
        advice = "only data processing and its kin apply to these measures"
    elif len(wires) > MOST_VARIABLES:
        advice = f"all of Shannon's inequalities are tried on at most {MOST_VARIABLES} variables"
    return f"no proof was found, and no distribution among small tables; {advice}"
