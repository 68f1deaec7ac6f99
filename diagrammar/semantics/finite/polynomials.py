"""The entries of tables: integers, or flint polynomials with rational coefficients.

A variable is a parameter, a linear form in parameters, or a part of a formula that is not
arithmetic, such as `exp(a)`. So equal polynomials are equal numbers, but not always the reverse.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeAlias

from diagrammar.errors import LimitError
from diagrammar.numbers.exact import Formula, Scalar, Symbol
from diagrammar.numbers.values import from_sympy, to_sympy

if TYPE_CHECKING:
    from flint import fmpq_mpoly_ctx

    from diagrammar.numbers.polynomials import Field

Ring: TypeAlias = "fmpq_mpoly_ctx | None"
"""None stands for the integers."""

Entry: TypeAlias = Any
"""An `int` or an `fmpq_mpoly`."""

TERMS = 5_000_000
"""The most terms that the polynomials of one table may have together."""

_MULTIPLIED_OUT = 64

# A variable has one flint name for the life of the process, so rings can be joined by name.
_names: dict[Scalar, str] = {}
_variables: dict[str, Formula] = {}
_shares: dict[str, tuple[Entry, Entry]] = {}


def _ring(names: Iterable[str]) -> fmpq_mpoly_ctx:
    from flint import fmpq_mpoly_ctx

    return fmpq_mpoly_ctx.get(tuple(sorted(set(names))))


def joined(rings: Iterable[Ring]) -> Ring:
    """The least ring that holds these."""
    distinct = {ring for ring in rings if ring is not None}
    return _ring(name for ring in distinct for name in ring.names()) if distinct else None


def ring_of(entries: Iterable[Entry]) -> Ring:
    return joined(entry.context() for entry in entries if not isinstance(entry, int))


def variables(ring: Ring) -> list[Formula]:
    return [] if ring is None else [_variables[name] for name in ring.names()]


def into(ring: Ring, entry: Entry) -> Entry:
    if ring is None or isinstance(entry, int) or entry.context() is ring:
        return entry
    positions = map(_positions(ring).__getitem__, entry.context().names())
    return entry.project_to_context(ring, dict(enumerate(positions)))


@lru_cache(maxsize=32)
def _positions(ring: fmpq_mpoly_ctx) -> dict[str, int]:
    """flint would list a large ring's names again for each entry."""
    return {name: position for position, name in enumerate(ring.names())}


def terms(entry: Entry) -> int:
    return 1 if isinstance(entry, int) else len(entry)


