"""The curves in which wires copy, swap and move aside within one row.

Curves whose ranges overlap get one length and one profile, so that they cross only if their ends
are in opposite orders.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from diagrammar.render.strings.plan import Cell, Part


class Turn(NamedTuple):
    """A cubic curve, with control points as fractions of its shift and its length."""

    length: float
    aside: float = 0
    first: float = 0.42
    second: float = 0.58


def _cup(shift: float) -> Turn:
    return Turn(min(4 + 0.65 * shift, 15 + 0.15 * shift), 0.56, 0, 0.44)


def _slope(shift: float) -> Turn:
    return Turn(min(12 + 0.6 * shift, 26 + 0.2 * shift))


def _fan(slope: Turn) -> Turn:
    """Branches that leave their dot at an angle, and so clear the dots beside it."""
    return Turn(slope.length, 0.4, 0.3, 0.44)


def turns(row: Sequence[Cell], across: Sequence[float]) -> Iterator[tuple[Cell, Turn]]:
    """For each cell of the row in which a wire moves."""
    links = []
    for cell in row:
        if not cell.routes:
            continue
        sources = [across[cell.inputs[route].rank] for route in cell.routes]
        targets = [across[strand.rank] for strand in cell.outputs]
        shift = max([abs(a - b) for a, b in zip(sources, targets, strict=True)])
        if cell.part is Part.SWAP:
            yield cell, _slope(shift)
        elif cell.part is Part.COPY:
            yield cell, _cup(shift) if len(cell.inputs) == 1 else _fan(_slope(shift))
        elif shift:
            links.append(
                _Link(min(sources + targets), max(sources + targets), sources[0], shift, cell)
            )
    group: list[_Link] = []
    reach = 0.0
    for link in sorted(links, key=lambda link: link.left):
        if group and link.left > reach + 3:
            yield from _together(group)
            group = []
        reach = max(reach, link.right) if group else link.right
        group.append(link)
    yield from _together(group)


class _Link(NamedTuple):
    left: float
    right: float
    source: float
    shift: float
    cell: Cell


def _together(group: Sequence[_Link]) -> Iterator[tuple[Cell, Turn]]:
    shift = max((link.shift for link in group), default=0)
    slope = _slope(shift)
    sources = sorted(link.source for link in group)

    def covers(link: _Link, places: Sequence[float]) -> int:
        return bisect_right(places, link.right + 3) - bisect_left(places, link.left - 3)

    # A branch that leaves sideways would overtake a plain bend that starts under it.
    bends = sorted(link.source for link in group if len(link.cell.outputs) == 1)
    fans = [link for link in group if len(link.cell.outputs) > 1]
    if any(covers(link, bends) for link in fans):
        branches = slope
    elif any(covers(link, sources) > 1 for link in fans):
        branches = _fan(slope)
    else:
        branches = _cup(shift)._replace(length=slope.length) if len(group) > 1 else _cup(shift)
    for link in group:
        yield link.cell, branches if len(link.cell.outputs) > 1 else slope
