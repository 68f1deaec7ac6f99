"""Laws of divergences between diagrams, each at its worst input.

Data processing holds for all. KL, Rényi, total variation and Hellinger also add up over several
holes, so that `D(p ; k || q ; l) <= D(p || q) + D(k || l)`; χ² does not.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from diagrammar.diagrams.boxes import Box
from diagrammar.diagrams.terms import Parallel, Wired
from diagrammar.diagrams.wiring import Wiring, WiringBuilder
from diagrammar.errors import CertificateError
from diagrammar.semantics.divergences import KL, TV, Divergence
from diagrammar.trusted.information.claims import Condition, Distance, Form
from diagrammar.trusted.information.order import is_bounded, same_diagram
from diagrammar.trusted.information.separation import Shape


def is_additive(divergence: Divergence) -> bool:
    return divergence == KL or divergence.order is not None


class Filling(NamedTuple):
    """What a hole holds on each side. Only a symmetric divergence's sides may be `swapped`."""

    distance: Distance
    swapped: bool = False

    @property
    def sides(self) -> tuple[Wiring, Wiring]:
        first, second = self.distance.first, self.distance.second
        return (second, first) if self.swapped else (first, second)


@dataclass(frozen=True, eq=False)
class InContext:
    """The two diagrams of `whole` are one total diagram, but for what is in its holes."""

    whole: Distance
    context: Wiring
    holes: Mapping[Box, Filling]

    def condition(self, shape: Shape) -> Condition:
        divergence = self.whole.divergence
        boxes = [node.box for node in self.context.nodes]
        used = [self.holes[box] for box in boxes if box in self.holes]
        if not (
            all(box.kind.total for box in boxes)
            and all(filling.distance.divergence == divergence for filling in used)
            and (is_bounded(divergence) or not any(filling.swapped for filling in used))
            and (len(used) <= 1 or is_bounded(divergence) or is_additive(divergence))
            and same_diagram(self._filled(0), self.whole.first)
            and same_diagram(self._filled(1), self.whole.second)
        ):
            raise CertificateError("the diagrams are not these parts in one context")
        parts = Form(tuple((1, filling.distance) for filling in used))
        return Condition(parts, ">=", Form.of(self.whole))

    def _filled(self, side: int) -> Wiring:
        builder = WiringBuilder(self.context.spaces_of(self.context.inputs))
        here = dict(zip(self.context.inputs, builder.inputs, strict=True))
        for box, read, written in self.context.nodes:
            inputs = tuple([here[wire] for wire in read])
            if box in self.holes:
                part = self.holes[box].sides[side]
                if (box.dom, box.cod) != (
                    part.spaces_of(part.inputs),
                    part.spaces_of(part.outputs),
                ):
                    raise CertificateError("a part does not fit its hole")
                made = builder.splice(part, inputs)
            else:
                made = builder.add(box, inputs)
            here.update(zip(written, made, strict=True))
        return builder.finish(here[wire] for wire in self.context.outputs)


@dataclass(frozen=True)
class Product:
    """KL and Rényi's divergences between products are the sums of those between their factors."""

    whole: Distance
    parts: Sequence[Distance]

    def condition(self, shape: Shape) -> Condition:
        firsts = Parallel([Wired(part.first) for part in self.parts]).wiring
        seconds = Parallel([Wired(part.second) for part in self.parts]).wiring
        if not (
            is_additive(self.whole.divergence)
            and all(part.divergence == self.whole.divergence for part in self.parts)
            and same_diagram(firsts, self.whole.first)
            and same_diagram(seconds, self.whole.second)
        ):
            raise CertificateError("the diagrams are not the products of these parts")
        return Condition(Form.of(self.whole), "==", Form(tuple((1, part) for part in self.parts)))


@dataclass(frozen=True)
class Triangle:
    """Total variation is a metric."""

    first: Wiring
    middle: Wiring
    last: Wiring

    def condition(self, shape: Shape) -> Condition:
        def apart(one: Wiring, other: Wiring) -> Form:
            return Form.of(Distance(one, other, TV))

        sides = self.first, self.middle, self.last
        if len({(side.spaces_of(side.inputs), side.spaces_of(side.outputs)) for side in sides}) > 1:
            raise CertificateError("the diagrams have different types")
        round_about = apart(self.first, self.middle) + apart(self.middle, self.last)
        return Condition(round_about, ">=", apart(self.first, self.last))
