"""Laws of Shannon's entropy alone: the size of a space, and Zhang and Yeung's copy lemma.

Any distribution extends with a fresh draw of some wires, made from their law given some others.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from math import prod

from diagrammar.diagrams.spaces import FiniteSpace
from diagrammar.errors import CertificateError
from diagrammar.numbers.logarithms import LogSum
from diagrammar.numbers.powers import from_log_sum
from diagrammar.trusted.information.claims import (
    Condition,
    Form,
    Information,
    Wires,
    entropy,
)
from diagrammar.trusted.information.separation import Shape


@dataclass(frozen=True)
class Size:
    """Wires with `n` values between them have at most `log n` bits."""

    wires: Wires

    def condition(self, shape: Shape) -> Condition:
        spaces = shape.model.spaces_of(shape.canonical(self.wires))
        sizes = [len(space.values) for space in spaces if isinstance(space, FiniteSpace)]
        if len(sizes) < len(spaces):
            raise CertificateError("a space has no fixed size")
        most = from_log_sum(LogSum.of([(1, prod(sizes))]))
        return Condition(Form(constant=most), ">=", Form.of(entropy(self.wires)))


@dataclass(frozen=True)
class Copy:
    """A fresh draw of `originals` given `over`, on new wires that are numbered from `first`."""

    originals: Wires
    over: Wires
    first: int

    @property
    def image(self) -> dict[int, int]:
        return {wire: self.first + place for place, wire in enumerate(sorted(self.originals))}

    @property
    def fresh(self) -> Wires:
        return frozenset(self.image.values())


@dataclass(frozen=True)
class CopyLaw:
    """The copy and `over` have the same joint law as the originals and `over`."""

    copy: Copy
    wires: Wires

    def condition(self, shape: Shape) -> Condition:
        if not self.wires <= self.copy.originals | self.copy.over:
            raise CertificateError("a copy's law is used on other wires")
        image = self.copy.image
        copied = frozenset(image.get(wire, wire) for wire in self.wires)
        return Condition(Form.of(entropy(copied)), "==", Form.of(entropy(self.wires)))


@dataclass(frozen=True)
class CopyIndependence:
    """Given `over`, the copy is independent of every wire that came before it."""

    copy: Copy
    others: Wires

    def condition(self, shape: Shape) -> Condition:
        if any(wire >= self.copy.first for wire in self.others):
            raise CertificateError("a copy is not independent of itself or of later copies")
        shared = Information(self.copy.fresh, self.others, self.copy.over)
        return Condition(Form.of(shared), "==", Form())


def check_copies(shape: Shape, facts: Iterable[object]) -> None:
    """Each copy must be on new wires, and be made from older ones."""
    copies = {fact.copy for fact in facts if isinstance(fact, CopyLaw | CopyIndependence)}
    unused = len(shape.model.spaces)
    for copy in sorted(copies, key=lambda copy: copy.first):
        if copy.first < unused or any(wire >= copy.first for wire in copy.originals | copy.over):
            raise CertificateError("a copy is not on fresh wires")
        unused = copy.first + len(copy.originals)
