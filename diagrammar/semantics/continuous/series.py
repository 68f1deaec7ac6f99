"""Certified values of long sums and series.

The range is halved, largest bound first, until the parts that are left are too small to matter.
So the work goes where the terms are, however far from the start that is.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from heapq import heappop, heappush

from flint import acb, arb

EVALUATIONS = 1 << 18
BLOCK = 16
SLOW_TERMS = 1 << 13
"""From here on, a tail that falls only as a power is left in the error."""

LAST_START = 1 << 40


def summed(
    term: Callable[[acb], acb], count: int | None, tail: Callable[[int], arb], bits: int
) -> arb:
    """The sum of the first `count` terms from 0, or of all. `term` takes a ball of indices.

    `tail(start)` is at least the sum of the terms' sizes from there on.
    """
    pending: list[tuple[float, int, int | None, arb]] = []
    total, size, work = arb(0), arb(0), 0

    def postpone(start: int, stop: int | None, bound: arb) -> None:
        bound = bound.upper() if bound.is_finite() else arb.pos_inf()
        order = math.inf if bound.is_zero() else -float(bound.log().mid())
        # Among parts with no bound the last comes first, so a divergent series is soon given up.
        heappush(pending, (order if bound.is_finite() else -math.inf, -start, stop, bound))

    def block(start: int, stop: int) -> None:
        indices = arb(start).union(arb(stop - 1))
        postpone(start, stop, term(acb(indices)).abs_upper() * (stop - start))

    block(0, count or BLOCK)
    if count is None:
        postpone(BLOCK, None, tail(BLOCK))
    while pending and work < EVALUATIONS and total.is_finite():
        if pending[0][3] * len(pending) <= size * arb(2) ** -bits:
            break
        _, back, stop, bound = heappop(pending)
        start = -back
        if stop is None:
            rest = tail(2 * start)
            slow = start >= SLOW_TERMS and bound.is_finite() and not rest * 2**16 < bound
            if slow or start >= LAST_START:
                total += _within(bound)
            else:
                block(start, 2 * start)
                postpone(2 * start, None, rest)
        elif stop - start > BLOCK:
            block(start, middle := (start + stop) // 2)
            block(middle, stop)
            work += 2
        else:
            values = [term(acb(k)).real for k in range(start, stop)]
            total += sum(values)
            size += sum(value.abs_lower() for value in values)
            work += len(values)
    return sum((_within(bound) for *_, bound in pending), total)


def _within(bound: arb) -> arb:
    return arb(0, bound) if bound.is_finite() else arb.nan()
