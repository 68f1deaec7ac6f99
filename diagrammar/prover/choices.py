"""Comparisons that hold for every choice of the arbitrary rows of conditionals.

Two conditionals have separate parameters for those rows, but are one where their joints meet. A
point that chooses apart there is no counterexample, so that case is decided with one choice.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from diagrammar.numbers.exact import Comparison, Scalar
from diagrammar.numbers.values import Undefined
from diagrammar.prover.numbers.compare import compare
from diagrammar.verdict import Truth, Verdict, all_of


def compare_for_all_choices(
    left: Scalar,
    operator: str,
    right: Scalar,
    *,
    within: Scalar | None = None,
    nonzero: Sequence[Scalar] = (),
    given: Sequence[Comparison] = (),
) -> Verdict:
    verdict = compare(left, operator, right, within=within, nonzero=nonzero, given=given)
    point = verdict.certificate
    if verdict.truth is not Truth.FALSE or not isinstance(point, dict) or not point:
        return verdict
    from diagrammar.numbers.substitution import Substitution
    from diagrammar.semantics.finite.choices import clashes

    clash = next(clashes(point), None)
    if clash is None:
        return verdict
    cases = []
    for choice, guards in ((clash.alike, []), ({}, [clash.gap])):
        at = Substitution(choice).value
        with suppress(Undefined):
            cases.append(
                compare_for_all_choices(
                    at(left),
                    operator,
                    at(right),
                    within=within,
                    nonzero=[*map(at, nonzero), *guards],
                    given=[(at(a), sign, at(b)) for a, sign, b in given],
                )
            )
    if not cases:
        raise Undefined("the claim is defined nowhere")
    return all_of(cases)
