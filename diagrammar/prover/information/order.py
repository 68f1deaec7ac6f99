"""Proofs from data processing alone, which hold for every divergence and on every space.

Each measure is an opaque number. The search finds which are at most which, by short paths of laws.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice, pairwise, product

from diagrammar.prover.information.contexts import contexts
from diagrammar.prover.information.problems import Problem, budgeted
from diagrammar.prover.information.programs import Row, Translation, fact_rows, holds, row_of
from diagrammar.prover.information.twins import Twins
from diagrammar.prover.trusted.information import tame
from diagrammar.prover.trusted.information_claims import (
    Condition,
    Contrast,
    Distance,
    Form,
    Information,
    Measure,
    is_shannon,
)
from diagrammar.prover.trusted.information_order import (
    AtMostOne,
    ChainRule,
    Fact,
    InContext,
    Nonnegative,
    Processing,
    Triangle,
    Vanishes,
    Weaker,
    is_bounded,
)
from diagrammar.prover.trusted.separation import Shape
from diagrammar.semantics.divergences import TV

PAIR_STEPS = 2_000_000
"""Pairs of measures times the size of the model."""


def order_rows(problem: Problem, goal: Form, translate: Translation, entropic: bool) -> list[Row]:
    """The laws that bear on the goal's opaque measures."""
    signed = [*goal.terms]
    for premise in problem.premises:
        terms = premise.difference.terms
        signed += [(-coefficient, measure) for coefficient, measure in terms]
        signed += terms if premise.operator == "==" else ()
    signed = [term for term in signed if not (entropic and is_shannon(term[1]))]
    above = [*dict.fromkeys(measure for coefficient, measure in signed if coefficient > 0)]
    below = [*dict.fromkeys(measure for coefficient, measure in signed if coefficient < 0)]
    shape, twins = problem.shape, Twins(problem.shape)
    facts: list[Fact] = [*map(Nonnegative, above), *map(Vanishes, below)]
    facts += [AtMostOne(measure) for measure in below if is_bounded(measure.divergence)]
    rows = [*fact_rows(shape, facts, translate, entropic)]
    pairs = islice(product(above, below), PAIR_STEPS // (len(shape.form.nodes) + 200))
    for larger, smaller in pairs:
        if path := order_path(shape, larger, smaller, entropic, twins):
            rows.append(row_of(Condition(Form.of(larger), ">=", Form.of(smaller)), path, translate))
    return [*rows, *_triangles(shape, above, below, translate)]


def order_path(
    shape: Shape, larger: Measure, smaller: Measure, entropic: bool, twins: Twins | None = None
) -> Sequence[Fact] | None:
    """Laws that add up to `larger >= smaller`."""
    if larger == smaller or not tame(shape, Form(((1, larger), (-1, smaller))), entropic):
        return None
    return processing_path(shape, larger, smaller) or (twins and twins.path(larger, smaller))


def processing_path(shape: Shape, larger: Measure, smaller: Measure) -> Sequence[Fact] | None:
    """Laws that lead down from one measure to the other, each of which has been checked."""
    start: list[Fact] = []
    if larger.divergence != smaller.divergence:
        start = [Weaker(larger, smaller.divergence)]
        if not holds(shape, start[0]):
            return None
        larger = replace(larger, divergence=smaller.divergence)
        if larger == smaller:
            return start
    checked: dict[object, bool] = {}
    for path in _paths(shape, larger, smaller):
        for fact in path:
            # A step's first side is part of what it says, and equality ignores the sides' order.
            key = fact, getattr(getattr(fact, "larger", None), "left", None)
            if key not in checked:
                checked[key] = holds(shape, fact) is not None
            if not checked[key]:
                break
        else:
            return [*start, *path]
    return None


def _paths(shape: Shape, larger: Measure, smaller: Measure) -> Iterator[Sequence[Fact]]:
    if isinstance(larger, Distance) and isinstance(smaller, Distance):
        if found := _in_context(shape, larger, smaller):
            yield [found]
    elif isinstance(larger, Contrast) and isinstance(smaller, Contrast):
        yield [Processing(larger, smaller)]
    elif isinstance(larger, Information) and isinstance(smaller, Information):
        if larger.given == smaller.given:
            yield from _side_by_side(larger, smaller)
            return
        for path in _side_by_side(larger, middle := replace(smaller, given=larger.given)):
            yield [*path, Processing(middle, smaller)]
        for path in _side_by_side(middle := replace(larger, given=smaller.given), smaller):
            yield [Processing(larger, middle), *path]
        if is_shannon(smaller) and larger.given < smaller.given:
            for end in (smaller, smaller.flipped()):
                middle = replace(
                    end, left=end.left | (end.given - larger.given), given=larger.given
                )
                for path in _side_by_side(larger, middle):
                    yield [*path, ChainRule(middle, end)]


def _side_by_side(larger: Information, smaller: Information) -> list[list[Fact]]:
    """Ways to replace one side and then the other, the shortest first."""
    paths = []
    for old, new in product((larger, larger.flipped()), (smaller, smaller.flipped())):
        middle = old.between(new.left, old.right)
        steps = (old, middle), (middle.flipped(), new.flipped())
        path: list[Fact] = [Processing(a, b) for a, b in steps if a != b]
        paths.append(path)
    return sorted(paths, key=len)


def _in_context(shape: Shape, larger: Distance, smaller: Distance) -> InContext | None:
    with budgeted():
        for swapped in (False, True) if is_bounded(larger.divergence) else (False,):
            for fact in contexts(larger, smaller, swapped):
                if holds(shape, fact):
                    return fact
    return None


def _triangles(
    shape: Shape, above: Iterable[Measure], below: Iterable[Measure], translate: Translation
) -> Iterator[Row]:
    """For two distances that meet at a diagram, the way round by it."""
    legs = [m for m in above if isinstance(m, Distance) and m.divergence == TV]
    ends = [m for m in below if isinstance(m, Distance) and m.divergence == TV]
    for end in ends[:8]:
        for leg in legs[:8]:
            for middle in {leg.first, leg.second} - {end.first, end.second}:
                if middle.spaces_of(middle.inputs + middle.outputs) != end.first.spaces_of(
                    end.first.inputs + end.first.outputs
                ) or len(middle.inputs) != len(end.first.inputs):
                    continue
                yield from fact_rows(
                    shape, [Triangle(end.first, middle, end.second)], translate, False
                )
                for (one, other), larger in product(
                    pairwise((end.first, middle, end.second)), legs
                ):
                    part = Distance(one, other, TV)
                    if part != larger and (found := _in_context(shape, larger, part)):
                        yield from fact_rows(shape, [found], translate, False)
