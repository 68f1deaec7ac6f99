"""All the zeros of a map from the real line to itself.

A polynomial is factored. Otherwise the line is cut up until, on each part, interval arithmetic
shows that the map has no zero, or is monotone and changes sign.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import sympy
from flint import acb, arb, ctx, fmpq_poly

from diagrammar.errors import NoValue
from diagrammar.numbers.intervals import enclose
from diagrammar.numbers.ranges import Interval
from diagrammar.semantics.dynamics.algebras import (
    BALLS,
    FORMULAS,
    POLYNOMIALS,
    Irrational,
    rational,
)
from diagrammar.semantics.dynamics.maps import Map
from diagrammar.semantics.dynamics.roots import Root, certified
from diagrammar.semantics.dynamics.stability import BITS

PARTS = 3_000
_TESTED_PARTS = 200
_FORMULA_SLOTS = 80
_REACHES = (4, 32, 1 << 10, 1 << 16)
# Off centre, so that no cut falls on a round zero.
_CUT = 0.4871392


class Zeros(NamedTuple):
    """In increasing order. `complete` says that there is no other, and that the map has no jump."""

    roots: Sequence[Root]
    complete: bool


def zeros(residual: Map) -> Zeros:
    with suppress(Irrational):
        (polynomial,) = residual.values([fmpq_poly([0, 1])], POLYNOMIALS)
        if not polynomial:
            raise NoValue("there are infinitely many fixed points")
        with ctx.workprec(BITS):
            roots = [x for part, _ in polynomial.factor()[1] for x in _of_factor(residual, part)]
            return Zeros(sorted(roots, key=lambda root: root.found[0].mid()), True)
    reach = _reach(residual)
    brackets, covered = _brackets(residual, reach or _REACHES[-2])
    found = [_in_bracket(residual, *bracket) for bracket in sorted(brackets)]
    return Zeros([root for root in found if root], bool(reach) and covered and all(found))


def _of_factor(residual: Map, factor: fmpq_poly) -> Iterator[Root]:
    if factor.degree() > 2:
        roots: list[tuple[acb, int]] = factor.complex_roots()  # type: ignore[assignment]  # flint's stub
        balls = [z.real for z, _ in roots if z.imag.is_zero()]
        return (Root(residual, None, [ball], [ball]) for ball in balls)
    c, b, *rest = map(rational, factor.coeffs())
    values = [-c / b] if not rest else []
    for a in rest:
        if (square := b**2 - 4 * a * c) > 0:
            values = [(-b + sign * sympy.sqrt(square)) / (2 * a) for sign in (-1, 1)]
    return (Root(residual, (x,), found=[BALLS.number(x)]) for x in values)


def _reach(residual: Map) -> int | None:
    """A distance from 0 beyond which there is no zero."""
    if len(residual.tape.needed(residual.results)) > _FORMULA_SLOTS:
        return None
    x = sympy.Dummy(real=True)
    (formula,) = residual.values([x], FORMULAS)
    with suppress(NoValue):
        for reach in _REACHES:
            tails = (
                Interval(Fraction(reach), None, True),
                Interval(None, Fraction(-reach), False, True),
            )
            if all(enclose(formula, 64, {x: tail}).sign for tail in tails):
                return reach
    return None


def _sign(residual: Map, ball: arb) -> int:
    """0 if it is not certain."""
    (value,) = residual.values([ball], BALLS)
    return int(value > 0) - int(value < 0)


def _brackets(residual: Map, reach: int) -> tuple[list[tuple[float, float]], bool]:
    """Intervals with one zero each, and whether the rest of `[-reach, reach]` has none."""
    parts, brackets, covered = deque([(-float(reach), float(reach))]), [], True
    for _ in range(PARTS):
        if not parts:
            break
        low, high = parts.popleft()
        ball = arb(low).union(arb(high))
        (value,) = residual.values([ball], BALLS)
        if value > 0 or value < 0:
            continue
        if value.is_finite() and abs(residual.jacobian([ball], BALLS)[0][0]) > 0:
            turn = _sign(residual, arb(low)) * _sign(residual, arb(high))
            brackets += [(low, high)] * (turn < 0)
            if turn:
                continue
        if high - low < 1e-9 * (1 + abs(low)):
            covered = False
        else:
            cut = low + _CUT * (high - low)
            parts += [(low, cut), (cut, high)]
    return brackets, covered and not parts


def _in_bracket(residual: Map, low: float, high: float) -> Root | None:
    left, right, first = low, high, _sign(residual, arb(low))
    for _ in range(50):
        middle = (left + right) / 2
        if not (sign := _sign(residual, arb(middle))):
            break
        left, right = (middle, right) if sign == first else (left, middle)
    root = certified(residual, np.array([middle]))
    return root if root and low < root.found[0] < high else None


def throughout(test: Callable[[arb], bool], one: arb, other: arb) -> bool:
    """Whether the interval between two balls can be cut into parts that each pass the test."""
    parts = [(min(one.lower(), other.lower()), max(one.upper(), other.upper()))]
    for _ in range(_TESTED_PARTS):
        low, high = parts.pop()
        if not test(low.union(high)):
            cut = (low + _CUT * (high - low)).mid()
            parts += [(low, cut), (cut, high)]
        if not parts:
            return True
    return False


def signs_between(residual: Map, roots: Sequence[Root]) -> list[int]:
    """The map's sign before, between and after all of its zeros, or 0 where it is not certain."""
    with ctx.workprec(BITS):
        balls = [root.balls[0] for root in roots] or [arb(0)]
        inner = ((a + b) / 2 for a, b in pairwise(balls))
        return [_sign(residual, x) for x in (balls[0] - 1, *inner, balls[-1] + 1)]
