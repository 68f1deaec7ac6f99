"""Node-link pictures. Graphviz places them, and our own labels and formats draw them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from diagrammar.errors import LimitError
from diagrammar.render.glyphs import Command, Label
from diagrammar.render.scene import (
    INK,
    LINE,
    OUTLINED,
    Item,
    Path,
    Point,
    Scene,
    Style,
    arrowhead,
    centred,
    fitted,
    line_height,
    rectangle,
)

GRAPH_SIZE = 2500
RANK_DIRECTIONS = {"up": "BT", "down": "TB", "right": "LR"}
_INCH = 72
_DOUBLE = 1.8


class Vertex(NamedTuple):
    """`shape` is round, double (round, with two outlines), box or plain."""

    label: Label
    shape: str = "round"
    style: Style = OUTLINED


class Edge(NamedTuple):
    """An arrow between two positions in the list of vertices. Cycles and loops are allowed."""

    tail: int
    head: int
    label: Label | None = None
    style: Style = LINE


def allow_graph(size: int) -> None:
    if size > GRAPH_SIZE:
        message = f"the graph passes the limit of {GRAPH_SIZE:,} nodes and arrows"
        raise LimitError(message, hint="write it as .dot, or draw it as a string diagram")


def node_link(
    vertices: Sequence[Vertex],
    edges: Sequence[Edge],
    direction: str = "down",
    ranks: Sequence[Sequence[int]] = (),
) -> Scene:
    """The vertices of each list in `ranks` are kept level."""
    import pygraphviz

    allow_graph(len(vertices) + len(edges))
    graph = pygraphviz.AGraph(directed=True, strict=False)
    graph.graph_attr.update(rankdir=RANK_DIRECTIONS[direction], nodesep="0.17", ranksep="0.3")
    if len(edges) > 200:
        graph.graph_attr.update(nslimit="2", nslimit1="2", mclimit="0.3")
    sizes = [_size(vertex) for vertex in vertices]
    for number, (vertex, (width, height)) in enumerate(zip(vertices, sizes, strict=True)):
        shape = {"shape": "circle"} if width == height and vertex.shape != "box" else {}
        size = {"width": f"{width / _INCH:.4f}", "height": f"{height / _INCH:.4f}"}
        graph.add_node(
            number,
            **{"shape": "box", "style": "rounded"} | shape,
            **size,
            label="",
            fixedsize="true",
        )
    for number, edge in enumerate(edges):
        room = {"label": _room(edge.label)} if edge.label else {}
        graph.add_edge(edge.tail, edge.head, key=str(number), arrowsize="0.45", **room)
    for rank in ranks:
        graph.add_subgraph([str(number) for number in rank], rank="same")
    graph.layout("dot")
    items: list[Item] = []
    for number, edge in enumerate(edges):
        items += _arrow(edge, graph.get_edge(edge.tail, edge.head, key=str(number)).attr)
    for number, (vertex, size_) in enumerate(zip(vertices, sizes, strict=True)):
        items += _vertex(vertex, _point(graph.get_node(number).attr["pos"]), size_)
    return fitted(items)


def _size(vertex: Vertex) -> Point:
    ring = 2 * _DOUBLE * (vertex.shape == "double")
    height = max(line_height(vertex.label) + 6, 19)
    if vertex.label.width <= 12.5:
        return (max(height, 22) + ring,) * 2
    return vertex.label.width + 14 + ring, height + ring


def _room(label: Label) -> str:
    """An empty table of the label's size, so that graphviz needs no font."""
    size = f'WIDTH="{label.width + 6:.0f}" HEIGHT="{line_height(label) + 2:.0f}"'
    return f'<<TABLE BORDER="0" FIXEDSIZE="TRUE" {size}><TR><TD></TD></TR></TABLE>>'


def _point(text: str) -> Point:
    *_, x, y = text.split(",")
    return float(x), -float(y)


def _arrow(edge: Edge, placed: Mapping[str, str]) -> list[Item]:
    tip, first, *rest = map(_point, placed["pos"].split())
    commands: list[Command] = [("M", *first)]
    commands += [
        ("C", *a, *b, *c) for a, b, c in zip(rest[::3], rest[1::3], rest[2::3], strict=True)
    ]
    commands.append(("L", *((a + b) / 2 for a, b in zip(rest[-1], tip, strict=True))))
    items: list[Item] = [
        Path(commands, edge.style),
        arrowhead(rest[-1], tip, edge.style.stroke or INK, 5.5),
    ]
    return items + ([centred(edge.label, *_point(placed["lp"]))] if edge.label else [])


def _vertex(vertex: Vertex, centre: Point, size: Point) -> list[Item]:
    (x, y), items = centre, list[Item]()
    for inset in {"plain": (), "double": (0, _DOUBLE)}.get(vertex.shape, (0,)):
        width, height = (side - 2 * inset for side in size)
        radius = 0 if vertex.shape == "box" else min(width, height) / 2
        items.append(rectangle(x - width / 2, y - height / 2, width, height, vertex.style, radius))
    return [*items, centred(vertex.label, x, y)]
