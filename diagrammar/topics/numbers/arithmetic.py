"""The operators `+ - * / ^` on scalars, and the named constants."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from diagrammar.errors import InputError
from diagrammar.grammar.syntax import Chain, Expr, callee, walk
from diagrammar.numbers import operations
from diagrammar.numbers.exact import Scalar
from diagrammar.numbers.powers import power
from diagrammar.numbers.sizes import allowed
from diagrammar.numbers.values import infinite_sign, to_sympy

if TYPE_CHECKING:
    from diagrammar.elaboration.context import Context


CONSTANTS = {"oo": "oo", "pi": "pi", "π": "pi", "e": "E"}

_LOGARITHMIC = {"log", "ln", "log2", "D", "H", "I"}


def constant(name: str) -> Scalar | None:
    if name not in CONSTANTS:
        return None
    import sympy

    return to_sympy(getattr(sympy, CONSTANTS[name]))


def chain(ctx: Context, node: Chain, operands: Sequence[Scalar]) -> Scalar:
    operators = node.operators
    if operators == ["^"]:
        return power(operands[0], operands[1], ctx.conditions)
    if set(operators) <= {"+", "-"}:
        pairs = zip(["+", *operators], operands, strict=True)
        return operations.add([x if sign == "+" else -x for sign, x in pairs], ctx.conditions)
    if set(operators) <= {"*", "/"}:
        return _product(ctx, node, operands)
    stray = next(operator for operator in operators if operator not in "+-*/")
    hint = "divide with `/`" if stray == "\\" else ""
    raise InputError(f"`{stray}` is not an operation on numbers", node, hint)


def _product(ctx: Context, node: Chain, operands: Sequence[Scalar]) -> Scalar:
    if all(isinstance(operand, Fraction) and operand for operand in operands):
        total, *rest = operands
        for sign, x in zip(node.operators, rest, strict=True):
            total = allowed(total * x if sign == "*" else total / x)
        return total
    written = zip(node.operands, operands, strict=True)
    absorb = all(_from_logarithm(part) for part, value in written if infinite_sign(value))
    factors = [operands[0]]
    for operator, part, operand in zip(
        node.operators, node.operands[1:], operands[1:], strict=True
    ):
        if operator == "*":
            factors.append(operand)
            continue
        top = operations.multiply(factors, ctx.conditions, absorb)
        try:
            factors = [operations.divide(top, operand, ctx.conditions)]
        except InputError as error:
            error.at = part
            raise
    return operations.multiply(factors, ctx.conditions, absorb)


def _from_logarithm(node: Expr) -> bool:
    """Zero times an infinite logarithm is 0, as in 0 log 0. Zero times `oo` is undefined."""
    return any(callee(part) in _LOGARITHMIC for part in walk(node))
