"""Rational points in the ranges of symbols, the same on every run."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from random import Random

import sympy

from diagrammar.numbers.exact import Formula
from diagrammar.numbers.ranges import range_of
from diagrammar.numbers.values import to_sympy
from diagrammar.semantics.continuous.variables import ONE, ZERO, ends, oo


def sample_points(symbols: Iterable[Formula], count: int) -> Iterator[dict[Formula, Formula]]:
    """Short numbers near the origin come first. With no symbols there is one point."""
    ordered, random = sorted(symbols, key=sympy.default_sort_key), Random(0)
    for attempt in range(count if ordered else 1):
        yield {x: _inside(x, random, 4 + attempt) for x in ordered}


def special_points(symbols: Iterable[Formula]) -> Iterator[dict[Formula, Formula]]:
    """Each symbol in turn at the ends of its range, at 0 and 1, and on the other side of 0."""
    (usual,) = sample_points(symbols, 1)
    for x, ordinary in usual.items():
        (low, high), within = ends(range_of(x)), range_of(x)
        for value in dict.fromkeys((low, high, ZERO, ONE, -ONE, -ordinary)):
            closed = (value == low and within.low_closed) or (value == high and within.high_closed)
            if value != ordinary and (closed or low < value < high):
                yield usual | {x: value}


def _inside(x: Formula, random: Random, parts: int) -> Formula:
    low, high = ends(range_of(x))
    share, reach = sympy.Rational(random.randrange(1, parts), parts), parts * parts // 4
    if low == -oo:
        low = -reach / sympy.S(2) if high == oo else high - reach
    point = low + share * (reach if high == oo else high - low)
    if not x.is_integer:
        return to_sympy(point)
    return low if range_of(x).low_closed and point < low + 1 else sympy.ceiling(point)
