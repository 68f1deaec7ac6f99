"""Reads the values of a model's wires, and formulas in them.

What concerns real spaces is imported where it is needed, as it loads sympy.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction

from diagrammar.diagrams.boxes import Value
from diagrammar.diagrams.spaces import FiniteSpace, RealSpace, Space
from diagrammar.diagrams.wiring import Wiring
from diagrammar.elaboration.context import Context
from diagrammar.elaboration.sorts import wrong_sort
from diagrammar.grammar import syntax
from diagrammar.numbers.values import from_sympy, is_scalar
from diagrammar.semantics.events import Expression
from diagrammar.semantics.finite.table import finite
from diagrammar.topics.kernels import points

_WIRES = "the wires that are bound"
"""A key of `ctx.locals`. In `mean((x - mean(x))^2)` the inner `x` must still be the wire."""

Reader = Callable[[Context, syntax.Expr], object]


def written_value(ctx: Context, node: syntax.Expr, space: Space) -> Value:
    """The value of a space that an expression spells or computes."""
    if isinstance(space, RealSpace):
        return value_in(space, ctx.evaluate(node), node)
    (listed,) = finite([space])
    return listed.values[points.written_position(ctx, node, listed)]


def value_in(space: Space, value: object, at: syntax.Expr | None = None) -> Value:
    if isinstance(space, RealSpace):
        from diagrammar.topics.continuous.points import coordinates_in

        numbers = tuple(map(from_sympy, coordinates_in(value, space, at)))
        return numbers[0] if len(numbers) == 1 else numbers
    (listed,) = finite([space])
    return listed.values[points.position_of(listed, value)]


def mentioned(ctx: Context, model: Wiring, node: syntax.Expr) -> set[str]:
    """The names of the wires that a formula reads. A bound variable hides a wire."""
    if isinstance(node, syntax.Name):
        hidden = node.name in ctx.locals and node.name not in _bound_wires(ctx)
        return {node.name} if node.name in model.names and not hidden else set()
    named = isinstance(node, syntax.Call) and syntax.callee(node)
    parts = node.arguments if isinstance(node, syntax.Call) and named else syntax.children(node)
    return {name for part in parts for name in mentioned(ctx, model, part)}


def _bound_wires(ctx: Context) -> list[str]:
    names = ctx.locals.get(_WIRES)
    return names if isinstance(names, list) else []


def operands_of(
    ctx: Context, model: Wiring, nodes: Sequence[syntax.Expr], read: Reader | None = None
) -> tuple[Expression, ...]:
    """Formulas that stand together, so that each may name the values of the wires of all."""
    names = [sorted(mentioned(ctx, model, node)) for node in nodes]
    spaces = model.spaces_of(w for group in names for name in group for w in model.names[name])
    inner = ctx
    for node in nodes:
        inner = points.with_values(inner, node, [s for s in spaces if isinstance(s, FiniteSpace)])

    def operand(node: syntax.Expr, names: list[str]) -> Expression:
        whole = _expression(inner, model, node, names, read or _comparable)
        if not isinstance(node, syntax.Chain) or not {*node.operators} <= {"+", "-"}:
            return whole._replace(spelling=syntax.value_spelling(node))
        terms = (
            _expression(inner, model, term, sorted(mentioned(ctx, model, term)), _SUMMANDS[sign])
            for sign, term in zip(["+", *node.operators], node.operands, strict=True)
        )
        return whole._replace(terms=tuple(terms))

    return tuple(map(operand, nodes, names))


def _expression(
    ctx: Context, model: Wiring, node: syntax.Expr, names: list[str], read: Reader
) -> Expression:
    groups = [model.names[name] for name in names]
    wires = tuple(wire for group in groups for wire in group)
    symbolic = any(isinstance(space, RealSpace) for space in model.spaces_of(wires))
    outer = ctx.bind({_WIRES: [*_bound_wires(ctx), *names]})

    def at(values: Sequence[object]) -> object:
        named = values
        if len(wires) > len(names):
            rest = iter(values)
            named = [next(rest) if len(g) == 1 else tuple(next(rest) for _ in g) for g in groups]
        inner = outer.bind(dict(zip(names, named, strict=True))) if names else outer
        if not symbolic:
            return read(inner, node)
        from diagrammar.semantics.continuous.values import variables_in
        from diagrammar.topics.continuous.points import defined

        with defined(inner, variables_in(values)) as everywhere:
            return read(everywhere, node)

    return Expression(wires, at)


def _comparable(ctx: Context, node: syntax.Expr) -> object:
    value = ctx.evaluate(node)
    if isinstance(value, Fraction | str | tuple) or is_scalar(value):
        return value
    if isinstance(value, list) or not isinstance(node, syntax.Name):
        raise wrong_sort(node, value, "a number")
    return value  # A function's name may also be that of a value.


_SUMMANDS: dict[str, Reader] = {"+": Context.scalar, "-": lambda ctx, node: -ctx.scalar(node)}
