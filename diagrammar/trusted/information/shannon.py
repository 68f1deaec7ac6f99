"""Laws of Shannon's entropy alone: the size of a space, and Zhang and Yeung's copy lemma.

Any distribution extends with a fresh draw of some wires, made from their law given some others.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from diagrammar.diagrams.spaces import FiniteSpace
from diagrammar.numbers.exact import Scalar
from diagrammar.numbers.logarithms import LogSum
from diagrammar.trusted.core import require
from diagrammar.trusted.information.claims import Condition, Form, Information, Wires, entropy
from diagrammar.trusted.information.constants import logarithms
from diagrammar.trusted.information.order import Law
from diagrammar.trusted.information.separation import Shape


@dataclass(frozen=True)
class Size(Law):
    """Wires with `n` values between them have at most `log n` bits."""

    wires: Wires
    bits: Scalar

    def condition(self, shape: Shape) -> Condition:
        spaces, bits = shape.model.spaces_of(shape.canonical(self.wires)), logarithms(self.bits)
        sizes = [(1, len(space.values)) for space in spaces if isinstance(space, FiniteSpace)]
        require(len(sizes) == len(spaces), "a space has no fixed size")
        require(bits and not (bits - LogSum.of(sizes)).reduced, "the size of a space is misstated")
        return Condition(Form(constant=self.bits), ">=", Form.of(entropy(self.wires)))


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
class CopyLaw(Law):
    """The copy and `over` have the same joint law as the originals and `over`."""

    copy: Copy
    wires: Wires

    def condition(self, shape: Shape) -> Condition:
        require(self.wires <= self.copy.originals | self.copy.over, "these wires were not copied")
        image = self.copy.image
        copied = frozenset(image.get(wire, wire) for wire in self.wires)
        return Condition(Form.of(entropy(copied)), "==", Form.of(entropy(self.wires)))


@dataclass(frozen=True)
class CopyIndependence(Law):
    """Given `over`, the copy is independent of every wire that came before it."""

    copy: Copy
    others: Wires

    def condition(self, shape: Shape) -> Condition:
        earlier = all(wire < self.copy.first for wire in self.others)
        require(earlier, "a copy is not independent of itself or of later copies")
        shared = Information(self.copy.fresh, self.others, self.copy.over)
        return Condition(Form.of(shared), "==", Form())


def check_copies(shape: Shape, laws: Iterable[object]) -> None:
    """Each copy must be on new wires, and be made from older ones."""
    copies = {law.copy for law in laws if isinstance(law, CopyLaw | CopyIndependence)}
    unused = len(shape.model.spaces)
    for copy in sorted(copies, key=lambda copy: copy.first):
        older = all(wire < copy.first for wire in copy.originals | copy.over)
        require(older and copy.first >= unused, "a copy is not on fresh wires")
        unused = copy.first + len(copy.originals)
