"""Where a real, deterministic system comes to rest under constant inputs.

On the line all fixed points are isolated. Otherwise floating point runs it, and looks for others.
Each one, and whether it attracts, is then certified. A circuit that descends its free energy has
the same fixed points at every rate.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from flint import arb, arb_mat, ctx, fmpq_mat

from diagrammar.diagrams.spaces import RealSpace
from diagrammar.errors import LimitError, NoValue
from diagrammar.semantics.continuous.laws import Vector
from diagrammar.semantics.continuous.pieces import inside
from diagrammar.semantics.continuous.variables import ZERO, Expr, signs, width
from diagrammar.semantics.dynamics import lines, stability
from diagrammar.semantics.dynamics.algebras import BALLS, FRACTIONS, Irrational
from diagrammar.semantics.dynamics.arrays import Array, as_float
from diagrammar.semantics.dynamics.maps import Map
from diagrammar.semantics.dynamics.roots import Root, certified, newton, solve_affine
from diagrammar.semantics.dynamics.systems import Ports, coordinate_names
from diagrammar.semantics.scalars.operations import SIGNS
from diagrammar.semantics.scalars.values import to_sympy

CERTIFIED_UNITS = 250
LINEAR_UNITS = 1_200
STEPS = 5_000
STARTS = 24
_SEARCH_STEPS = 400
_SEARCHED_UNITS = 8
_EXACT_UNITS = 60
_NUDGE = 1e-11
_STUCK = "the run stays at a fixed point that is not stable"
_EDGE = "the start is on or very near the edge between runs that end differently"


@dataclass(frozen=True, eq=False)
class FixedPoint:
    """`stable` is None where it could not be decided."""

    root: Root
    ports: Ports
    stable: bool | None

    @cached_property
    def point(self) -> Vector:
        return self.root.point(coordinate_names(self.ports))

    def in_range(self) -> bool:
        spaces = [space for _, space in self.ports for _ in range(width(space))]
        return all(
            signs(gap) & SIGNS[relation]
            for x, space in zip(self.point, spaces, strict=True)
            if isinstance(space, RealSpace)
            for gap, relation in inside(x, space.range)
        )


class Rest(NamedTuple):
    """`reached` is where the run from the start ends. `fault` says why it ends nowhere.

    `complete` says that there is certainly no other fixed point.
    """

    points: Sequence[FixedPoint]
    reached: FixedPoint | None
    fault: str = ""
    complete: bool = False
    update: Map | None = None


def rational_jacobian(function: Map, point: Vector | None) -> Any:
    """None unless it is a small matrix of fractions."""
    with suppress(Irrational):
        if function.affine:
            point = (ZERO,) * len(function.variables)
        if point is not None and len(point) <= _EXACT_UNITS:
            return fmpq_mat(function.jacobian([*map(FRACTIONS.number, point)], FRACTIONS))
    return None


def ball_jacobian(function: Map, root: Root, extend: Map | None = None) -> Any:
    """At the root, or at its image under `extend`. Use it at `stability.BITS` of precision."""
    if function.affine:
        return arb_mat(function.jacobian([arb(0)] * len(function.variables), BALLS))
    point = extend.values(root.balls, BALLS) if extend else root.balls
    return arb_mat(function.jacobian(point, BALLS))


def attracts(update: Map, root: Root, extend: Map | None = None) -> bool | None:
    if len(update.variables) > 2 * CERTIFIED_UNITS:
        return None
    with suppress(NoValue), ctx.workprec(stability.BITS):
        jacobian = ball_jacobian(update, root, extend)
        if not all(entry.is_finite() for entry in jacobian.entries()):
            return None
        if (verdict := stability.attracts(jacobian)) is not None:
            return verdict
        # Where the map is not affine, an eigenvalue on the circle settles nothing.
        if (exact := rational_jacobian(update, None)) is not None and stability.marginal(exact):
            return False
    return None


def is_minimum(gradient: Map, root: Root) -> bool | None:
    """Whether a descent attracts at every small rate. A linear hierarchy's curvature is JᵀPJ."""
    if gradient.affine:
        return True
    with ctx.workprec(stability.BITS):
        curvature = ball_jacobian(gradient, root)
        if not np.isfinite(near := stability.midpoints(curvature)).all():
            return None
        sizes, axes = np.linalg.eigh(near)
        turn = arb_mat(axes.tolist())
        rows = (turn.transpose() * curvature * turn).tolist()
        if sizes[0] < 0:
            return False if rows[0][0] < 0 else None
        dominant = all(2 * row[i] > sum(map(abs, row)) for i, row in enumerate(rows))
        return True if dominant else None


