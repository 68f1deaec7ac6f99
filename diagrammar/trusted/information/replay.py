"""Replays a proof that `goal = Σ weight · fact + constant`, where every fact is `>= 0` or `== 0`.

An entropic proof reads each Shannon measure as a sum of joint entropies; otherwise measures are
opaque. Infinite values are met as limits: real wires are rounded ever more finely, and an opaque
measure is capped ever higher. `tame` says which facts survive that. One fact that is not tame
survives too, if it is `lone` and no other ties caps together: the caps are then chosen to suit it.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from diagrammar.errors import CertificateError
from diagrammar.numbers.exact import Scalar
from diagrammar.numbers.values import infinite_sign
from diagrammar.trusted.information.claims import (
    Condition,
    Form,
    Information,
    Measure,
    is_shannon,
    unbounded_sides,
)
from diagrammar.trusted.information.order import Fact, Nonnegative, is_bounded
from diagrammar.trusted.information.separation import Shape
from diagrammar.trusted.information.shannon import check_copies


@dataclass(frozen=True)
class Proof:
    """A step's fact is a law, or the position of a premise."""

    steps: tuple[tuple[Fraction, Fact | int], ...]
    entropic: bool


class Bound(NamedTuple):
    """The goal is at least `constant`, and more than it if `strict`.

    If it may be `∞ - ∞`, the claim's two sides may be equal even so.
    """

    constant: Scalar
    strict: bool
    may_tie: bool


def replay(shape: Shape, premises: Sequence[Condition], goal: Form, proof: Proof) -> Bound:
    """The lower bound that the proof gives, or `CertificateError`."""
    may_tie = two_infinities(shape, goal)
    if infinite_sign(goal.constant) > 0:
        return Bound(goal.constant, False, may_tie)
    if proof.entropic and not converges(shape, goal):
        raise CertificateError("the claim conditions an infinite quantity on a real wire")
    check_copies(shape, [fact for _, fact in proof.steps])
    rest = coordinates(goal, proof.entropic)
    constant, strict = goal.constant, False
    forms: list[Form] = []
    for weight, fact in proof.steps:
        if isinstance(fact, int) and not 0 <= fact < len(premises):
            raise CertificateError("there is no such premise")
        condition = premises[fact] if isinstance(fact, int) else fact.condition(shape)
        form, operator = condition.difference, condition.operator
        if operator == "!=" or not isinstance(weight, Fraction | int):
            raise CertificateError("a step is no inequality with an exact weight")
        if not condition.is_linear:
            raise CertificateError("a step may subtract infinities")
        if weight < 0 and operator != "==":
            raise CertificateError("an inequality has a negative weight")
        forms += [] if isinstance(fact, Nonnegative) else [form]
        for coordinate, coefficient in coordinates(form, proof.entropic).items():
            rest[coordinate] -= weight * coefficient
        constant -= weight * form.constant
        strict |= operator == ">" and weight > 0
    if any(rest.values()):
        raise CertificateError("the steps do not add up to the claim")
    ties = sum(two_infinities(shape, form) for form in forms)
    for form in forms:
        if not tame(shape, form, proof.entropic) and (proof.entropic or ties > 1 or not lone(form)):
            raise CertificateError("a step may subtract infinities")
    return Bound(constant, strict, may_tie)


def coordinates(form: Form, entropic: bool) -> defaultdict[Hashable, Fraction | int]:
    """The coefficient of each joint entropy, keyed by its wires, and of each opaque measure."""
    total: defaultdict[Hashable, Fraction | int] = defaultdict(int)
    for coefficient, measure in form.terms:
        if entropic and isinstance(measure, Information) and is_shannon(measure):
            total[measure.left | measure.given] += coefficient
            total[measure.right | measure.given] += coefficient
            total[measure.wires] -= coefficient
            total[measure.given] -= coefficient
        else:
            total[measure] += coefficient
    total.pop(frozenset(), None)
    return total


def is_finite(shape: Shape, measure: Measure) -> bool:
    if is_bounded(measure.divergence):
        return True
    if not isinstance(measure, Information):
        return False
    if is_shannon(measure):
        return any(shape.real.isdisjoint(side) for side in measure.sides)
    return measure.divergence.generator is None and shape.real.isdisjoint(measure.wires)


def two_infinities(shape: Shape, form: Form) -> bool:
    """Whether both a positive and a negative part of the form may be infinite."""
    signs = {coefficient > 0 for coefficient, m in form.terms if not is_finite(shape, m)}
    return len(signs | unbounded_sides(form.constant)) == 2


def converges(shape: Shape, form: Form) -> bool:
    """Whether each Shannon measure is the limit of its values on rounded wires."""
    return all(
        is_finite(shape, m) or shape.real.isdisjoint(m.given)
        for _, m in form.terms
        if isinstance(m, Information) and is_shannon(m)
    )


def tame(shape: Shape, form: Form, entropic: bool) -> bool:
    """Whether a true comparison of this form with 0 stays true on the way to the limit."""
    if infinite_sign(form.constant) or (entropic and not converges(shape, form)):
        return False
    if not two_infinities(shape, form):
        return True
    # A cap keeps the order of two values, but neither their sums nor their ratios.
    capped = not (entropic and any(is_shannon(measure) for _, measure in form.terms))
    pair = len(form.terms) == 2 and sum(coefficient for coefficient, _ in form.terms) == 0
    return capped and pair and form.constant == 0


def lone(form: Form) -> bool:
    """Whether the measures that it adds can be capped far above those that it takes away."""
    added, taken = ({m for c, m in form.terms if (c > 0) == sign} for sign in (True, False))
    return added.isdisjoint(taken) and not infinite_sign(form.constant)
