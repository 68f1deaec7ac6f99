"""Axioms, lemmas and chains. A lemma becomes a rule only when its proof checks."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from diagrammar.basis import Basis
from diagrammar.diagrams.terms import Term
from diagrammar.elaboration.arguments import misshapen
from diagrammar.elaboration.scope import Scope
from diagrammar.elaboration.sorts import wrong_sort
from diagrammar.errors import CertificateError, InputError, LimitError, NoValue
from diagrammar.grammar import syntax
from diagrammar.limits import OutOfWork
from diagrammar.prover.equations.decide import decide_equal
from diagrammar.prover.equations.problems import Problem
from diagrammar.prover.rewriting.chains import Calculation, Link
from diagrammar.prover.rewriting.proofs import (
    Derived,
    by_models,
    by_rule,
    flawed,
    lacking,
    proved,
    using_rules,
    without_rules,
)
from diagrammar.prover.rewriting.rules import Rule, axioms_of, is_factual
from diagrammar.semantics.finite.evidence import TableOfP, almost_surely, on_evidence
from diagrammar.topics.equations.claims import (
    conditions_of,
    equal_verdict,
    link_verdict,
    tables_of_p,
)
from diagrammar.topics.equations.laws import Law
from diagrammar.topics.equations.properties import sides_of
from diagrammar.verdict import Truth, Verdict, unconverted, unknown
from diagrammar.watchdog import time_limit

if TYPE_CHECKING:
    from diagrammar.elaboration.context import Context

# What is spent on refuting a step that is already known to be wrong.
MODEL_STEPS = 50_000
SECONDS = 5


def declare_axiom(ctx: Context, statement: syntax.Declaration) -> Verdict | None:
    """An equation with nothing abstract in it is a matter of fact, so it is checked."""
    name, node = _statement(statement)
    if isinstance(node, syntax.Comparison) and (len(node.operands) != 2 or any(node.reasons)):
        raise InputError("an axiom is one equation", node, "a chain belongs in a `lemma`")
    # A rule has no variables, so one about a space that nothing names could never be used.
    left, right = _terms(ctx, statement, node, generalise=False)
    conditions = conditions_of(ctx)
    if not is_factual(left.wiring, right.wiring):
        rule = Rule(name.name, left.wiring, right.wiring, conditions=conditions)
        ctx.define(name, Law(name.name, left, right, lambda: rule))
        return None
    verdict = _define(
        ctx, name, left, right, lambda: Derived(decide_equal(left, right, conditions))
    )
    return replace(verdict, reason=f"an axiom on kernels with bodies is checked: {verdict.reason}")


def declare_lemma(ctx: Context, statement: syntax.Declaration) -> Verdict:
    name, node = _statement(statement)
    terms = _terms(ctx, statement, node, generalise=True)
    left, right = terms[0], terms[-1]
    if isinstance(node, syntax.Comparison):
        left, *_, right = _as_stated(ctx, terms, tables_of_p(node, terms))
        return _define(ctx, name, left, right, partial(derive, ctx, node, terms))
    return _define(ctx, name, left, right, partial(derive_step, ctx, left, right, None))


def _as_stated(
    ctx: Context, terms: Sequence[Term], tables: Sequence[TableOfP | None]
) -> Sequence[Term]:
    """A chain with a table of `P` for a side is almost sure throughout."""
    written = [*filter(None, tables)]
    if written and ctx.within:
        # A state would scale the entries, and the tolerance is on the tables' own.
        return [on_evidence(term, written) for term in terms]
    return almost_surely(terms, written) if written else terms


def _statement(statement: syntax.Declaration) -> tuple[syntax.Name, syntax.Expr]:
    node = statement.type
    if len(statement.names) != 1 or statement.dom or statement.body or node is None:
        raise misshapen(statement)
    return statement.names[0], node


def _terms(
    ctx: Context, statement: syntax.Declaration, node: syntax.Expr, generalise: bool
) -> Sequence[Term]:
    if isinstance(node, syntax.Comparison):
        _require_equations(node)
        return ctx.diagrams(*node.operands, generalise=generalise)
    if (sides := sides_of(ctx, node)) is None:
        raise misshapen(statement)
    return sides


def _require_equations(node: syntax.Comparison) -> None:
    for operator in node.operators:
        if operator != "==":
            raise InputError(f"rules prove only `==`, not `{operator}`", node, "write `==`")


def _define(
    ctx: Context, name: syntax.Name, left: Term, right: Term, prove: Callable[[], Derived]
) -> Verdict:
    conditions = conditions_of(ctx)
    try:
        verdict, premises = prove()
    except (NoValue, CertificateError, OutOfWork) as cause:
        verdict, premises = unknown(f"no proof was found: {cause}"), ()
    rule = None
    if verdict.truth is Truth.TRUE:
        rule = Rule(name.name, left.wiring, right.wiring, False, premises, conditions)
    proof = verdict.certificate if isinstance(verdict.certificate, Calculation) else None
    ctx.define(name, Law(name.name, left, right, lambda: rule, proof))
    if rule and conditions.given:
        given = ", ".join(claim.text for claim in ctx.given)
        return replace(verdict, reason=f"{verdict.reason}; it holds given {given}")
    return verdict


def derive(ctx: Context, node: syntax.Comparison, terms: Sequence[Term]) -> Derived:
    """A chain holds if every step does. The first that does not gives the verdict."""
    _require_equations(node)
    for mention in filter(None, (*node.reasons, *ctx.using)):
        _law(ctx, mention)
    if ctx.within and len(terms) > 2:
        raise InputError("a chain is exact", ctx.suffixes["within"][0], "remove `within`")
    links: list[Link] = []
    steps: list[Derived] = []
    tables = tables_of_p(node, terms)
    stated = _as_stated(ctx, terms, tables)
    for at, reason in enumerate(node.reasons):
        before, after = stated[at : at + 2]
        if any(tables) and reason is None and not ctx.using:
            sides = terms[at], terms[at + 1], tables[at : at + 2]
            step = Derived(link_verdict(*sides, conditions_of(ctx)))
        else:
            step = derive_step(ctx, before, after, reason)
        if step.verdict.flawed or (step.verdict.truth is Truth.FALSE and any(node.reasons)):
            step = Derived(_wrong_step(ctx, before, after, step.verdict))
        steps.append(step)
        verdict, holds = step.verdict, step.verdict.truth is Truth.TRUE
        if len(terms) == 2:
            return step
        if isinstance(verdict.certificate, Calculation):
            links += verdict.certificate.links
        else:
            links.append(Link(before, after, reason.text if reason else "", holds=holds))
        if not holds:
            place = f"step {len(steps)}"
            if node.operands[len(steps)].line != node.line:
                place += f", on line {node.operands[len(steps)].line}"
            text, calculation = f"{place}: {verdict.reason}", Calculation(tuple(links))
            return Derived(replace(verdict, reason=text, certificate=calculation))
    verdict, premises = proved(links, axioms_of(rule for step in steps for rule in step.premises))
    bases = [step.verdict.basis for step in steps if step.verdict.basis]
    verdict = unconverted(
        verdict.truth,
        verdict.reason,
        max(bases, key=list(Basis).index),
        verdict.explain,
        verdict.certificate,
        verdict.axioms,
    )
    return _unless_tables_differ(ctx, stated[0], stated[-1], Derived(verdict, premises))


def derive_step(ctx: Context, before: Term, after: Term, reason: syntax.Expr | None) -> Derived:
    """By the rule that is named, or else by the rules after `using`, if any."""
    listed = ctx.using
    rules = []
    for mention in listed if reason is None else [reason]:
        law = _law(ctx, mention)
        if law.rule is None:
            return Derived(unknown(f"`{law.name}` has not been proved; correct it first"))
        rules.append(law.rule)
    conditions = conditions_of(ctx)
    if not rules:
        return Derived(equal_verdict(before, after, conditions))
    if reason is None:
        derived = using_rules(before, after, rules, conditions)
    else:
        directions = (False,) if isinstance(reason, syntax.Negation) else (True, False)
        derived = by_rule(before, after, rules[0], directions)
        if derived.verdict.flawed and rules[0].hides_inputs:
            # Matching can miss a right use of such a rule, so a chain or a model must settle it.
            derived = using_rules(before, after, rules, conditions)
        elif derived.verdict.truth is Truth.TRUE and (lack := lacking(rules, conditions)):
            derived = without_rules(before, after, rules, conditions, lack)
            if derived.verdict.truth is Truth.FALSE:
                return Derived(flawed(lack))
    return _unless_tables_differ(ctx, before, after, derived)


def _wrong_step(ctx: Context, before: Term, after: Term, finding: Verdict) -> Verdict:
    """False only if no declared axiom could mend the step: the author may have meant another."""
    reason = finding.reason
    if not finding.flawed:
        reason = f"this step needs a rule after `by`: without one, {reason}"
    with suppress(NoValue, LimitError, CertificateError, OutOfWork), time_limit(SECONDS):
        concrete = Problem(before.wiring, after.wiring).is_concrete
        axioms = () if concrete else axioms_of(_rules_in(ctx.scope))
        verdict = by_models(before, after, axioms, conditions_of(ctx), MODEL_STEPS)
        if verdict is not None and verdict.truth is Truth.FALSE:
            lead = f"{finding.reason}. Its sides differ: " if finding.flawed else ""
            return replace(verdict, reason=lead + verdict.reason)
    return finding if finding.flawed else flawed(reason)


def _rules_in(scope: Scope) -> Iterator[Rule]:
    for value in map(scope.get, scope.definitions):
        if isinstance(value, Scope):
            yield from _rules_in(value)
        elif isinstance(value, Law) and value.rule:
            yield value.rule


def _unless_tables_differ(ctx: Context, before: Term, after: Term, derived: Derived) -> Derived:
    """Axioms choose among bodiless boxes. They cannot change what bodies compute."""
    factual = derived.premises and is_factual(before.wiring, after.wiring)
    if not factual or decide_equal(before, after, conditions_of(ctx)).truth is not Truth.FALSE:
        return derived
    names = ", ".join(derived.verdict.axioms)
    return Derived(unknown(f"this follows from {names}, but the bodies contradict it"))


def _law(ctx: Context, mention: syntax.Expr) -> Law:
    written = mention.operand if isinstance(mention, syntax.Negation) else mention
    # A rule's conditions must be met where it is used. They do not narrow the claim.
    value = ctx.apart(lambda inner: inner.evaluate(written)).value
    if not isinstance(value, Law):
        raise wrong_sort(written, value, "an axiom or a lemma", "declare `axiom name : d == e`")
    return value
