"""The size and outline of each cell, across the wires and along them.

A kernel is a rectangle, a function has round corners, a partial kernel has a black corner, a state
is a triangle, and so, the other way up, is an effect.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from diagrammar.diagrams.boxes import Kind
from diagrammar.render.glyphs import Label
from diagrammar.render.options import Options
from diagrammar.render.scene import Point, line_height
from diagrammar.render.strings.plan import Cell, Part

PITCH = 17.0
"""The least distance between wires."""
DOT = 2.1
HOOK = 7.5
_BOX = 17.0
_PORT_MARGIN = 7.0
_TRIANGLE_LABEL = 17.0


class Size(NamedTuple):
    """How far a cell reaches past its outer strands, its length, and the wire left at each end."""

    left: float
    right: float
    length: float
    lead: float
    trail: float
    tip: float = 0
    """How much of a state's or an effect's length tapers."""


class Metrics:
    def __init__(self, options: Options, cells: Sequence[Cell]) -> None:
        self.sideways = options.direction == "right"
        self.ground = options.discard == "ground"
        # A triangle round a long label is huge. Then all of them get shoulders, so that they match.
        self.triangles = all(
            max(self.extent(cell.label)) <= _TRIANGLE_LABEL
            for cell in cells
            if cell.part is Part.BOX and cell.label and pointed(cell)
        )

    def extent(self, label: Label | None) -> Point:
        """Across the wires and along them. Labels are never turned."""
        if label is None:
            return 0, 0
        height = line_height(label)
        return (height, label.width) if self.sideways else (label.width, height)

    def size(self, cell: Cell) -> Size:
        across, along = self.extent(cell.label)
        match cell.part:
            case Part.BOX:
                return self._box(cell, across, along)
            case Part.START:
                return Size(across / 2, across / 2, along + 2.5 * bool(along), 0, 6.5)
            case Part.END:
                return Size(across / 2, across / 2, along + 2.5 * bool(along), 6.5, 0)
            case Part.STUB if cell.outputs:
                return Size(DOT, HOOK + max(across - 3, 2), HOOK + 2 + along, 2, 2)
            case Part.STUB:
                return Size(max(across / 2, 2), max(across / 2, 2), HOOK + 2 + along, 2, 0)
            case Part.DISCARD if self.ground:
                return Size(6, 6, 5, 6, 2)
            case Part.DISCARD:
                return Size(DOT, DOT, 0, 7, DOT + 2)
            case Part.WALL if cell.name:
                return Size(0, across, along + 3, 4, 4) if cell.label else Size(0, 0, 0, 4, 4)
            case Part.COPY | Part.LINK if len(cell.outputs) > len(cell.inputs):
                return Size(0, 0, 0, 4, 0)
        return Size(0, 0, 0, 0, 0)

    def _box(self, cell: Cell, across: float, along: float) -> Size:
        ports = max(len(cell.inputs), len(cell.outputs), 1)
        margin, tip = _PORT_MARGIN, 0.0
        across_pad, along_pad = (6.0, 10.0) if self.sideways else (10.0, 6.0)
        if cell.kind is Kind.PARTIAL and not pointed(cell):
            across, along = (across, along + 3) if self.sideways else (across + 3, along)
        breadth, length = max(across + across_pad, _BOX + 1), max(along + along_pad, _BOX)
        if pointed(cell) and self.triangles:
            depth = along + 2.5 * self.sideways
            length = tip = max(depth + 0.65 * across + 4, 20)
            breadth = max((across + 3) * length / (length - depth - 0.5), 27)
            margin += 3
        elif pointed(cell):
            tip = 7.0
            length += tip - 3
        reach = max(margin, (breadth - (ports - 1) * PITCH) / 2)
        return Size(reach, reach, length, 6, 6, tip)


def pointed(cell: Cell) -> bool:
    """Whether it is a state or an effect."""
    return bool(cell.inputs) != bool(cell.outputs)


def outline(
    cell: Cell, size: Size, left: float, right: float, start: float, end: float
) -> tuple[list[Point], list[float]]:
    """A box's corners and their radii."""
    round_ = cell.kind is Kind.FUNCTION
    if not pointed(cell):
        corners = [(left, start), (right, start), (right, end), (left, end)]
        return corners, [5.0 * round_] * 4
    base, point = (end, start) if cell.outputs else (start, end)
    corners = [(right, base), (left, base), ((left + right) / 2, point)]
    if size.tip < size.length:
        shoulder = point + (size.tip if cell.outputs else -size.tip)
        corners[2:] = [(left, shoulder), corners[2], (right, shoulder)]
    return corners, [4.5 * round_] * len(corners)
