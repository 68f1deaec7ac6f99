"""The points of a formula's graph, with a break at each jump and pole.

A formula is continuous wherever none of its switches is thrown: no denominator is zero, no
comparison is a tie, and so on. Interval arithmetic closes in on the places where one may be, and
the values on the two sides then say whether the curve joins up there.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise

import sympy

from diagrammar.errors import LimitError, NoValue
from diagrammar.numbers.exact import Formula, Scalar, Symbol
from diagrammar.numbers.intervals import EVERYTHING, Bounds, enclose
from diagrammar.numbers.ranges import Interval
from diagrammar.numbers.substitution import Substitution
from diagrammar.numbers.values import Undefined, symbols_of, to_sympy
from diagrammar.topics.figures.tables import rounded

_HALVINGS = 24
_CELLS = 8
"""The most parts of one step of the grid that are followed at once."""
_PEAK_POINTS = 200
# As parts of the curve's height: the least jump that shows, and the least peak that is looked for.
_JUMP, _PEAK = 1 / 500, 1 / 10

_Cell = tuple[Fraction, Fraction]
_Switch = tuple[Formula, Callable[[Bounds], bool]]
"""A part of the formula, and the test of its bounds which shows that it is not thrown."""


class Curve:
    """The formula is undefined where a guard is zero."""

    def __init__(self, formula: Scalar, guards: Sequence[Scalar], parameter: Symbol) -> None:
        self.formula, self.guards, self.parameter = formula, guards, parameter
        self._values: dict[Fraction, float] = {}

    def points(self, grid: Sequence[Fraction]) -> list[tuple[float, float]]:
        """The grid's points, and those needed between them. A break is a point that is `nan`."""
        shown = {x: self._evaluated(x) for x in grid}
        self._values |= shown
        heights = [y for y in shown.values() if math.isfinite(y)]
        if heights and len(grid) > 1 and not self.parameter.is_integer:
            low, high = min(heights), max(heights)
            height = max(high - low, 1e-9 * abs(high), 1e-300)
            broken = set()
            for step, switches in self._suspects(grid, self._switches()):
                for cell in self._breaks(step, switches, _JUMP * height):
                    broken.add(step)
                    # Points beside a pole would flatten the rest of the picture.
                    bounded = self._bounds(self.formula, cell).finite
                    shown |= {x: y for x in cell if low <= (y := self._value(x)) <= high or bounded}
                    shown[sum(cell, Fraction(0)) / 2] = math.nan
            shown |= self._peaks([step for step in pairwise(grid) if step not in broken], height)
        return [(float(x), shown[x]) for x in sorted(shown)]

    def _evaluated(self, x: Fraction) -> float:
        at = Substitution({self.parameter: x})
        with suppress(Undefined):
            if not any(at.value(guard) == 0 for guard in self.guards):
                return rounded(at.value(self.formula))
        return math.nan

    def _value(self, x: Fraction) -> float:
        """Off the grid, a value that is out of reach, as beside a pole, counts as none."""
        if x not in self._values:
            self._values[x] = math.nan
            with suppress(LimitError, NoValue):
                self._values[x] = self._evaluated(x)
        return self._values[x]

    def _bounds(self, part: Scalar, cell: _Cell) -> Bounds:
        try:
            return enclose(part, ranges={self.parameter: Interval(*cell, True, True)})
        except NoValue:
            return EVERYTHING

    def _switches(self) -> list[_Switch]:
        found: list[_Switch] = [(to_sympy(guard), _has_one_sign) for guard in self.guards]
        pending, seen = [to_sympy(self.formula), *map(to_sympy, self.guards)], set()
        while pending:
            part = pending.pop()
            if part in seen or hasattr(part, "enclosure"):
                continue
            seen.add(part)
            pending += part.args
            if part.is_Relational:
                found.append((part.lhs - part.rhs, _has_one_sign))
            elif part.is_Pow and not (part.exp.is_Integer and part.exp > 0):
                found.append((part.base, _has_one_sign))
            elif part.func in (sympy.floor, sympy.ceiling, sympy.sign):
                found.append((part, lambda bounds: bool(bounds.low == bounds.high)))
            elif part.is_Function and not part.is_Piecewise and not part.is_Boolean:
                found.append((part, lambda bounds: bounds.finite))
        return [switch for switch in dict.fromkeys(found) if self._can_tell(switch[0])]

    def _can_tell(self, part: Formula) -> bool:
        """Whether the part varies, and has bounds on a cell. An integral has none."""
        try:
            enclose(part)
        except NoValue:
            return False
        opaque = any(hasattr(x, "enclosure") and x.free_symbols for x in part.atoms(sympy.Expr))
        return self.parameter in symbols_of(part) and not opaque

    def _thrown(self, cell: _Cell, switches: Sequence[_Switch]) -> list[_Switch]:
        return [(part, safe) for part, safe in switches if not safe(self._bounds(part, cell))]

    def _suspects(
        self, grid: Sequence[Fraction], switches: Sequence[_Switch]
    ) -> Iterator[tuple[_Cell, list[_Switch]]]:
        """Each step of the grid that is drawn, and in which a switch may be thrown."""
        cell = grid[0], grid[-1]
        if not (thrown := self._thrown(cell, switches)):
            return
        if len(grid) > 2:
            yield from self._suspects(grid[: len(grid) // 2 + 1], thrown)
            yield from self._suspects(grid[len(grid) // 2 :], thrown)
        elif math.isfinite(self._rise(cell)):
            yield cell, thrown

    def _breaks(self, step: _Cell, switches: list[_Switch], visible: float) -> list[_Cell]:
        cells, halvings = [(step, switches)], _HALVINGS
        while halvings and 0 < len(cells) <= _CELLS:
            halvings -= 1
            cells = [
                (half, thrown)
                for cell, suspects in cells
                for half in _halves(cell)
                if (thrown := self._thrown(half, suspects))
            ]
        if len(cells) > _CELLS:
            # The intervals are too wide to tell, so follow the steeper half.
            cell = step
            for _ in range(_HALVINGS):
                if self._rise(cell) > visible:
                    cell = max(_halves(cell), key=self._rise)
            cells = [(cell, switches)]
        return [cell for cell, _ in cells if self._rise(cell) > visible]

    def _rise(self, cell: _Cell) -> float:
        """Infinite if an end has no value."""
        rise = abs(self._value(cell[1]) - self._value(cell[0]))
        return math.inf if math.isnan(rise) else rise

    def _peaks(self, steps: Sequence[_Cell], height: float) -> dict[Fraction, float]:
        """Points of the peaks that are too narrow for the grid, where the bounds leave room."""
        found: dict[Fraction, float] = {}
        cells, left = list(steps), _PEAK_POINTS
        while cells and left:
            room = {cell: self._room(cell, _PEAK * height) for cell in cells}
            cells = sorted((c for c in cells if room[c] > _PEAK * height), key=room.__getitem__)
            cells = cells[-min(left, _PEAK_POINTS // 8) :]
            left -= len(cells)
            for cell in cells:
                middle = sum(cell, Fraction(0)) / 2
                found[middle] = self._value(middle)
                if math.isfinite(rise := self._rise((cell[0], middle))):
                    height = max(height, rise)
            cells = [half for cell in cells for half in _halves(cell)]
        return found

    def _room(self, cell: _Cell, visible: float) -> float:
        """How far the curve may stray beyond its values at the ends, or 0 if nothing is known."""
        if not math.isfinite(self._rise(cell)):
            return 0
        low, high = sorted(map(self._value, cell))

        def room(part: _Cell, halvings: int) -> float:
            bounds = self._bounds(self.formula, part)
            if not bounds.finite:
                return 0
            found = max(low - float(bounds.low), float(bounds.high) - high)
            # Bounds that are merely loose tighten on the halves, and a peak stays.
            if found > visible and halvings:
                return max(room(half, halvings - 1) for half in _halves(part))
            return found

        return room(cell, 2)


def _has_one_sign(bounds: Bounds) -> bool:
    return bounds.sign is not None


def _halves(cell: _Cell) -> tuple[_Cell, _Cell]:
    middle = (cell[0] + cell[1]) / 2
    return (cell[0], middle), (middle, cell[1])
