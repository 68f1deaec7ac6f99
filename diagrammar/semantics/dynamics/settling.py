"""Where a real, deterministic system comes to rest under constant inputs.

Floating point runs it, and looks for other fixed points. Each one, and whether it attracts, is then
certified. A circuit that descends its free energy has the same fixed points at every rate.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
from flint import arb, arb_mat, ctx, fmpq_mat

from diagrammar.diagrams.spaces import RealSpace
from diagrammar.errors import LimitError, NoValue
from diagrammar.semantics.continuous.laws import Vector
from diagrammar.semantics.continuous.pieces import inside
from diagrammar.semantics.continuous.variables import ZERO, Expr, signs, width
from diagrammar.semantics.dynamics import stability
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


def rest_of_update(update: Map, ports: Ports, start: Vector) -> Rest:
    tape = update.tape
    residual = replace(
        update, results=tuple(map(tape.difference, update.variables, update.results))
    )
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
    first = np.array([*map(as_float, start)])
    scatter = np.random.default_rng(0).standard_normal((size, STARTS))
    scatter *= np.geomspace(0.1, 30, STARTS) * (1 + abs(first))[:, None]
    starts = np.column_stack([first, -first, 0 * first, first[:, None] + scatter])
    found: list[tuple[Array, FixedPoint | None]] = []
    flow = partial(iterate, update) if update else partial(descend, residual)

    def fixed_near(guess: Array) -> FixedPoint | None:
        if (near := newton(residual, guess)) is None:
            return None
        for other, known in found:
            if np.allclose(near, other, rtol=1e-7, atol=1e-7):
                return known
        root = certified(residual, near)
        point = FixedPoint(root, ports, stable(root)) if root else None
        found.append((near, point if point and point.in_range() else None))
        return found[-1][1]

    with np.errstate(all="ignore"):
        ends = flow(starts, _SEARCH_STEPS)
        ends[:, :1] = flow(ends[:, :1], STEPS - _SEARCH_STEPS)
        reached = fixed_near(ends[:, 0])
        distinct = np.unique(ends[:, np.isfinite(ends).all(0)].round(4), axis=1)
        for guess in [*distinct.T, *(starts.T if size <= _SEARCHED_UNITS else ())]:
            fixed_near(guess)
        points = [point for _, point in sorted(found, key=lambda x: tuple(x[0])) if point]
        if reached and reached.stable is not False and arrived(ends[:, 0], reached, not update):
            return Rest(points, reached)
        if reached and arrived(ends[:, 0], reached):
            return Rest(points, None, "the run stays at a fixed point that is not stable")
        return Rest(points, None, _fault(residual, ends[:, :1]))


def arrived(end: Array, point: FixedPoint, slowly: bool = False) -> bool:
    """Whether a run has ended at this point. An ill-conditioned descent may be on its way."""
    near = 0.3 if slowly else 0.02
    return np.allclose(end, [*map(float, point.root.found)], rtol=near, atol=near)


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
    bound = 1.001 / max(largest, 1e-12) / (1 + lag)
    power = Fraction(10) ** math.floor(math.log10(bound))
    return to_sympy(next((m * power for m in (5, 2) if m * power <= bound), power))
