"""Comparisons of diagrams: `d == e`, `d != e`, and chains `d0 == d1 by rule == d2`."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from diagrammar.diagrams.terms import Term
from diagrammar.elaboration.values import is_concrete_and_finite
from diagrammar.errors import InputError
from diagrammar.grammar import syntax
from diagrammar.prover.equations.decide import decide_equal
from diagrammar.prover.equations.problems import Conditions, Problem
from diagrammar.semantics.finite.evidence import TableOfP, on_evidence
from diagrammar.verdict import Truth, Verdict, all_of

if TYPE_CHECKING:
    from diagrammar.elaboration.context import Context


def decide(ctx: Context, node: syntax.Comparison, terms: Sequence[Term]) -> Verdict:
    for operator in node.operators:
        if operator not in ("==", "!="):
            hint = "diagrams compare with `==`; compare numbers such as `P(…)` or `D(… || …)`"
            raise InputError(f"`{operator}` cannot compare diagrams", node, hint)
    if any(node.reasons) or "using" in ctx.suffixes:
        from diagrammar.topics.equations.calculations import derive

        return derive(ctx, node, terms).verdict
    conditions = conditions_of(ctx)
    pairs = zip(pairwise(terms), pairwise(tables_of_p(node, terms)), node.operators, strict=True)
    return all_of(
        link_verdict(*sides, tables, conditions)
        if operator == "=="
        else _decide_unequal(*sides, conditions)
        for sides, tables, operator in pairs
    )


def tables_of_p(node: syntax.Comparison, terms: Sequence[Term]) -> list[TableOfP | None]:
    """Each side that is written as a table of `P`, if its rows may lack evidence."""
    return [
        term if isinstance(term, TableOfP) and syntax.callee(side) == "P" else None
        for side, term in zip(node.operands, terms, strict=True)
    ]


def link_verdict(
    left: Term, right: Term, tables: Sequence[TableOfP | None], conditions: Conditions
) -> Verdict:
    """`left == right` without axioms, on the rows that have evidence in the sides' `tables`."""
    if not any(tables):
        return equal_verdict(left, right, conditions)
    if is_concrete_and_finite(left) and is_concrete_and_finite(right):
        from diagrammar.prover.equations.concrete import verdict_on_evidence

        ours, theirs = (table.conditional if table else None for table in tables)
        return verdict_on_evidence(Problem(left.wiring, right.wiring, conditions), ours, theirs)
    left, right = (on_evidence(side, [*filter(None, tables)]) for side in (left, right))
    return equal_verdict(left, right, conditions)


def equation(ctx: Context, left: Term, right: Term) -> Verdict:
    """`left == right` under the statement's suffixes."""
    if "using" not in ctx.suffixes:
        return equal_verdict(left, right, conditions_of(ctx))
    from diagrammar.topics.equations.calculations import derive_step

    return derive_step(ctx, left, right, None).verdict


def conditions_of(ctx: Context) -> Conditions:
    """Raises `Undefined` if no point meets them, as a claim about numbers would."""
    given, nonzero = tuple(ctx.constraints()), tuple(ctx.conditions)
    if given:
        Conditions(None, nonzero, given).compare(0, "==", 0)
    return Conditions(ctx.within, nonzero, given)


def equal_verdict(left: Term, right: Term, conditions: Conditions) -> Verdict:
    """`left == right` without axioms."""
    verdict = decide_equal(left, right, conditions)
    if verdict.truth is not Truth.UNKNOWN:
        return verdict
    from diagrammar.topics.equations.instances import real_counterexample

    refuted = real_counterexample(Problem(left.wiring, right.wiring, conditions))
    return verdict if refuted is None else refuted


def _decide_unequal(left: Term, right: Term, conditions: Conditions) -> Verdict:
    from diagrammar.prover.equations.semantic import unequal_verdict

    return unequal_verdict(Problem(left.wiring, right.wiring, conditions))
