"""Certified bounds on the tail of an integral or a series.

For `x >= T >= 1` a formula is bounded, part by part, by
`size * exp(rate (x - T)) * (x/T)^degree * (x!/T!)^order`.
"""

from __future__ import annotations

from fractions import Fraction
from math import prod
from typing import NamedTuple

import sympy
from flint import arb

from diagrammar.numbers.exact import Formula
from diagrammar.numbers.intervals import UP, Bounds, enclose
from diagrammar.numbers.ranges import Interval
from diagrammar.numbers.values import to_sympy
from diagrammar.semantics.continuous.incomplete import Incomplete
from diagrammar.semantics.continuous.large import LogDensity
from diagrammar.semantics.continuous.variables import Variable, oo

_LIPSCHITZ = (
    sympy.exp, sympy.sin, sympy.cos, sympy.sinh, sympy.cosh, sympy.tanh, sympy.atan, sympy.erf,
    sympy.Abs,
)  # fmt: skip
_SHARE = Variable("θ", Interval(Fraction(0), Fraction(1), True, True))


class Majorant(NamedTuple):
    size: arb
    rate: arb = arb(0)
    degree: arb = arb(0)
    order: arb = arb(0)


def _slowest(choices: list[Majorant]) -> Majorant:
    """The one that grows least."""
    finite = (choice for choice in choices if all(part.is_finite() for part in choice))
    return min(
        finite, key=lambda c: [*map(float, (c.order, c.rate, c.degree))], default=Majorant(UP)
    )


