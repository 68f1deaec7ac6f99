"""A pair of axes, with ticks at round numbers, and a legend."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from diagrammar.render import labels
from diagrammar.render.glyphs import Label
from diagrammar.render.scene import FAINT, Item, Point, Style, Text, centred, polyline

_AXIS = Style(width=0.5)
_GRID = Style(FAINT, width=0.4)
_TICK = 2.5


class Scale(NamedTuple):
    """The range of one axis, and its labelled ticks."""

    low: float
    high: float
    ticks: Sequence[tuple[float, Label]]


def scale(values: Iterable[float], widen: bool = True, whole: bool = False) -> Scale:
    """A scale that holds the finite values. `widen` takes its ends out to ticks."""
    finite = [value for value in values if abs(value) < 1e300] or [0.0]
    low, high = min(finite), max(finite)
    if high - low <= max(1e-9 * max(abs(low), abs(high)), 1e-300):
        spread = abs(low) / 2 if abs(low) > 1e-300 else 1
        low, high = low - spread * (low != 0), high + spread
    power = math.floor(math.log10((high - low) / 6))
    step = next(m * 10.0**power for m in (1, 2, 5, 10) if (high - low) / (m * 10.0**power) <= 6.001)
    step = max(step, 1) if whole else step
    first, last = low / step + 1e-9, high / step - 1e-9
    if widen:
        low, high = math.floor(first) * step, math.ceil(last) * step
    places = max(0, -math.floor(math.log10(step) + 1e-9))
    plain = places <= 5 and max(abs(low), abs(high)) < 1e7
    ticks = []
    for number in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1):
        words = f"{number * step:.{places}f}" if plain and number else f"{number * step:.11g}"
        ticks.append((number * step, labels.text(words.replace("-", "−")).scaled()))
    return Scale(low, high, ticks)


class Axes(NamedTuple):
    """The plotting area has its top left corner at the origin. Use `scene.fitted` on the whole."""

    x: Scale
    y: Scale
    width: float = 210
    height: float = 130

    def point(self, x: float, y: float) -> Point:
        across = (x - self.x.low) / (self.x.high - self.x.low)
        up = (y - self.y.low) / (self.y.high - self.y.low)
        return self.width * across, self.height * (1 - up)

    def items(self, x_label: Label | str = "", y_label: Label | str = "") -> list[Item]:
        """The grid, the axes and their labels, to paint first."""
        items: list[Item] = []
        for value, label in self.y.ticks:
            _, y = self.point(self.x.low, value)
            items.append(polyline([(0, y), (self.width, y)], _GRID))
            items.append(polyline([(-_TICK, y), (0, y)], _AXIS))
            items.append(centred(label, -_TICK - 2, y, align=1))
        widest = max((label.width for _, label in self.x.ticks), default=0)
        every = math.ceil((widest + 4) * len(self.x.ticks) / self.width) or 1
        for value, label in self.x.ticks[::every]:
            x, _ = self.point(value, self.y.low)
            items.append(polyline([(x, self.height), (x, self.height + _TICK)], _AXIS))
            items.append(centred(label, x, self.height + 9))
        items.append(polyline([(0, 0), (0, self.height), (self.width, self.height)], _AXIS))
        if (below := labels.as_label(x_label).scaled(0.9)).width:
            items.append(Text(below, self.width / 2, self.height + 17 + below.ascent))
        if (beside := labels.as_label(y_label).scaled(0.9)).width:
            left = max((label.width for _, label in self.y.ticks), default=0) + 11
            items.append(Text(beside, -left - beside.descent, self.height / 2, upward=True))
        return items
