"""Sends a comparison to the prover for its sort."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from diagrammar.diagrams.spaces import Scalar
from diagrammar.diagrams.terms import Term
from diagrammar.document.diagrams import terms
from diagrammar.document.values import Comparable, is_scalar, sort_of
from diagrammar.errors import InputError
from diagrammar.grammar import syntax
from diagrammar.verdict import Basis, Truth, Verdict, all_of

if TYPE_CHECKING:
    from diagrammar.document.context import Context

# A quick look at the text spares walking every long equation.
_MAY_MEASURE = re.compile(r"\b[IHD]\b")


def decide(ctx: Context, node: syntax.Comparison) -> Verdict:
    if any(mentions_information(part) for part in (node, *ctx.suffixes.get("given", ()))):
        from diagrammar.document.information import claims

        return claims.decide(ctx, node)
    return compare_values(ctx, node)


def mentions_information(node: syntax.Expr) -> bool:
    return bool(_MAY_MEASURE.search(node.text)) and any(
        syntax.callee(part) in ("I", "H", "D") for part in syntax.walk(node)
    )


def compare_values(ctx: Context, node: syntax.Comparison) -> Verdict:
    """Evaluate every side, and compare the values."""
    from diagrammar.document.expressions import evaluate

    sides = [evaluate(ctx, operand) for operand in node.operands]
    if all(isinstance(side, Term | terms.Sketch) for side in sides):
        from diagrammar.document.equations import claims

        return claims.decide(ctx, node, terms.parallel_arrows(node.operands, sides, True))
    for reason in filter(None, node.reasons):
        raise InputError("`by` names a rule between diagrams", reason, "remove it")
    return all_of(
        _compare(ctx, left, operator, right)
        for left, operator, right in zip(sides, node.operators, sides[1:], strict=False)
    )


def constraints(ctx: Context) -> Iterator[tuple[Scalar, str, Scalar]]:
    """The `given` claims, as comparisons between scalars."""
    for claim in ctx.given:
        if not isinstance(claim, syntax.Comparison):
            raise InputError("expected a comparison after `given`", claim, "such as `a <= 1/2`")
        sides = [ctx.scalar(operand) for operand in claim.operands]
        yield from zip(sides, claim.operators, sides[1:], strict=False)


def _compare(ctx: Context, left: object, operator: str, right: object) -> Verdict:
    if is_scalar(left) and is_scalar(right):
        from diagrammar.prover.numbers.compare import compare

        given = list(constraints(ctx))
        return compare(left, operator, right, within=ctx.within, nonzero=ctx.nonzero, given=given)
    for side in (left, right):
        if isinstance(side, Comparable):
            return side.compare(ctx, left, operator, right)
    if operator == "==" and isinstance(left, tuple | list) and isinstance(right, tuple | list):
        if len(left) != len(right) or not left:
            raise InputError(f"the sides have {len(left)} and {len(right)} entries")
        return all_of(_compare(ctx, a, "==", b) for a, b in zip(left, right, strict=True))
    if operator in ("==", "!=") and isinstance(left, str) and isinstance(right, str):
        truth = Truth.TRUE if (left == right) == (operator == "==") else Truth.FALSE
        return Verdict(truth, f"the values are {left} and {right}", Basis.EXACT_ARITHMETIC)
    raise InputError(f"`{operator}` cannot compare {sort_of(left)} with {sort_of(right)}")
