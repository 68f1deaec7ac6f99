"""The derivative at a point where the rules of calculus give none, as for `x * abs(x)` at 0."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction

import sympy

from diagrammar.errors import NoValue
from diagrammar.limits import OutOfWork
from diagrammar.numbers.exact import Scalar
from diagrammar.numbers.operations import absolute, add, divide
from diagrammar.numbers.ranges import range_of
from diagrammar.numbers.signs import order
from diagrammar.numbers.substitution import Substitution, substitute
from diagrammar.numbers.values import Undefined, from_sympy, infinite_sign, to_sympy
from diagrammar.watchdog import time_limit

_SECONDS = 2
_STEP = Fraction(1, 10**40)
_AGREEMENT = Fraction(1, 10**4)


def special_points(guards: Iterable[Scalar], x: sympy.Symbol) -> list[Fraction]:
    """The rational values of x at which one of the guards' polynomials is 0."""
    parts: set[sympy.Expr] = set()
    for guard in map(to_sympy, guards):
        parts |= {guard, *(test.lhs - test.rhs for test in guard.atoms(sympy.Rel))}
    polynomials = (p for p in parts if p.free_symbols == {x} and p.is_polynomial(x))
    roots = (root for p in polynomials for root in sympy.Poly(p, x).ground_roots())
    return sorted({from_sympy(root) for root in roots if root.is_Rational})


def slope_at(formula: sympy.Expr, x: sympy.Symbol, point: Fraction) -> Scalar | None:
    """The finite limit of the difference quotient, from each side that is in range, or None."""
    side, slopes = range_of(x), []
    with suppress(Undefined, NoValue, OutOfWork, NotImplementedError), time_limit(_SECONDS):
        value = substitute(formula, {x: point})
        for step, end in ((_STEP, side.high), (-_STEP, side.low)):
            if end is None or order(end, point) * step > 0:
                slopes.append(_one_sided(formula, x, point, value, step))
        if slopes and order(slopes[0], slopes[-1]) == 0:
            return slopes[0]
    return None


def _one_sided(
    formula: sympy.Expr, x: sympy.Symbol, point: Fraction, value: Scalar, step: Fraction
) -> Scalar:
    near, h = Substitution({x: point + step}), sympy.Dummy(positive=True)
    if infinite_sign(value):
        raise Undefined("an infinite value has no derivative")
    moved = h if step > 0 else -h
    rise = _branch(formula, near).xreplace({x: to_sympy(point) + moved}) - to_sympy(value)
    slope = from_sympy(sympy.limit(rise / moved, h, 0))
    # sympy's limit is a suspect, so a certified difference quotient must bear it out.
    quotient = divide(add([near.value(formula), -value]), step)
    finite = to_sympy(slope).is_real and not to_sympy(slope).has(sympy.Limit, sympy.AccumBounds)
    if not finite or order(absolute(add([quotient, -slope])), _AGREEMENT) > 0:
        raise Undefined("the formula has no derivative")
    return slope


def _branch(node: sympy.Expr, near: Substitution) -> sympy.Expr:
    """The smooth formula that this one is, round a point."""
    if not node.free_symbols or node.is_Symbol:
        return node
    if node.is_Piecewise:
        return _branch(next(value for value, test in node.args if near.test(test)), near)
    if node.func in (sympy.floor, sympy.ceiling):
        return to_sympy(near.value(node))
    if node.func in (sympy.Abs, sympy.Max, sympy.Min):
        options = [node.args[0], -node.args[0]] if node.func is sympy.Abs else node.args
        taken = (x for x in options if order(near.value(x), near.value(node)) == 0)
        return _branch(next(taken), near)
    if hasattr(node, "enclosure"):
        raise NoValue("a kept integral has no limits")
    return node.func(*(_branch(argument, near) for argument in node.args))
