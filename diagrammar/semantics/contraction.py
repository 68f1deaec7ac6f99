"""Contraction coefficients: the supremum of D(p ; k || q ; k) / D(p || q).

For total variation it is Dobrushin's, the greatest distance between two rows. For KL, χ² and
Hellinger it is one number: the maximum, over two rows P, Q and β in (0, 1), of the concave function
β(1 - β) Σ (P - Q)² / (βP + (1 - β)Q). At a fixed q, that of χ² is the squared maximal
correlation.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import combinations
from math import lcm
from typing import TypeVar

from flint import arb, arb_mat, ctx, fmpq

from diagrammar.errors import InputError, LimitError, NoValue
from diagrammar.numbers.enclosures import Enclosed, ball_of, exact
from diagrammar.numbers.exact import Scalar
from diagrammar.numbers.intervals import enclose
from diagrammar.numbers.normal_form import is_zero, simplified
from diagrammar.numbers.operations import HALF, add, divide, maximum, multiply
from diagrammar.numbers.polynomials import rational
from diagrammar.numbers.powers import power
from diagrammar.numbers.values import from_sympy, to_sympy
from diagrammar.semantics.correlation import squared_correlation
from diagrammar.semantics.divergences import ONE, ZERO, Rows, between, fractions, if_nonzero
from diagrammar.trusted.information.divergences import CHI2, HELLINGER, KL, TV, Divergence

Number = TypeVar("Number", fmpq, arb)

COMPARED_ENTRIES = 20_000_000
_TANGENTS = 8


def contraction(kind: Divergence, rows: Rows) -> Scalar:
    if kind not in (TV, KL, CHI2, HELLINGER):
        raise InputError("`contraction` is known for tv, kl, chi2 and hellinger")
    rows = list(dict.fromkeys(map(tuple, rows)))
    _allow(len(rows) * (len(rows) - 1) // 2 * len(rows[0]))
    pairs = list(combinations(range(len(rows)), 2))

    def masses(i: int, j: int) -> list[tuple[Scalar, Scalar]]:
        return list(zip(rows[i], rows[j], strict=True))

    if not (rational_rows := fractions(rows)):
        measure = partial(between, TV) if kind == TV else _of_pair
        return maximum([ZERO, *(measure(masses(i, j)) for i, j in pairs)])
    if kind == TV:
        return dobrushin(rational_rows)
    # A pair's coefficient is at most its total variation, and at most 1 - (Σ √(PQ))².
    balls = [[ball_of(entry) for entry in row] for row in rational_rows]
    roots = arb_mat([[entry.sqrt() for entry in row] for row in balls])
    overlaps = roots * roots.transpose()
    ceilings = (
        (min(distance, exact((1 - overlaps[pair] * overlaps[pair]).upper())), pair)
        for distance, pair in zip(_distances(rational_rows), pairs, strict=True)
    )
    found: list[Scalar] = [ZERO]
    least = ZERO
    for ceiling, pair in sorted(ceilings, reverse=True):
        if ceiling <= least:
            break
        if _stays_below(list(zip(*(balls[i] for i in pair), strict=True)), ball_of(least)):
            continue
        found.append(_of_pair(masses(*pair)))
        least = max(least, exact(enclose(found[-1]).low))
    return maximum(found)


def contraction_at(kind: Divergence, rows: Rows, prior: Sequence[Scalar]) -> Scalar:
    """The supremum over p alone, with the prior as q."""
    support = [(mass, row) for mass, row in zip(prior, rows, strict=True) if mass != 0]
    if kind == TV:
        _allow(len(rows) * len(support) * len(rows[0]))
        # Mass can move between two inputs if the prior gives either of them some.
        distances = [
            if_nonzero(add([m, n]), partial(between, TV, [*zip(one, other, strict=True)]), ZERO)
            for (m, one), (n, other) in combinations(zip(prior, rows, strict=True), 2)
            if m != 0 or n != 0
        ]
        return maximum([ZERO, *distances])
    if kind not in (CHI2, KL):
        raise InputError("with a prior, `contraction` is known for tv, chi2 and kl")
    low = squared_correlation(support)
    if kind == CHI2:
        return low
    high = contraction(KL, [row for _, row in support])
    # Where the correlation is 0 the output is independent of the input, so both values are 0.
    usual = to_sympy(low)
    if usual.is_Piecewise and usual.args[1].expr == 0:
        usual = usual.args[0].expr
    if is_zero(to_sympy(high) - usual):
        return low
    if to_sympy(high).free_symbols or to_sympy(low).free_symbols:
        raise NoValue("the KL contraction at a prior needs values for the parameters")

    def refine(bits: int) -> arb:
        return enclose(low, bits).ball.union(enclose(high, bits).ball)

    key = "contraction at a prior", *((mass, *row) for mass, row in support)
    return Enclosed("contraction", r"\eta", refine, max_bits=64, key=key)


def _allow(entries: int) -> None:
    if entries > COMPARED_ENTRIES:
        raise LimitError(f"comparing the rows passes the limit of {COMPARED_ENTRIES:,} entries")


def dobrushin(rows: Sequence[Sequence[Fraction]]) -> Fraction:
    return max(_distances(rows), default=ZERO)


def _distances(rows: Sequence[Sequence[Fraction]]) -> Iterator[Fraction]:
    """Total variation between each pair of rows, in integer arithmetic."""
    scales = [lcm(*(entry.denominator for entry in row)) for row in rows]
    weights = [[int(x * scale) for x in row] for row, scale in zip(rows, scales, strict=True)]
    for i, j in combinations(range(len(rows)), 2):
        m, n = scales[i], scales[j]
        gaps = (abs(p * n - q * m) for p, q in zip(weights[i], weights[j], strict=True))
        yield Fraction(sum(gaps), 2 * m * n)


def _of_pair(masses: list[tuple[Scalar, Scalar]]) -> Scalar:
    masses = [(p, q) for p, q in masses if p != 0 or q != 0]
    if len(masses) == 2:
        overlap = add([ONE, -between(HELLINGER, masses)])
        return from_sympy(simplified(to_sympy(add([ONE, -power(overlap, Fraction(2))]))))
    masses = [(p, q) for p, q in masses if p != q]
    if masses and not fractions(masses):
        return _of_symmetric_pair(masses)
    forth, back = (
        sorted((p, q) for p, q in fractions(m)) for m in (masses, [x[::-1] for x in masses])
    )
    return _maximum_of_le_cam(min(forth, back))


def _of_symmetric_pair(masses: list[tuple[Scalar, Scalar]]) -> Scalar:
    """If exchanging the rows only permutes the outputs, the maximum is at β = 1/2."""
    if Counter(masses) != Counter((q, p) for p, q in masses):
        raise NoValue("this contraction has no closed form; give the parameters values")
    terms = [
        if_nonzero(total, partial(divide, (p - q) ** 2, total), ZERO)
        if p != 0 and q != 0
        else total
        for p, q in masses
        for total in [add([p, q])]
    ]
    return multiply([HALF, add(terms)])


def _le_cam(entries: Sequence[tuple[Number, ...]], beta: Number) -> tuple[Number, Number]:
    """The concave function's value and slope, in rationals or on balls."""
    value = slope = 0 * beta
    rest = 1 - beta
    for p, q in entries:
        if p == 0 or q == 0:
            value, slope = value + rest * p + beta * q, slope + q - p
        else:
            mixed = beta * p + rest * q
            weight = (p - q) * (p - q) / mixed
            value += beta * rest * weight
            slope += weight * (q * rest * rest - p * beta * beta) / mixed
    return value, slope


