"""chyp's tactics `refl`, `rule` and `simp`, each as rewrites that the trusted checker replays."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from diagrammar.diagrams.terms import Wired
from diagrammar.diagrams.wiring import Wiring
from diagrammar.formats.chyp import syntax
from diagrammar.formats.chyp.facts import Fact, View
from diagrammar.formats.chyp.terms import arrow_text, boundary, chyp_text
from diagrammar.prover.equations.free import free_verdict
from diagrammar.prover.rewriting.chains import Link
from diagrammar.prover.rewriting.matches import Host
from diagrammar.prover.rewriting.proofs import (
    NODES_PRINTED,
    failed,
    flawed,
    proved,
    wrong_step,
)
from diagrammar.prover.rewriting.rules import Rule
from diagrammar.prover.rewriting.simplification import Directed, Reduction, rewrite_once, simplify
from diagrammar.prover.rewriting.steps import find_move
from diagrammar.trusted.rewriting import antisymmetric, symmetric, transitive
from diagrammar.trusted.theorem import Theorem
from diagrammar.verdict import Verdict, unknown


class Unusable(Exception):
    """A rule cannot be cited here. The argument is the step's verdict."""


def check_step(
    view: View, before: Host, after: Host, tactic: syntax.Tactic, two_way: bool
) -> Verdict:
    """Whether the tactic takes `before` to `after`. If `two_way`, only equations may be cited."""
    link = Link(Wired(before.wiring), Wired(after.wiring))
    broken = replace(link, holds=False)
    if boundary(before.wiring) != boundary(after.wiring):
        reason = f"this is {arrow_text(after.wiring)}, but the term before is "
        return failed(broken, reason + arrow_text(before.wiring))
    if tactic.name == "rule":
        rule, forwards = cited(view, tactic.rules[0], two_way)
        move = find_move(before, after, rule, (forwards,), linear=view.theory.linear)
        if move is None:
            reason = suggestion(view, before, rule, forwards)
            return failed(replace(broken, rule=rule.name), reason)
        link = replace(link, rule=rule.name, removed=move.removed, added=move.added)
        return proved([link], [move.theorem])
    ours, theirs = reductions(view, before, after, tactic, two_way)
    ends = [
        trail[-1].result if trail else host for trail, host in ((ours, before), (theirs, after))
    ]
    if meeting := joined(theorems(ours), ends[0].wiring, ends[1].wiring, theorems(theirs)):
        back = [
            Link(step.after, step.before, step.rule, step.added, step.removed)
            for step in reversed(_links(after, theirs))
        ]
        return proved([*_links(before, ours), *back] or [link], [meeting])
    reason = "the two terms are different diagrams; name a rule with `by`"
    if tactic.name == "simp":
        reason = "the two terms simplify to different diagrams"
        if max(len(end.nodes) for end in ends) <= NODES_PRINTED:
            reason += ", " + " and ".join(f"`{chyp_text(e.wiring, view.prefix)}`" for e in ends)
    return failed(broken, reason)


def suggestion(view: View, host: Host, rule: Rule, forwards: bool) -> str:
    return wrong_step(
        host, rule, (forwards,), lambda wiring: chyp_text(wiring, view.prefix), view.theory.linear
    )


def reductions(
    view: View, left: Host, right: Host, tactic: syntax.Tactic, two_way: bool
) -> tuple[list[Reduction], list[Reduction]]:
    """What the tactic does to each side of a goal. The right side takes only equations."""
    linear = view.theory.linear
    if tactic.name == "refl":
        return [], []
    if tactic.name == "rule":
        once = rewrite_once(left, *cited(view, tactic.rules[0], two_way), linear=linear)
        return [once] if once else [], []
    named = [mention for mention in tactic.rules if mention.word.name.endswith("_def")]
    definitions = [cited(view, mention, True) for mention in named]
    if tactic.unfolds:
        definitions = [(_proved(fact), True) for fact in view.definitions() if fact.two_way]
    others = [mention for mention in tactic.rules if mention not in named]
    rules = [_unfolded(cited(view, mention, two_way), definitions, linear) for mention in others]
    equations = [
        rule if view.fact(m.word).two_way else _unfolded(cited(view, m, True), definitions, linear)
        for rule, m in zip(rules, others, strict=True)
        if _reversible(view, view.fact(m.word))
    ]
    return (
        simplify(left, definitions + rules, linear=linear),
        simplify(right, definitions + equations, linear=linear),
    )


def theorems(trail: Sequence[Reduction]) -> list[Theorem]:
    return [step.move.theorem for step in trail]


def joined(
    ours: Sequence[Theorem], left: Wiring, right: Wiring, theirs: Sequence[Theorem]
) -> Theorem | None:
    """Two chains end at `left` and `right`. If those are one diagram, their starts are related."""
    free = free_verdict(left, right)
    if free is None or free.theorem is None:
        return None
    return transitive([*ours, free.theorem, *map(symmetric, reversed(theirs))])


def _links(start: Host, trail: Sequence[Reduction]) -> list[Link]:
    diagrams = [Wired(host.wiring) for host in (start, *(step.result for step in trail))]
    return [
        Link(before, after, rule.name, move.removed, move.added)
        for before, after, (rule, move, _) in zip(diagrams, diagrams[1:], trail, strict=False)
    ]


def cited(view: View, mention: syntax.Mention, two_way: bool) -> Directed:
    fact = view.fact(mention.word)
    if fact.two_way or (mention.forwards and not two_way):
        return _proved(fact), mention.forwards
    converse = view.converse(fact)
    if converse is None:
        reason = f"`{fact.name}` is one-way: use it forwards after `<=`, or prove its converse"
        raise Unusable(flawed(reason))
    both = antisymmetric(_proved(fact).theorem, _proved(converse).theorem)
    return Rule(fact.name, both), mention.forwards


def _reversible(view: View, fact: Fact) -> bool:
    converse = view.converse(fact)
    return fact.two_way or (converse is not None and converse.rule is not None)


def _proved(fact: Fact) -> Rule:
    if fact.rule is None:
        raise Unusable(unknown(f"`{fact.name}` has not been proved; correct it first"))
    return fact.rule


def _unfolded(directed: Directed, definitions: Sequence[Directed], linear: bool) -> Directed:
    """The rule with the definitions unfolded in the side that it looks for."""
    rule, forwards = directed
    trail = simplify(Host(rule.sides(forwards)[0]), definitions, linear=linear)
    if not trail:
        return directed
    folding = symmetric(transitive(theorems(trail)))
    return Rule(rule.name, transitive([folding, rule.directed(forwards)])), True
