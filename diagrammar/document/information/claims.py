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
from diagrammar.prover.information.problems import Problem
from diagrammar.prover.information.proofs import MOST_VARIABLES
from diagrammar.prover.trusted.information_claims import is_shannon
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
    concrete = tables.is_concrete(problem, reader.measures.values()) and "±" not in node.text
    refusal = None
    if concrete and tables.is_numeric(problem, reader.measures.values()):
        concrete = False
        try:
            if verdict := _by_values(ctx, node):
                return verdict[0]
        except LimitError as error:
            refusal = error
    try:
        inquiry = Inquiry(tables.with_known_values(reader, problem), claim)
        if not inquiry.advance(QUICK):
            if refusal:
                raise refusal
            with suppress(LimitError):
                if concrete and (verdict := _by_values(ctx, node)):
                    return verdict[0]
            if richer := tables.with_channels(reader, inquiry.problem):
                inquiry.attempt(richer)
            inquiry.advance(THOROUGH)
    except Inconsistent as error:
        raise verdicts.impossible(reader, notation, error.conflict) from None
    if inquiry.counterexample:
        return verdicts.witnessed(reader, notation, inquiry.counterexample, Truth.FALSE)
    if inquiry.settled:
        return verdicts.proved(reader, notation, inquiry.proofs)
    return unknown(what_was_tried(reader, problem))


def _by_values(ctx: Context, node: syntax.Comparison) -> list[Verdict]:
    """The verdict from the values of the two sides, if that gives one."""
    with suppress(NoValue):
        verdict = compare_values(ctx, node)
        if verdict.truth is not Truth.UNKNOWN:
            return [verdict]
    return []


def what_was_tried(reader: Reader, problem: Problem) -> str:
    measures = reader.measures.values()
    wires = {wire for measure in measures for wire in measure.wires}
    laws, advice = (
        "Shannon's inequalities and the copy lemma",
        "a `given` claim or a table may settle it",
    )
    if not all(map(is_shannon, measures)):
        laws = "data processing"
    elif len(wires) > MOST_VARIABLES:
        laws = "the chain rule and data processing"
        advice = f"the full search needs at most {MOST_VARIABLES} variables"
    if wires & problem.shape.real:
        advice = "a real wire may have infinite entropy, which no step may subtract"
    return f"no proof was found from {laws}, and no distribution among small tables; {advice}"
