"""The entries of tables: integers, or flint polynomials with rational coefficients.

A variable of a polynomial is a parameter, or any other part of a formula that is not arithmetic,
such as `exp(a)`. Equal polynomials are therefore equal numbers, but not always the reverse.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeAlias

from diagrammar.diagrams.spaces import Scalar
from diagrammar.errors import LimitError
from diagrammar.semantics.scalars.values import from_sympy

Entry: TypeAlias = Any
"""An `int` or an `fmpq_mpoly`."""

TERMS = 5_000_000
"""The most terms that the polynomials of one table may have together."""

# A variable has one flint name for the life of the process, so rings can be joined by name.
_names: dict[Scalar, str] = {}
_variables: dict[str, Scalar] = {}


def _ring(names: Iterable[str]) -> Any:
    from flint import fmpq_mpoly_ctx

    return fmpq_mpoly_ctx.get(tuple(sorted(set(names))))


def joined(rings: Iterable[Any]) -> Any:
    """The least ring that holds these. None stands for the integers."""
    distinct = set(rings) - {None}
    return _ring(name for ring in distinct for name in ring.names()) if distinct else None


def variables(ring: Any) -> list[Scalar]:
    return [_variables[name] for name in ring.names()]


def into(ring: Any, entry: Entry) -> Entry:
    if isinstance(entry, int) or entry.context() is ring:
        return entry
    return entry.project_to_context(ring)


def terms(entry: Entry) -> int:
    return 1 if isinstance(entry, int) else len(entry)


def product_terms(left: Entry, right: Entry) -> int:
    """About how many terms a product has. A term with a long coefficient counts as several."""
    count = terms(left) * terms(right)
    if isinstance(left, int) or isinstance(right, int) or count < 1000:
        return count
    pairs = zip(left.degrees(), right.degrees(), strict=True)
    dense = math.prod(int(a + b) + 1 for a, b in pairs)
    bits = sum(int(x.coefficient(len(x) // 2).height_bits()) for x in (left, right))
    return max(min(count, dense), count // 200) * (1 + bits // 256)


def check_terms(count: int) -> None:
    if count > TERMS:
        raise LimitError(
            f"the polynomials would pass the limit of {TERMS:,} terms",
            hint="give some of the parameters values",
        )


def times(left: Entry, right: Entry) -> Entry:
    check_terms(product_terms(left, right))
    return left * right


def gcd(left: Entry, right: Entry) -> Entry:
    if isinstance(left, int) and isinstance(right, int):
        return math.gcd(left, right)
    if isinstance(left, int) or isinstance(right, int):
        return right if left == 0 else left if right == 0 else 1
    return left.gcd(right)


def divide(multiple: Entry, divisor: Entry) -> Entry:
    """An exact quotient."""
    if isinstance(multiple, int) and isinstance(divisor, int):
        return multiple // divisor
    return multiple / divisor


def lcm(entries: Sequence[Entry]) -> Entry:
    if {*map(type, entries)} <= {int}:
        return math.lcm(*set(entries))
    common: Entry = 1
    for entry in entries:
        if entry != common:
            common = times(common, divide(entry, gcd(common, entry)))
    return common


def total(entries: Sequence[Entry]) -> Entry:
    """The sum, by halves: adding terms one at a time to a long polynomial is quadratic."""
    if len(entries) <= 8 or isinstance(entries[0], int):
        return sum(entries)
    middle = len(entries) // 2
    return total(entries[:middle]) + total(entries[middle:])


def quotients(scalars: Sequence[Scalar]) -> list[tuple[Entry, Entry]]:
    """Each scalar as a numerator and a denominator, all in one ring."""
    formulas = dict.fromkeys(x for x in scalars if not isinstance(x, Fraction | int))
    known = _formula_quotients(formulas) if formulas else {}
    return [x.as_integer_ratio() if isinstance(x, Fraction | int) else known[x] for x in scalars]


def _formula_quotients(formulas: Iterable[Scalar]) -> dict[Scalar, tuple[Entry, Entry]]:
    from diagrammar.semantics.scalars.polynomials import Field

    field = Field.of(formulas)
    names = [_names.setdefault(x, f"v{len(_names):07}") for x in field.generators]
    _variables.update(zip(names, field.generators, strict=True))
    ring, renaming = _ring(names), dict(enumerate(names))
    known = {}
    for formula in formulas:
        top, bottom = field.quotient(formula)
        if top.is_constant() and bottom.is_one():
            constant = sum(top.coeffs())
            known[formula] = int(constant.numerator), int(constant.denominator)
        else:
            below = 1 if bottom.is_one() else bottom.project_to_context(ring, renaming)
            known[formula] = top.project_to_context(ring, renaming), below
    return known


def scalar(numerator: Entry, denominator: Entry = 1) -> Scalar:
    """The quotient in lowest terms, as a `Fraction` or a short, factored formula."""
    if isinstance(numerator, int) and isinstance(denominator, int):
        return Fraction(numerator, denominator)
    from diagrammar.semantics.scalars.polynomials import Quotient

    ring = (denominator if isinstance(numerator, int) else numerator).context()
    one = ring.constant(1)
    top, bottom = one * numerator, one * denominator
    common = top.gcd(bottom)
    return from_sympy(_field(ring).short(Quotient(top / common, bottom / common)))


@lru_cache(maxsize=32)
def _field(ring: Any) -> Any:
    from diagrammar.semantics.scalars.polynomials import Field

    return Field(variables(ring))


def vanishes(entry: Entry) -> bool:
    """Whether it is 0 as written, or once such variables as `sqrt(2)` have their meanings."""
    if isinstance(entry, int) or all(x.is_Symbol for x in variables(entry.context())):
        return bool(entry == 0)
    return bool(scalar(entry) == 0)
