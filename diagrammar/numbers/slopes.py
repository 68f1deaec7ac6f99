"""The derivative at a point where the rules of calculus give none, as for `x * abs(x)` at 0."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction

import sympy

from diagrammar.errors import NoValue
from diagrammar.limits import OutOfWork
from diagrammar.numbers.asymptotics import limit_by_cases
from diagrammar.numbers.domains import choose, condition, may_be_infinite
from diagrammar.numbers.exact import Formula, Scalar, Symbol
from diagrammar.numbers.operations import multiply
from diagrammar.numbers.ranges import range_of
from diagrammar.numbers.signs import order
from diagrammar.numbers.substitution import substitute
from diagrammar.numbers.values import Undefined, fraction, from_sympy, to_sympy
from diagrammar.watchdog import time_limit

_SECONDS = 2


def special_points(guards: Iterable[Scalar], x: Symbol) -> list[Fraction]:
    """The rational values of x at which one of the guards' polynomials in x alone is 0."""
    parts: set[Formula] = set()
    for guard in map(to_sympy, guards):
        parts |= {guard, *(test.lhs - test.rhs for test in guard.atoms(sympy.Rel))}
    polynomials = (p for p in parts if p.free_symbols == {x} and p.is_polynomial(x))
    roots = (root for p in polynomials for root in sympy.Poly(p, x).ground_roots())
    return sorted({fraction(root) for root in roots if root.is_Rational})


def slope_at(formula: Formula, x: Symbol, point: Fraction) -> tuple[Scalar, Scalar] | None:
    """The limit of the difference quotient, with a guard in the other parameters, or None.

    The guard is 0 unless that limit is finite, and the same from each side that is in range.
    """
    ends = (1, range_of(x).high), (-1, range_of(x).low)
    sides = [side for side, end in ends if end is None or order(end, point) == side]
    with suppress(Undefined, NoValue, OutOfWork), time_limit(_SECONDS):
        value = substitute(formula, {x: point})
        if may_be_infinite(value) or not sides:
            return None
        quotient = (formula - to_sympy(value)) / (x - to_sympy(point))
        slopes, guards = zip(
            *(_finite(limit_by_cases(quotient, x, point, side)) for side in sides), strict=True
        )
        guard = choose(
            condition(slopes[0], "==", slopes[-1]), multiply([*dict.fromkeys(guards)]), 0
        )
        return None if guard == 0 else (slopes[0], guard)
    return None


def _finite(limit: Scalar) -> tuple[Scalar, Scalar]:
    """The formula without its infinite cases, and a guard that is 0 in those."""
    if isinstance(limit, Fraction) or not limit.is_Piecewise:
        return (Fraction(0), Fraction(0)) if may_be_infinite(limit) else (limit, Fraction(1))
    (then, test), (otherwise, _) = limit.args
    (first, first_guard), (second, second_guard) = (
        _finite(from_sympy(x)) for x in (then, otherwise)
    )
    value = (
        second if first_guard == 0 else first if second_guard == 0 else choose(test, first, second)
    )
    return value, choose(test, first_guard, second_guard)
