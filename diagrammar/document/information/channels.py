"""What a table says of the wires round it, whatever is fed to it.

Its noise `H(y | x)` lies between its rows' entropies, `I(x; y)` is at most its capacity, and it
shrinks every divergence by at least its contraction coefficient.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import permutations

from diagrammar.diagrams.boxes import Box
from diagrammar.diagrams.spaces import Scalar
from diagrammar.diagrams.wiring import Wiring
from diagrammar.prover.information.order import processing_path
from diagrammar.prover.information.problems import COMPUTED
from diagrammar.prover.trusted.evaluation import needed
from diagrammar.prover.trusted.information.claims import (
    NONE,
    Condition,
    Distance,
    Form,
    Information,
    Measure,
    entropy,
)
from diagrammar.prover.trusted.information.diagrams import InContext
from diagrammar.prover.trusted.information.separation import Shape
from diagrammar.semantics.capacity import capacity
from diagrammar.semantics.contraction import contraction
from diagrammar.semantics.divergences import CHI2, HELLINGER, KL, TV, Divergence
from diagrammar.semantics.finite.functor import kernel_of
from diagrammar.semantics.finite.network import table_of
from diagrammar.semantics.scalars.logarithms import LogSum
from diagrammar.semantics.scalars.operations import maximum, minimum

MOST_TABLES = 4
MOST_ENTRIES = 1_000
MOST_MEASURES = 8

Rows = Sequence[Sequence[Scalar]]


def table_bounds(shape: Shape, tables: Sequence[int]) -> Iterator[Condition]:
    """For the nodes at these positions, which are total tables of fractions."""
    for position in tables[-MOST_TABLES:] if shape.total else ():
        box, read, written = shape.model.nodes[position]
        rows = table_of(box).rows
        if len(rows) * len(rows[0]) > MOST_ENTRIES:
            continue
        x, y = frozenset(read), frozenset(written)
        noises = [LogSum.entropy(row).scalar() for row in rows]
        noise, carried = Form.of(entropy(y, x)), Form.of(Information(x, y))
        yield Condition(noise, ">=", Form(constant=minimum(noises)), COMPUTED)
        yield Condition(Form(constant=maximum(noises)), ">=", noise, COMPUTED)
        if x:
            yield Condition(Form(constant=capacity(rows)), ">=", carried, COMPUTED)


def contractions(
    shape: Shape, measures: Sequence[Measure], tables: set[Box]
) -> Iterator[Condition]:
    """`smaller <= η · larger`, where only boxes among `tables` lead from one to the other."""
    for larger, smaller in permutations(measures[:MOST_MEASURES], 2):
        divergence = larger.divergence
        if divergence != smaller.divergence or divergence.order is not None:
            continue
        channel = _channel(shape, larger, smaller)
        if channel and channel.nodes and all(node.box in tables for node in channel.nodes):
            rate = _rate(divergence, kernel_of(channel).rows)
            if 0 < rate < 1:
                yield Condition(Form.of(larger) * rate, ">=", Form.of(smaller), COMPUTED)


def _rate(divergence: Divergence, rows: Rows) -> Fraction:
    """Total variation's coefficient is at least that of every other f-divergence."""
    exact = contraction(divergence if divergence in (KL, CHI2, HELLINGER) else TV, rows)
    return exact if isinstance(exact, Fraction) else Fraction(contraction(TV, rows))


def _channel(shape: Shape, larger: Measure, smaller: Measure) -> Wiring | None:
    if isinstance(larger, Distance):
        path = processing_path(shape, larger, smaller)
        if not path or not isinstance(found := path[0], InContext) or larger.first.inputs:
            return None
        context = found.context
        (hole,) = (node for node in context.nodes if node.box in found.holes)
        rest = [node for node in context.nodes if node is not hole]
        return None if context.inputs else replace(context, nodes=rest, inputs=hole.outputs)
    if not (isinstance(larger, Information) and isinstance(smaller, Information) and shape.total):
        return None
    if larger.known or smaller.known or len(larger.sides) < 2 or len(smaller.sides) < 2:
        return None
    if len(shared := larger.sides & smaller.sides) != 1:
        return None
    (source,), (before,), (after,) = shared, larger.sides - shared, smaller.sides - shared
    # The boxes between must be fed only by `before`, and be no cause of it or of the source.
    wanted, between = set(after - before), []
    for node in reversed(shape.model.nodes):
        if not wanted.isdisjoint(node.outputs):
            wanted |= set(node.inputs) - before
            between.append(node)
    made = NONE.union(*(node.outputs for node in between))
    earlier = NONE.union(*(node.outputs for node in needed(shape.model, source | before)))
    if not made.isdisjoint(earlier):
        return None
    return Wiring(shape.model.spaces, between[::-1], tuple(sorted(before)), tuple(sorted(after)))
