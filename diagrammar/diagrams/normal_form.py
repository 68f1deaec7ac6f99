"""Normal forms in the free Markov category with functions and partial kernels.

Equal functions of equal inputs merge, and total boxes whose results go unused vanish. Two diagrams
are freely equal exactly when what is left is the same hypergraph (Fritz and Liang, 2023).
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from diagrammar.diagrams.boxes import Box, Kind
from diagrammar.diagrams.wiring import Node, Wiring, WiringBuilder

TOTAL = frozenset(kind for kind in Kind if kind.total)


@dataclass(frozen=True, eq=False)
class NormalForm(Wiring):
    """Wires keep their numbers, so some are unused. `merged` says what each lost wire became."""

    merged: Sequence[tuple[int, int]] = ()


def normal_form(wiring: Wiring) -> NormalForm:
    nodes, merged = _merge_functions(wiring.nodes)
    outputs = tuple([merged.get(wire, wire) for wire in wiring.outputs])
    used, kept = set(outputs), []
    for node in reversed(nodes):
        box, read, written = node
        if not used.isdisjoint(written) or box.kind not in TOTAL:
            used.update(read)
            kept.append(node)
    kept.reverse()
    return NormalForm(wiring.spaces, kept, wiring.inputs, outputs, merged=tuple(merged.items()))


def trimmed(wiring: Wiring) -> Wiring:
    """The normal form with its wires numbered afresh, so that none is unused."""
    builder = WiringBuilder(wiring.spaces_of(wiring.inputs))
    return builder.finish(builder.splice(normal_form(wiring), builder.inputs))


def _merge_functions(nodes: Sequence[Node]) -> tuple[Sequence[Node], dict[int, int]]:
    function = Kind.FUNCTION
    merged: dict[int, int] = {}
    if function not in {node[0].kind for node in nodes}:
        return nodes, merged
    results: dict[tuple[Box, tuple[int, ...]], tuple[int, ...]] = {}
    touched = merged.keys()
    distinct = []
    for node in nodes:
        box, read, written = node
        if merged and not touched.isdisjoint(read):
            read = tuple([merged.get(wire, wire) for wire in read])
            node = Node(box, read, written)
        if box.kind is function:
            first = results.setdefault((box, read), written)
            if first is not written:
                merged.update(zip(written, first, strict=True))
                continue
        distinct.append(node)
    return distinct, merged