def bytes_of(entry: Entry) -> int:
    """About how much memory it takes, judged by its middle term."""
    if isinstance(entry, int) or len(entry) == 0:
        return 100
    bits = int(entry.coefficient(len(entry) // 2).height_bits())
    return 100 + len(entry) * (40 + int(entry.context().nvars()) + bits // 8)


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


def quotients(
    scalars: Sequence[Scalar], forms: Mapping[Symbol, Formula] | None = None
) -> list[tuple[Entry, Entry]]:
    """Each scalar as a numerator and a denominator, in one ring, with `forms` as coordinates."""
    formulas = dict.fromkeys(x for x in scalars if not isinstance(x, Fraction | int))
    known = _formula_quotients(formulas, forms or {}) if formulas else {}
    return [x.as_integer_ratio() if isinstance(x, Fraction | int) else known[x] for x in scalars]


def over_denominators(
    rows: Sequence[Mapping[int, Scalar]], width: int, forms: Mapping[Symbol, Formula] | None = None
) -> tuple[list[Entry], list[Entry]]:
    """The numerators of all the rows, and one denominator for each. Missing columns are 0."""
    pairs = iter(quotients([entry for row in rows for entry in row.values()], forms))
    numerators: list[Entry] = [0] * (len(rows) * width)
    denominators = []
    for index, row in enumerate(rows):
        entries = list(islice(pairs, len(row)))
        common = lcm([bottom for _, bottom in entries])
        for column, (top, bottom) in zip(row, entries, strict=True):
            numerators[index * width + column] = top * divide(common, bottom)
        denominators.append(common)
    return numerators, denominators


def share(formula: Scalar, part: Entry, whole: Entry) -> Entry:
    """The variable for a formula in [0, 1] that, times `whole`, is `part` at every point."""
    name = _names.setdefault(formula, f"v{len(_names):07}")
    _variables[name], _shares[name] = to_sympy(formula), (part, whole)
    return _ring([name]).gen(0)


def is_share(formula: Scalar) -> bool:
    return _names.get(formula) in _shares


def absorbed(entries: Sequence[Entry], ring: Ring) -> Sequence[Entry]:
    """The same values, with `part` for each product of a share and its `whole`."""
    if ring is None or not _shares:
        return entries
    shares = _shares_in(ring)
    return [_absorbed(entry, ring, shares) for entry in entries] if shares else entries


@lru_cache(maxsize=8)
def _shares_in(ring: fmpq_mpoly_ctx) -> list[tuple[int, Entry, Entry]]:
    """Each share's position, part and whole. They hold older variables, so the newest leads."""
    positions, found = _positions(ring), []
    for name in sorted(_shares.keys() & positions.keys(), reverse=True):
        part, whole = _shares[name]
        if set(whole.context().names()) <= positions.keys():
            found.append((positions[name], into(ring, part), into(ring, whole)))
    return found


def _absorbed(
    entry: Entry, ring: fmpq_mpoly_ctx, shares: Sequence[tuple[int, Entry, Entry]]
) -> Entry:
    if isinstance(entry, int):
        return entry
    degrees = entry.degrees()
    for position, part, whole in shares:
        while degrees[position] > 0:
            multiple, rest = divmod(entry, ring.gen(position))
            count, remainder = divmod(multiple, whole)
            if remainder != 0:
                break
            entry = rest + count * part
            degrees = entry.degrees()
    return entry


def _formula_quotients(
    formulas: Collection[Formula], forms: Mapping[Symbol, Formula]
) -> dict[Scalar, tuple[Entry, Entry]]:
    import sympy

    from diagrammar.numbers.polynomials import Field, indeterminates

    # A part that maps to itself is not entered, so `exp(a)` stays as it is.
    change, meanings = {part: part for part in indeterminates(formulas)}, {}
    for parameter in change.keys() & forms.keys():
        form, coordinate = forms[parameter], sympy.Dummy()
        change[parameter] = parameter + (coordinate - form) / form.coeff(parameter)
        meanings[coordinate] = form
    changed = {formula: formula.xreplace(change) if meanings else formula for formula in formulas}
    field = Field.of(changed.values())
    parts = [meanings.get(generator, generator) for generator in field.generators]
    names = [_names.setdefault(part, f"v{len(_names):07}") for part in parts]
    _variables.update(zip(names, parts, strict=True))
    ring, renaming = _ring(names), dict[str | int, str | int](enumerate(names))
    known: dict[Scalar, tuple[Entry, Entry]] = {}
    for formula in formulas:
        top, bottom = field.quotient(changed[formula])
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
    from diagrammar.numbers.polynomials import Quotient

    ring = (denominator if isinstance(numerator, int) else numerator).context()
    one = ring.constant(1)
    top, bottom = one * numerator, one * denominator
    common = top.gcd(bottom)
    formula = from_sympy(_field(ring).short(Quotient(top / common, bottom / common)))
    pairs = zip(variables(ring), top.degrees(), bottom.degrees(), strict=True)
    powers = [(len(x.args) - 1, int(max(m, n))) for x, m, n in pairs if x.is_Add]
    growth = math.prod(math.comb(others + degree, degree) for others, degree in powers)
    # Linear forms are multiplied out where that is cheap, so that all common factors cancel.
    return scalar(*quotients([formula])[0]) if 1 < growth <= _MULTIPLIED_OUT else formula


@lru_cache(maxsize=32)
def _field(ring: fmpq_mpoly_ctx) -> Field:
    from diagrammar.numbers.polynomials import Field

    return Field(variables(ring))


def vanishes(entry: Entry) -> bool:
    """Whether it is 0 as written, or once such variables as `sqrt(2)` have their meanings."""
    if isinstance(entry, int) or all(x.is_Symbol for x in variables(entry.context())):
        return bool(entry == 0)
    return bool(scalar(entry) == 0)
