"""Whether two diagrams are equal for all abstract spaces, bodiless boxes and parameters.

Graphs that differ are not yet a counterexample, so "false" always comes with tables. The provers
beyond the first are imported when needed, since most equations end at their normal forms.
"""

from __future__ import annotations

from diagrammar.diagrams.terms import Copy, Identity, Parallel, Sequential, Term
from diagrammar.errors import InputError
from diagrammar.prover.equations.free import free_verdict
from diagrammar.prover.equations.problems import NO_CONDITIONS, Conditions, Problem
from diagrammar.verdict import Verdict


def decide_equal(left: Term, right: Term, conditions: Conditions = NO_CONDITIONS) -> Verdict:
    if (left.dom, left.cod) != (right.dom, right.cod):
        raise InputError("the sides do not match", hint="both need the same inputs and outputs")
    verdict = free_verdict(left.wiring, right.wiring)
    if verdict is not None:
        return verdict
    from diagrammar.prover.equations.semantic import semantic_verdict

    return semantic_verdict(Problem(left.wiring, right.wiring, conditions))


def determinism(term: Term) -> tuple[Term, Term]:
    """The equation that says that the diagram commutes with copying."""
    return term >> Copy(term.cod), Copy(term.dom) >> Parallel((term, term))


def almost_equality(left: Term, right: Term, prior: Term) -> tuple[Term, Term]:
    """The equation that says that two diagrams agree on the inputs that `prior` gives."""
    ours, theirs = (
        Sequential((prior, Copy(prior.cod), Identity(prior.cod) @ side)) for side in (left, right)
    )
    return ours, theirs
