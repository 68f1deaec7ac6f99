"""Vectors are lists of numbers, and matrices are lists of rows. Indices count from 1."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from operator import mul
from typing import Any

from diagrammar import limits
from diagrammar.elaboration.arguments import positional
from diagrammar.elaboration.context import Context
from diagrammar.elaboration.sorts import sort_of
from diagrammar.errors import InputError, LimitError, Span
from diagrammar.grammar import syntax
from diagrammar.numbers import operations
from diagrammar.numbers.exact import Scalar
from diagrammar.numbers.powers import power
from diagrammar.numbers.sizes import allowed
from diagrammar.numbers.values import infinite_sign, is_scalar, to_sympy


def shape(value: object, at: Span | None) -> tuple[int, ...]:
    """`()` for a number, `(n,)` for a vector, and `(rows, columns)` for a matrix."""
    if is_scalar(value):
        if infinite_sign(value):
            raise InputError("expected a finite number", at)
        return ()
    if not isinstance(value, list) or not value:
        found = "an empty list" if value == [] else sort_of(value)
        raise InputError(f"expected a number, a vector or a matrix, not {found}", at)
    inner, *others = {shape(entry, at) for entry in value}
    if others or len(inner) > 1:
        raise InputError("a matrix is a list of rows of numbers, all of one length", at)
    return (len(value), *inner)


def shape_text(size: tuple[int, ...]) -> str:
    return ("a number", "a vector of {}", "a {} by {} matrix")[len(size)].format(*size)


def chain(ctx: Context, node: syntax.Chain, operands: Sequence[Any]) -> object:
    if any(hasattr(operand, "probabilities") for operand in operands):
        from diagrammar.topics.continuous.distributions import combined

        return combined(ctx, node, operands)
    result = operands[0]
    for operator, part, operand in zip(
        node.operators, node.operands[1:], operands[1:], strict=True
    ):
        left, right = shape(result, node.operands[0]), shape(operand, part)
        if (
            (operator in "+-" and (left == right or not left or not right))
            or (operator in ("*", "/", "^") and not right and (operator != "^" or len(left) < 2))
            or (operator == "*" and not left)
        ):
            result = _entrywise(ctx, result, operator, operand)
        elif operator == "*" and left[-1] == right[0]:
            result = _product(result, operand)
        else:
            sides = f"{shape_text(left)} and {shape_text(right)}"
            raise InputError(f"`{operator}` cannot combine {sides}", part)
    return result


def _entrywise(ctx: Context, left: Any, operator: str, right: Any) -> Any:
    if isinstance(left, list) or isinstance(right, list):
        count = len(left if isinstance(left, list) else right)
        sides = (side if isinstance(side, list) else [side] * count for side in (left, right))
        return [_entrywise(ctx, x, operator, y) for x, y in zip(*sides, strict=True)]
    if operator == "/" and type(left) is type(right) is Fraction and right:
        return allowed(left / right)
    if operator in "+-":
        return operations.add([left, right if operator == "+" else -right], ctx.conditions)
    if operator == "*":
        return operations.multiply([left, right], ctx.conditions)
    return (operations.divide if operator == "/" else power)(left, right, ctx.conditions)


def _product(left: list[Any], right: list[Any]) -> Any:
    """A vector is a row on the left and a column on the right."""
    rows = left if isinstance(left[0], list) else [left]
    columns = zip(*right, strict=True) if isinstance(right[0], list) else [right]
    result = [
        list(row) for row in zip(*(_applied(rows, column) for column in columns), strict=True)
    ]
    entries = result if isinstance(right[0], list) else [entry for (entry,) in result]
    return entries if isinstance(left[0], list) else entries[0]


def _applied(rows: Sequence[Sequence[Scalar]], column: Sequence[Scalar]) -> list[Scalar]:
    rational = all(isinstance(entry, Fraction) for row in rows for entry in row)
    if rational and all(isinstance(entry, Fraction) for entry in column):
        return [allowed(sum(map(mul, row, column), Fraction(0))) for row in rows]
    from diagrammar.semantics.continuous.matrices import combinations

    formulas = combinations([[*map(to_sympy, row)] for row in rows], [*map(to_sympy, column)])
    return [allowed(formula) for formula in formulas]


def index(ctx: Context, base: object, indices: Sequence[object]) -> object:
    for position in indices:
        if not isinstance(base, list):
            raise InputError("too many indices", hint="a vector takes one, and a matrix two")
        if not isinstance(position, Fraction) or position not in range(1, len(base) + 1):
            raise InputError(f"an index here is a whole number from 1 to {len(base)}")
        base = base[int(position) - 1]
    return base


def _argument(ctx: Context, call: syntax.Call, rank: int) -> Any:
    (node,) = positional(call, 1)
    value = ctx.evaluate(node)
    if len(size := shape(value, node)) != rank:
        raise InputError(
            f"expected {('a vector', 'a matrix')[rank - 1]}, not {shape_text(size)}", node
        )
    return value


def transpose(ctx: Context, call: syntax.Call) -> object:
    return [list(column) for column in zip(*_argument(ctx, call, 2), strict=True)]


def diagonal(ctx: Context, call: syntax.Call) -> object:
    entries = _argument(ctx, call, 1)
    if len(entries) ** 2 > limits.TABLE_ENTRIES:
        raise LimitError(f"the matrix passes the limit of {limits.TABLE_ENTRIES:,} entries")
    return [
        [x if i == j else Fraction(0) for j in range(len(entries))] for i, x in enumerate(entries)
    ]
