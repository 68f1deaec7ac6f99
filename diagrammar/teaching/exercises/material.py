"""What problems can use of a lecturer's file. A sheet declares it afresh, and imports nothing."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from diagrammar.diagrams.boxes import Box
from diagrammar.diagrams.terms import Term
from diagrammar.diagrams.wiring import Wiring
from diagrammar.document.session import declare_file
from diagrammar.elaboration.scope import Scope
from diagrammar.lambek.grammar import Grammar
from diagrammar.lambek.lattice import Entry
from diagrammar.semantics.finite.table import Table, finite, size

MOST_ENTRIES = 16

_SHEETS_OWN = re.compile(r"([mpqr]|left|right)\d+")


class Material(NamedTuple):
    """Boxes have one output, and a body only if it is a small table of fractions."""

    entries: Sequence[Entry]
    boxes: Sequence[Box]
    models: Sequence[Wiring]

    @property
    def tables(self) -> list[Box]:
        return [box for box in self.boxes if box.body is not None]


def read_material(path: Path) -> Material:
    scope = Scope()
    declare_file(path, scope)
    return material_of(scope)


def material_of(scope: Scope) -> Material:
    declared = (definition.value for definition in scope.definitions.values())
    wirings = [term.wiring for term in declared if isinstance(term, Term)]
    boxes = _copies([*dict.fromkeys(node.box for wiring in wirings for node in wiring.nodes)])
    models = [
        replace(wiring, nodes=[node._replace(box=boxes[node.box]) for node in wiring.nodes])
        for wiring in wirings
        if wiring.names and not wiring.inputs and all(node.box in boxes for node in wiring.nodes)
    ]
    entries = [entry for entry in scope.state(Grammar).lexicon if not entry.variables]
    return Material(entries, [*boxes.values()], models)


def _copies(boxes: Sequence[Box]) -> dict[Box, Box]:
    """With names that can share one file: an imported network's spaces are named like its boxes."""
    taken: set[str] = set()

    def fresh(name: str) -> str:
        if name in taken:
            name = name[0].upper() + name[1:]
        while name in taken or _SHEETS_OWN.fullmatch(name):
            name += "'"
        taken.add(name)
        return name

    names = {box: fresh(box.name) for box in boxes if box.kind.total and len(box.cod) == 1}
    used = dict.fromkeys(space for box in names for space in box.dom + box.cod)
    spaces = {space: replace(space, name=fresh(space.name)) for space in used}
    copies = {}
    for box, name in names.items():
        dom, cod = (tuple(spaces[space] for space in side) for side in (box.dom, box.cod))
        rows = _small_rows(box)
        copies[box] = Box(
            name, dom, cod, box.kind, Table.from_rows(dom, cod, rows) if rows else None
        )
    return copies


def _small_rows(box: Box) -> Sequence[Sequence[Fraction]]:
    table = box.body
    if not isinstance(table, Table) or size(finite(box.dom + box.cod)) > MOST_ENTRIES:
        return ()
    return () if table.arbitrary else fractions_of(table)


def fractions_of(table: Table) -> Sequence[Sequence[Fraction]]:
    """Its rows, or none unless every entry is a fraction."""
    rows = tuple(tuple(p for p in row if isinstance(p, Fraction)) for row in table.rows)
    return rows if rows == table.rows else ()
