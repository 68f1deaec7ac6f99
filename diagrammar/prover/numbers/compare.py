"""The verdict on `left operator right`, for every point of the parameters' ranges.

The claim is made where the given comparisons hold and no scalar of `nonzero` is 0. If a side has no
value at such a point, the claim is not true.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fractions import Fraction

from diagrammar.basis import Oracle, weakest
from diagrammar.display import Step
from diagrammar.errors import NoValue
from diagrammar.numbers.decimals import decimal_text
from diagrammar.numbers.exact import SIGNS, Comparison, Scalar
from diagrammar.numbers.operations import absolute, add
from diagrammar.numbers.signs import basis_of, order
from diagrammar.numbers.text import brief
from diagrammar.numbers.values import from_sympy, infinite_sign, is_constant
from diagrammar.prover.numbers.wording import SIGN_OF_A_CONSTANT, comparison_step, sides_text
from diagrammar.trusted.numbers import Compared, by_arithmetic
from diagrammar.trusted.theorem import Hypotheses, believe
from diagrammar.verdict import Verdict, unknown

_BY_SIGN = {-1: "<", 0: "==", 1: ">"}


def compare(
    left: Scalar | int,
    operator: str,
    right: Scalar | int,
    *,
    within: Scalar | None = None,
    nonzero: Iterable[Scalar] = (),
    given: Iterable[Comparison] = (),
    skip_poles: bool = False,
) -> Verdict:
    """A false verdict's `certificate` is the point, as `{parameter: value}`.

    With `skip_poles`, the claim is made only where its formulas have values as they stand.
    Raises `Undefined` if there is no point at which to make the claim.
    """
    within = None if within is None else from_sympy(within)
    claim = Compared(from_sympy(left), operator, from_sympy(right), within)
    hypotheses = Hypotheses(tuple(given), tuple(dict.fromkeys(nonzero)))
    parts = _without_tolerance(claim)
    try:
        if not any(hypotheses) and all(is_constant(a) and is_constant(b) for a, _, b in parts):
            return _of_constants(claim, parts)
        from diagrammar.prover.numbers.parametric import decide

        return decide(claim, parts, hypotheses, skip_poles)
    except NoValue as cause:
        return unknown(str(cause))


def _without_tolerance(claim: Compared) -> list[Comparison]:
    """Unlike the checker's own reading, this one allows for infinite sides."""
    left, operator, right, within = claim.left, claim.operator, claim.right, claim.within
    if within is None:
        return [(left, operator, right)]
    if operator == "!=":
        if infinite_sign(left) or infinite_sign(right):
            return [(left, operator, right)]
        gap = absolute(add([left, -right]))
        if not is_constant(left) or not is_constant(right):
            from diagrammar.numbers.domains import choose, condition, may_be_infinite

            if may_be_infinite(left) and may_be_infinite(right):
                gap = choose(condition(left, "!=", right), gap, Fraction(0))
        return [(gap, ">", within)]
    sides = ["<=", ">="] if operator == "==" else [operator]
    return [(left, side, add([right, within if "<" in side else -within])) for side in sides]


def _of_constants(claim: Compared, parts: list[Comparison]) -> Verdict:
    left, right, within = claim.left, claim.right, claim.within
    signs = [order(a, b) for a, _, b in parts]
    if all(isinstance(x, Fraction | None) for x in (left, right, within)):
        theorem = by_arithmetic(claim)
    else:
        holds = all(sign in SIGNS[part[1]] for sign, part in zip(signs, parts, strict=True))
        basis = weakest(basis_of(a, b) for a, _, b in parts)
        theorem = believe(claim, holds, Oracle(SIGN_OF_A_CONSTANT, basis))
    if within is not None:
        tolerance = decimal_text(within) if isinstance(within, Fraction) else brief(within)
        reason = f"{sides_text(left, right)}, {'' if theorem.holds else 'not '}within {tolerance}"
    else:
        reason = sides_text(left, right) if signs[0] else f"both sides are {brief(right)}"

    def steps() -> Iterator[Step]:
        for (a, _, b), sign in zip(parts, signs, strict=True):
            yield comparison_step(a, _BY_SIGN[sign], b, basis_of(a, b))

    return Verdict(theorem, reason, steps, None if theorem.holds else {})
