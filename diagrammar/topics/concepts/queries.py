"""The built-ins on regions."""

from __future__ import annotations

from fractions import Fraction

from diagrammar.elaboration.arguments import positional, split_arguments
from diagrammar.elaboration.context import Context
from diagrammar.elaboration.sorts import wrong_sort
from diagrammar.elaboration.values import Product
from diagrammar.grammar import syntax
from diagrammar.prover.convex import decide, shapes
from diagrammar.semantics.convex import regions
from diagrammar.semantics.convex.domains import width
from diagrammar.topics.concepts.values import (
    Concept,
    Corners,
    as_point,
    as_region,
    boundary_of,
    point_in,
    title,
)
from diagrammar.verdict import Verdict

_POINT = tuple, list, Fraction


def _operands(ctx: Context, call: syntax.Call) -> list[object]:
    return [ctx.evaluate(argument) for argument in split_arguments(call, 1, None)[0]]


def concept_of(ctx: Context, node: syntax.Expr) -> Concept:
    """A space of domains stands for all of its points."""
    value = ctx.evaluate(node)
    if not isinstance(value, Concept | Product):
        raise wrong_sort(node, value, "a concept or a relation")
    return Concept(as_region(value, *boundary_of([value])), node.text)


def hull(ctx: Context, call: syntax.Call) -> Concept | Corners:
    values = [
        x for v in _operands(ctx, call) for x in (v.points if isinstance(v, Corners) else [v])
    ]
    if not any(isinstance(value, Concept | Product) for value in values):
        return Corners(values)
    dom, cod = boundary_of(values)
    if width(dom + cod) == 1:  # An interval is the hull of its ends.
        values = [x for v in values for x in (v if isinstance(v, list) else [v])]
    points = [point_in(v, dom + cod) for v in values if isinstance(v, _POINT)]
    parts = [as_region(v, dom, cod) for v in values if not isinstance(v, _POINT)]
    parts += [shapes.hull_of_points(dom, cod, points)] if points else []
    return Concept(regions.hull(dom, cod, [*dict.fromkeys(parts)], []), call.text)


def meet(ctx: Context, call: syntax.Call) -> Concept:
    values = _operands(ctx, call)
    dom, cod = boundary_of(values)
    if not dom:
        others = (d for v in values if isinstance(v, Concept) for d in v.region.cod if d not in cod)
        cod += tuple(dict.fromkeys(others))
    return Concept(regions.meet([as_region(value, dom, cod) for value in values]), call.text)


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