def residual_of(update: Map) -> Map:
    gaps = map(update.tape.difference, update.variables, update.results)
    return replace(update, results=tuple(gaps))


def rest_of_update(update: Map, ports: Ports, start: Vector) -> Rest:
    residual = residual_of(update)
    return _rest(residual, ports, start, partial(attracts, update), update)._replace(update=update)


def rest_of_descent(gradient: Map, ports: Ports, start: Vector) -> Rest:
    return _rest(gradient, ports, start, partial(is_minimum, gradient))


def _rest(
    residual: Map,
    ports: Ports,
    start: Vector,
    stable: Callable[[Root], bool | None],
    update: Map | None = None,
) -> Rest:
    """Without an `update` to iterate, the residual is a gradient to descend."""
    size, limit = len(residual.variables), LINEAR_UNITS if residual.affine else CERTIFIED_UNITS
    if size > limit:
        kind = "linear" if residual.affine else "nonlinear"
        message = f"a {kind} fixed point of {size:,} numbers passes the limit of {limit:,}"
        raise LimitError(message, hint="`simulate` has no such limit")
    if residual.affine:
        root = solve_affine(residual)
        point = FixedPoint(root, ports, stable(root)) if root else None
        if point is None or not point.in_range():
            return Rest((), None, "there is no fixed point", True)
        if point.stable is False:
            return Rest([point], None, "the one fixed point is not stable", True)
        return Rest([point], point, "", True)
    known, complete = lines.zeros(residual) if size == 1 else ((), False)
    if complete and not known:
        return Rest((), None, "there is no fixed point", True)
    if complete and not update:
        return _slide(residual, ports, start[0], known)
    flow = partial(iterate, update) if update else partial(descend, residual)
    found = [FixedPoint(root, ports, stable(root)) for root in known]
    first = np.array([*map(as_float, start)])
    scatter = np.random.default_rng(0).standard_normal((size, STARTS))
    scatter *= np.geomspace(0.1, 30, STARTS) * (1 + abs(first))[:, None]
    starts = np.column_stack([-first, 0 * first, first[:, None] + scatter])

    def fixed_near(guess: Array) -> FixedPoint | None:
        if (near := newton(residual, guess)) is None:
            return None
        if (point := nearest(near, found)) and np.allclose(near, point.root.near, 1e-7, 1e-9):
            return point
        if (root := certified(residual, near)) is None:
            return None
        if not (point and all(map(arb.overlaps, root.found, point.root.found))):
            found.append(point := FixedPoint(root, ports, stable(root)))
        return point

    with np.errstate(all="ignore"):
        end, fault = run_from(start, flow, residual)
        reached = None if fault else fixed_near(end)
        if not complete:
            ends = flow(starts, _SEARCH_STEPS)
            distinct = np.unique(ends[:, np.isfinite(ends).all(0)].round(4), axis=1)
            for guess in [*distinct.T, *(starts.T if size <= _SEARCHED_UNITS else ())]:
                fixed_near(guess)
        points = sorted(filter(FixedPoint.in_range, found), key=lambda x: tuple(x.root.near))
        if reached and reached is nearest(end, points) and arrived(end, reached, not update):
            if reached.stable is not False:
                return Rest(points, reached, "", complete)
            fault = _STUCK * arrived(end, reached)
        return Rest(points, None, fault or _fault(residual, end[:, None]), complete)


def _slide(gradient: Map, ports: Ports, start: Expr, roots: Sequence[Root]) -> Rest:
    """A slow descent on the line ends at the next zero downhill."""
    between = lines.signs_between(gradient, roots)
    points = [
        FixedPoint(root, ports, (before < 0 < after) if before and after else None)
        for root, (before, after) in zip(roots, pairwise(between), strict=True)
    ]
    with ctx.workprec(stability.BITS):
        here = BALLS.number(start)
        at = sum(root.balls[0] < here for root in roots)
        moves = at == len(roots) or here < roots[at].balls[0]
    fault = ""
    if not (between[at] if moves else roots[at].exact == (start,)):
        fault = _EDGE
    elif not 0 <= (at := at - (moves and between[at] > 0)) < len(points):
        fault = "the run grows without bound"
    elif not points[at].in_range():
        fault = "the run leaves its space"
    elif points[at].stable is False:
        fault = _STUCK
    return Rest([x for x in points if x.in_range()], None if fault else points[at], fault, True)


