"""Chains `d0 == d1 by rule == d2`, and the rules that `by` and `using` name."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from diagrammar.basis import Basis, Oracle
from diagrammar.diagrams.terms import Term
from diagrammar.elaboration.context import Context
from diagrammar.elaboration.scope import Scope
from diagrammar.elaboration.sorts import wrong_sort
from diagrammar.errors import InputError
from diagrammar.grammar import syntax
from diagrammar.prover.rewriting.chains import Calculation, Link
from diagrammar.prover.rewriting.proofs import (
    by_named_rule,
    proved,
    refuted_step,
    unless_tables_differ,
)
from diagrammar.prover.rewriting.rules import Rule
from diagrammar.semantics.finite.evidence import almost_surely, on_evidence
from diagrammar.topics.equations.equality import (
    conditions_of,
    decide_equation,
    link_verdict,
    tables_of_p,
)
from diagrammar.topics.equations.laws import Law
from diagrammar.trusted.equations import Equal
from diagrammar.verdict import Truth, Verdict, unknown

_ALMOST_SURELY = Oracle("the rows that have evidence", Basis.EXACT_ARITHMETIC)


def as_stated(ctx: Context, node: syntax.Comparison, terms: Sequence[Term]) -> Sequence[Term]:
    """A chain with a table of `P` for a side is almost sure throughout."""
    written = [*filter(None, tables_of_p(node, terms))]
    if written and ctx.within:
        # A state would scale the entries, and the tolerance is on the tables' own.
        return [on_evidence(term, written) for term in terms]
    return almost_surely(terms, written) if written else terms


def require_equations(node: syntax.Comparison) -> None:
    for operator in node.operators:
        if operator != "==":
            raise InputError(f"rules prove only `==`, not `{operator}`", node, "write `==`")


def derive(
    ctx: Context, node: syntax.Comparison, terms: Sequence[Term], stated: Sequence[Term]
) -> Verdict:
    """A chain holds if every step does. The first that does not gives the verdict.

    `terms` are as they are written, and the verdict is about them `as_stated`.
    """
    require_equations(node)
    for mention in filter(None, (*node.reasons, *ctx.using)):
        _law(ctx, mention)
    if ctx.within and len(terms) > 2:
        raise InputError("a chain is exact", ctx.suffixes["within"][0], "remove `within`")
    links: list[Link] = []
    theorems = []
    tables, conditions = tables_of_p(node, terms), conditions_of(ctx)
    for at, reason in enumerate(node.reasons):
        before, after = stated[at : at + 2]
        if any(tables) and reason is None and not ctx.using:
            verdict = link_verdict(terms[at], terms[at + 1], tables[at : at + 2], conditions)
            claim = Equal(before.wiring, after.wiring, conditions.within)
            verdict = conditions.believed(verdict, claim, _ALMOST_SURELY)
        else:
            verdict = equation(ctx, before, after, reason)
        if verdict.flawed or (verdict.truth is Truth.FALSE and any(node.reasons)):
            verdict = refuted_step(before, after, verdict, _rules_in(ctx.scope), conditions)
        if len(terms) == 2:
            return verdict
        holds = verdict.truth is Truth.TRUE
        if isinstance(verdict.certificate, Calculation):
            links += verdict.certificate.links
        else:
            links.append(Link(before, after, reason.text if reason else "", holds=holds))
        if verdict.theorem is None or not holds:
            place, line = f"step {at + 1}", node.operands[at + 1].line
            place += f", on line {line}" if line != node.line else ""
            text, calculation = f"{place}: {verdict.reason}", Calculation(tuple(links))
            return replace(verdict, reason=text, certificate=calculation)
        theorems.append(verdict.theorem)
    return unless_tables_differ(stated[0], stated[-1], proved(links, theorems), conditions)


def equation(ctx: Context, left: Term, right: Term, reason: syntax.Expr | None = None) -> Verdict:
    """`left == right` by the rule that is named, or else by the rules after `using`, if any."""
    listed = ctx.using
    rules = []
    for mention in listed if reason is None else [reason]:
        law = _law(ctx, mention)
        if law.rule is None:
            return unknown(f"`{law.name}` has not been proved; correct it first")
        rules.append(law.rule)
    if reason is None:
        return decide_equation(left, right, conditions_of(ctx), rules)
    directions = (False,) if isinstance(reason, syntax.Negation) else (True, False)
    return by_named_rule(left, right, rules[0], directions, conditions_of(ctx))


def _rules_in(scope: Scope) -> Iterator[Rule]:
    for value in map(scope.get, scope.definitions):
        if isinstance(value, Scope):
            yield from _rules_in(value)
        elif isinstance(value, Law) and value.rule:
            yield value.rule


def _law(ctx: Context, mention: syntax.Expr) -> Law:
    written = mention.operand if isinstance(mention, syntax.Negation) else mention
    # A rule's conditions must be met where it is used. They do not narrow the claim.
    value = ctx.apart(lambda inner: inner.evaluate(written)).value
    if not isinstance(value, Law):
        raise wrong_sort(written, value, "an axiom or a lemma", "declare `axiom name : d == e`")
    return value
