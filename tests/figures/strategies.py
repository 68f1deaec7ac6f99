"""Random diagrams, whose boxes all have different names."""

from itertools import count

from hypothesis import strategies as st

from diagrammar.diagrams.boxes import Box, Kind
from diagrammar.diagrams.spaces import Space
from diagrammar.diagrams.terms import (
    Copy,
    Discard,
    Generator,
    Identity,
    Named,
    Parallel,
    Sequential,
    Swap,
    Wired,
)
from diagrammar.diagrams.wiring import WiringBuilder

SPACES = [Space("X"), Space("Y"), Space("A_long_space")]
STEMS = ["f", "mu_", "W", "a rather long name ", "é_&%<", "gjpq"]


class Maker:
    def __init__(self, chance, planar=False):
        self.chance, self.planar, self.numbers = chance, planar, count()

    def spaces(self, most):
        return tuple(self.chance.choice(SPACES) for _ in range(self.chance.randint(0, most)))

    def name(self):
        return f"{self.chance.choice(STEMS)}{next(self.numbers)}"

    def box(self, dom):
        return Box(self.name(), dom, self.spaces(3), self.chance.choice(list(Kind)))

    def term(self, dom, depth):
        chance = self.chance
        forms = ["box", "box", "id", "copy", "discard", "swap"]
        if depth:
            forms = ["box", "copy", *["then", "beside"] * 4, "named", "network"]
        match chance.choice(forms):
            case "then":
                parts = [self.term(dom, depth - 1)]
                for _ in range(chance.randint(1, 2)):
                    parts.append(self.term(parts[-1].cod, depth - 1))
                return Sequential(parts)
            case "beside":
                a, b = sorted(chance.randint(0, len(dom)) for _ in range(2))
                return Parallel(
                    [self.term(part, depth - 1) for part in (dom[:a], dom[a:b], dom[b:])]
                )
            case "named":
                return Named(self.name(), self.term(dom, depth - 1))
            case "network" if not self.planar:
                return self.network(dom, 3)
            case "copy" if len(dom) == 1 or (len(dom) < 4 and not self.planar):
                return Copy(dom)
            case "swap" if not self.planar:
                cut = chance.randint(0, len(dom))
                return Swap(dom[:cut], dom[cut:])
            case "discard":
                return Discard(dom)
            case "id":
                return Identity(dom)
        return Generator(self.box(dom))

    def network(self, dom, most):
        chance, builder = self.chance, WiringBuilder(dom)

        def wires(most):
            amount = chance.randint(0, most) if builder.spaces else 0
            return tuple(chance.randrange(len(builder.spaces)) for _ in range(amount))

        for _ in range(chance.randint(0, most)):
            inputs = wires(3)
            builder.add(self.box(tuple(builder.spaces[wire] for wire in inputs)), inputs)
        names = {
            self.name(): (wire,) for wire in range(len(builder.spaces)) if chance.random() < 0.6
        }
        return Wired(builder.finish(wires(5), names))


@st.composite
def terms(draw, planar=False):
    maker = Maker(draw(st.randoms(use_true_random=True)), planar)
    return maker.term(maker.spaces(3), 3)


@st.composite
def networks(draw):
    maker = Maker(draw(st.randoms(use_true_random=True)))
    return maker.network(maker.spaces(3), 9)


options = st.fixed_dictionaries(
    {
        "direction": st.sampled_from(["up", "down", "right"]),
        "wires": st.sampled_from(["auto", "none", "spaces", "names"]),
        "outputs": st.sampled_from(["auto", "ordered", "free", "short"]),
        "discard": st.sampled_from(["dot", "ground"]),
        "open": st.sampled_from([(), "all"]),
    }
)
