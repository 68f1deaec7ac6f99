"""The built-ins on regions."""

from __future__ import annotations

from fractions import Fraction

from diagrammar.elaboration.arguments import positional, split_arguments
from diagrammar.elaboration.context import Context
from diagrammar.elaboration.sorts import wrong_sort
from diagrammar.elaboration.values import Product
from diagrammar.grammar import syntax
from diagrammar.prover.convex import decide, shapes
from diagrammar.topics.concepts.values import (
    Concept,
    Corners,
    as_point,
    as_region,
    boundary_of,
    hull_of,
    meet_of,
    title,
)
from diagrammar.verdict import Verdict


def _operands(ctx: Context, call: syntax.Call) -> list[object]:
    return [ctx.evaluate(argument) for argument in split_arguments(call, 1, None)[0]]


def concept_of(ctx: Context, node: syntax.Expr) -> Concept:
    """A space of domains stands for all of its points."""
    value = ctx.evaluate(node)
    if not isinstance(value, Concept | Product):
        raise wrong_sort(node, value, "a concept or a relation")
    return Concept(as_region(value, *boundary_of([value])), node.text)


def hull(ctx: Context, call: syntax.Call) -> Concept | Corners:
    operands = _operands(ctx, call)
    values = [x for v in operands for x in (v.points if isinstance(v, Corners) else [v])]
    if not any(isinstance(value, Concept | Product) for value in values):
        return Corners(values)
    return Concept(hull_of(values), call.text)


def meet(ctx: Context, call: syntax.Call) -> Concept:
    return Concept(meet_of(_operands(ctx, call)), call.text)


def empty(ctx: Context, call: syntax.Call) -> Verdict:
    concept = concept_of(ctx, positional(call, 1)[0])
    return decide.is_empty(concept.region, title(concept, "the region"))


def contains(ctx: Context, call: syntax.Call) -> Verdict:
    outer, written = positional(call, 2)
    concept = concept_of(ctx, outer)
    point = as_point(ctx.evaluate(written), concept.region.domains)
    return decide.contains(concept.region, point, title(concept, "the region"))


def volume(ctx: Context, call: syntax.Call) -> Fraction:
    return shapes.volume(concept_of(ctx, positional(call, 1)[0]).region)
