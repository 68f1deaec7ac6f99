"""Elaborates spaces, their products and intervals."""

from __future__ import annotations

from collections import Counter
from fractions import Fraction
from typing import TYPE_CHECKING

from diagrammar import limits
from diagrammar.diagrams.spaces import FiniteSpace, RealSpace, Space, Spaces
from diagrammar.elaboration.sorts import wrong_sort
from diagrammar.elaboration.values import Product
from diagrammar.errors import InputError, LimitError, did_you_mean
from diagrammar.grammar import syntax
from diagrammar.numbers.ranges import Interval
from diagrammar.verdict import Truth

if TYPE_CHECKING:
    from diagrammar.elaboration.context import Context

_NUMBER_SPACES = {
    "real": (Interval(), False),
    "integer": (Interval(), True),
    "natural": (Interval(Fraction(0), None, True, False), True),
}


class _Unnamed(dict[str, Space]):
    """Spaces written in place, as in `real -> real`, which are the same when spelt the same."""


def spaces_of(ctx: Context, node: syntax.Expr) -> Spaces:
    if _is_literal(ctx, node):
        spelling = " ".join(node.text.split())
        unnamed, key = ctx.scope.state(_Unnamed), spelling.replace(" ", "").strip("()")
        if key not in unnamed:
            unnamed[key] = new_space(ctx, node, spelling)
        return (unnamed[key],)
    match node:
        case syntax.Number(value=1):
            return ()
        case syntax.Chain(operators=["^"], operands=[base, exponent]):
            factor, count = spaces_of(ctx, base), ctx.whole_number(exponent)
            _check_width(max(len(factor), 1) * count, node)
            return factor * count
        case syntax.Chain(operators=operators) if set(operators) == {"*"}:
            spaces: list[Space] = []
            for operand in node.operands:
                spaces += spaces_of(ctx, operand)
                _check_width(len(spaces), node)
            return tuple(spaces)
        case syntax.Name(name=name) if ctx.scope.get(name) is None and name not in ctx.scope.failed:
            known = [
                key for key, d in ctx.scope.definitions.items() if isinstance(d.value, Product)
            ]
            hint = did_you_mean(name, [*known, *_NUMBER_SPACES]) or f"declare it: `space {name}`"
            raise InputError(f"unknown space `{name}`", node, hint)
        case syntax.Name() | syntax.Attribute():
            value = ctx.evaluate(node)
            if not isinstance(value, Product):
                raise wrong_sort(node, value, "a space")
            return value.spaces
    raise InputError("expected a space", node, "such as `X`, `X * Y`, `{a, b}`, `1..6` or `real`")


def declared_spaces(ctx: Context, node: syntax.Expr, name: str) -> Spaces:
    """The right side of `space NAME = …`: a new space, or a name for a product of old ones."""
    return (new_space(ctx, node, name),) if _is_literal(ctx, node) else spaces_of(ctx, node)


def _is_literal(ctx: Context, node: syntax.Expr) -> bool:
    match node:
        case syntax.Braces() | syntax.Bracket() | syntax.Chain(operators=[".."]):
            return True
        case syntax.Negation(operand=syntax.Chain(operators=[".."])):
            return True
        case syntax.Name(name=name):
            return name in _NUMBER_SPACES and ctx.scope.get(name) is None
        case syntax.Chain(operators=["^"], operands=[syntax.Name() | syntax.Bracket() as base, _]):
            return _is_literal(ctx, base)
    return False


def new_space(ctx: Context, node: syntax.Expr, name: str) -> Space:
    label = ctx.label
    match node:
        case syntax.Braces():
            return FiniteSpace(name, _listed_values(node), label=label)
        case _ if ends := _whole_ends(ctx, node):
            if ends[1] - ends[0] >= limits.SPACE_VALUES:
                message = f"the space passes the limit of {limits.SPACE_VALUES:,} values"
                raise LimitError(message, node)
            return FiniteSpace(name, tuple(map(str, range(ends[0], ends[1] + 1))), label=label)
        case syntax.Chain(operands=[base, exponent]):
            dimension = ctx.whole_number(exponent, least=1)
            _check_width(dimension, node)
        case _:
            base, dimension = node, 1
    numbers, integer = range_of(ctx, base)
    return RealSpace(name, numbers, dimension, integer, label=label)


def _listed_values(node: syntax.Braces) -> tuple[str, ...]:
    values = []
    for item in node.items:
        spelling = syntax.value_spelling(item)
        if spelling is None:
            raise InputError("expected a value", item, 'put any other name in "quotes"')
        values.append(spelling)
    if not values:
        raise InputError("a space needs at least one value", node, "such as `{yes, no}`")
    value, count = Counter(values).most_common(1)[0]
    if count > 1:
        second = node.items[values.index(value, values.index(value) + 1)]
        raise InputError(f"`{value}` is listed twice", second, "remove one")
    return tuple(values)


def _whole_ends(ctx: Context, node: syntax.Expr) -> tuple[int, int] | None:
    """The ends of `1..6`, or of `-1..1`, whose sign the grammar puts outside."""
    match node:
        case syntax.Chain(operators=[".."], operands=[first, last]):
            low, high = ctx.scalar(first), ctx.scalar(last)
        case syntax.Negation(operand=syntax.Chain(operators=[".."], operands=[first, last])):
            low, high = -ctx.scalar(first), ctx.scalar(last)
        case _:
            return None
    whole = all(isinstance(end, Fraction) and end.denominator == 1 for end in (low, high))
    if not whole or low > high:
        raise InputError("a range runs upwards between whole numbers", node, "such as `1..6`")
    return low.numerator, high.numerator


def _check_width(width: int, node: syntax.Expr) -> None:
    if width > limits.DIAGRAM_SIZE:
        raise LimitError(f"the product passes the limit of {limits.DIAGRAM_SIZE:,} wires", node)


def range_of(ctx: Context, node: syntax.Expr) -> tuple[Interval, bool]:
    """A range of numbers, and whether it has only the whole ones."""
    if isinstance(node, syntax.Name) and node.name in _NUMBER_SPACES:
        return _NUMBER_SPACES[node.name]
    if ends := _whole_ends(ctx, node):
        return Interval(Fraction(ends[0]), Fraction(ends[1]), True, True), True
    return _interval(ctx, node), False


def _interval(ctx: Context, node: syntax.Expr) -> Interval:
    if not isinstance(node, syntax.Bracket) or len(node.items) != 2:
        raise InputError("expected an interval", node, "such as `[0, 1]` or `(0, oo)`")
    low, high = (ctx.scalar(item) for item in node.items)
    for item, end in zip(node.items, (low, high), strict=True):
        if getattr(end, "free_symbols", None):
            raise InputError("the end of an interval is a constant", item, "use `given a <= b`")
    low_closed, high_closed = node.brackets[0] == "[", node.brackets[1] == "]"
    low_infinite, high_infinite = (bool(getattr(end, "is_infinite", False)) for end in (low, high))
    operator = "<=" if low_closed and high_closed and not (low_infinite or high_infinite) else "<"
    from diagrammar.prover.numbers.compare import compare

    if compare(low, operator, high).truth is not Truth.TRUE:
        raise InputError("the interval is empty", node, "write its lower end first")
    return Interval(
        None if low_infinite else low,
        None if high_infinite else high,
        low_closed and not low_infinite,
        high_closed and not high_infinite,
    )
