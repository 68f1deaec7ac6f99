"""Small kernels and models, drawn at random or taken from the lecturer's file, and their source."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from random import Random

from diagrammar.diagrams.boxes import Box
from diagrammar.diagrams.printing import block_text, wire_names
from diagrammar.diagrams.spaces import FiniteSpace, Space, Spaces, product_text
from diagrammar.diagrams.wiring import Wiring, WiringBuilder
from diagrammar.elaboration.values import Product
from diagrammar.grammar.spelling import spell
from diagrammar.semantics.finite.table import Table, finite, points, size
from diagrammar.teaching.exercises.material import fractions_of
from diagrammar.teaching.exercises.problems import Draw, N, code, require, table

MODEL = f"m{N}"
PAIRS = (
    FiniteSpace("Bit", ("0", "1")),
    FiniteSpace("Coin", ("heads", "tails")),
    FiniteSpace("Lamp", ("on", "off")),
    FiniteSpace("Side", ("left", "right")),
)
TRIPLES = (
    FiniteSpace("Sky", ("sun", "cloud", "rain")),
    FiniteSpace("Colour", ("red", "green", "blue")),
    FiniteSpace("Level", ("low", "mid", "high")),
)

_DENOMINATORS = {1: 40, 2: 100, 3: 200}
_OWN_DENOMINATOR = 10**7


def random_box(chance: Random, name: str, dom: Spaces, cod: Space) -> Box:
    """Its rows differ, and have one small denominator."""
    height, width = size(finite(dom)), size(finite([cod]))
    whole = chance.choice((3, 4, 4, 5, 5, 6) if width == 2 else (4, 5, 6))
    rows = []
    for _ in range(height):
        cuts = [0, *sorted(chance.sample(range(1, whole), width - 1)), whole]
        rows.append(tuple(Fraction(high - low, whole) for low, high in pairwise(cuts)))
    if height > 1 and len(set(rows)) == 1:
        return random_box(chance, name, dom, cod)
    return Box(name + N, dom, (cod,), body=Table.from_rows(dom, [cod], rows))


def random_model(chance: Random, parents: Sequence[Sequence[int]], spaces: Spaces) -> Wiring:
    builder = WiringBuilder()
    for name, causes, space in zip("pfgh", parents, spaces, strict=False):
        dom = tuple(spaces[cause] for cause in causes)
        builder.add(random_box(chance, name, dom, space), tuple(causes))
    wires = range(len(parents))
    return builder.finish(wires, {"xyzw"[wire]: (wire,) for wire in wires})


def rows_of(box: Box) -> Sequence[Sequence[Fraction]]:
    assert isinstance(box.body, Table)
    return fractions_of(box.body)


def require_small(draw: Draw, numbers: Iterable[Fraction]) -> None:
    most = _OWN_DENOMINATOR if draw.own else _DENOMINATORS[draw.level]
    require(all(number.denominator <= most for number in numbers))


def own_model(draw: Draw) -> Wiring:
    """A few named wires of one of the lecturer's models, with all their causes."""
    assert draw.own
    require(draw.own.models)
    most = draw.level + 2
    whole, kept = draw.chance.choice(draw.own.models), set[int]()
    for start in draw.chance.sample(range(len(whole.nodes)), min(len(whole.nodes), 20)):
        grown, pending = set(kept), [start]
        while pending and len(grown) <= most:
            if (index := pending.pop()) not in grown:
                grown.add(index)
                pending += [whole.producers[wire] for wire in whole.nodes[index].inputs]
        if len(grown) <= most:
            kept = grown
    builder, here, names = WiringBuilder(), dict[int, int](), wire_names(whole)
    for box, inputs, outputs in (whole.nodes[index] for index in sorted(kept)):
        (here[outputs[0]],) = builder.add(box, tuple(here[wire] for wire in inputs))
    require(len(here) > 1)
    return builder.finish(here.values(), {names[old]: (new,) for old, new in here.items()})


def vector(row: Iterable[object]) -> str:
    return f"[{', '.join(map(str, row))}]"


def matrix(rows: Sequence[Sequence[Fraction]], is_state: bool) -> str:
    return vector(rows[0]) if is_state else vector(map(vector, rows))


def declarations(boxes: Iterable[Box], abstract: bool = False) -> tuple[str, ...]:
    """Of the boxes and their spaces. With `abstract`, without their values and bodies."""
    spaces, lines = [], []
    for box in boxes:
        for space in box.dom + box.cod:
            listed = "" if abstract else f" = {Product((space,)).display().text}"
            spaces.append(f"space {spell(space.name)}{listed}")
        dom, cod = (" * ".join(spell(s.name) for s in side) for side in (box.dom, box.cod))
        body = "" if abstract else f" = {matrix(rows_of(box), not box.dom)}"
        lines.append(f"{box.kind} {spell(box.name)} : {dom and dom + ' -> '}{cod}{body}")
    return tuple(dict.fromkeys(spaces + lines))


def model_declarations(wiring: Wiring, abstract: bool = False) -> tuple[str, ...]:
    boxes = declarations((node.box for node in wiring.nodes), abstract)
    text = block_text(wiring)
    if wiring.names and not wiring.inputs:
        text = block_text(replace(wiring, outputs=())).replace("\n  return\n", "\n")
    return (*boxes, f"diagram {MODEL}{'' if wiring.inputs else ' '}{text}")


def tables(boxes: Iterable[Box]) -> str:
    """As Markdown, with each box's name in its corner and a row for each input."""
    written = []
    for box in dict.fromkeys(boxes):
        inputs, outputs = (
            [code(", ".join(point)) if point else "chance" for point in points(finite(side))]
            for side in (box.dom, box.cod)
        )
        arrow = f"{product_text(box.dom)} -> " * bool(box.dom) + product_text(box.cod)
        rows = ([name, *map(str, row)] for name, row in zip(inputs, rows_of(box), strict=True))
        written.append(table([code(f"{box.name} : {arrow}"), *outputs], rows))
    return "".join(written)
