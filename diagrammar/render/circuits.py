"""Pictures of systems: a circuit's units and levels, a system's wiring, and values against time.

State units are circles and error units are squares. Predictions go down in blue, and errors come
back up, dashed.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from diagrammar.diagrams.terms import Wired
from diagrammar.errors import InputError, did_you_mean
from diagrammar.render import labels
from diagrammar.render.axes import Axes, Scale, scale
from diagrammar.render.figure import Figure
from diagrammar.render.glyphs import Label
from diagrammar.render.graphs import Edge, Vertex, allow_graph, node_link
from diagrammar.render.options import Options
from diagrammar.render.plots import Series, line_plot
from diagrammar.render.scene import (
    INK,
    MARKED,
    OUTLINED,
    PALETTE,
    Placed,
    Scene,
    Style,
    fitted,
    polyline,
    tint,
)
from diagrammar.render.strings.figures import diagram_figure
from diagrammar.semantics.dynamics.circuits import Circuit
from diagrammar.semantics.dynamics.systems import System, dependence

PLOTTED = 16
_POINTS = 2_000
_STAIRS = 5
"""With more levels than this, the two units of a level are not side by side."""
_DOWN, _UP = Style(PALETTE[0], width=0.9), Style(PALETTE[1], width=0.9, dash=(3, 1.6))
_STATE, _ERROR = Style(INK, tint(PALETTE[0], 0.16)), Style(INK, tint(PALETTE[1], 0.2))
_DIRECTIONS = {"up": "down", "down": "down", "right": "right"}


def _chosen(option: str, wanted: Iterable[object], names: Sequence[str]) -> set[str]:
    words = {*map(str, wanted)}
    for word in words - {"all", *names}:
        hint = did_you_mean(word, names) or f"there are {', '.join(names[:10]) or 'none'}"
        raise InputError(f"`{option}` names `{word}`, which is not in this figure", hint=hint)
    return {*names} if "all" in words else words


def circuit_figure(circuit: Circuit, options: Options) -> Figure:
    """A level is open, as its two units, or closed, as one box. Causes are above their effects."""
    if options.view_of("a circuit", "net", "diagram") == "diagram":
        return diagram_figure(Wired(circuit.system.step), options)
    names = [*circuit.wires]
    opened = _chosen("open", options.open, names) if "all" not in options.open else set()
    closed = _chosen("closed", options.closed, names) - opened
    marked = _chosen("highlight", options.highlight, names)
    vertices: list[Vertex] = []
    edges: list[Edge] = []
    ranks: list[list[int]] = []

    def vertex(label: Label, shape: str, style: Style, name: str = "") -> int:
        vertices.append(
            Vertex(label, shape, style._replace(fill=MARKED) if name in marked else style)
        )
        return len(vertices) - 1

    def both_ways(upper: int, lower: int, down: Label | None, up: Label | None) -> None:
        edges.extend([Edge(upper, lower, down, _DOWN), Edge(lower, upper, up, _UP)])

    sources = {
        wire: [vertex(labels.name(name), "plain", OUTLINED)]
        for name, wire in zip(circuit.causes, circuit.model.inputs, strict=True)
    }
    words = {ends[0]: name for name, ends in zip(circuit.causes, sources.values(), strict=True)}
    for (_, inputs, outputs), _, units in circuit.levels:
        parents = [*dict.fromkeys(parent for wire in inputs for parent in sources[wire])]
        if not units:
            sources.update(dict.fromkeys(outputs, parents))
        for unit, wire in zip(units, outputs, strict=False):
            name, below = unit.name, unit.name.replace("_", "")
            error = labels.subscripted("ξ", below)
            if name in closed:
                state = target = vertex(labels.name(name), "box", OUTLINED, name)
            else:
                target = vertex(error, "box", _ERROR)
                state = vertex(labels.name(name), "round", _STATE, name)
                edges += [Edge(target, state, None, _UP), Edge(state, target, None, _DOWN)]
                ranks += [[target, state]] * (len(names) <= _STAIRS)
                if unit.transition:
                    edges.append(Edge(state, state, labels.name("Δ").scaled(0.85)))
            sources[wire], words[state] = [state], name
            for parent in parents:
                down, up = labels.name(words[parent]), error
                if name not in closed:
                    down = labels.subscripted("g", below)
                    up = labels.join(down, labels.sign("′", False), labels.superscript("T"))
                both_ways(parent, target, down.scaled(0.85), up.scaled(0.85))
    allow_graph(len(vertices) + len(edges))
    description = f"Circuit {circuit.name}: state and error units for {', '.join(names[:30])}"
    direction = _DIRECTIONS[options.direction]
    return Figure(lambda: node_link(vertices, edges, direction, ranks), description, options)


def system_figure(system: System, options: Options) -> Figure:
    """A wired system shows its parts. Opened, or with no parts, it shows what each state reads."""
    if options.view_of("a system", "net", "diagram") == "diagram":
        return diagram_figure(Wired(system.step), options)
    names = [system.name, *(part.name for part in system.parts)]
    opened = _chosen("open", options.open, names)
    if _chosen("closed", options.closed, names) >= {system.name}:
        vertices, edges = _one_box(system)
    elif system.parts and not opened:
        vertices, edges = _parts(system)
    else:
        vertices, edges = _variables(system)
    allow_graph(len(vertices) + len(edges))
    description = f"System {system.name}: " + ", ".join(x.label.text for x in vertices[:30])
    direction = "down" if options.direction == "down" else "right"
    return Figure(lambda: node_link(vertices, edges, direction), description, options)


def _title(system: System) -> Label:
    return labels.expression(system.name.replace("*", "⊗"))


def _one_box(system: System) -> tuple[list[Vertex], list[Edge]]:
    ports = system.inputs + system.outputs
    vertices = [Vertex(_title(system), "box")]
    vertices += [Vertex(labels.name(port.name), "plain") for port in ports]
    return vertices, [
        Edge(at, 0) if at <= len(system.inputs) else Edge(0, at) for at in range(1, len(vertices))
    ]


def _parts(system: System) -> tuple[list[Vertex], list[Edge]]:
    vertices = [
        Vertex(_title(part), "box", _STATE if part.states else OUTLINED) for part in system.parts
    ]
    edges = []
    outside: dict[tuple[str, bool], int] = {}

    def end(part: int | None, name: str, arriving: bool) -> int:
        if part is None and (name, arriving) not in outside:
            outside[name, arriving] = len(vertices)
            vertices.append(Vertex(labels.name(name), "plain"))
        return outside[name, arriving] if part is None else part

    for source, target, name in system.links:
        label = None if None in (source, target) else labels.name(name).scaled(0.85)
        edges.append(Edge(end(source, name, True), end(target, name, False), label))
    return vertices, edges


def _variables(system: System) -> tuple[list[Vertex], list[Edge]]:
    vertices = [Vertex(labels.name(port.name), "plain") for port in system.inputs]
    vertices += [Vertex(labels.name(port.name), "round", _STATE) for port in system.states]
    vertices += [Vertex(labels.name(port.name), "plain") for port in system.outputs]
    targets = enumerate(dependence(system.step), len(system.inputs))
    return vertices, [Edge(source, at) for at, sources in targets for source in sources]


class Track(NamedTuple):
    """Values by time. With `words` they are positions in that list."""

    name: str
    values: Sequence[float]
    words: Sequence[str] = ()
    variances: Sequence[float] = ()


def time_figure(tracks: Sequence[Track], options: Options) -> Figure:
    """Numbers share a plot, with bands of one standard deviation. A finite wire has its own."""
    options.view_of("a behaviour", "diagram")
    wanted = {*map(str, options.highlight)}
    bases = {track.name: track.name.removeprefix("mean(").removeprefix("P(") for track in tracks}
    bases = {name: base.split(" =")[0].split("[")[0].rstrip(")") for name, base in bases.items()}
    chosen = _chosen("highlight", wanted or ["all"], [*dict.fromkeys(bases.values())])
    tracks = [track for track in tracks if bases[track.name] in chosen][:PLOTTED]
    last = len(tracks[0].values) - 1
    times = [*range(0, last, last // _POINTS + 1), last]

    def series(track: Track) -> Series:
        values = [track.values[time] for time in times]
        if not track.variances:
            return Series(times, values, labels.expression(track.name))
        spreads = [abs(track.variances[time]) ** 0.5 for time in times]
        low, high = (
            [x + sign * s for x, s in zip(values, spreads, strict=True)] for sign in (-1, 1)
        )
        return Series(times, values, labels.expression(track.name), low, high)

    def layout() -> Scene:
        numbers = [series(track) for track in tracks if not track.words]
        panels = [line_plot(numbers, labels.name("t")).scene] if numbers else []
        panels += [_steps(track, times) for track in tracks if track.words]
        items, top = [], 0.0
        for panel in panels:
            (inner,) = panel.items
            assert isinstance(inner, Placed)
            items.append(Placed(panel, -inner.x, top))
            top += panel.height + 8
        return fitted(items)

    return Figure(layout, f"Plot: {', '.join(x.name for x in tracks)} against time", options)


def _steps(track: Track, times: Sequence[int]) -> Scene:
    words = [*enumerate(track.words)][:: len(track.words) // 12 + 1]
    ticks = [(float(place), labels.text(word).scaled()) for place, word in words]
    rows = Scale(-0.5, len(track.words) - 0.5, ticks)
    axes = Axes(scale(times, False, True), rows, height=14 * len(ticks))
    corners = [
        axes.point(x, track.values[time])
        for time, after in zip(times, [*times[1:], times[-1]], strict=True)
        for x in (time, after)
    ]
    line = polyline(corners, Style(PALETTE[0], width=1.1))
    return fitted([*axes.items(labels.name("t"), labels.name(track.name)), line])
