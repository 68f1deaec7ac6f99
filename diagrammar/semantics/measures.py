"""Divergence, entropy and mutual information of tables. A table with inputs gives its worst row's.

Both are Perrone's: I(x; y | z) = D(p(x, y, z) || p(z) p(x|z) p(y|z)), and H(x | z) = I(x; x | z).
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from fractions import Fraction
from typing import Any

from diagrammar.diagrams.spaces import Scalar
from diagrammar.errors import InputError, NoValue
from diagrammar.semantics.divergences import KL, ONE, ZERO, Divergence, between, if_nonzero, plogp
from diagrammar.semantics.finite import polynomials
from diagrammar.semantics.finite.polynomials import Entry
from diagrammar.semantics.finite.table import ARBITRARY, Table
from diagrammar.semantics.scalars.logarithms import LogSum
from diagrammar.semantics.scalars.operations import add, divide, maximum, multiply
from diagrammar.semantics.scalars.values import display, infinity

Key = Callable[[int], Hashable]
"""The value of some wires, as a function of a table's column."""


def require_markov(table: Table) -> Table:
    if table.arbitrary:
        raise NoValue(ARBITRARY)
    for row, whole in enumerate(table.denominators):
        total = polynomials.total(table.weights(row))
        if total != whole and not _is_one(mass := polynomials.scalar(total, whole)):
            raise InputError(
                f"this needs a Markov kernel, but a row sums to {display(mass).text}",
                hint="`normalise` it first",
            )
    return table


def _is_one(mass: Scalar) -> bool:
    if isinstance(mass, Fraction):
        return mass == 1
    from diagrammar.semantics.scalars.normal_form import is_zero

    return is_zero(mass - 1)


def divergence(kind: Divergence, first: Table, second: Table) -> Scalar:
    def of_row(row: int) -> Scalar:
        if kind == KL and first.ring is None and second.ring is None:
            return _relative_entropy(first.weights(row), second.weights(row))
        return between(kind, list(zip(first.row(row), second.row(row), strict=True)))

    return maximum([of_row(row) for row in _distinct(first, second)])


def information(kind: Divergence, table: Table, x: Key, y: Key | None, z: Key) -> Scalar:
    """I(x; y | z), or H(x | z) if `y` is None."""
    return maximum([_of_row(kind, table, row, x, y, z) for row in _distinct(table)])


def _distinct(*tables: Table) -> Iterator[int]:
    """Skips the rational rows that repeat an earlier one."""
    seen = set()
    for row in range(len(tables[0].denominators)):
        if len(tables[0].denominators) > 1 and all(table.ring is None for table in tables):
            key = tuple(tuple(table.weights(row)) for table in tables)
            if key in seen:
                continue
            seen.add(key)
        yield row


def _relative_entropy(ps: Any, qs: Any) -> Scalar:
    weights: dict[int, int] = defaultdict(int)
    for p, q in zip(ps, qs, strict=True):
        if p:
            if not q:
                return infinity()
            weights[p] += p
            weights[q] -= p
    whole = sum(ps)
    weights[whole] -= whole
    weights[sum(qs)] += whole
    return LogSum(weights, whole).scalar()


def _of_row(kind: Divergence, table: Table, row: int, x: Key, y: Key | None, z: Key) -> Scalar:
    whole, other = table.denominators[row], y or x
    cells = [
        (x(column), other(column), z(column), weight)
        for column, weight in enumerate(table.weights(row))
        if weight != 0
    ]
    joint = _margin(((a, b, c), weight) for a, b, c, weight in cells)
    left = _margin(((a, c), weight) for (a, _, c), weight in joint.items())
    right = _margin(((b, c), weight) for (_, b, c), weight in joint.items())
    given = _margin((c, weight) for (_, c), weight in left.items())
    if kind == KL:
        signed = ((1, joint), (1, given), (-1, left), (-1, right))
        return _shannon([(sign, w) for sign, margin in signed for w in margin.values()], whole)

    def independent(a: Hashable, b: Hashable, c: Hashable) -> Scalar:
        if table.ring is None:
            return Fraction(left[a, c] * right[b, c], given[c] * whole)
        first, second, base = (
            polynomials.scalar(w, whole) for w in (left[a, c], right[b, c], given[c])
        )
        return if_nonzero(base, lambda: divide(multiply([first, second]), base), ZERO)

    masses = [(polynomials.scalar(w, whole), independent(*cell)) for cell, w in joint.items()]
    # The cells that the joint law misses, as one.
    missed = add([ONE, *(-q for _, q in masses)])
    if not isinstance(missed, Fraction):
        from diagrammar.semantics.scalars.polynomials import factored
        from diagrammar.semantics.scalars.values import from_sympy

        missed = from_sympy(factored(missed))
    return between(kind, [*masses, (ZERO, missed)], dominated=True)


def _margin(weighted: Iterator[tuple[Any, Entry]]) -> dict[Any, Entry]:
    totals: dict[Any, Entry] = defaultdict(int)
    for key, weight in weighted:
        totals[key] += weight
    return totals


def _shannon(signed: list[tuple[int, Entry]], whole: Entry) -> Scalar:
    """Σ ± p log p over the masses p = weight / whole. The signed weights sum to 0."""
    if all(isinstance(entry, int) for entry in (whole, *(weight for _, weight in signed))):
        return LogSum(_margin((weight, sign * weight) for sign, weight in signed), whole).scalar()
    counts = _margin((polynomials.scalar(weight, whole), sign) for sign, weight in signed)
    return add([multiply([Fraction(n), plogp(p, p)]) for p, n in counts.items() if n])
