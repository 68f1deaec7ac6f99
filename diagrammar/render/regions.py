"""Regions and points of a conceptual space, with one panel for each domain.

A square or a triangle is drawn as it is, and a cube or a tetrahedron in parallel projection. An
interval, or a domain with more dimensions, has a ruler for each coordinate.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import pairwise
from math import dist
from typing import NamedTuple

from diagrammar.numbers.decimals import decimal_text
from diagrammar.prover.convex.programs import program_of
from diagrammar.prover.convex.shapes import shadow
from diagrammar.render import labels
from diagrammar.render.figure import Figure
from diagrammar.render.glyphs import Label
from diagrammar.render.options import Options
from diagrammar.render.scene import (
    GREY,
    INK,
    PALETTE,
    Disc,
    Item,
    Placed,
    Point,
    Scene,
    Style,
    arrange,
    arrowhead,
    bounds,
    caption,
    centred,
    fitted,
    polygon,
    polyline,
    rectangle,
)
from diagrammar.semantics.convex import regions
from diagrammar.semantics.convex.domains import Domain, Domains
from diagrammar.semantics.convex.regions import Region

_SIDE = 105.0
_AXES = {
    (False, 2): ((1, 0), (0, -1)),
    (False, 3): ((0.9, 0), (0, -0.9), (0.32, -0.2)),
    (True, 3): ((0, 0), (1.15, 0), (0.575, -1)),
    (True, 4): ((0, 0), (0.98, 0.1), (0.52, -1), (1.22, -0.36)),
}
"""Where each coordinate's unit vector goes on the page, by whether the domain is a simplex."""
_FRAME = Style("#a8a8a8", None, 0.5)
_DASHES = ((), (3, 1.5), (1, 1.3), (4, 1.3, 1, 1.3))
_SIDES = ((4, 0, 0), (-4, 0, 1), (0, -6, 0.5), (0, 7, 0.5), (2, -5.5, 0), (-2, -5.5, 1), (2, 6, 0))
_LABELLED_POINTS = 12
_PANELS_IN_A_ROW = 4


class Layer(NamedTuple):
    """A region or some points. `panels` gives its coordinates in each panel where it has any."""

    name: str
    panels: Mapping[int, Sequence[int]]
    region: Region | None
    points: Sequence[Sequence[Fraction]] = ()
    labels: Sequence[str] = ()
    joined: bool = False

    @property
    def empty(self) -> bool:
        return self.region is not None and program_of(self.region).empty


def regions_figure(domains: Domains, layers: Sequence[Layer], options: Options) -> Figure:
    def layout() -> Scene:
        panels = []
        for number, domain in enumerate(domains):
            shown = [
                (layer, layer.panels[number], _style(count, layer))
                for count, layer in enumerate(layers)
                if number in layer.panels and not layer.empty
            ]
            flat = (domain.simplex, len(domain.coordinates)) in _AXES
            picture = fitted([*(_projected if flat else _rulers)(domain, shown)])
            panels.append(arrange([caption(labels.text(domain.name)), picture], "column", 5))
        rows = [
            arrange(panels[start : start + _PANELS_IN_A_ROW], "row", 16, 0)
            for start in range(0, len(panels), _PANELS_IN_A_ROW)
        ]
        return arrange([*rows, _legend(layers, options.width)], "column", 9)

    names, panels = (", ".join(thing.name for thing in side) for side in (layers, domains))
    return Figure(layout, f"Conceptual space: {names} in {panels}", options)


Shown = Sequence[tuple[Layer, Sequence[int], Style]]
Marked = Sequence[tuple[Layer, Sequence[Point], Style]]


def _style(number: int, layer: Layer) -> Style:
    colour = PALETTE[number % len(PALETTE)]
    if layer.region is None:
        return Style(INK, INK, 0.8) if layer.joined else Style(colour, None, 1.1)
    return Style(colour, colour, 0.7, _DASHES[number % len(_DASHES)], 0.22)


