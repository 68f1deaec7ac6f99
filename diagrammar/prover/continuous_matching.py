"""Whether two plans are one graph of boxes with the same formulas, up to the names of symbols."""

from __future__ import annotations

from functools import cache

from diagrammar.diagrams.boxes import Box
from diagrammar.semantics.continuous.laws import Law, Normal
from diagrammar.semantics.continuous.matrices import entries
from diagrammar.semantics.continuous.plan import Plan
from diagrammar.semantics.continuous.simplifying import surely_equal


def paired_boxes(left: Plan, right: Plan) -> list[tuple[Box, Box]] | None:
    """The boxes that an isomorphism of the graphs pairs, found by walking back from the outputs."""
    if [value for _, value in left.observed] != [value for _, value in right.observed]:
        return None
    roots = [
        (*plan.wiring.inputs, *plan.outputs, *(wire for wire, _ in plan.observed))
        for plan in (left, right)
    ]
    pending = list(zip(*roots, strict=True))
    forward: dict[int, int] = {}
    backward: dict[int, int] = {}
    pairs: dict[int, tuple[Box, Box]] = {}
    while pending:
        ours, theirs = pending.pop()
        if forward.setdefault(ours, theirs) != theirs or backward.setdefault(theirs, ours) != ours:
            return None
        here, there = left.wiring.producers.get(ours), right.wiring.producers.get(theirs)
        if here is None or there is None:
            if here != there:
                return None
        elif here not in pairs:
            one, other = left.wiring.nodes[here], right.wiring.nodes[there]
            if (one.box.dom, one.box.cod) != (other.box.dom, other.box.cod):
                return None
            pairs[here] = one.box, other.box
            pending += zip(one.inputs + one.outputs, other.inputs + other.outputs, strict=True)
    return list(pairs.values()) if len(pairs) == len(left.nodes) == len(right.nodes) else None


def same_formulas(left: Plan, right: Plan) -> bool:
    @cache
    def same(one: Box, other: Box) -> bool:
        ours, theirs = left.bodies[one], right.bodies[other]
        return ours is theirs or all(map(_same_law, ours.cases, theirs.laws_in(ours.inputs)))

    pairs = paired_boxes(left, right)
    return pairs is not None and all(same(*pair) for pair in pairs)


def _same_law(one: Law, other: Law) -> bool:
    if isinstance(one, Normal) and isinstance(other, Normal):
        ours, theirs = (entries([law.mean], law.covariance) for law in (one, other))
        return all(map(surely_equal, ours, theirs))
    return one == other
