"""Verdicts that rest on axioms: a written step is checked, and a missing chain is sought."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import islice, pairwise

from diagrammar.diagrams.layers import term_of
from diagrammar.diagrams.terms import Term
from diagrammar.diagrams.wiring import Wiring
from diagrammar.display import Step
from diagrammar.errors import CertificateError, LimitError, NoValue
from diagrammar.grammar.spelling import spell
from diagrammar.limits import Budget, OutOfWork
from diagrammar.numbers.exact import Comparison
from diagrammar.numbers.text import source_text
from diagrammar.prover.conditions import Conditions
from diagrammar.prover.equations.decide import decide_equal, verdict_about
from diagrammar.prover.equations.free import free_verdict
from diagrammar.prover.equations.problems import Problem
from diagrammar.prover.rewriting.chains import Calculation, Link
from diagrammar.prover.rewriting.matches import Host
from diagrammar.prover.rewriting.rules import Rule, axioms_of, is_factual
from diagrammar.prover.rewriting.search import Chain, find_chain, greedy_chain
from diagrammar.prover.rewriting.steps import find_move, matching_budget, results
from diagrammar.trusted.equations import Counterexample, Equal
from diagrammar.trusted.rewriting import specialised, transitive
from diagrammar.trusted.theorem import Theorem
from diagrammar.verdict import Truth, Verdict, unknown
from diagrammar.watchdog import time_limit

QUICK_STEPS = 30_000
SEARCH_STEPS = 800_000
MODEL_STEPS = 400_000
STEPS_A_NODE = 100
# What is spent on refuting a step that is already known to be wrong.
WRONG_STEP_STEPS = 50_000
WRONG_STEP_SECONDS = 5

_SUGGESTIONS = 3
NODES_PRINTED = 60
_REASON_LENGTH = 400


def by_rule(before: Term, after: Term, rule: Rule, directions: Sequence[bool]) -> Verdict:
    """True if one use of the rule is the step. Otherwise flawed, since the sides may be equal."""
    host = Host(before.wiring)
    move = find_move(host, Host(after.wiring), rule, directions)
    if move is not None:
        link = Link(before, after, rule.name, move.removed, move.added)
        return proved([link], [move.theorem])
    if (free := free_verdict(before.wiring, after.wiring)) is not None and free.theorem:
        return proved([Link(before, after)], [free.theorem])
    reason = wrong_step(host, rule, directions, lambda wiring: str(term_of(wiring)))
    return failed(Link(before, after, rule.name, holds=False), reason)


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


def proved(links: Sequence[Link], steps: Sequence[Theorem], how: str = "") -> Verdict:
    """The verdict on a chain, from the theorems of its steps. The `links` are for a reader."""
    theorem = transitive(steps)
    names = dict.fromkeys(axiom.name for axiom in theorem.hypotheses.axioms)
    reason = how or ("the step checks" if len(links) == 1 else f"all {len(links)} steps check")
    reason += f", assuming {', '.join(names)}" if names else ", with no axiom"
    calculation = Calculation(tuple(links))

    def explain() -> Iterator[Step]:
        yield Step("(" + "\n  ".join(_source(links)) + ")")

    return Verdict(theorem, reason, explain, calculation)


def _source(links: Sequence[Link]) -> list[str]:
    def by(link: Link) -> str:
        return " by " + ".".join(map(spell, link.rule.split("."))) if link.rule else ""

    return [str(links[0].before), *(f"== {link.after}{by(link)}" for link in links)]


def by_named_rule(
    before: Term, after: Term, rule: Rule, directions: Sequence[bool], conditions: Conditions
) -> Verdict:
    """A step that cites its rule, in a claim that is made under the conditions."""
    verdict = by_rule(before, after, rule, directions)
    if verdict.flawed and rule.hides_inputs:
        # Matching can miss a right use of such a rule, so a chain or a model must settle it.
        return using_rules(before, after, [rule], conditions)
    if verdict.truth is Truth.TRUE and (lack := _lacking([rule], conditions)):
        verdict = _without_rules(before, after, [rule], conditions, lack)
        if verdict.truth is Truth.FALSE:
            return flawed(lack)
    return _concluded(verdict, before, after, conditions)


def using_rules(left: Term, right: Term, rules: Sequence[Rule], conditions: Conditions) -> Verdict:
    """True by a chain of the rules, or false in a finite model of the axioms beneath them."""
    return _concluded(_sought(left, right, rules, conditions), left, right, conditions)


def _sought(left: Term, right: Term, rules: Sequence[Rule], conditions: Conditions) -> Verdict:
    if (free := free_verdict(left.wiring, right.wiring, conditions.within)) is not None:
        return free
    if lack := _lacking(rules, conditions):
        usable = [rule for rule in rules if not _lacking([rule], conditions)]
        if usable and (verdict := _sought(left, right, usable, conditions)).truth is Truth.TRUE:
            return verdict
        return _without_rules(left, right, rules, conditions, lack)
    size = STEPS_A_NODE * (len(left.wiring.nodes) + len(right.wiring.nodes))
    for finder in (find_chain, greedy_chain):
        if (verdict := _search(finder, left, right, rules, QUICK_STEPS + size)).theorem:
            return verdict
    if (settled := _by_models(left, right, rules, conditions, MODEL_STEPS)) is not None:
        return settled
    if (verdict := _search(find_chain, left, right, rules, SEARCH_STEPS + size)).theorem:
        return verdict
    return unknown(
        f"{verdict.reason}, and no small model of the axioms tells the sides apart; "
        "write some steps with `by`, or prove a lemma first"
    )


def _concluded(verdict: Verdict, left: Term, right: Term, conditions: Conditions) -> Verdict:
    """The verdict on the claim itself: a chain has its rules' conditions, and no tolerance."""
    claim, theorem = Equal(left.wiring, right.wiring, conditions.within), verdict.theorem
    if theorem and theorem.holds and isinstance(verdict.certificate, Calculation):
        implied = [x.theorem for x in _implications(theorem, conditions).values() if x.theorem]
        theorem = specialised(theorem, claim, conditions.hypotheses, implied)
        verdict = replace(verdict, theorem=theorem)
    return unless_tables_differ(left, right, verdict_about(verdict, claim), conditions)


