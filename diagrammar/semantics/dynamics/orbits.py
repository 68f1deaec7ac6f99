"""The run of a map from its start, with no rounding left out: in fractions, and then in balls.

Balls widen at every step, even where the map contracts. So a slow run leaps: its centre is
iterated alone, and the error it began with is multiplied by a power of the Jacobian along the way.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import reduce
from typing import NamedTuple

from flint import arb, arb_mat, ctx, fmpq

from diagrammar.semantics.continuous.laws import Vector
from diagrammar.semantics.dynamics.algebras import FRACTIONS, Irrational, RememberingBalls, rational
from diagrammar.semantics.dynamics.maps import Map
from diagrammar.semantics.dynamics.searches import seems_to_settle
from diagrammar.semantics.dynamics.stability import row_norm

_EXACT_STEPS = 5_000
_EXACT_BITS = 400
_PRECISIONS = (900, 2_900, 12_000)
_SLOPE_BITS = 64
_LEAP = 64
_OPERATIONS = 20_000_000
_LEAST_STEPS = 1_000
_LARGEST = 1e300
_WIDEST = 1e-20

Box = Sequence[arb]


class Lost(Exception):
    """The run cannot be followed to a fixed point. The message says why."""


class StillMoving(Lost):
    def __init__(self, steps: int) -> None:
        super().__init__(f"the run is not proved to arrive within {steps:,} steps")


class ExactRun(NamedTuple):
    """The last point that is made of short fractions. `period` is 0 unless the run came back."""

    last: Vector
    period: int = 0


def exact_run(update: Map, start: Vector) -> ExactRun:
    times: dict[tuple[fmpq, ...], int] = {}
    with suppress(Irrational):
        point = tuple(map(FRACTIONS.number, start))
        for time in range(min(_EXACT_STEPS, _OPERATIONS // 20 // update.operations)):
            if point in times:
                return ExactRun(tuple(map(rational, point)), time - times[point])
            if max(x.height_bits() for x in point) > _EXACT_BITS:
                break
            times[point] = time
            point = tuple(update.values(point, FRACTIONS))
    return ExactRun(tuple(map(rational, next(reversed(times)))) if times else start)


def enclosures(update: Map, start: Vector) -> Iterator[tuple[int, Box]]:
    """Some later times, each with a narrow box that holds the run. It ends by raising `Lost`."""
    work, latest = 0, -1
    for precision in _PRECISIONS:
        # Chaos would use up any precision, and the highest is slow.
        if precision == _PRECISIONS[-1] and not seems_to_settle(update, start):
            break
        algebra, time = RememberingBalls(), 0
        with ctx.workprec(precision):
            box: Box = [*map(algebra.number, start)]
        while all(x.is_finite() and x.rad() < _WIDEST * (1 + abs(x.mid())) for x in box):
            if any(abs(x) > _LARGEST for x in box):
                raise Lost("the run grows past 10³⁰⁰")
            if time > latest:
                yield (latest := time), box
            steps = min(max(time // 2, 4), _LEAP)
            work += steps * update.operations * (1 + precision // 1_000)
            if work > max(_OPERATIONS, _LEAST_STEPS * update.operations):
                raise StillMoving(latest)
            with ctx.workprec(precision):
                leapt = _leap(update, box, algebra) if steps == _LEAP else None
                box = leapt or _path(update, box, steps, algebra)[-1]
            time += steps
    raise Lost("the run leaves its formulas' domain, meets a jump, or is too sensitive to follow")


def _path(update: Map, box: Box, steps: int, algebra: RememberingBalls) -> list[Box]:
    """It stops short only at a box that ends the run."""
    path = [box]
    while len(path) <= steps and not any(abs(x) > _LARGEST for x in path[-1]):
        path.append(update.values(path[-1], algebra))
    return path


def _leap(update: Map, box: Box, algebra: RememberingBalls) -> Box | None:
    """By the mean value theorem in a tube round the centre's path. None if that gains nothing."""
    path = _path(update, [x.mid() for x in box], _LEAP, algebra)
    tube = [reduce(arb.union, xs) + arb(0, _WIDEST) for xs in zip(*path, strict=True)]
    with ctx.workprec(_SLOPE_BITS):
        if len(path) <= _LEAP or (slope := update.slope_on(tube, algebra)) is None:
            return None
        # No run from the box leaves the tube on the way.
        error = max(x.rad() for x in box)
        if not row_norm(slope).max(arb(1)) ** _LEAP * error < _WIDEST:
            return None
        if not row_norm(power := slope**_LEAP) < 2 ** (_LEAP // 2):
            return None
        moves = power * arb_mat([[arb(0, x.rad())] for x in box])
    return [x + move for x, move in zip(path[-1], moves.entries(), strict=True)]