def run_from(
    start: Vector, flow: Callable[[Array, int], Array], residual: Map
) -> tuple[Array, str]:
    """Where a run ends, or a fault if rounding could have chosen that for it."""
    first = np.array([*map(as_float, start)])
    with suppress(Irrational):
        if not any(residual.values([*map(FRACTIONS.number, start)], FRACTIONS)):
            return first, ""
    nudge = _NUDGE * np.random.default_rng(0).standard_normal(len(first)) * (1e-3 + abs(first))
    end, *others = flow(np.column_stack([first, first + nudge, first - nudge]), STEPS).T
    resting = abs(residual.floats(end[:, None])).max() < 1e-4
    apart = any(not np.isnan(x).any() and not np.allclose(x, end, 1e-3, 1e-6) for x in others)
    return end, _EDGE if resting and apart else ""


def nearest(end: Array, points: Sequence[FixedPoint]) -> FixedPoint | None:
    return min(points, key=lambda x: abs(end - x.root.near).max(), default=None)


def arrived(end: Array, point: FixedPoint, slowly: bool = False) -> bool:
    """Whether a run has ended at this point. An ill-conditioned descent may be on its way."""
    near = 0.3 if slowly else 0.02
    return np.allclose(end, point.root.near, rtol=near, atol=near)


def _fault(residual: Map, end: Array) -> str:
    if not (abs(end) < 1e100).all():
        return "the run grows without bound, or leaves its formulas' domain"
    if abs(residual.floats(end)).max() < 1e-4:
        return "the run slows down at a point that is flat or has a kink, and cannot be certified"
    return f"the run is still moving after {STEPS:,} steps"


def iterate(update: Map, points: Array, steps: int = STEPS) -> Array:
    for _ in range(steps):
        before, points = points, update.floats(points)
        if not (abs(points - before) > 1e-10).any():
            break
    return points


def descend(gradient: Map, points: Array, steps: int) -> Array:
    """Steepest descent, with each run's steps short enough that its slope changes little."""
    slopes, rates = gradient.floats(points), np.full(points.shape[1], 1e-3)
    for _ in range(steps):
        sizes = np.linalg.norm(slopes, axis=0)
        # A run that has come to a kink has a slope, but no step that is short enough.
        if not ((sizes > 1e-8) & (rates > 1e-15)).any():
            break
        moved = points - rates * slopes
        after = gradient.floats(moved)
        short = np.linalg.norm(after - slopes, axis=0) <= 0.8 * sizes
        points, slopes = np.where(short, moved, points), np.where(short, after, slopes)
        rates = np.minimum(rates * np.where(short, 1.3, 0.5), 1e12)
    return points


def safe_rate(gradient: Map, start: Vector, lag: bool) -> Expr:
    """A round number, at most half the critical rate at either end of the descent."""
    with np.errstate(all="ignore"):
        first = np.array([[as_float(x)] for x in start])
        points = first if gradient.affine else np.hstack([first, descend(gradient, first, 60)])
        direction, slopes = (
            np.random.default_rng(0).standard_normal(points.shape),
            gradient.floats(points),
        )
        for _ in range(25):
            direction /= np.linalg.norm(direction, axis=0) + 1e-300
            direction = (gradient.floats(points + 1e-6 * direction) - slopes) * 1e6
        largest = np.nan_to_num(np.linalg.norm(direction, axis=0), posinf=1e300).max()
    # At a flat point, the curvature says nothing of the rates that suit the points around it.
    flat = largest < 1e-9 and not gradient.affine
    bound = 1.001 / (100 if flat else max(largest, 1e-12)) / (1 + lag)
    power = Fraction(10) ** math.floor(math.log10(bound))
    return to_sympy(next((m * power for m in (5, 2) if m * power <= bound), power))
