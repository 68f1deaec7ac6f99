"""Sums and integrals whose elementary forms would have too many terms to write out."""

from __future__ import annotations

from contextlib import suppress

import sympy

from diagrammar.errors import NoValue
from diagrammar.semantics.continuous import closed_forms
from diagrammar.semantics.continuous.incomplete import WRITTEN_TERMS, Certified, Incomplete
from diagrammar.semantics.continuous.large import LogDensity
from diagrammar.semantics.continuous.partial_moments import by_families
from diagrammar.semantics.continuous.quadrature import keep
from diagrammar.semantics.continuous.solving import Stuck
from diagrammar.semantics.continuous.variables import Expr, Variable, oo

FEW_TERMS = 16
FORMULA_TERMS = 1_000
"""Up to this many terms, a written sum is worth its time, since it can be compared exactly."""


def shortened(body: Expr, x: Expr, low: Expr, high: Expr) -> Expr | None:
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
    costly = body.free_symbols == {x} and body.has(sympy.factorial, Certified)
    if costly and terms > (WRITTEN_TERMS if _irrational(body, x) else FORMULA_TERMS):
        with suppress(NoValue):
            return keep(body, x, low, high)
    return None


def by_tails(body: Expr, x: Expr, low: Expr, high: Expr) -> Expr:
    """A count that another bounds, as in `a > b`, has an incomplete function for its sum."""
    if not x.is_integer:
        raise Stuck
    return by_families(body, x, low, high)


def _terms(body: Expr, x: Expr, low: Expr, high: Expr) -> Expr:
    """About how many terms the elementary form has."""
    if body.has(LogDensity) or any(f.has(x) and not x.is_integer for f in body.atoms(Incomplete)):
        return oo
    if x.is_integer:
        count = low if high == oo else high - low
        return count if count.is_Integer else 0
    powers = (p.exp for p in body.atoms(sympy.Pow) if p.exp.is_Rational and p.base.has(x))
    degree = max(powers, default=0)
    return degree if degree > WRITTEN_TERMS else 0


def _irrational(body: Expr, x: Expr) -> bool:
    """Whether the terms have logarithms or roots, so that they would not add up to a fraction."""
    roots = (p for p in body.atoms(sympy.Pow) if p.exp.is_Rational and not p.exp.is_Integer)
    return any(part.has(x) for part in (*body.atoms(sympy.log), *roots))
