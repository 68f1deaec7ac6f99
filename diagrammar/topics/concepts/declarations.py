"""The declarations `domain`, `concept` and `relation`."""

from __future__ import annotations

from collections.abc import Sequence

from diagrammar.elaboration.arguments import definition, misshapen
from diagrammar.elaboration.context import Context
from diagrammar.elaboration.sorts import wrong_sort
from diagrammar.elaboration.values import Product
from diagrammar.errors import InputError
from diagrammar.grammar import syntax
from diagrammar.semantics.convex.domains import (
    UNIT,
    Domains,
    Part,
    Range,
    checked_domain,
    checked_range,
    width,
)
from diagrammar.topics.concepts.constraints import Constraints
from diagrammar.topics.concepts.values import Concept, as_domains, rational


def declare_domain(ctx: Context, statement: syntax.Declaration) -> None:
    name, body = definition(statement)
    axes: list[tuple[syntax.Expr, Range]]
    match body:
        case syntax.Bracket():
            axes = [(name, _ends(ctx, body))]
        case syntax.Call(function=syntax.Name(name="cube" | "simplex"), arguments=[_, *_]):
            axes = [(argument, UNIT) for argument in body.arguments]
        case syntax.Braces(items=[_, *_] as items) if all(
            isinstance(i, syntax.Pair) for i in items
        ):
            axes = [(i.key, _ends(ctx, i.value)) for i in items if isinstance(i, syntax.Pair)]
        case _:
            raise misshapen(statement)
    named = []
    for axis, ends in axes:
        if not isinstance(axis, syntax.Name):
            raise InputError("expected the name of a coordinate", axis, "as in `cube(r, g, b)`")
        named.append((axis.name, ends, axis))
    domain = checked_domain(name.name, named, syntax.callee(body) == "simplex", body)
    ctx.define(name, Product((domain,)))


def _ends(ctx: Context, node: syntax.Expr) -> Range:
    if not isinstance(node, syntax.Bracket) or node.brackets != "[]" or len(node.items) != 2:
        raise InputError("expected a closed interval", node, "such as `[0, 1]`")
    low, high = (ctx.scalar(item) for item in node.items)
    if any(getattr(end, "is_infinite", False) for end in (low, high)):
        raise InputError("a domain is bounded", node, "give it ends that are far enough apart")
    return checked_range(rational(low), rational(high), node)


def declare_concept(ctx: Context, statement: syntax.Declaration) -> None:
    if statement.dom:
        raise InputError("a concept has no inputs", statement.dom, "declare it with `relation`")
    _declare(ctx, statement, inputs=False)


def declare_relation(ctx: Context, statement: syntax.Declaration) -> None:
    _declare(ctx, statement, inputs=True)


def _declare(ctx: Context, statement: syntax.Declaration, inputs: bool) -> None:
    body, [name, *others] = statement.body, statement.names
    if body is None or others:
        raise misshapen(statement)
    if statement.type is None:
        if isinstance(body, syntax.Braces | syntax.Lambda):
            raise misshapen(statement)
        value = ctx.evaluate(body)
        if not isinstance(value, Concept) or (value.region.dom and not inputs):
            hint = f"say where it lies: `{statement.keyword.name} {name.name} : SPACE = …`"
            raise wrong_sort(body, value, f"a {statement.keyword.name}", hint)
        ctx.define(name, Concept(value.region, name.name, value.diagram))
        return
    dom, cod = _factors(ctx, statement.dom), _factors(ctx, statement.type)
    constraints = Constraints(ctx, sum(dom, ()), sum(cod, ()))
    if isinstance(body, syntax.Lambda):
        constraints.points = _points(body, [*dom, *cod])
        body = body.body
    items = body.items if isinstance(body, syntax.Braces) else [body]
    ctx.define(name, Concept(constraints.region(items), name.name))


def _factors(ctx: Context, node: syntax.Expr | None) -> list[Domains]:
    """The spaces of a product as it is written, but for the unit."""
    if node is None:
        return []
    is_product = isinstance(node, syntax.Chain) and {*node.operators} == {"*"}
    written = syntax.children(node) if is_product else [node]
    return [found for part in written if (found := as_domains(ctx.spaces(part), part))]


def _points(function: syntax.Lambda, factors: Sequence[Domains]) -> dict[str, Part]:
    names = [parameter.name for parameter in function.parameters]
    if len(names) != len(factors) or len({*names}) < len(names):
        message = f"`fun` needs {len(factors)} different names, one for each space in the type"
        raise InputError(message, function.parameters[0], "the outputs are named too")
    points, start = {}, 0
    for name, domains in zip(names, factors, strict=True):
        points[name] = Part(domains, range(start, start := start + width(domains)))
    return points
