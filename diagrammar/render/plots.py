"""Line plots, with error bands and reference levels. Lines differ in dashes as well as colour."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from diagrammar.render import labels
from diagrammar.render.axes import Axes, scale
from diagrammar.render.figure import Figure
from diagrammar.render.glyphs import Label
from diagrammar.render.options import Options
from diagrammar.render.scene import (
    GREY,
    PALETTE,
    Disc,
    Item,
    Point,
    Scene,
    Style,
    centred,
    fitted,
    line_height,
    polygon,
    polyline,
)

_DASHES = ((), (4.5, 1.8), (1.2, 1.5), (5.5, 1.5, 1.2, 1.5), (8, 2.5))
_MARKED_POINTS = 30
"""A series with no more points than this shows each of them."""


class Series(NamedTuple):
    """A value that is not finite leaves a gap. `low` and `high` bound an error band."""

    xs: Sequence[float]
    ys: Sequence[float]
    label: Label | str = ""
    low: Sequence[float] | None = None
    high: Sequence[float] | None = None


def line_plot(
    series: Sequence[Series],
    x_label: Label | str = "",
    y_label: Label | str = "",
    levels: Sequence[tuple[float, Label | str]] = (),
    options: Options | None = None,
) -> Figure:
    """`levels` are horizontal lines for reference. Strings are text, or LaTeX between `$` signs."""

    def layout() -> Scene:
        xs = [x for line in series for x in line.xs]
        ys = [
            y for line in series for part in line[1:2] + line[3:] if part is not None for y in part
        ]
        whole = all(float(x).is_integer() for x in xs)
        axes = Axes(scale(xs, False, whole), scale([*ys, *(y for y, _ in levels)]))
        items = axes.items(x_label, y_label)
        legend: list[tuple[Style, Label | str]] = []
        for number, line in enumerate(series):
            style = Style(PALETTE[number % len(PALETTE)], None, 1.1, _DASHES[number % len(_DASHES)])
            items += _curve(axes, line, style)
            legend.append((style, line.label))
        for number, (y, label) in enumerate(level for level in levels if math.isfinite(level[0])):
            style = Style(GREY, None, 0.6, _DASHES[1 + number % (len(_DASHES) - 1)])
            items.append(polyline([axes.point(axes.x.low, y), axes.point(axes.x.high, y)], style))
            legend.append((style, label))
        return fitted([*items, *_legend(legend, axes.width + 12)])

    names = [_words(line.label) for line in series if line.label] or [_words(y_label) or "values"]
    description = f"Plot: {', '.join(names)} against {_words(x_label) or 'their position'}"
    return Figure(layout, description, options or Options())


def _words(label: Label | str) -> str:
    return label if isinstance(label, str) else label.text


def _stretches(*columns: Sequence[float]) -> Iterator[list[tuple[float, ...]]]:
    """The runs of rows in which every value is finite."""
    rows = zip(*columns, strict=True)
    runs = groupby(rows, lambda row: all(abs(value) < 1e300 for value in row))
    return (list(run) for finite, run in runs if finite)


def _curve(axes: Axes, line: Series, style: Style) -> Iterator[Item]:
    if line.low is not None and line.high is not None:
        for run in _stretches(line.xs, line.low, line.high):
            edge = [axes.point(x, low) for x, low, _ in run]
            edge += [axes.point(x, high) for x, _, high in reversed(run)]
            yield polygon(edge, Style(None, style.stroke, opacity=0.18))
    for run in _stretches(line.xs, line.ys):
        points: list[Point] = [axes.point(*row) for row in run]
        yield polyline(points, style)
        if len(line.xs) <= _MARKED_POINTS or len(points) == 1:
            yield from (Disc(*point, 1.6, Style(None, style.stroke)) for point in points)


def _legend(entries: Sequence[tuple[Style, Label | str]], x: float) -> Iterator[Item]:
    y = 0.0
    for style, words in entries:
        label = labels.as_label(words).scaled(0.85)
        if label.width:
            middle = y + line_height(label) / 2
            yield polyline([(x, middle), (x + 17, middle)], style)
            yield centred(label, x + 21, middle, align=0)
            y += line_height(label) + 3
