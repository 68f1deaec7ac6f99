"""Comparing a closed form with Arb's quadrature, at special values of its symbols and others."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

import sympy

from diagrammar.errors import LimitError, NoValue
from diagrammar.limits import OutOfWork
from diagrammar.numbers.exact import Formula
from diagrammar.numbers.intervals import enclose
from diagrammar.numbers.values import Undefined
from diagrammar.semantics.continuous.pieces import Piece, substituted
from diagrammar.semantics.continuous.points import sample_points, special_points
from diagrammar.semantics.continuous.quadrature import keep
from diagrammar.semantics.continuous.variables import ONE
from diagrammar.watchdog import time_limit

BITS = 24
SECONDS = 0.25


def instances(
    value: Formula, body: Formula, low: Formula, high: Formula, x: Formula, others: int
) -> Iterator[tuple[Formula, Formula, Formula, Formula]]:
    """The first four arguments at each point where all have values, and the limits are in order.

    A pole of the closed form is passed over, since it becomes a case of its own.
    """
    symbols = sympy.Tuple(value, body, low, high).free_symbols - {x}
    for point in (*sample_points(symbols, others), *special_points(symbols)):
        with suppress(Undefined, NoValue, LimitError):
            claimed, first, last = substituted((value, low, high), point)
            if enclose(sympy.Min(last - first, ONE)).sign == 1:
                match Piece(body).at(point):
                    case []:
                        yield claimed, sympy.S.Zero, first, last
                    case [Piece(weight, ())]:
                        yield claimed, weight, first, last


def differs(claimed: Formula, body: Formula, low: Formula, high: Formula, x: Formula) -> bool:
    """True is certain. Raises `NoValue` if the integral cannot be enclosed."""
    reference = keep(body, x, low, high) if body != 0 else body
    return bool(claimed.is_infinite or enclose(claimed - reference, BITS).sign)


@lru_cache(maxsize=1 << 10)
def refuted(value: Formula, body: Formula, low: Formula, high: Formula, x: Formula) -> bool:
    """Whether a short search finds a point at which the closed form is certainly wrong."""
    with suppress(OutOfWork), time_limit(SECONDS):
        for instance in instances(value, body, low, high, x, 1):
            with suppress(NoValue, LimitError):
                if differs(*instance, x):
                    return True
    return False