def _projected(domain: Domain, shown: Shown) -> Iterator[Item]:
    axes = _AXES[domain.simplex, len(domain.coordinates)]

    def page(point: Sequence[Fraction]) -> Point:
        shares = [float((x - a) / (b - a)) for x, (a, b) in zip(point, domain.ranges, strict=True)]
        x, y = (sum(s * axis[k] for s, axis in zip(shares, axes, strict=True)) for k in (0, 1))
        return _SIDE * x, _SIDE * y

    frame = shadow(program_of(regions.whole((domain,))), range(len(axes)))
    yield from (polyline([page(frame.corners[at]) for at in edge], _FRAME) for edge in frame.edges)
    written = [*_axis_labels(domain, [(_SIDE * x, _SIDE * y) for x, y in axes])]
    for layer, places, style in shown:
        if layer.region is not None:
            shape = shadow(program_of(layer.region), places)
            corners = [page(corner) for corner in shape.corners]
            outline = _outline(corners)
            yield polygon(outline, style._replace(stroke=None))
            line = style._replace(fill=None)
            yield from (polyline([corners[at] for at in edge], line) for edge in shape.edges)
            if len(outline) == 1:
                yield Disc(*outline[0], 2, Style(None, style.stroke))
    marked = [
        (layer, [page([point[at] for at in places]) for point in layer.points], style)
        for layer, places, style in shown
        if layer.points
    ]
    yield from written
    yield from _labelled(marked, written)


def _axis_labels(domain: Domain, tips: Sequence[Point]) -> Iterator[Item]:
    names = [labels.name(name).scaled(0.85) for name in domain.coordinates]
    if domain.simplex:
        sides = [(0, 8, 0.5), (0, 8, 0.5), (0, -7, 0.5), (4, 0, 0)]
        for name, (x, y), (dx, dy, align) in zip(names, tips, sides, strict=False):
            yield centred(name, x + dx, y + dy, align)
        return
    across = tips[0][0]
    for number, (name, (x, y), ends) in enumerate(zip(names, tips, domain.ranges, strict=True)):
        start, dx, dy, align = [(0, 0, 8, 0.5), (0, -4, 0, 1), (across, 7, 4, 0)][number]
        low, high = map(_tick, ends)
        yield centred(name, start + x / 2 + dx, y / 2 + dy, align)
        yield centred(high, start + x + dx, y + dy, align, GREY)
        if number < 2:
            yield centred(low, start + dx, dy, align, GREY)


def _outline(points: Sequence[Point]) -> list[Point]:
    """The convex hull, by Andrew's monotone chain."""
    ordered, outline = sorted({*points}), list[Point]()
    for sweep in (ordered, ordered[::-1]):
        chain: list[Point] = []
        for x, y in sweep:
            while len(chain) > 1:
                (ax, ay), (bx, by) = chain[-2:]
                if (bx - ax) * (y - ay) > (by - ay) * (x - ax):
                    break
                chain.pop()
            chain.append((x, y))
        outline += chain[:-1]
    return outline or ordered


def _rulers(domain: Domain, shown: Shown) -> Iterator[Item]:
    rulers = [fitted([*_ruler(domain, number, shown)]) for number in range(len(domain.coordinates))]
    yield Placed(arrange(rulers, "row", 6, 0), 0, 0)


