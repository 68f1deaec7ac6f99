"""Replays rewrites: if `l = r`, then `C[l] = C[r]` for every diagram `C` with a hole.

A context lists its nodes sources first, so the match is convex. That `C[l]` and `C[r]` are the
diagrams claimed is left to the checker of free equality.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from diagrammar.diagrams.wiring import Node, Wiring
from diagrammar.errors import CertificateError
from diagrammar.trusted.equations import Labelling, check_equal


@dataclass(frozen=True, eq=False)
class Context:
    """A wiring whose node at `hole` is to be replaced. That node's box gives only its type."""

    wiring: Wiring
    hole: int

    def fill(self, part: Wiring) -> Wiring:
        """The part's nodes come at `hole`, in their own order."""
        whole = self.wiring
        _, read, written = whole.nodes[self.hole]
        first = len(whole.spaces)
        here = {wire: first + wire for wire in range(len(part.spaces))}
        here.update(zip(part.inputs, read, strict=True))
        nodes = [*whole.nodes[: self.hole]]
        for box, inputs, outputs in part.nodes:
            inputs, outputs = (tuple([here[wire] for wire in ports]) for ports in (inputs, outputs))
            nodes.append(Node(box, inputs, outputs))
        joined = {wire: here[result] for wire, result in zip(written, part.outputs, strict=True)}
        untouched = joined.keys().isdisjoint
        for node in whole.nodes[self.hole + 1 :]:
            if not untouched(node[1]):
                node = Node(node.box, tuple([joined.get(w, w) for w in node.inputs]), node.outputs)
            nodes.append(node)
        outputs = tuple([joined.get(wire, wire) for wire in whole.outputs])
        return Wiring([*whole.spaces, *part.spaces], nodes, whole.inputs, outputs)


@dataclass(frozen=True, eq=False)
class Rewrite:
    """`entry` shows that a diagram is `C[old]`, and `exit` that the next one is `C[new]`."""

    context: Context
    entry: Labelling
    exit: Labelling


def check_rewrite(before: Wiring, after: Wiring, old: Wiring, new: Wiring, step: Rewrite) -> None:
    """Raise `CertificateError` unless `old = new` gives `before = after` in this way."""
    _check_context(step.context, (old, new))
    check_equal(before, step.context.fill(old), step.entry)
    check_equal(after, step.context.fill(new), step.exit)


def _check_context(context: Context, sides: Sequence[Wiring]) -> None:
    whole = context.wiring
    if context.hole not in range(len(whole.nodes)):
        raise CertificateError("the context has no hole")
    hole = whole.nodes[context.hole].box
    for side in sides:
        if (side.spaces_of(side.inputs), side.spaces_of(side.outputs)) != (hole.dom, hole.cod):
            raise CertificateError("the rule does not fit the hole")
    spaces = dict(zip(whole.inputs, whole.spaces_of(whole.inputs), strict=True))
    count = len(whole.inputs)
    for box, read, written in whole.nodes:
        if tuple(map(spaces.get, read)) != box.dom or len(written) != len(box.cod):
            raise CertificateError("a box of the context has no wire of its space to read")
        spaces.update(zip(written, box.cod, strict=False))
        count += len(written)
    if len(spaces) != count or not spaces.keys() >= set(whole.outputs):
        raise CertificateError("a wire of the context has two sources, or none")
    if max(spaces, default=-1) >= len(whole.spaces):
        raise CertificateError("a wire of the context has no space")
