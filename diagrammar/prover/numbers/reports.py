"""The verdicts on claims about parameters, with their reasons and steps."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from diagrammar.basis import Basis
from diagrammar.display import Step
from diagrammar.numbers.parameters import Point, range_of
from diagrammar.numbers.substitution import substitute
from diagrammar.numbers.text import display, source_text
from diagrammar.numbers.values import is_constant
from diagrammar.prover.numbers import cases, factoring
from diagrammar.prover.numbers.cases import Case
from diagrammar.prover.numbers.compare import (
    brief,
    comparison_step,
    sides_text,
)
from diagrammar.verdict import Truth, Verdict, unconverted

BY_FACTORS = "each factor of the difference keeps its sign on the ranges"
_EXPLAINED_CASES = 12


class Proof(NamedTuple):
    basis: Basis
    reason: str
    steps: Callable[[], Iterable[Step]] = tuple
    certificate: object = None


def factored_proof(formula: Any, strict: bool, certificate: Any) -> Proof:
    def steps() -> Iterator[Step]:
        shown = display(formula)
        yield Step(f"the sides differ by {shown.text}", shown.latex, "factoring")
        yield from factoring.explain(certificate, strict)

    return Proof(Basis.CERTIFICATE, BY_FACTORS, steps, certificate)


def proved(proofs: list[tuple[Case, Proof]]) -> Verdict:
    def steps() -> Iterator[Step]:
        for case, proof in proofs[:_EXPLAINED_CASES]:
            if len(proofs) > 1:
                yield Step(f"case {_describe(case)}:")
            yield from proof.steps()
            yield comparison_step(case.left, case.operator, case.right, proof.reason)
        if len(proofs) > _EXPLAINED_CASES:
            yield Step(f"and {len(proofs) - _EXPLAINED_CASES:,} more cases")

    if not proofs:
        return unconverted(Truth.TRUE, "no point breaks it", Basis.COMPUTER_ALGEBRA)
    weakest = max((proof for _, proof in proofs), key=lambda proof: list(Basis).index(proof.basis))
    if len(proofs) == 1:
        return unconverted(Truth.TRUE, weakest.reason, weakest.basis, steps, weakest.certificate)
    reason = f"it holds in each of {len(proofs):,} cases; in the hardest, {weakest.reason}"
    return unconverted(Truth.TRUE, reason, weakest.basis, steps)


def _describe(case: Case) -> str:
    words = [
        f"{x.name} in {range_of(value)}"
        if value.is_Symbol and value.name == x.name
        else f"{x.name} = {display(value).text}"
        for x, value in case.origin
        if value != x
    ]
    words += [source_text(test) for test in case.conditions if not cases.is_guard(test)]
    return ", ".join(words)


def point_text(point: Point) -> str:
    return ", ".join(f"{x.name} = {brief(value, decimals=False)}" for x, value in point.items())


def counterexample(point: Point, sides: tuple[Any, Any]) -> Verdict:
    left, right = (substitute(side, point) for side in sides)
    where = point_text(point)
    reason = f"at {where}, {sides_text(left, right)}" if point else sides_text(left, right)

    def steps() -> Iterator[Step]:
        for x, value in point.items():
            yield comparison_step(x, "==", value, "the counterexample")
        for side, value in zip(sides, (left, right), strict=True):
            if not is_constant(side):
                yield comparison_step(side, "==", value, "at this point")

    return unconverted(Truth.FALSE, reason, Basis.COUNTEREXAMPLE, steps, dict(point))
