"""Interval arithmetic: bounds on the values that a formula takes where it is defined and finite.

Ends are exact `arb` points rounded outwards, and may be infinite, which a ball's cannot.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import reduce
from typing import Any, NamedTuple

import sympy
from flint import arb, ctx, fmpq

from diagrammar.errors import NoValue
from diagrammar.numbers.exact import Scalar
from diagrammar.numbers.parameters import Ranges
from diagrammar.numbers.ranges import Interval, range_of
from diagrammar.numbers.values import to_sympy

ZERO, ONE, UP, DOWN = arb(0), arb(1), arb.pos_inf(), arb.neg_inf()


class Bounds(NamedTuple):
    low: Any
    high: Any

    @property
    def sign(self) -> int | None:
        """The sign that all of its values share, if they do."""
        if self.low > 0 or self.high < 0:
            return 1 if self.low > 0 else -1
        return 0 if self.low == self.high else None

    @property
    def finite(self) -> bool:
        return bool(self.low.is_finite() and self.high.is_finite())

    @property
    def ball(self) -> Any:
        return self.low.union(self.high)


EVERYTHING = Bounds(DOWN, UP)


def enclose(scalar: Scalar, bits: int = 64, ranges: Ranges | None = None) -> Bounds:
    """Raises `NoValue` for a function that has no interval version. `ranges` narrows parameters."""
    known: dict[Any, Bounds] = {}

    def ends(interval: Interval) -> Bounds:
        low = DOWN if interval.low is None else bounds(to_sympy(interval.low)).low
        return Bounds(low, UP if interval.high is None else bounds(to_sympy(interval.high)).high)

    def bounds(node: Any) -> Bounds:
        if node not in known:
            if node.is_Symbol:
                known[node] = ends(ranges[node] if ranges and node in ranges else range_of(node))
            else:
                known[node] = _bounds(node, bounds, bits)
        return known[node]

    with ctx.workprec(bits):
        return bounds(to_sympy(scalar))


def _bounds(node: Any, bounds: Callable[[Any], Bounds], bits: int) -> Bounds:
    if node.is_Rational:
        return _around(arb(fmpq(node.p, node.q)))
    if node.is_Add:
        parts = [bounds(term) for term in node.args]
        low, high = (sum(ends, ZERO) for ends in zip(*parts, strict=True))
        return Bounds(_around(low).low, _around(high).high)
    if node.is_Mul:
        return _of_product(node, bounds)
    if node.is_Pow:
        return _power(bounds(node.base), node.exp, bounds(node.exp))
    if hasattr(node, "enclosure"):
        return EVERYTHING if node.free_symbols else _around(node.enclosure(bits))
    if isinstance(node, sympy.CRootOf) and node.is_real:
        error = Fraction(1, 2**bits)
        near = node.eval_rational(dx=to_sympy(error))
        return Bounds(bounds(near - to_sympy(error)).low, bounds(near + to_sympy(error)).high)
    if node in _CONSTANTS:
        return _around(_CONSTANTS[node]())
    if isinstance(node, sympy.Piecewise):
        return _hull(bounds(value) for value, _ in node.args)
    if node.func is sympy.cosh:
        return _increasing(sympy.cosh, _magnitude(bounds(node.args[0])))
    if node.func in _INCREASING:
        return _increasing(node.func, bounds(node.args[0]))
    if node.func in (sympy.Max, sympy.Min):
        best = max if node.func is sympy.Max else min
        return Bounds(*map(best, zip(*map(bounds, node.args), strict=True)))
    if node.func is sympy.Abs:
        return _magnitude(bounds(node.args[0]))
    if node.func in _ON_BALLS:
        arguments = [bounds(argument) for argument in node.args]
        if node.func in (sympy.sin, sympy.cos) and not arguments[0].finite:
            return Bounds(-ONE, ONE)
        return _around(_ON_BALLS[node.func](*(argument.ball for argument in arguments)))
    raise NoValue(f"`{node.func.__name__}` cannot be evaluated with an error bound")


def _of_product(node: Any, bounds: Callable[[Any], Bounds]) -> Bounds:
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


def _around(ball: Any) -> Bounds:
    return Bounds(ball.lower(), ball.upper()) if ball.is_finite() else EVERYTHING


def _hull(parts: Iterable[Bounds]) -> Bounds:
    lows, highs = zip(*parts, strict=True)
    return Bounds(min(lows), max(highs))


def _product(left: Bounds, right: Bounds) -> Bounds:
    def corner(x: Any, y: Any) -> Bounds:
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


def _power(base: Bounds, exponent: Any, power: Bounds) -> Bounds:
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


def _increasing(function: Any, of: Bounds) -> Bounds:
    on_balls, domain, image = _INCREASING[function]
    if of.high < domain.low or of.low > domain.high:
        raise NoValue(f"`{function.__name__}` has no real value here")
    low = _around(on_balls(of.low)).low if of.low > domain.low else image.low
    high = _around(on_balls(of.high)).high if of.high < domain.high else image.high
    return Bounds(max(low, image.low), min(high, image.high))


_POSITIVE, _UNIT, _QUARTER_TURNS = Bounds(ZERO, UP), Bounds(-ONE, ONE), _around(arb.pi() / 2).high
_ANGLES = Bounds(_QUARTER_TURNS.neg(exact=True), _QUARTER_TURNS)

# Each function with its domain, and bounds on its image.
_INCREASING: dict[Any, tuple[Callable[[Any], Any], Bounds, Bounds]] = {
    sympy.exp: (arb.exp, EVERYTHING, _POSITIVE),
    sympy.log: (arb.log, _POSITIVE, EVERYTHING),
    sympy.sqrt: (arb.sqrt, _POSITIVE, _POSITIVE),
    sympy.tanh: (arb.tanh, EVERYTHING, _UNIT),
    sympy.sinh: (arb.sinh, EVERYTHING, EVERYTHING),
    sympy.cosh: (arb.cosh, _POSITIVE, Bounds(ONE, UP)),
    sympy.erf: (arb.erf, EVERYTHING, _UNIT),
    sympy.asin: (arb.asin, _UNIT, _ANGLES),
    sympy.atan: (arb.atan, EVERYTHING, _ANGLES),
    sympy.floor: (arb.floor, EVERYTHING, EVERYTHING),
    sympy.ceiling: (arb.ceil, EVERYTHING, EVERYTHING),
    sympy.sign: (arb.sgn, EVERYTHING, _UNIT),
}

_ON_BALLS: dict[Any, Callable[..., Any]] = {
    sympy.sin: arb.sin,
    sympy.cos: arb.cos,
    sympy.tan: arb.tan,
    sympy.cot: arb.cot,
    sympy.acos: arb.acos,
    sympy.asinh: arb.asinh,
    sympy.acosh: arb.acosh,
    sympy.atanh: arb.atanh,
    sympy.erfc: arb.erfc,
    sympy.erfi: arb.erfi,
    sympy.gamma: arb.gamma,
    sympy.loggamma: arb.lgamma,
    sympy.Ei: arb.ei,
    sympy.factorial: lambda x: (x + 1).gamma(),
    sympy.binomial: lambda n, k: (n + 1).gamma() * (k + 1).rgamma() * (n - k + 1).rgamma(),
    sympy.beta: lambda x, y: x.gamma() * y.gamma() / (x + y).gamma(),
    sympy.polygamma: lambda n, x: x.digamma() if n.is_zero() else arb.nan(),
    sympy.lowergamma: lambda s, x: x.gamma_lower(s),
    sympy.uppergamma: lambda s, x: x.gamma_upper(s),
    sympy.expint: lambda s, x: x.expint(s),
    sympy.besseli: lambda n, x: x.bessel_i(n),
    sympy.besselk: lambda n, x: x.bessel_k(n),
}

_CONSTANTS: dict[Any, Callable[[], Any]] = {
    sympy.pi: arb.pi,
    sympy.E: arb.const_e,
    sympy.EulerGamma: arb.const_euler,
}
