"""Seeded draws from a model with real wires, all at once. Draws are floats, and decide nothing.

Boxes are run in order, and a run that an observation or a partial kernel refuses is drawn again.
When a real wire is observed, the draws come from the posterior itself.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from functools import reduce
from typing import Any, TypeAlias

import numpy as np
import sympy

from diagrammar.diagrams.spaces import FiniteSpace, RealSpace, Spaces
from diagrammar.diagrams.wiring import Wiring
from diagrammar.errors import InputError, LimitError, NoValue
from diagrammar.semantics.continuous import functor
from diagrammar.semantics.continuous.integration import integrate
from diagrammar.semantics.continuous.kernel import Kernel
from diagrammar.semantics.continuous.laws import (
    Branch,
    Independent,
    Law,
    Member,
    Mixture,
    Normal,
    Point,
)
from diagrammar.semantics.continuous.pieces import formula_of
from diagrammar.semantics.continuous.plan import Plan
from diagrammar.semantics.continuous.variables import Expr, ends, width
from diagrammar.semantics.finite.table import check_entries

ROUNDS = 200
GRID = 1 << 17

Array: TypeAlias = Any
Values: TypeAlias = Mapping[Expr, Array]

_FUNCTIONS = {
    sympy.Add: np.add, sympy.Mul: np.multiply, sympy.Pow: np.power, sympy.Max: np.maximum,
    sympy.Min: np.minimum, sympy.And: np.logical_and, sympy.Or: np.logical_or,
    sympy.Lt: np.less, sympy.Le: np.less_equal, sympy.Gt: np.greater, sympy.Ge: np.greater_equal,
    sympy.Eq: np.equal, sympy.Ne: np.not_equal,
}  # fmt: skip
_UNARY: dict[Any, Any] = {
    sympy.exp: np.exp, sympy.log: np.log, sympy.Abs: np.abs, sympy.sign: np.sign,
    sympy.floor: np.floor, sympy.ceiling: np.ceil, sympy.sin: np.sin, sympy.cos: np.cos,
    sympy.tan: np.tan, sympy.asin: np.arcsin, sympy.acos: np.arccos, sympy.atan: np.arctan,
    sympy.sinh: np.sinh, sympy.cosh: np.cosh, sympy.tanh: np.tanh, sympy.Not: np.logical_not,
    sympy.erf: np.vectorize(math.erf, "d"),
    sympy.factorial: lambda x: np.exp(np.vectorize(math.lgamma, "d")(np.maximum(x, 0) + 1)),
}  # fmt: skip


def sample(wiring: Wiring, wires: Sequence[int], count: int, seed: int) -> list[list[str]]:
    """One column of text for each coordinate of these wires."""
    if wiring.inputs:
        raise InputError("a model with inputs cannot be sampled", hint="compose it with a state")
    plan, rng = functor.plan_of(wiring, wires), np.random.default_rng(seed)
    spaces = [space for space in plan.cod for _ in range(width(space))]
    check_entries(count * sum(map(width, wiring.spaces)), "the sample")
    posterior = functor.posterior(plan).kernel if functor.observes_reals(plan) else None
    kept = np.empty((0, len(spaces)))
    with np.errstate(all="ignore"):
        for _ in range(ROUNDS):
            if len(kept) >= count:
                break
            runs = max(count, 1000)
            if posterior is None:
                drawn = _run(plan, runs, rng)
            else:
                drawn = draw_outputs(posterior, np.empty((runs, 0)), rng)[0]
            kept = np.vstack([kept, drawn])
    if len(kept) < count:
        raise LimitError(f"fewer than 1 run in {ROUNDS} meets the model's observations")
    if not np.isfinite(kept).all():
        raise InputError("a draw is undefined, or too large for floating point")
    return [cells_of(column, space) for column, space in zip(kept[:count].T, spaces, strict=True)]


def cells_of(column: Array, space: object) -> list[str]:
    if isinstance(space, FiniteSpace):
        return [space.values[int(x)] for x in column]
    whole = isinstance(space, RealSpace) and space.integer
    return [repr(int(x) if whole else x) for x in column.tolist()]


def _run(plan: Plan, runs: int, rng: Any) -> Array:
    """A row for each run that is not refused. A finite value is its position."""
    spaces, nothing = plan.wiring.spaces, np.empty((runs, 0))
    columns: dict[int, Array] = {}
    alive = np.ones(runs, bool)
    for box, inputs, outputs in plan.nodes:
        drawn, passed = draw_outputs(
            plan.bodies[box], np.hstack([nothing, *(columns[w] for w in inputs)]), rng
        )
        alive &= passed
        cuts = np.cumsum([width(space) for space in box.cod])
        columns.update(zip(outputs, np.hsplit(drawn, cuts), strict=False))
    for wire, point in plan.observed:
        alive &= (columns[wire] == _point(point or (), (spaces[wire],), {}, 1)).all(axis=1)
    return np.hstack([nothing, *(columns[w] for w in plan.outputs)])[alive]


def draw_outputs(kernel: Kernel, inputs: Array, rng: Any) -> tuple[Array, Array]:
    """The outputs, and which runs were not refused."""
    runs, case, reals = len(inputs), np.zeros(len(inputs), int), []
    for column, space in zip(inputs.T, _each(kernel.dom), strict=True):
        if isinstance(space, FiniteSpace):
            case = case * len(space.values) + column.astype(int)
        else:
            reals.append(column)
    values = dict(zip(kernel.inputs, reals, strict=True))
    return _by_case(case, kernel.cases, _each(kernel.cod), values, runs, rng)


def _each(spaces: Spaces) -> Spaces:
    return tuple(space for space in spaces for _ in range(width(space)))


def _by_case(
    case: Array, laws: Sequence[Law | Branch], spaces: Spaces, values: Values, runs: int, rng: Any
) -> tuple[Array, Array]:
    drawn, passed = np.zeros((runs, len(spaces))), np.zeros(runs, bool)
    for which in np.unique(case[case < len(laws)]):
        rows = np.flatnonzero(case == which)
        local = {x: column[rows] for x, column in values.items()}
        drawn[rows], passed[rows] = _draw(laws[which], spaces, local, len(rows), rng)
    return drawn, passed


def _draw(
    law: Law | Branch, spaces: Spaces, values: Values, runs: int, rng: Any
) -> tuple[Array, Array]:
    def numbers(formulas: Sequence[Expr]) -> Array:
        return _point(formulas, (), values, runs)

    every = np.ones(runs, bool)
    match law:
        case Point(point):
            return _point(point, spaces, values, runs), every
        case Member(family, parameters):
            return family.draw(rng, *numbers(parameters).T)[:, None], every
        case Normal(mean, covariance):
            varies = any(x.free_symbols for row in covariance for x in row)
            rows = [_point(row, (), values, runs if varies else 1) for row in covariance]
            sizes, axes = np.linalg.eigh(np.nan_to_num(np.stack(rows, axis=1)))
            # Rounding would otherwise move a singular Gaussian off its subspace.
            sizes[sizes < 1e-15 * len(mean) * sizes.max(axis=1, keepdims=True)] = 0
            noise = np.sqrt(sizes) * rng.standard_normal((runs, len(mean)))
            return numbers(mean) + (axes @ noise[:, :, None])[:, :, 0], every
        case Independent(laws):
            parts, start = [], 0
            for part in laws:
                parts.append(_draw(part, spaces[start : start + part.size], values, runs, rng))
                start += part.size
            return np.hstack([x for x, _ in parts]), reduce(np.logical_and, [x for _, x in parts])
        case Branch():
            latent = {**values, **_by_inversion(law, runs, rng)}
            return _point(law.point, spaces, latent, runs), every
        case Mixture(pairs):
            weights, options = [weight for weight, _ in pairs], [part for _, part in pairs]
            return _chosen(numbers(weights), options, spaces, values, rng)
    branches = law.branches()
    weights = [formula_of(branch.integrated()) for branch in branches]
    return _chosen(numbers(weights), branches, spaces, values, rng)


def _chosen(
    weights: Array, options: Sequence[Law | Branch], spaces: Spaces, values: Values, rng: Any
) -> tuple[Array, Array]:
    case = (rng.random((len(weights), 1)) >= weights.cumsum(axis=1)).sum(axis=1)
    return _by_case(case, options, spaces, values, len(weights), rng)


def _by_inversion(branch: Branch, runs: int, rng: Any) -> dict[Expr, Array]:
    """Draws of a branch's one visible symbol, by inverting its distribution function on a grid."""
    seen = [
        x for x in branch.latents if any(not isinstance(v, str) and v.has(x) for v in branch.point)
    ]
    if not seen:
        return {}
    density = formula_of(integrate(branch.piece, [x for x in branch.latents if x not in seen]))
    if len(density.free_symbols | set(seen)) > 1:
        raise NoValue("a density is sampled only if it has one variable, and reads no other wire")
    (x,) = seen
    low, high = (float(end) for end in ends(x.range))
    if x.is_integer:
        grid = np.arange(max(low, -GRID), min(high, GRID) + 1)
        masses = np.nan_to_num(_value(density, {x: grid}) + 0 * grid, posinf=0)
        return {x: rng.choice(grid, runs, p=masses / masses.sum())}
    low, high = np.arctan(low), np.arctan(high)
    for _ in range(3):
        angles = low + (high - low) * (1 - np.cos(np.linspace(0, np.pi, GRID))) / 2
        middles = np.tan((angles[1:] + angles[:-1]) / 2)
        heights = np.nan_to_num(_value(density, {x: middles}) * (1 + middles**2), posinf=0)
        below = np.concatenate([[0], (heights * np.diff(angles)).cumsum()])
        if not below[-1] > 0:
            raise NoValue("the density is too narrow to be sampled in floating point")
        first, last = np.searchsorted(below, below[-1] * np.array([1e-12, 1 - 1e-12]))
        low, high = angles[max(first - 2, 0)], angles[min(last + 1, GRID - 1)]
    return {x: np.tan(np.interp(rng.random(runs) * below[-1], below, angles))}


