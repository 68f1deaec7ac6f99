"""Small kernels and models, drawn at random or taken from the lecturer's file, and their source."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from random import Random

from diagrammar.diagrams.boxes import Box, Constant
from diagrammar.diagrams.printing import block_text, wire_names
from diagrammar.diagrams.spaces import FiniteSpace, Space, Spaces
from diagrammar.diagrams.terms import Generator, Term
from diagrammar.diagrams.wiring import Wiring, WiringBuilder
from diagrammar.document.scope import Scope
from diagrammar.document.values import Product
from diagrammar.grammar.spelling import spell
from diagrammar.semantics.finite.table import Table, finite, size
from diagrammar.teaching.exercises.problems import Draw, N, require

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

_MOST_ENTRIES = 16
_MOST_WIRES = 5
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
    return box.body.rows


def is_small(box: Box) -> bool:
    """Whether it is a short table of fractions."""
    if not isinstance(box.body, Table) or not box.kind.total or len(box.cod) != 1:
        return False
    if size(finite(box.dom + box.cod)) > _MOST_ENTRIES or box.body.arbitrary:
        return False
    return all(isinstance(entry, Fraction) for row in box.body.rows for entry in row)


def require_small(draw: Draw, numbers: Iterable[Fraction]) -> None:
    most = _OWN_DENOMINATOR if draw.own else _DENOMINATORS[draw.level]
    require(all(number.denominator <= most for number in numbers))


def own_boxes(scope: Scope) -> list[Box]:
    """The declared ones, and those inside diagrams, such as an imported network's."""
    boxes = (node.box for term in _own_terms(scope) for node in term.wiring.nodes)
    by_name = {box.name: box for box in boxes if not isinstance(box.body, Constant)}
    return [box for box in by_name.values() if len(box.cod) == 1 and box.kind.total]


def _own_terms(scope: Scope) -> list[Term]:
    return [entry.value for entry in scope.definitions.values() if isinstance(entry.value, Term)]


def own_model(draw: Draw) -> Wiring:
    """A few named wires of one of the lecturer's models, with all their causes."""
    assert draw.own
    terms = [term for term in _own_terms(draw.own) if not isinstance(term, Generator)]
    models = [term.wiring for term in terms if term.wiring.names and not term.dom]
    require(models)
    whole, kept = draw.chance.choice(models), set[int]()
    require(all(node.box.kind.total for node in whole.nodes))
    for start in draw.chance.sample(range(len(whole.nodes)), min(len(whole.nodes), 20)):
        grown, pending = set(kept), [start]
        while pending and len(grown) <= _MOST_WIRES:
            if (index := pending.pop()) not in grown:
                grown.add(index)
                pending += [whole.producers[wire] for wire in whole.nodes[index].inputs]
        if len(grown) <= min(draw.level + 2, _MOST_WIRES):
            kept = grown
    builder, here, names = WiringBuilder(), dict[int, int](), wire_names(whole)
    for box, inputs, outputs in (whole.nodes[index] for index in sorted(kept)):
        require(len(outputs) == 1 and not isinstance(box.body, Constant))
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


def shown(boxes: Iterable[Box]) -> list[str]:
    return list(dict.fromkeys(f"show {spell(box.name)}" for box in boxes))