def unless_tables_differ(
    left: Term, right: Term, verdict: Verdict, conditions: Conditions
) -> Verdict:
    """Axioms choose among bodiless boxes. They cannot change what bodies compute."""
    factual = (
        verdict.truth is Truth.TRUE and verdict.axioms and is_factual(left.wiring, right.wiring)
    )
    if not factual or decide_equal(left, right, conditions).truth is not Truth.FALSE:
        return verdict
    return unknown(f"this follows from {', '.join(verdict.axioms)}, but the bodies contradict it")


def refuted_step(
    before: Term, after: Term, finding: Verdict, rules: Iterable[Rule], conditions: Conditions
) -> Verdict:
    """A wrong step is false only if no rule could mend it: another may have been meant."""
    with (
        suppress(NoValue, LimitError, CertificateError, OutOfWork),
        time_limit(WRONG_STEP_SECONDS),
    ):
        known = [] if Problem(before.wiring, after.wiring).is_concrete else [*rules]
        verdict = _by_models(before, after, known, conditions, WRONG_STEP_STEPS)
        if verdict is not None and verdict.truth is Truth.FALSE:
            lead = f"{finding.reason}. Its sides differ: " if finding.flawed else ""
            return replace(verdict, reason=lead + verdict.reason)
    if finding.flawed:
        return finding
    return flawed(f"this step needs a rule after `by`: without one, {finding.reason}")


def _implications(theorem: Theorem, conditions: Conditions) -> dict[Comparison, Verdict]:
    """Whether each given and condition of a theorem follows from these, unless it is among them."""
    own, exactly, known = theorem.hypotheses, replace(conditions, within=None), conditions.claims
    needed = Conditions(None, own.conditions, own.givens).claims
    return {claim: exactly.compare(*claim) for claim in needed if claim not in known}


def _lacking(rules: Sequence[Rule], conditions: Conditions) -> str:
    """Names a rule that is not known to hold at every point of the claim, if there is one."""
    for rule in rules:
        needs = _implications(rule.theorem, conditions)
        if unmet := [claim for claim, verdict in needs.items() if verdict.truth is not Truth.TRUE]:
            return f"`{rule.name}` holds only where {', '.join(map(_claim_text, unmet))}"
    return ""


def _claim_text(claim: Comparison) -> str:
    left, operator, right = claim
    if operator == "!=" and right == 0 and not isinstance(left, Fraction) and left.is_Piecewise:
        (then, test), (otherwise, _) = left.args[0], left.args[-1]
        if (then, otherwise, len(left.args)) == (1, 0, 2) and test.is_Relational:
            left, operator, right = test.lhs, test.rel_op, test.rhs
    return f"{source_text(left)} {operator} {source_text(right)}"


def _without_rules(
    left: Term, right: Term, rules: Sequence[Rule], conditions: Conditions, lack: str
) -> Verdict:
    """The verdict on a claim that is made at points where its rules may not hold."""
    verdict = _by_models(left, right, rules, conditions, MODEL_STEPS)
    if verdict is None:
        return unknown(f"{lack}; say so after `given`")
    return replace(verdict, reason=f"{lack}; without it, {verdict.reason}")


def _by_models(
    left: Term, right: Term, rules: Sequence[Rule], conditions: Conditions, steps: int
) -> Verdict | None:
    """True in every interpretation, or false in a model of the rules' axioms, or else None."""
    plain, axioms = decide_equal(left, right, conditions), axioms_of(rules)
    if plain.truth is Truth.TRUE or (plain.truth is Truth.FALSE and not axioms):
        return plain
    problem = Problem(left.wiring, right.wiring, conditions, axioms)
    verdict = _countermodel(problem, plain.certificate, steps)
    # An axiom may speak of a box whose body was computed.
    computed = (x for rule in rules if rule.theorem.hypotheses.axioms for x in rule.theorem.oracles)
    return None if verdict is None else verdict.resting_on(computed)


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
) -> Verdict:
    """True by a checked chain, or unknown."""
    budget = Budget(steps, "the search for a chain")
    try:
        found = finder(left.wiring, right.wiring, rules, budget)
    except OutOfWork as stop:
        if budget.left >= 0:
            raise
        return unknown(str(stop))
    if found is None:
        return unknown("the rules lead nowhere new")
    forms, used = found
    terms = [left, *map(term_of, forms[1:-1]), right]
    links: list[Link] = []
    theorems = []
    for (before, after), rule in zip(pairwise(terms), used, strict=True):
        verdict = by_rule(before, after, rule, (True, False))
        if verdict.theorem is None or not isinstance(verdict.certificate, Calculation):
            return unknown("the chain that was found did not check")
        links += verdict.certificate.links
        theorems.append(verdict.theorem)
    how = f"a chain of {len(links)} step{'s' * (len(links) > 1)} was found"
    if all(len(form.nodes) <= NODES_PRINTED for form in forms):
        source = " ".join(_source(links))
        how = f"`{source}`" if len(source) <= _REASON_LENGTH else how
    return proved(links, theorems, how)