def _point(point: Sequence[Expr | str], spaces: Spaces, values: Values, runs: int) -> Array:
    found, known = np.empty((runs, len(point))), dict(values)
    for place, x in enumerate(point):
        space = spaces[place] if isinstance(x, str) else None
        found[:, place] = space.position(x) if isinstance(space, FiniteSpace) else _value(x, known)
    return found


def _value(formula: Expr, known: dict[Expr, Array]) -> Array:
    if formula not in known:
        if formula in (sympy.true, sympy.false):
            return bool(formula)
        if isinstance(formula, sympy.Expr) and not formula.free_symbols:
            value = float(formula.evalf(20))
        elif formula.is_Symbol:
            hint = f"give it one: `subs(MODEL, {formula.name} = …)`"
            raise InputError(
                f"sampling needs a value for the parameter `{formula.name}`", hint=hint
            )
        elif isinstance(formula, sympy.Piecewise):
            choices, tests = (
                [_value(x, known) for x in side] for side in zip(*formula.args, strict=True)
            )
            value = np.select(np.broadcast_arrays(*tests), choices)
        elif formula.func in _FUNCTIONS:
            value = reduce(_FUNCTIONS[formula.func], [_value(x, known) for x in formula.args])
        elif formula.func in _UNARY:
            value = _UNARY[formula.func](_value(formula.args[0], known))
        else:
            raise NoValue(f"a formula with `{formula.func.__name__}` in it cannot be sampled")
        known[formula] = value
    return known[formula]