class Tail:
    """The part of the line from `start` on."""

    def __init__(self, x: Formula, start: int) -> None:
        self.x, self.start = x, start
        self.ranges = {x: Interval(Fraction(start), None, True)}

    def bound(self, formula: Formula) -> arb:
        """At least the integral of `|formula|`, and at least its sum over the whole numbers."""
        gammas = (f for f in formula.atoms(sympy.gamma) if f.has(self.x))
        found = self.majorant(formula.xreplace({f: sympy.factorial(f.args[0] - 1) for f in gammas}))
        if not found.order <= 0:
            return UP
        size, rate, degree, _ = self._of_order(found, arb(0))
        fall = -(rate + max(degree.upper(), arb(0)) / self.start)
        if fall > 0:
            total = size * (1 + 1 / fall)
        elif rate <= 0 and degree < -1:
            total = size * (1 + self.start / (-degree - 1))
        else:
            return UP
        return total.upper() if total.is_finite() else UP

    def _of_order(self, lower: Majorant, order: arb) -> Majorant:
        """With a higher order: log x! is convex, and its slope is at least log x."""
        gain = (order - lower.order) * arb(self.start).log()
        return lower._replace(rate=lower.rate - gain, order=order)

    def majorant(self, formula: Formula) -> Majorant:
        if formula == self.x:
            return Majorant(arb(self.start), degree=arb(1))
        if not formula.has(self.x):
            return self._by_range(formula)
        if isinstance(formula, Incomplete):
            return Majorant(arb(1))
        if isinstance(formula, LogDensity):
            return self.majorant(formula.written())
        if formula.func is sympy.loggamma and self._range(formula.args[0]).low >= 1:
            return self.majorant(formula.args[0] ** 2)
        if formula.is_Add or formula.is_Mul:
            return self._combined(formula)
        base, power = formula.as_base_exp()
        if not base.has(self.x) and self._range(base).low > 0:
            return self._exponential(power * sympy.log(base))
        if formula.is_Pow and not power.has(self.x) and (sign := self._range(power).sign):
            inner = self.majorant(base) if sign > 0 else self._reciprocal(base)
            times = abs(self._range(power).ball)
            return Majorant(inner.size**times, *(part * times for part in inner[1:]))
        if (shift := self._factorial_shift(formula)) is not None:
            size = arb(self.start + shift + 1).gamma()
            return Majorant(size, degree=arb(max(shift, 0)), order=arb(1))
        plain = self._by_range(formula)
        if formula.func is sympy.log and not plain.size.is_finite():
            return self.majorant(self._logarithm(formula.args[0]))
        if formula.func is sympy.Abs:
            return self.majorant(formula.args[0])
        return plain

    def _factorial_shift(self, formula: Formula) -> int | None:
        """The whole number `c`, if the formula is `(x + c)!` and `x + c` is at least 1."""
        shift = formula.args[0] - self.x if formula.func is sympy.factorial else sympy.nan
        return int(shift) if shift.is_Integer and self.start + shift >= 1 else None

    def _combined(self, formula: Formula) -> Majorant:
        if formula.is_Add:
            terms = [*map(self.majorant, formula.args)]
            order = max(term.order.upper() for term in terms)
            sizes, *growths = zip(*(self._of_order(term, order) for term in terms), strict=True)
            return Majorant(
                sum(sizes, arb(0)), *(max(part.upper() for part in parts) for parts in growths)
            )
        factors = sympy.Mul.make_args(sympy.powsimp(formula, combine="exp"))
        sizes, *growths = zip(*map(self.majorant, factors), strict=True)
        return Majorant(prod(sizes, start=arb(1)), *(sum(parts, arb(0)) for parts in growths))

    def _exponential(self, exponent: Formula) -> Majorant:
        exponent = exponent.xreplace({f: f.written() for f in exponent.atoms(LogDensity)})
        choices = [self._by_polynomial(exponent)]
        if not exponent.is_polynomial(self.x) and self._continuous(exponent):
            choices += self._by_slope(exponent)
        return _slowest(choices)

    def _continuous(self, formula: Formula) -> bool:
        """Whether it is surely the integral of its derivative."""
        if formula == self.x or not formula.has(self.x):
            return True
        whole = formula.is_Pow and formula.exp.is_Integer and formula.exp > 0
        if not (formula.is_Add or formula.is_Mul or whole or isinstance(formula, _LIPSCHITZ)):
            on_positives = formula.is_Pow or formula.func in (sympy.log, sympy.loggamma)
            if not (on_positives and self._range(formula.args[0]).low > 0):
                return False
        return all(map(self._continuous, formula.args))

    def _by_slope(self, exponent: Formula) -> list[Majorant]:
        """Majorants of `exp(g)`, from the greatest values of `g'` and of `x g'`."""
        start = Interval(Fraction(self.start), Fraction(self.start), True, True)
        size = enclose(exponent, 128, {self.x: start}).high.exp()
        # The digamma function lies between log z - 1/z and log z.
        slope = exponent.diff(self.x).replace(
            sympy.polygamma, lambda _, z: sympy.log(z) - _SHARE / z
        )
        rate, degree = (self._range(f).high for f in (slope, sympy.expand_mul(self.x * slope)))
        return [Majorant(size, rate), Majorant(size, degree=degree)]

    def _by_polynomial(self, exponent: Formula) -> Majorant:
        terms = sympy.Add.make_args(sympy.expand_mul(exponent, deep=False))
        polynomial = sympy.Add(*(term for term in terms if term.is_polynomial(self.x)))
        rest = self._range(sympy.Add(*(t for t in terms if not t.is_polynomial(self.x)))).high
        shifted = sympy.Poly(polynomial.xreplace({self.x: self.x + self.start}), self.x)
        line = [self._range(c).high for c in reversed(shifted.all_coeffs())] + [arb(0)]
        if not rest < UP or any(c > 0 for c in line[2:]):
            return Majorant(UP)
        return Majorant((line[0] + rest).exp(), line[1])

    def _reciprocal(self, base: Formula) -> Majorant:
        """A majorant of `1 / base`."""
        if base.is_polynomial(self.x):
            degree = sympy.degree(base, self.x)
            size = self._by_range(1 / sympy.expand(base / self.x**degree)).size
            return Majorant(size / arb(self.start) ** int(degree), degree=arb(-int(degree)))
        if (shift := self._factorial_shift(base)) is not None and shift >= 0:
            return Majorant(arb(self.start + shift + 1).rgamma(), order=arb(-1))
        if shift is not None:
            # 1/(x - c)! is at most x^c/x!.
            size = arb(self.start) ** -shift * arb(self.start + 1).rgamma()
            return Majorant(size, degree=arb(-shift), order=arb(-1))
        if base.is_Add and all(self._range(term).low >= 0 for term in base.args):
            best = _slowest([self.majorant(1 / term) for term in base.args])
            if best.size.is_finite():
                return best
        return self._by_range(1 / base)

    def _logarithm(self, of: Formula) -> Formula:
        """A formula with no logarithm of `x` in it, whose majorant bounds `|log(of)|`."""
        base, power = of.as_base_exp()
        if of.func is sympy.factorial and self._range(of.args[0]).low >= 1:
            return to_sympy(of.args[0] ** 2)
        if (within := self._range(of)).low > 0 and within.finite:
            return to_sympy(sympy.Abs(sympy.log(of), evaluate=False))
        if (of.is_Add or of.is_Mul) and all(self._range(part).low >= 0 for part in of.args):
            return to_sympy(sympy.Add(len(of.args), *map(self._logarithm, of.args)))
        if power != 1 and self._range(base).low >= 0:
            return to_sympy(sympy.Abs(power, evaluate=False) * self._logarithm(base))
        if within.low >= 1:
            return to_sympy(16 * of ** sympy.Rational(1, 16))
        return oo

    def _by_range(self, formula: Formula) -> Majorant:
        within = self._range(formula)
        return Majorant(abs(within.ball).upper() if within.finite else UP)

    def _range(self, formula: Formula) -> Bounds:
        if formula.has(sympy.oo):
            return Bounds(-UP, UP)
        factorials = (f for f in formula.atoms(sympy.factorial) if f.has(self.x))
        from_one = Interval(Fraction(1), None, True)
        large = {f: Variable("Γ", from_one) for f in factorials if self._range(*f.args).low >= 1}
        return enclose(formula.xreplace(large), 64, self.ranges)
