"""Whether two diagrams are equal for all abstract spaces, bodiless boxes and parameters.

Graphs that differ are not yet a counterexample, so "false" always comes with tables. Most equations
end at their normal forms, and so never load the semantics.
"""

from __future__ import annotations

from dataclasses import replace

from diagrammar.diagrams.terms import Copy, Identity, Parallel, Sequential, Term
from diagrammar.errors import InputError
from diagrammar.prover.conditions import NO_CONDITIONS, Conditions
from diagrammar.prover.equations.free import free_verdict
from diagrammar.prover.equations.problems import Problem
from diagrammar.trusted.theorem import Statement, about
from diagrammar.verdict import Verdict


def decide_equal(left: Term, right: Term, conditions: Conditions = NO_CONDITIONS) -> Verdict:
    if (left.dom, left.cod) != (right.dom, right.cod):
        raise InputError("the sides do not match", hint="both need the same inputs and outputs")
    problem = Problem(left.wiring, right.wiring, conditions)
    verdict = free_verdict(problem.left, problem.right, conditions.within)
    if verdict is None:
        from diagrammar.prover.equations.semantic import semantic_verdict

        verdict = semantic_verdict(problem)
    return verdict_about(verdict, problem.claim)


def verdict_about(verdict: Verdict, claim: Statement) -> Verdict:
    """Raises `CertificateError` if a search has settled some other claim."""
    return replace(verdict, theorem=verdict.theorem and about(verdict.theorem, claim))


def determinism(term: Term) -> tuple[Term, Term]:
    """The equation that says that the diagram commutes with copying."""
    return term >> Copy(term.cod), Copy(term.dom) >> Parallel((term, term))


def almost_equality(left: Term, right: Term, prior: Term) -> tuple[Term, Term]:
    """The equation that says that two diagrams agree on the inputs that `prior` gives."""
    ours, theirs = (
        Sequential((prior, Copy(prior.cod), Identity(prior.cod) @ side)) for side in (left, right)
    )
    return ours, theirs
