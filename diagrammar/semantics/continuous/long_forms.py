"""Sums and integrals whose elementary forms would have too many terms to write out."""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction
from functools import cache, reduce
from math import factorial
from operator import add, mul

import sympy
from flint import fmpq, fmpz

from diagrammar.errors import NoValue
from diagrammar.numbers.exact import Formula
from diagrammar.numbers.logarithms import LogSum
from diagrammar.numbers.powers import from_log_sum
from diagrammar.numbers.values import to_sympy
from diagrammar.semantics.continuous import closed_forms
from diagrammar.semantics.continuous.incomplete import (
    EXACT_BITS,
    WRITTEN_TERMS,
    Certified,
    Incomplete,
)
from diagrammar.semantics.continuous.large import LogDensity
from diagrammar.semantics.continuous.partial_moments import by_families
from diagrammar.semantics.continuous.pieces import FACTORIAL
from diagrammar.semantics.continuous.quadrature import keep
from diagrammar.semantics.continuous.solving import Stuck
from diagrammar.semantics.continuous.variables import ZERO, Variable, oo

FEW_TERMS = 16
FORMULA_TERMS = 1_000
"""Up to this many terms, a written sum is worth its time, since it can be compared exactly."""

EXACT_TERMS = 2_000
"""And up to this many, if each is made of rationals and their logarithms."""


def shortened(body: Formula, x: Formula, low: Formula, high: Formula) -> Formula | None:
    """None if the usual rules are quick enough, or if there is no shorter way."""
    terms = _terms(body, x, low, high)
    if terms < FEW_TERMS:
        return None
    with suppress(Stuck):
        value = by_families(body, x, low, high)
        # A formula in the user's parameters is worth more written out.
        wires = terms > WRITTEN_TERMS and all(isinstance(y, Variable) for y in value.free_symbols)
        if terms > FORMULA_TERMS or wires or not value.free_symbols:
            return value
    if not x.is_integer or high == oo:
        return None
    if terms > WRITTEN_TERMS:
        with suppress(Stuck):
            return closed_forms.series(body, x, low, high)
    if body.free_symbols != {x} or not body.has(sympy.factorial, Certified):
        return None
    if WRITTEN_TERMS < terms <= EXACT_TERMS and not body.has(Certified):
        with suppress(Stuck):
            return _added_exactly(body, x, range(low, high + 1))
    if terms > FORMULA_TERMS:
        with suppress(NoValue):
            return keep(body, x, low, high)
    return None


def _added_exactly(body: Formula, x: Formula, counts: range) -> Formula:
    """A sum of rationals and their logarithms, as in an entropy, with no formula for each term."""
    scale, body = body.as_independent(x, as_Add=False)
    fraction, scale = scale.as_coeff_Mul()
    names = {part: sympy.Dummy() for part in body.atoms(sympy.log)}
    line = fraction * body.xreplace(names)

    @cache
    def column(formula: Formula) -> list[fmpq]:
        """Its value at each count. Sympy would take a millisecond for each."""
        if formula == x or formula.is_Rational:
            return [fmpq(k) if formula == x else fmpq(formula.p, formula.q) for k in counts]
        rows = list(zip(*map(column, formula.args), strict=True))
        if formula.is_Add or formula.is_Mul:
            return [reduce(add if formula.is_Add else mul, row) for row in rows]
        if formula.is_Pow and all(base != 0 or n >= 0 for base, n in rows):
            return [base ** _whole(n) for base, n in rows]
        if formula.func is sympy.factorial and all(n >= 0 for (n,) in rows):
            return [fmpq(factorial(_whole(n))) for (n,) in rows]
        raise Stuck

    def values(formula: Formula) -> list[Fraction]:
        common = fmpz(1)
        for value in column(formula):
            if (common := common.lcm(value.q)).bit_length() > EXACT_BITS:
                raise Stuck
        return [Fraction(int(value.p), int(value.q)) for value in column(formula)]

    # A term that is not linear in its logarithms has a slope that is no rational.
    pairs = [
        pair
        for part, name in names.items()
        for pair in zip(values(line.diff(name)), values(part.args[0]), strict=True)
    ]
    if any(argument <= 0 for _, argument in pairs):
        raise Stuck
    plain = sum(values(line.xreplace(dict.fromkeys(names.values(), ZERO))), Fraction(0))
    bits = to_sympy(from_log_sum(LogSum.of(pairs)))
    return to_sympy(scale * to_sympy(plain) + scale * sympy.log(2) * bits)


def _whole(n: fmpq) -> int:
    if n.q != 1 or abs(n) > FACTORIAL:
        raise Stuck
    return int(n.p)


def by_tails(body: Formula, x: Formula, low: Formula, high: Formula) -> Formula:
    """A count that another bounds, as in `a > b`, has an incomplete function for its sum."""
    if not x.is_integer:
        raise Stuck
    return by_families(body, x, low, high)


def _terms(body: Formula, x: Formula, low: Formula, high: Formula) -> Formula:
    """About how many terms the elementary form has."""
    if body.has(LogDensity) or any(f.has(x) and not x.is_integer for f in body.atoms(Incomplete)):
        return oo
    if x.is_integer:
        count = low if high == oo else high - low
        return count if count.is_Integer else ZERO
    exponents = (p.exp for p in body.atoms(sympy.Pow) if p.exp.is_Rational and p.base.has(x))
    degree = max(exponents, default=ZERO)
    return degree if degree > WRITTEN_TERMS else ZERO