def _ruler(domain: Domain, number: int, shown: Shown) -> Iterator[Item]:
    """Upright, with a column for each layer. A path moves a little to the right at each step."""
    name, (low, high) = domain.coordinates[number], domain.ranges[number]

    def height(value: Fraction) -> float:
        return -_SIDE * float((value - low) / (high - low))

    yield polyline([(0, 0), (0, -_SIDE)], _FRAME)
    for end in (low, (low + high) / 2, high):
        yield polyline([(-2.5, height(end)), (0, height(end))], _FRAME)
        yield centred(_tick(end), -4, height(end), 1, GREY)
    if name != domain.name:
        yield centred(labels.name(name).scaled(0.85), 4, 11)
    x = 4.0
    for layer, places, style in shown:
        if layer.region is not None:
            bottom, top = map(height, program_of(layer.region).extent(places[number]))
            items: list[Item] = [polygon([(0, bottom), (0, top), (7, top), (7, bottom)], style)]
        else:
            step = 40 / max(len(layer.points) - 1, 4) if layer.joined else 0
            points = [(step * at, height(p[places[number]])) for at, p in enumerate(layer.points)]
            items = [*_labelled([(layer, points, style)], ())]
        column = fitted(items)
        yield Placed(column, x, min(bounds(item)[1] for item in items))
        x += column.width + 3


def _tick(value: Fraction) -> Label:
    return labels.text(decimal_text(value, 4).replace("-", "−")).scaled(0.7)


def _marks(layer: Layer, points: Sequence[Point], style: Style) -> Iterator[Item]:
    few = len(points) <= _LABELLED_POINTS
    if layer.joined:
        yield polyline(points, style._replace(fill=None))
        for tail, tip in pairwise(points if few else ()):
            if dist(tail, tip) > 12:
                yield arrowhead(tail, _between(tail, tip, 0.6), INK, 4)
    if few or not layer.joined:
        yield from (Disc(*point, 1.1 if layer.joined else 2.5, style) for point in points)


def _between(tail: Point, tip: Point, share: float) -> Point:
    return tail[0] + share * (tip[0] - tail[0]), tail[1] + share * (tip[1] - tail[1])


def _labelled(marked: Marked, written: Sequence[Item]) -> Iterator[Item]:
    """The marks, and each label on the side where it covers the least."""
    taken = [bounds(item) for item in written]
    for layer, points, style in marked:
        yield from _marks(layer, points, style)
        if len(points) <= _LABELLED_POINTS:
            steps = pairwise(points if layer.joined else ())
            taken += [_between(*step, k / 12) * 2 for step in steps for k in range(12)]
            taken += [bounds(Disc(*point, 1.5)) for point in points]
    for layer, points, style in marked:
        names: dict[Point, list[str]] = {}
        for number, (point, name) in enumerate(zip(points, layer.labels, strict=False)):
            if len(points) <= _LABELLED_POINTS or (layer.joined and number in (0, len(points) - 1)):
                names.setdefault(point, []).append(name)
        for (x, y), together in names.items():
            label = labels.text(", ".join(together)).scaled(0.7)
            choices = [
                centred(label, x + dx, y + dy, a, style.stroke or INK) for dx, dy, a in _SIDES
            ]
            choices = choices[2:] + choices[:2] if layer.joined else choices
            best = min(choices, key=lambda text: sum(_overlap(bounds(text), box) for box in taken))
            taken += [bounds(best)] * 5
            yield best


def _overlap(one: Sequence[float], other: Sequence[float]) -> bool:
    return all(one[k] < other[k + 2] + 0.5 and other[k] < one[k + 2] + 0.5 for k in (0, 1))


def _legend(layers: Sequence[Layer], width: float) -> Scene:
    lines: list[list[Scene]] = [[]]
    for number, layer in enumerate(layers):
        style = _style(number, layer)
        key: list[Item] = [rectangle(0, -3.5, 12, 7, style)]
        if layer.region is None:
            key = [*_marks(layer, [(0, 0), (13, 0)] if layer.joined else [(11, 0)], style)]
        words = " ".join(layer.name.split())[:60] + " (empty)" * layer.empty
        entry = fitted([*key, centred(labels.text(words).scaled(0.85), 18, 0, 0)])
        if sum(scene.width + 12 for scene in lines[-1]) + entry.width > width:
            lines.append([])
        lines[-1].append(entry)
    return arrange([arrange(line, "row") for line in lines], "column", 3)