def _stays_below(entries: Sequence[tuple[arb, ...]], level: arb) -> bool:
    """Whether a few tangents show that a pair of rows cannot beat this level."""
    beta = reach = arb(0.5)
    for _ in range(_TANGENTS):
        value, slope = _le_cam(entries, beta)
        if value + abs(slope) * reach < level:
            return True
        if value > level or slope.contains(0):
            return False
        reach /= 2
        beta += reach if slope > 0 else -reach
    return False


def _maximum_of_le_cam(masses: list[tuple[Fraction, Fraction]]) -> Scalar:
    entries = [(fmpq(*p.as_integer_ratio()), fmpq(*q.as_integer_ratio())) for p, q in masses]

    def curve(beta: Fraction) -> tuple[arb, arb]:
        return _le_cam([(arb(p), arb(q)) for p, q in entries], ball_of(beta))

    def bracket(bits: int) -> tuple[Fraction, Fraction]:
        low, high = ZERO, ONE
        for _ in range(bits // 2 + 8):
            slope = curve(middle := (low + high) / 2)[1]
            if slope.contains(0):
                return middle, middle
            low, high = (middle, high) if slope > 0 else (low, middle)
        return low, high

    def refine(bits: int) -> arb:
        with ctx.workprec(2 * bits + 32):
            low, high = bracket(bits)
            value, slope = curve(low)
            # A concave function lies below its tangent, and its maximum is in the bracket.
            return value.union(value + abs(slope) * ball_of(high - low or ONE))

    for end, outwards in ((0, -1), (1, 1)):
        value, slope = _le_cam(entries, fmpq(end))
        if slope * outwards >= 0:
            return from_sympy(rational(value))
    with ctx.workprec(200):
        guess = bracket(64)[0].limit_denominator(10_000)
        if curve(guess)[1].contains(0):
            value, slope = _le_cam(entries, fmpq(*guess.as_integer_ratio()))
            if slope == 0:
                return from_sympy(rational(value))
    return Enclosed("contraction", r"\eta", refine, max_bits=1024, key=("contraction", *masses))
