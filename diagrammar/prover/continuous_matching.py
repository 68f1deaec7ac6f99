"""Whether two plans are one graph of boxes with the same formulas, up to the names of symbols."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache

from diagrammar.diagrams.boxes import Box
from diagrammar.numbers.exact import Formula
from diagrammar.semantics.continuous.laws import is_arbitrary
from diagrammar.semantics.continuous.matrices import entries
from diagrammar.semantics.continuous.plan import Plan
from diagrammar.semantics.continuous.simplifying import surely_equal
from diagrammar.semantics.continuous.variables import afresh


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
        if ours is theirs:
            return True
        if ours.origin is not None or theirs.origin is not None:
            # Two conditionals with one formula may still choose differently where it is silent.
            return ours.origin == theirs.origin
        if ours.normal is None or theirs.normal is None:
            alike = list(ours.cases) == theirs.laws_in(ours.inputs)
            return alike and not any(map(is_arbitrary, ours.cases))
        these, those = (entries([n.mean], n.covariance) for n in (ours.normal, theirs.normal))
        names = dict(zip(theirs.inputs, ours.inputs, strict=True))
        return all(_same_formula(a, b, names) for a, b in zip(these, those, strict=True))

    pairs = paired_boxes(left, right)
    return pairs is not None and all(same(*pair) for pair in pairs)


def _same_formula(one: Formula, other: Formula, names: Mapping[Formula, Formula]) -> bool:
    """`names` gives the first formula's symbol for each of the second's."""

    def same_tree(a: Formula, b: Formula) -> bool:
        if not b.args:
            return bool(a == names.get(b, b))
        return (
            a.func is b.func and len(a.args) == len(b.args) and all(map(same_tree, a.args, b.args))
        )

    if same_tree(one, other):
        return True
    # Renaming makes sympy rebuild a formula, so both sides are renamed.
    new = {x: afresh(x) for x in names.values()}
    return surely_equal(one.xreplace(new), other.xreplace({x: new[y] for x, y in names.items()}))
