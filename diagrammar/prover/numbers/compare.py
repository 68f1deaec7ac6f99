"""The verdict on `left operator right`, for every point of the parameters' ranges.

The claim is made where the given comparisons hold and no scalar of `nonzero` is 0. If a side has no
value at such a point, the claim is not true.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fractions import Fraction

from diagrammar.basis import Basis
from diagrammar.display import Step
from diagrammar.errors import NoValue
from diagrammar.numbers.decimals import decimal_text
from diagrammar.numbers.exact import SIGNS, Comparison, Scalar
from diagrammar.numbers.operations import absolute, add
from diagrammar.numbers.signs import order
from diagrammar.numbers.text import display
from diagrammar.numbers.values import from_sympy, infinite_sign, is_constant
from diagrammar.verdict import Truth, Verdict, unconverted, unknown

TEX = {"==": "=", "!=": r"\ne", "<": "<", "<=": r"\le", ">": ">", ">=": r"\ge"}
_BY_SIGN = {-1: "<", 0: "==", 1: ">"}
_QUOTED_CHARACTERS = 120


def compare(
    left: Scalar,
    operator: str,
    right: Scalar,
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
    left, right = from_sympy(left), from_sympy(right)
    claims = _with_tolerance(left, operator, right, within)
    conditions = [*given, *((scalar, "!=", Fraction(0)) for scalar in dict.fromkeys(nonzero))]
    try:
        if not conditions and all(is_constant(a) and is_constant(b) for a, _, b in claims):
            return _of_constants(left, right, claims, within)
        from diagrammar.prover.numbers.parametric import decide

        return decide(claims, conditions, (left, right), skip_poles)
    except NoValue as cause:
        return unknown(str(cause))


def _with_tolerance(
    left: Scalar, operator: str, right: Scalar, within: Scalar | None
) -> list[Comparison]:
    if within is None:
        return [(left, operator, right)]
    within = from_sympy(within)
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


def _of_constants(
    left: Scalar, right: Scalar, claims: list[Comparison], within: Scalar | None
) -> Verdict:
    signs = [order(a, b) for a, _, b in claims]
    holds = all(sign in SIGNS[claim[1]] for sign, claim in zip(signs, claims, strict=True))
    basis = max((basis_of(a, b) for a, _, b in claims), key=list(Basis).index)
    if within is not None:
        tolerance = decimal_text(within) if isinstance(within, Fraction) else brief(within)
        reason = f"{sides_text(left, right)}, {'' if holds else 'not '}within {tolerance}"
    else:
        reason = sides_text(left, right) if signs[0] else f"both sides are {brief(right)}"

    def steps() -> Iterator[Step]:
        for (a, _, b), sign in zip(claims, signs, strict=True):
            yield comparison_step(a, _BY_SIGN[sign], b, basis_of(a, b))

    return unconverted(
        Truth.TRUE if holds else Truth.FALSE, reason, basis, steps, None if holds else {}
    )


def basis_of(left: Scalar, right: Scalar) -> Basis:
    """What `order(left, right)` rests on."""
    rational = isinstance(left, Fraction) and isinstance(right, Fraction)
    if rational or infinite_sign(left) or infinite_sign(right):
        return Basis.EXACT_ARITHMETIC
    from diagrammar.numbers.constants import decide_sign
    from diagrammar.numbers.values import to_sympy

    return decide_sign(to_sympy(left) - to_sympy(right))[1]


def sides_text(left: Scalar, right: Scalar) -> str:
    return f"the left side is {brief(left)} and the right side is {brief(right)}"


def brief(scalar: Scalar, decimals: bool = True) -> str:
    """A value's text, cut to fit in a sentence."""
    shown = display(scalar, decimals)
    if len(shown.text) <= _QUOTED_CHARACTERS:
        return shown.text
    return f"about {shown.number:.15g}" if shown.number else f"{shown.text[:60]}…"


def comparison_step(left: Scalar, operator: str, right: Scalar, reason: str) -> Step:
    a, b = display(left, decimals=False), display(right, decimals=False)
    return Step(f"{a.text} {operator} {b.text}", f"{a.latex} {TEX[operator]} {b.latex}", reason)
