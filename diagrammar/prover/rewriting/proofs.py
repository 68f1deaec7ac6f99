"""Verdicts that rest on axioms: a written step is checked, and a missing chain is sought."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice, pairwise
from typing import NamedTuple

from diagrammar.basis import Basis
from diagrammar.diagrams.layers import term_of
from diagrammar.diagrams.terms import Term
from diagrammar.diagrams.wiring import Wiring
from diagrammar.display import Step
from diagrammar.errors import CertificateError, NoValue
from diagrammar.grammar.spelling import spell
from diagrammar.limits import Budget, OutOfWork
from diagrammar.numbers.text import source_text
from diagrammar.prover.equations.decide import decide_equal
from diagrammar.prover.equations.free import free_verdict
from diagrammar.prover.equations.problems import Claim, Conditions, Problem
from diagrammar.prover.rewriting.chains import Calculation, Link
from diagrammar.prover.rewriting.matches import Host
from diagrammar.prover.rewriting.rules import Rule, axioms_of
from diagrammar.prover.rewriting.search import Chain, find_chain, greedy_chain
from diagrammar.prover.rewriting.steps import find_move, matching_budget, results
from diagrammar.trusted.equations import Counterexample
from diagrammar.verdict import Truth, Verdict, unconverted, unknown

QUICK_STEPS = 30_000
SEARCH_STEPS = 800_000
MODEL_STEPS = 400_000
STEPS_A_NODE = 100

_SUGGESTIONS = 3
NODES_PRINTED = 60
_REASON_LENGTH = 400


class Derived(NamedTuple):
    """A verdict, and the assumed rules that it rests on if it is true."""

    verdict: Verdict
    premises: tuple[Rule, ...] = ()


def by_rule(before: Term, after: Term, rule: Rule, directions: Sequence[bool]) -> Derived:
    """True if one use of the rule is the step. Otherwise flawed, since the sides may be equal."""
    host = Host(before.wiring)
    move = find_move(host, Host(after.wiring), rule, directions)
    if move is not None:
        link = Link(before, after, rule.name, move.removed, move.added)
        return proved([link], axioms_of([rule]))
    if free_verdict(before.wiring, after.wiring) is not None:
        return proved([Link(before, after)], ())
    reason = wrong_step(host, rule, directions, lambda wiring: str(term_of(wiring)))
    return Derived(failed(Link(before, after, rule.name, holds=False), reason))


def wrong_step(
    host: Host,
    rule: Rule,
    directions: Sequence[bool],
    printed: Callable[[Wiring], str],
    linear: bool = False,
) -> str:
    """Says what the rule could have given."""
    found = results(host, rule, directions, matching_budget(host), linear=linear)
    reason = f"one use of `{rule.name}` does not give this diagram"
    printable = len(host.nodes) <= NODES_PRINTED
    options = list(islice(found, _SUGGESTIONS + 1 if printable else 1))
    if not options:
        return f"`{rule.name}` has no convex match in the diagram before this step"
    if not printable:
        return reason
    listed = " or ".join(f"`{printed(option)}`" for option in options[:_SUGGESTIONS])
    return f"{reason}; it could give {listed}" + ", among others" * (len(options) > _SUGGESTIONS)


def failed(link: Link, reason: str) -> Verdict:
    return replace(flawed(reason), certificate=Calculation((link,)))


def flawed(reason: str) -> Verdict:
    """A wrong step: it fails a `check`, and settles nothing about its equation."""
    return replace(unknown(reason), flawed=True)


def proved(links: Sequence[Link], premises: tuple[Rule, ...], how: str = "") -> Derived:
    """The verdict on a chain whose every link has been replayed."""
    names = tuple(axiom.name for axiom in premises)
    reason = how or ("the step checks" if len(links) == 1 else f"all {len(links)} steps check")
    reason += f", assuming {', '.join(names)}" if names else ", with no axiom"
    calculation = Calculation(tuple(links))

    def explain() -> Iterator[Step]:
        yield Step("(" + "\n  ".join(_source(links)) + ")")

    verdict = unconverted(Truth.TRUE, reason, Basis.CERTIFICATE, explain, calculation, names)
    return Derived(verdict, premises)


def _source(links: Sequence[Link]) -> list[str]:
    def by(link: Link) -> str:
        return " by " + ".".join(map(spell, link.rule.split("."))) if link.rule else ""

    return [str(links[0].before), *(f"== {link.after}{by(link)}" for link in links)]


def using_rules(left: Term, right: Term, rules: Sequence[Rule], conditions: Conditions) -> Derived:
    """True by a chain of the rules, or false in a finite model of the axioms beneath them."""
    if (free := free_verdict(left.wiring, right.wiring)) is not None:
        return Derived(free)
    if lack := lacking(rules, conditions):
        usable = [rule for rule in rules if not conditions.unmet(rule.conditions)]
        derived = using_rules(left, right, usable, conditions) if usable else None
        if derived and derived.verdict.truth is Truth.TRUE:
            return derived
        return without_rules(left, right, rules, conditions, lack)
    size = STEPS_A_NODE * (len(left.wiring.nodes) + len(right.wiring.nodes))
    for finder in (find_chain, greedy_chain):
        if chain := _search(finder, left, right, rules, QUICK_STEPS + size)[0]:
            return chain
    if (verdict := by_models(left, right, axioms_of(rules), conditions, MODEL_STEPS)) is not None:
        return Derived(verdict)
    chain, outcome = _search(find_chain, left, right, rules, SEARCH_STEPS + size)
    return chain or Derived(
        unknown(
            f"{outcome}, and no small model of the axioms tells the sides apart; "
            "write some steps with `by`, or prove a lemma first"
        )
    )


def lacking(rules: Sequence[Rule], conditions: Conditions) -> str:
    """Names a rule that is not known to hold at every point of the claim, if there is one."""
    for rule in rules:
        if unmet := conditions.unmet(rule.conditions):
            return f"`{rule.name}` holds only where {', '.join(map(_claim_text, unmet))}"
    return ""


def _claim_text(claim: Claim) -> str:
    left, operator, right = claim
    if operator == "!=" and right == 0 and getattr(left, "is_Piecewise", False):
        (then, test), (otherwise, _) = left.args[0], left.args[-1]
        if (then, otherwise, len(left.args)) == (1, 0, 2) and test.is_Relational:
            left, operator, right = test.lhs, test.rel_op, test.rhs
    return f"{source_text(left)} {operator} {source_text(right)}"


def without_rules(
    left: Term, right: Term, rules: Sequence[Rule], conditions: Conditions, lack: str
) -> Derived:
    """The verdict on a claim that is made at points where its rules may not hold."""
    verdict = by_models(left, right, axioms_of(rules), conditions, MODEL_STEPS)
    if verdict is None:
        return Derived(unknown(f"{lack}; say so after `given`"))
    return Derived(replace(verdict, reason=f"{lack}; without it, {verdict.reason}"))


def by_models(
    left: Term, right: Term, axioms: Sequence[Rule], conditions: Conditions, steps: int
) -> Verdict | None:
    """True in every interpretation, or false in one that satisfies the axioms, or else None."""
    plain = decide_equal(left, right, conditions)
    if plain.truth is Truth.TRUE or (plain.truth is Truth.FALSE and not axioms):
        return plain
    sides = [(axiom.left, axiom.right) for axiom in axioms]
    problem = Problem(left.wiring, right.wiring, conditions, sides)
    verdict = _countermodel(problem, plain.certificate, steps)
    names = tuple(axiom.name for axiom in axioms)
    return (
        None
        if verdict is None
        else unconverted(
            verdict.truth,
            verdict.reason,
            verdict.basis,
            verdict.explain,
            verdict.certificate,
            names,
        )
    )


def _countermodel(problem: Problem, candidate: object, steps: int) -> Verdict | None:
    """The `candidate` refutes the bare equation, and may happen to satisfy the axioms too."""
    from diagrammar.prover.equations.models import countermodel, is_checkable
    from diagrammar.prover.equations.semantic import refutation

    with suppress(NoValue):
        if isinstance(candidate, Counterexample) and is_checkable(
            problem, candidate.interpretation
        ):
            with suppress(CertificateError):
                return refutation(problem, candidate)
        if example := countermodel(problem, steps):
            return refutation(problem, example)
    return None


def _search(
    finder: Callable[[Wiring, Wiring, Sequence[Rule], Budget], Chain | None],
    left: Term,
    right: Term,
    rules: Sequence[Rule],
    steps: int,
) -> tuple[Derived | None, str]:
    """A checked chain, or why there is none."""
    budget = Budget(steps, "the search for a chain")
    try:
        found = finder(left.wiring, right.wiring, rules, budget)
    except OutOfWork as stop:
        if budget.left >= 0:
            raise
        return None, str(stop)
    if found is None:
        return None, "the rules lead nowhere new"
    forms, used = found
    terms = [left, *map(term_of, forms[1:-1]), right]
    links: list[Link] = []
    for (before, after), rule in zip(pairwise(terms), used, strict=True):
        verdict = by_rule(before, after, rule, (True, False)).verdict
        if verdict.truth is not Truth.TRUE or not isinstance(verdict.certificate, Calculation):
            return None, "the chain that was found did not check"
        links += verdict.certificate.links
    how = f"a chain of {len(links)} step{'s' * (len(links) > 1)} was found"
    if all(len(form.nodes) <= NODES_PRINTED for form in forms):
        source = " ".join(_source(links))
        how = f"`{source}`" if len(source) <= _REASON_LENGTH else how
    return proved(links, axioms_of(used), how), ""
