"""Diagrams and systems with named wires, built line by line or from a graph of causes."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from typing import TYPE_CHECKING, TypeVar

from diagrammar.api.expressions import (
    Expressible,
    Expression,
    Operand,
    bound,
    call,
    listed,
    name_node,
    nodes,
    place,
    written,
)
from diagrammar.api.measures import Wires, items_of, wire
from diagrammar.api.running import declared
from diagrammar.api.spaces import SpacesLike, checked_name, product_of
from diagrammar.diagrams.spaces import Space, product_text
from diagrammar.elaboration.values import Product
from diagrammar.errors import InputError
from diagrammar.grammar import syntax
from diagrammar.numbers.partial import Partial

if TYPE_CHECKING:
    import networkx as nx


Node = TypeVar("Node", bound=Hashable)


class Block:
    """The lines of a block, in any order that has no cycle. Each returns the wire that it names.

    They are checked together, by `Diagram.from_block` or `system`.
    """

    def __init__(self) -> None:
        self._inputs: list[tuple[syntax.Name, syntax.Expr]] = []
        self._lines: list[syntax.Assignment | syntax.Directive] = []
        self._parts: list[Expression] = []

    def _spaces(self, spaces: SpacesLike) -> syntax.Expr:
        product = product_of(spaces)
        self._parts.append(bound(product_text(product), Partial(Product(product))))
        return self._parts[-1].node

    def _assign(
        self, names: Iterable[str], sign: str, value: object, spaces: SpacesLike | None
    ) -> tuple[Expression, ...]:
        targets, source = [*map(checked_name, names)], written(value)
        self._parts.append(source)
        at = place(f"{', '.join(targets)} {sign} {source}")
        expected = None if spaces is None else self._spaces(spaces)
        self._lines.append(
            syntax.Assignment(*at, [*map(name_node, targets)], expected, sign, source.node)
        )
        return tuple(map(wire, targets))

    def _direct(self, keyword: str, wires: object) -> None:
        items = items_of(wires)
        self._parts += items
        self._lines.append(
            syntax.Directive(*place(f"{keyword} {listed(items)}"), keyword, nodes(items))
        )

    def input(self, name: str, spaces: SpacesLike) -> Expression:
        self._inputs.append((name_node(checked_name(name)), self._spaces(spaces)))
        return wire(name)

    def draw(self, name: str, source: Operand, space: SpacesLike | None = None) -> Expression:
        """`name ~ source`, from a state, `kernel(wire, …)` or a distribution on `space`."""
        return self._assign([name], "~", source, space)[0]

    def draw_each(self, names: Iterable[str], source: Operand) -> tuple[Expression, ...]:
        """`x, y ~ source`: a name for each output, with "_" for one that is discarded."""
        return self._assign(names, "~", source, None)

    def let(self, name: str, value: Operand, space: SpacesLike | None = None) -> Expression:
        """`name = value`, which is `function(wire, …)`, or a formula or a value in `space`."""
        return self._assign([name], "=", value, space)[0]

    def observe(self, *events: Wires, **values: object) -> None:
        """Keep only the runs in which these events hold, and these wires have these values."""
        self._direct("observe", [events, values])

    def output(self, *wires: Wires) -> None:
        """Without this, every named wire is an output."""
        self._direct("return", wires)

    def declare(self, keyword: str, name: str) -> Partial[object]:
        at, lines = place(f"{keyword} {name}"), [*self._lines]
        block = syntax.Block(*at, name_node(keyword), {}, name_node(name), [*self._inputs], lines)
        return declared(block, self._parts)[0]


def system(name: str, block: Block) -> Expression:
    """A dynamical system. A line that names `x'` is the update of the state `x`."""
    return bound(name, block.declare("system", checked_name(name)))


def block_of_dag(graph: nx.DiGraph[Node], boxes: Mapping[Node, object] | None) -> Block:
    import networkx as nx

    if not isinstance(graph, nx.DiGraph):
        raise InputError("expected a directed graph of causes", hint="use a `networkx.DiGraph`")
    if len({*map(str, graph), "_"}) <= len(graph):
        raise InputError("each node names a wire, so no two may print alike, and none as `_`")
    if boxes is None:
        boxes = {node: graph.nodes[node]["box"] for node in graph if "box" in graph.nodes[node]}
    for stray in (node for node in boxes if node not in graph):
        raise InputError(f"the graph has no node `{stray}`")
    block = Block()
    for node in graph:
        if node not in boxes:
            raise InputError(f"the node `{node}` has no box", hint="an input takes its space")
        box, causes = boxes[node], [cause for cause, _ in graph.in_edges(node)]
        if isinstance(box, tuple) and box and isinstance(box[0], Expressible):
            box, *ordered = box
            if {*ordered} != {*causes}:
                named = ", ".join(map(str, causes)) or "none"
                raise InputError(f"the causes of `{node}` in the graph are {named}")
            causes = ordered
        if isinstance(box, Expressible):
            block.draw(str(node), call(written(box), *(wire(str(cause)) for cause in causes)))
        elif isinstance(box, Space | tuple) and not causes:
            block.input(str(node), box)
        else:
            raise InputError(f"the node `{node}` needs a diagram, or a space if it has no cause")
    return block
