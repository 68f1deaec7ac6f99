"""Laws that hold for every divergence that obeys the data-processing inequality.

Each law checks its own side conditions, and then states one comparison.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Protocol

from diagrammar.diagrams.isomorphism import isomorphism
from diagrammar.diagrams.normal_form import normal_form
from diagrammar.diagrams.wiring import Wiring
from diagrammar.errors import CertificateError
from diagrammar.numbers.exact import Scalar
from diagrammar.numbers.signs import order
from diagrammar.numbers.values import infinite_sign, is_constant
from diagrammar.semantics.divergences import HELLINGER, KL, TV, Divergence
from diagrammar.trusted.information.claims import (
    NONE,
    Condition,
    Contrast,
    Distance,
    Form,
    Information,
    Measure,
    is_shannon,
)
from diagrammar.trusted.information.separation import Shape


class Fact(Protocol):
    def condition(self, shape: Shape) -> Condition:
        """What it states, or `CertificateError` if it does not apply."""


def _stated(applies: bool, left: Measure, operator: str, right: Measure | None) -> Condition:
    if not applies:
        raise CertificateError("a law is used where it does not apply")
    return Condition(Form.of(left), operator, Form.of(right) if right else Form())


def is_bounded(divergence: Divergence) -> bool:
    """Whether it is at most 1. These are also the symmetric ones."""
    return divergence in (TV, HELLINGER)


def same_diagram(left: Wiring, right: Wiring) -> bool:
    return left.spaces_of(left.inputs) == right.spaces_of(right.inputs) and (
        isomorphism(normal_form(left), normal_form(right)) is not None
    )


@dataclass(frozen=True)
class Nonnegative:
    measure: Measure

    def condition(self, shape: Shape) -> Condition:
        return _stated(True, self.measure, ">=", None)


@dataclass(frozen=True)
class AtMostOne:
    measure: Measure

    def condition(self, shape: Shape) -> Condition:
        if not is_bounded(self.measure.divergence):
            raise CertificateError("this divergence has no bound")
        return Condition(Form(constant=Fraction(1)), ">=", Form.of(self.measure))


@dataclass(frozen=True)
class Vanishes:
    """The two distributions that the measure compares are equal."""

    measure: Measure

    def condition(self, shape: Shape) -> Condition:
        match m := self.measure:
            case Information():
                equal = shape.separated(m.left, m.right, m.known)
            case Contrast():
                equal = m.first == m.second or shape.separated(m.subject, m.known, NONE)
            case Distance():
                equal = same_diagram(m.first, m.second)
        return _stated(equal, m, "==", None)


@dataclass(frozen=True)
class Processing:
    """One side of `smaller` is drawn from a side of `larger`, or its condition is as good."""

    larger: Information | Contrast
    smaller: Information | Contrast

    def condition(self, shape: Shape) -> Condition:
        old, new, applies = self.larger, self.smaller, False
        if isinstance(old, Contrast) and isinstance(new, Contrast):
            applies = replace(old, subject=new.subject) == new and shape.separated(
                new.subject, new.known, old.subject
            )
        elif isinstance(old, Information) and isinstance(new, Information):
            both = old.left | old.right
            if old.between(new.left, old.right) == new and old.right == new.right:
                applies = shape.separated(new.left, old.right, old.left | old.known)
            elif replace(old, given=new.given) == new:
                applies = shape.separated(both, new.known, old.known) and shape.separated(
                    both, old.known, new.known
                )
        return _stated(applies, old, ">=", new)


@dataclass(frozen=True)
class ChainRule:
    """`I(A, C; B | E) >= I(A; B | C, E)`, which needs no subtraction."""

    larger: Information
    smaller: Information

    def condition(self, shape: Shape) -> Condition:
        old, new = self.larger, self.smaller
        moved = old.given <= new.given and old.left == new.left | (new.given - old.given)
        applies = is_shannon(old) and is_shannon(new) and moved and old.right == new.right
        return _stated(applies, old, ">=", new)


@dataclass(frozen=True)
class Twin:
    """Wires that are made in the same way, from the same kernels, have the same law."""

    measure: Information
    image: tuple[tuple[int, int], ...]

    def condition(self, shape: Shape) -> Condition:
        image = dict(self.image)
        if not shape.total or not self.measure.wires <= image.keys():
            raise CertificateError("these wires need not have the same law")
        equal = same_diagram(shape.marginal([*image]), shape.marginal([*image.values()]))
        return _stated(equal, self.measure, "==", self.measure.renamed(image))


@dataclass(frozen=True)
class Weaker:
    """Rényi's divergence grows with its order, KL's being 1, and Hellinger's is at most TV."""

    measure: Measure
    divergence: Divergence

    def condition(self, shape: Shape) -> Condition:
        pair = self.measure.divergence, self.divergence
        high, low = (Fraction(1) if d == KL else d.order for d in pair)
        applies = pair == (TV, HELLINGER) if None in (high, low) else _at_least(high, low)
        weaker = replace(self.measure, divergence=self.divergence)
        return _stated(applies, self.measure, ">=", weaker)


def _at_least(high: Scalar, low: Scalar) -> bool:
    if is_constant(high) and is_constant(low):
        return order(high, low) >= 0
    from diagrammar.numbers.positivity import possible_signs

    return infinite_sign(high) > 0 or (
        not infinite_sign(low) and -1 not in possible_signs(high - low)
    )
