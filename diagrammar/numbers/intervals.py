"""Interval arithmetic: bounds on the values that a formula takes where it is defined and finite.

Ends are exact `arb` points rounded outwards, and may be infinite, which a ball's cannot.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import partial, reduce
from typing import NamedTuple

import sympy
from flint import arb, ctx, fmpq

from diagrammar.errors import NoValue
from diagrammar.numbers.balls import ON_BALLS
from diagrammar.numbers.evaluation import Evaluator
from diagrammar.numbers.exact import Formula, Scalar
from diagrammar.numbers.parameters import Ranges
from diagrammar.numbers.ranges import range_of
from diagrammar.numbers.values import to_sympy

ZERO, ONE, UP, DOWN = arb(0), arb(1), arb.pos_inf(), arb.neg_inf()


class Bounds(NamedTuple):
    low: arb
    high: arb

    @property
    def sign(self) -> int | None:
        """The sign that all of its values share, if they do."""
        if self.low > 0 or self.high < 0:
            return 1 if self.low > 0 else -1
        return 0 if self.low == self.high else None

    @property
    def finite(self) -> bool:
        return self.low.is_finite() and self.high.is_finite()

    @property
    def ball(self) -> arb:
        return self.low.union(self.high)


EVERYTHING = Bounds(DOWN, UP)


def enclose(scalar: Scalar | int, bits: int = 64, ranges: Ranges | None = None) -> Bounds:
    """Raises `NoValue` for a function that has no interval version. `ranges` narrows parameters."""
    with ctx.workprec(bits):
        return _Intervals(bits, ranges or {}).value(to_sympy(scalar))


def _sum(*parts: Bounds) -> Bounds:
    low, high = (sum(ends, ZERO) for ends in zip(*parts, strict=True))
    return Bounds(_around(low).low, _around(high).high)


def _on_balls(function: object, *arguments: Bounds) -> Bounds:
    if function in (sympy.sin, sympy.cos) and not arguments[0].finite:
        return _UNIT
    return _around(ON_BALLS[function](*(argument.ball for argument in arguments)))


def _of_product(node: Formula, bounds: Callable[[Formula], Bounds]) -> Bounds:
    """Near u = 0, u log u is bounded as a whole, since its second factor is not."""
    plain = reduce(_product, map(bounds, node.args))
    logs = [x for x in node.args if x.func is sympy.log and not bounds(x).low.is_finite()]
    if plain.finite or len(logs) != 1:
        return plain
    (u,) = logs[0].args
    top = bounds(u).high
    at_top = _around(top * top.log())
    least = at_top.low if top * arb.const_e() < 1 else _around(-1 / arb.const_e()).low
    whole = Bounds(least, max(at_top.high, ZERO))
    for cofactor in (node / logs[0] / u, -(node / logs[0] / -u)):
        low, high = _product(whole, bounds(cofactor))
        plain = Bounds(max(plain.low, low), min(plain.high, high))
    return plain


def _around(ball: arb) -> Bounds:
    return Bounds(ball.lower(), ball.upper()) if ball.is_finite() else EVERYTHING


def _hull(parts: Iterable[Bounds]) -> Bounds:
    lows, highs = zip(*parts, strict=True)
    return Bounds(min(lows), max(highs))


def _product(left: Bounds, right: Bounds) -> Bounds:
    def corner(x: arb, y: arb) -> Bounds:
        if x.is_zero() or y.is_zero():
            return Bounds(ZERO, ZERO)
        if x.is_finite() and y.is_finite():
            return _around(x * y)
        return Bounds(UP, UP) if (x > 0) == (y > 0) else Bounds(DOWN, DOWN)

    return _hull(corner(x, y) for x in left for y in right)


def _magnitude(of: Bounds) -> Bounds:
    if of.low >= 0:
        return of
    low, high = of.high.neg(exact=True), of.low.neg(exact=True)
    return Bounds(low, high) if low >= 0 else Bounds(ZERO, max(high, of.high))


def _reciprocal(of: Bounds) -> Bounds:
    if of.low < 0 < of.high or of.sign == 0:
        return EVERYTHING
    low = _around(1 / of.high).low if of.high.is_finite() else ZERO
    return Bounds(low, _around(1 / of.low).high if of.low.is_finite() else ZERO)


def _power(base: Bounds, exponent: Formula, power: Bounds) -> Bounds:
    if exponent.is_Integer:
        n = abs(int(exponent))
        low, high = base if n % 2 else _magnitude(base)
        raised = Bounds(_around(low**n).low, _around(high**n).high)
        return raised if exponent > 0 else _reciprocal(raised)
    if base.low < 0 and not exponent.is_Rational:
        # A whole exponent gives a negative base a value too.
        largest = _power(_magnitude(base), exponent, power).high
        return Bounds(largest.neg(exact=True), largest)
    if exponent is sympy.S.Half:
        return _increasing(sympy.sqrt, base)
    return _increasing(sympy.exp, _product(power, _increasing(sympy.log, base)))


def _increasing(function: type, of: Bounds) -> Bounds:
    on_balls, (domain, image) = ON_BALLS[function], _INCREASING[function]
    if of.high < domain.low or of.low > domain.high:
        raise NoValue(f"`{function.__name__}` has no real value here")
    low = _around(on_balls(of.low)).low if of.low > domain.low else image.low
    high = _around(on_balls(of.high)).high if of.high < domain.high else image.high
    return Bounds(max(low, image.low), min(high, image.high))


_POSITIVE, _UNIT, _QUARTER_TURNS = Bounds(ZERO, UP), Bounds(-ONE, ONE), _around(arb.pi() / 2).high
_ANGLES = Bounds(_QUARTER_TURNS.neg(exact=True), _QUARTER_TURNS)

# Each function with its domain, and bounds on its image.
_INCREASING: dict[type, tuple[Bounds, Bounds]] = {
    sympy.exp: (EVERYTHING, _POSITIVE),
    sympy.log: (_POSITIVE, EVERYTHING),
    sympy.sqrt: (_POSITIVE, _POSITIVE),
    sympy.tanh: (EVERYTHING, _UNIT),
    sympy.sinh: (EVERYTHING, EVERYTHING),
    sympy.cosh: (_POSITIVE, Bounds(ONE, UP)),
    sympy.erf: (EVERYTHING, _UNIT),
    sympy.asin: (_UNIT, _ANGLES),
    sympy.atan: (EVERYTHING, _ANGLES),
    sympy.floor: (EVERYTHING, EVERYTHING),
    sympy.ceiling: (EVERYTHING, EVERYTHING),
    sympy.sign: (EVERYTHING, _UNIT),
}


class _Intervals(Evaluator[Bounds]):
    refusal = "`{}` cannot be evaluated with an error bound"
    functions: Mapping[object, Callable[..., Bounds]] = {
        **{function: partial(_on_balls, function) for function in ON_BALLS},
        **{function: partial(_increasing, function) for function in _INCREASING},
        sympy.Add: _sum,
        sympy.Abs: _magnitude,
        sympy.cosh: lambda of: _increasing(sympy.cosh, _magnitude(of)),
        sympy.Max: lambda *parts: Bounds(*map(max, zip(*parts, strict=True))),
        sympy.Min: lambda *parts: Bounds(*map(min, zip(*parts, strict=True))),
    }

    def __init__(self, bits: int, ranges: Ranges) -> None:
        super().__init__({})
        self.bits, self.ranges = bits, ranges

    def compute(self, node: Formula) -> Bounds:
        if node.is_Rational:
            return _around(arb(fmpq(node.p, node.q)))
        if node.is_Symbol:
            side = self.ranges[node] if node in self.ranges else range_of(node)
            return self._between(side.low, side.high)
        if node.is_Mul:
            return _of_product(node, self.value)
        if node.is_Pow:
            return _power(self.value(node.base), node.exp, self.value(node.exp))
        if hasattr(node, "enclosure"):
            return EVERYTHING if node.free_symbols else _around(node.enclosure(self.bits))
        if node.func is sympy.CRootOf and node.is_real:
            error = to_sympy(Fraction(1, 2**self.bits))
            near = node.eval_rational(dx=error)
            return self._between(near - error, near + error)
        if node.func is sympy.Piecewise:
            return _hull(self.value(value) for value, _ in node.args)
        return super().compute(node)

    def _between(self, low: Scalar | None, high: Scalar | None) -> Bounds:
        return Bounds(
            DOWN if low is None else self.value(to_sympy(low)).low,
            UP if high is None else self.value(to_sympy(high)).high,
        )
