"""Random terms, and their meaning by dense matrices: no graphs, no pruning, no shared code."""

from fractions import Fraction
from itertools import product

from hypothesis import strategies as st

from diagrammar.diagrams import terms
from diagrammar.diagrams.boxes import Box, Kind
from diagrammar.diagrams.spaces import Space
from diagrammar.diagrams.wiring import WiringBuilder

X, Y = Space("X"), Space("Y")
BOXES = [
    Box("p", (), (X,)),
    Box("k", (X,), (X,)),
    Box("h", (X,), (Y,)),
    Box("j", (X, Y), (Y, X)),
    Box("c", (), (X,), Kind.FUNCTION),
    Box("f", (X,), (X,), Kind.FUNCTION),
    Box("g", (X, X), (X,), Kind.FUNCTION),
    Box("t", (X,), (X,), Kind.PARTIAL),
    Box("e", (X, X), (), Kind.PARTIAL),
    Box("z", (), (), Kind.PARTIAL),
    Box("b", (Y,), (X,), Kind.BOX),
]


def grow(draw, builder, boxes, count):
    """Adds up to `count` boxes, each reading any wires of the right spaces."""
    for _ in range(count):
        box = draw(st.sampled_from(boxes))
        if set(box.dom) <= set(builder.spaces):
            builder.add(box, pick(draw, builder, box.dom))


def pick(draw, builder, spaces):
    def wires(space):
        return [wire for wire, other in enumerate(builder.spaces) if other is space][::-1]

    return tuple(draw(st.sampled_from(wires(space))) for space in spaces)


@st.composite
def wirings(draw, dom=(X,), cod=(X, X), boxes=BOXES, most=5):
    builder = WiringBuilder(dom)
    grow(draw, builder, boxes, draw(st.integers(0, most)))
    return builder.finish(pick(draw, builder, cod))


@st.composite
def disguised(draw, wiring):
    """The same diagram in another order, with some functions repeated and an unused kernel."""
    builder = WiringBuilder(wiring.spaces_of(wiring.inputs))
    copies = {wire: [new] for wire, new in zip(wiring.inputs, builder.inputs, strict=True)}
    waiting = list(range(len(wiring.nodes)))

    def any_copy(wires):
        return tuple(draw(st.sampled_from(copies[wire])) for wire in wires)

    while waiting:
        ready = [i for i in waiting if set(wiring.nodes[i].inputs) <= set(copies)]
        waiting.remove(index := draw(st.sampled_from(ready)))
        box, read, written = wiring.nodes[index]
        for _ in range(draw(st.integers(1, 2)) if box.kind is Kind.FUNCTION else 1):
            for wire, new in zip(written, builder.add(box, any_copy(read)), strict=True):
                copies.setdefault(wire, []).append(new)
    grow(draw, builder, [box for box in BOXES if box.kind.total], 1)
    return builder.finish(any_copy(wiring.outputs))


def values(spaces, size):
    return list(product(*[range(size(space)) for space in spaces]))


def random_tables(chance, size, boxes=BOXES):
    def row(box):
        outcomes = values(box.cod, size)
        if box.kind is Kind.FUNCTION:
            return {chance.choice(outcomes): Fraction(1)}
        masses = [chance.randint(1, 9) for _ in outcomes]
        total = sum(masses) + (0 if box.kind.total else chance.randint(1, 9))
        return {o: Fraction(mass, total) for o, mass in zip(outcomes, masses, strict=True)}

    tables = {box: {inputs: row(box) for inputs in values(box.dom, size)} for box in boxes}
    return lambda box, inputs: tables[box][inputs]


def apply(term, rows, inputs):
    """One row of the term's matrix, by Chapman-Kolmogorov sums and Kronecker products."""
    if isinstance(term, terms.Generator):
        return dict(rows(term.box, inputs))
    if isinstance(term, terms.Structural):
        return {tuple(inputs[route] for route in term.routes): 1}
    if isinstance(term, terms.Sequential):
        state = {inputs: 1}
        for part in term.parts:
            state, before = {}, state
            for middle, weight in before.items():
                for outcome, chance in apply(part, rows, middle).items():
                    state[outcome] = state.get(outcome, 0) + weight * chance
        return state
    state = {(): 1}
    for part in term.parts:
        row, inputs = apply(part, rows, inputs[: len(part.dom)]), inputs[len(part.dom) :]
        state = {a + b: v * w for a, v in state.items() for b, w in row.items()}
    return state


def matrix(term, rows, size):
    return [apply(term, rows, inputs) for inputs in values(term.dom, size)]
