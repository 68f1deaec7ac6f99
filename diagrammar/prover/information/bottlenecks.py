"""The narrowest set of wires that information must cross: a minimum cut, weighted by `log size`.

It only suggests a variable. The proof still shows the separation, and the bound on its entropy.
"""

from __future__ import annotations

from math import log2

from diagrammar.diagrams.spaces import FiniteSpace
from diagrammar.trusted.evaluation import needed
from diagrammar.trusted.information.claims import NONE, Information, Wires
from diagrammar.trusted.information.separation import Shape


def bottleneck(shape: Shape, measure: Information) -> Wires:
    """Wires on declared spaces that separate the two sides, or none if there are no such."""
    import networkx as nx

    known = shape.determined(measure.given)
    graph: nx.DiGraph[tuple[str, int]] = nx.DiGraph()
    source, sink = ("side", 0), ("side", 1)
    graph.add_nodes_from((source, sink))
    graph.add_edges_from((source, ("in", wire)) for wire in shape.canonical(measure.left))
    graph.add_edges_from((("out", wire), sink) for wire in shape.canonical(measure.right))
    for position, (_, read, written) in enumerate(
        needed(shape.form, shape.canonical(measure.wires))
    ):
        for wire in {*read, *written} - known:
            space = shape.model.spaces[wire]
            graph.add_edges_from(
                [(("out", wire), ("box", position)), (("box", position), ("in", wire))]
            )
            graph.add_edge(("in", wire), ("out", wire))
            if isinstance(space, FiniteSpace):
                graph["in", wire]["out", wire]["capacity"] = round(1e6 * log2(len(space.values)))
    try:
        _, (near, far) = nx.minimum_cut(graph, source, sink)
    except nx.NetworkXUnbounded:
        return NONE
    return frozenset(wire for end, wire in near if end == "in" and ("out", wire) in far)
