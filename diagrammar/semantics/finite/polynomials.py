"""The entries of tables: integers, or flint polynomials over the integers.

A variable of a polynomial is a parameter, or any other part of a formula that is not arithmetic,
such as `exp(a)`. Equal polynomials are therefore equal numbers, but not always the reverse.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any, TypeAlias

from diagrammar.diagrams.spaces import Scalar
from diagrammar.errors import LimitError

Entry: TypeAlias = Any
"""An `int` or an `fmpz_mpoly`."""

TERMS = 10_000_000
"""The most terms that the polynomials of one table may have together."""

_EXPANDED_POWER = 64
_SHORT = 4

# A variable has one flint name for the life of the process, so rings can be joined by name.
_names: dict[Scalar, str] = {}
_variables: dict[str, Scalar] = {}


def _ring(names: Iterable[str]) -> Any:
    from flint import fmpz_mpoly_ctx

    return fmpz_mpoly_ctx.get(tuple(sorted(set(names))))


def ring_of(entries: Iterable[Entry]) -> Any:
    """The least ring that holds all of these, or None if they are integers."""
    rings = {entry.context() for entry in entries if not isinstance(entry, int)}
    return _ring(name for ring in rings for name in ring.names()) if rings else None


def into(ring: Any, entry: Entry) -> Entry:
    if isinstance(entry, int) or entry.context() is ring:
        return entry
    return entry.project_to_context(ring)


def terms(entry: Entry) -> int:
    return 1 if isinstance(entry, int) else len(entry)


def degrees(entry: Entry) -> Sequence[int]:
    return () if isinstance(entry, int) else [max(int(d), 0) for d in entry.degrees()]


def check_terms(count: int) -> None:
    if count > TERMS:
        raise LimitError(
            f"the polynomials would pass the limit of {TERMS:,} terms",
            hint="give some of the parameters values",
        )


def gcd(left: Entry, right: Entry) -> Entry:
    if isinstance(left, int):
        if isinstance(right, int):
            return math.gcd(left, right)
        left, right = right, left
    return left.gcd(left.context().constant(right) if isinstance(right, int) else right)


def divide(multiple: Entry, divisor: Entry) -> Entry:
    """An exact quotient."""
    if isinstance(multiple, int):
        return multiple // (divisor if isinstance(divisor, int) else int(divisor.coefficient(0)))
    return multiple / divisor


def lcm(entries: Iterable[Entry]) -> Entry:
    common: Entry = 1
    for entry in entries:
        if entry != common:
            common = _times(common, divide(entry, gcd(common, entry))) if common != 1 else entry
    return common


def product_terms(left: Entry, right: Entry) -> int:
    """A bound on the terms of a product."""
    count = terms(left) * terms(right)
    if isinstance(left, int) or isinstance(right, int) or count < 1000:
        return count
    pairs = zip(degrees(left), degrees(right), strict=True)
    return min(count, math.prod(a + b + 1 for a, b in pairs))


def _times(left: Entry, right: Entry) -> Entry:
    check_terms(product_terms(left, right))
    return left * right


def quotients(scalars: Sequence[Scalar]) -> list[tuple[Entry, Entry]]:
    """Each scalar as a numerator and a denominator, all in one ring."""
    formulas = {scalar for scalar in scalars if not isinstance(scalar, Fraction | int)}
    known: dict[Scalar, tuple[Entry, Entry]] = {}
    if formulas:
        variables = _variables_of(formulas)
        for variable in variables:
            _variables[_names.setdefault(variable, f"v{len(_names):07}")] = variable
        ring = _ring(_names[variable] for variable in variables)
        known = {v: (ring.gen(ring.variable_to_index(_names[v])), 1) for v in variables}
    return [
        scalar.as_integer_ratio()
        if isinstance(scalar, Fraction | int)
        else _quotient(scalar, known)
        for scalar in scalars
    ]


def _is_power(formula: Scalar) -> bool:
    return bool(formula.is_Pow and formula.exp.is_Integer and abs(formula.exp) <= _EXPANDED_POWER)


def _variables_of(formulas: Iterable[Scalar]) -> list[Scalar]:
    pending, seen, found = list(formulas), set(), []
    while pending:
        formula = pending.pop()
        if formula in seen or formula.is_Rational:
            continue
        seen.add(formula)
        if formula.is_Add or formula.is_Mul or _is_power(formula):
            pending += formula.args
        else:
            found.append(formula)
    return found


def _quotient(formula: Scalar, known: dict[Scalar, tuple[Entry, Entry]]) -> tuple[Entry, Entry]:
    if formula.is_Rational:
        return int(formula.p), int(formula.q)
    if formula not in known:
        top: Entry = 1
        bottom: Entry = 1
        if formula.is_Add:
            parts = [_quotient(part, known) for part in formula.args]
            bottom = lcm(below for _, below in parts)
            top = total([_times(above, divide(bottom, below)) for above, below in parts])
        elif formula.is_Mul:
            for part in formula.args:
                above, below = _quotient(part, known)
                top, bottom = _times(top, above), _times(bottom, below)
        else:
            above, below = _quotient(formula.base, known)[:: 1 if formula.exp > 0 else -1]
            for _ in range(abs(int(formula.exp))):
                top, bottom = _times(top, above), _times(bottom, below)
        known[formula] = top, bottom
    return known[formula]


def total(entries: Sequence[Entry]) -> Entry:
    """The sum, by halves: adding terms one at a time to a long polynomial is quadratic."""
    if len(entries) <= 8:
        return sum(entries)
    middle = len(entries) // 2
    return total(entries[:middle]) + total(entries[middle:])


def scalar(numerator: Entry, denominator: Entry = 1) -> Scalar:
    """The quotient in lowest terms, as a `Fraction` or a short, factored formula."""
    if isinstance(numerator, int) and isinstance(denominator, int):
        return Fraction(numerator, denominator)
    common = gcd(numerator, denominator)
    formula = _factored(divide(numerator, common)) / _factored(divide(denominator, common))
    return Fraction(int(formula.p), int(formula.q)) if formula.is_Rational else formula


def _factored(entry: Entry) -> Scalar:
    import sympy

    if isinstance(entry, int):
        return sympy.Integer(entry)
    constant, factors = entry.factor()
    parts = []
    for factor, power in factors:
        # Probabilities read better as `1 - a` than as `-(a - 1)`.
        if factor.coefficient(len(factor) - 1) < 0:
            factor, constant = -factor, constant * (-1) ** power
        parts.append(_irreducible(factor) ** int(power))
    return sympy.Mul(sympy.Integer(int(constant)), *parts)


def _irreducible(polynomial: Entry) -> Scalar:
    import sympy

    if len(polynomial) > _SHORT and (shifted := _product_plus_constant(polynomial)) is not None:
        return shifted
    variables = [_variables[name] for name in polynomial.context().names()]
    monomials = [
        sympy.Mul(
            sympy.Integer(int(coefficient)),
            *[v ** int(power) for v, power in zip(variables, powers, strict=True) if power],
        )
        for powers, coefficient in polynomial.terms()
    ]
    return sympy.Add(*monomials)


def _product_plus_constant(polynomial: Entry) -> Scalar | None:
    """Finds `c + f g …`, the form of a chain's powers, whose expansion is exponentially longer.

    A factor without the variable x divides the derivative by x, and leaves the remainder c.
    """
    import sympy
    from flint import fmpq_mpoly, fmpq_mpoly_ctx

    ring = polynomial.context()
    rationals = fmpq_mpoly_ctx.get(ring.names())
    variable = next(index for index, degree in enumerate(degrees(polynomial)) if degree)
    factors = [factor for factor, _ in polynomial.derivative(variable).factor()[1]]
    for factor in sorted(factors, key=len)[:_SHORT]:
        remainder = fmpq_mpoly(polynomial, rationals) % fmpq_mpoly(factor, rationals)
        if remainder.is_constant() and not remainder.is_zero() and len(factor) > 1:
            top, bottom = int(remainder.coefficient(0).p), int(remainder.coefficient(0).q)
            return sympy.Rational(top, bottom) + _factored(polynomial * bottom - top) / bottom
    return None


def only_parameters(polynomial: Entry) -> bool:
    """Whether its variables are independent, so that it is 0 only if it is written as 0."""
    used = zip(polynomial.context().names(), degrees(polynomial), strict=True)
    return all(_variables[name].is_Symbol for name, degree in used if degree)
