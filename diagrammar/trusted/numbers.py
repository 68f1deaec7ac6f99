"""Replays a proof that a rational function is non-negative, or positive, on a box.

The proof factors the numerator and the denominator, and cuts the box into cells. On a cell, put
x = (low·u + high·v)/(u + v) for each side, with u, v ≥ 0: if no coefficient of the result is
negative, neither is the factor.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import product
from math import prod
from typing import Any, NamedTuple

from flint import fmpq, fmpq_poly

from diagrammar.errors import CertificateError
from diagrammar.numbers.parameters import range_of
from diagrammar.numbers.polynomials import Field
from diagrammar.numbers.ranges import Interval


class Factor(NamedTuple):
    """`cuts` is `()` for one cell, or `(axis, point, below, above)`. None leaves the sign open."""

    terms: Mapping[tuple[int, ...], Any]
    times: int
    cuts: Any


class Positivity(NamedTuple):
    """Up to a positive constant, the formula is the product of `above` over that of `below`."""

    parameters: tuple[Any, ...]
    above: tuple[Factor, ...]
    below: tuple[Factor, ...]


def check_positivity(formula: Any, strict: bool, proof: Positivity) -> None:
    """Raises `CertificateError` unless `formula >= 0`, or `> 0`, wherever it is defined."""
    _require(formula.free_symbols <= set(proof.parameters), "a parameter is missing")
    _require(len(set(proof.parameters)) == len(proof.parameters), "a parameter is repeated")
    field = Field(proof.parameters)
    top, bottom = field.quotient(formula)
    above, below = (
        prod((field.ring.from_dict(dict(f.terms)) ** f.times for f in side), start=field.one)
        for side in (proof.above, proof.below)
    )
    _require(not above.is_zero() and not below.is_zero(), "a factor is zero")
    _require((bottom % below).is_zero() and (bottom / below).is_constant(), "wrong denominator")
    _require((top % above).is_zero() and (top / above).is_constant(), "wrong numerator")
    _require(not top.is_zero(), "the formula is zero")
    scale = (top / above).leading_coefficient() * (bottom / below).leading_coefficient()
    _require(scale > 0, "the constant factor is negative")
    box = [range_of(parameter) for parameter in proof.parameters]
    # Where the formula is defined, its denominator is not zero.
    for side, positive in ((proof.above, strict), (proof.below, False)):
        for factor in side:
            if factor.times % 2 or positive:
                _check_cuts(factor.terms, box, positive, factor.cuts)


def _check_cuts(terms: Mapping[Any, Any], box: list[Interval], strict: bool, cuts: Any) -> None:
    _require(cuts is not None, "a factor's sign is not shown")
    if not cuts:
        _check_cell(terms, box, strict)
        return
    axis, point, below, above = cuts
    side = box[axis]
    inside = (side.low is None or side.low < point) and (side.high is None or point < side.high)
    _require(inside, "a cut lies outside its cell")
    lower = replace(side, high=point, high_closed=True)
    upper = replace(side, low=point, low_closed=True)
    for half, rest in ((lower, below), (upper, above)):
        _check_cuts(terms, [half if i == axis else s for i, s in enumerate(box)], strict, rest)


def _check_cell(terms: Mapping[Any, Any], box: Sequence[Interval], strict: bool) -> None:
    form, closed = dict(terms), {}
    for axis, side in enumerate(box):
        degree = max(powers[axis] for powers in terms)
        if degree:
            form = _homogenised(form, axis, side, degree)
            ends = [0] * side.low_closed + [degree] * side.high_closed
            closed.update({axis: ends} if ends else {})
    _require(all(coefficient >= 0 for coefficient in form.values()), "a coefficient is negative")
    if strict:
        # At a closed end, only the terms without u, or without v, are left.
        faces = {tuple(powers[axis] for axis in closed) for powers, c in form.items() if c > 0}
        _require(faces >= set(product(*closed.values())), "a factor may vanish")


def _homogenised(terms: Mapping[Any, Any], axis: int, side: Interval, degree: int) -> Any:
    """Puts x = top(t)/bottom(t) and clears the denominator. t runs from 0 to ∞ along the side."""
    _require(side.low is not None or side.high is not None, "a side has no end")
    low, high = _projective(side.low, -1), _projective(side.high, 1)
    top, bottom = fmpq_poly([low[0], high[0]]), fmpq_poly([low[1], high[1]])
    images = [(top**n * bottom ** (degree - n)).coeffs() for n in range(degree + 1)]
    form: dict[Any, Any] = {}
    for powers, coefficient in terms.items():
        for n, weight in enumerate(images[powers[axis]]):
            key = (*powers[:axis], n, *powers[axis + 1 :])
            form[key] = form.get(key, 0) + coefficient * weight
    return form


def _projective(end: Fraction | None, direction: int) -> tuple[Any, int]:
    return (direction, 0) if end is None else (fmpq(end.numerator, end.denominator), 1)


def _require(condition: object, fault: str) -> None:
    if not condition:
        raise CertificateError(fault)
