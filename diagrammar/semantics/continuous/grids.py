"""Draws from a density in one variable, by cells that are halved until it is flat on each.

A grid can miss a bump. So its mass must agree with the certified total, or nothing is drawn.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import sympy
from flint import fmpq, fmpq_poly

from diagrammar.errors import NoValue
from diagrammar.numbers.exact import Formula
from diagrammar.semantics.continuous.floats import Array, logarithm_of, value_of
from diagrammar.semantics.continuous.large import LogDensity
from diagrammar.semantics.continuous.variables import ends

MISSED = 1e-5
"""The share of the mass by which a grid may differ from the total."""

UNEVEN = 1e-8
"""The share of the mass that may be out of place in one cell."""

CELLS = 1 << 20
HALVINGS = 80
LANDMARKS = 64
DEGREE = 8

_STEPS = np.exp2(
    np.concatenate([np.arange(-1020, -64), np.arange(-64, 64, 1 / 8), np.arange(64, 1020)])
)


class Grid(NamedTuple):
    """A cell runs from one edge up to the next. `below` is the mass under each edge."""

    edges: Array
    below: Array
    whole: bool

    def draw(self, rng: np.random.Generator, runs: int) -> Array:
        cells = np.searchsorted(self.below, rng.random(runs) * self.below[-1], "right") - 1
        steps = rng.random(runs) * np.diff(self.edges)[cells]
        return np.asarray(self.edges[cells] + (np.floor(steps) if self.whole else steps))


def grid_of(density: Formula, x: Formula, mass: Formula) -> Grid:
    """`mass` is the density's integral. Raises `NoValue` unless the grid holds all of it."""
    edges, scale = _first_edges(density, x), logarithm_of(mass, {}).real

    def middles(left: Array, right: Array) -> Array:
        halfway = left / 2 + right / 2
        return np.floor(halfway) if x.is_integer else halfway

    def levels_at(points: Array) -> Array:
        """The logarithm of the normalised density."""
        found = logarithm_of(density, {x: points}) - scale + 0 * points
        return np.where((np.cos(found.imag) > 0) & (found.real < np.inf), found.real, -np.inf)

    centres = middles(edges[:-1], edges[1:])
    levels = levels_at(centres)
    for _ in range(HALVINGS):
        divisible = (edges[:-1] < centres) & (centres < edges[1:])
        (cut,) = np.nonzero(divisible & _coarse(levels, np.diff(edges)))
        if not len(cut) or len(edges) > CELLS:
            break
        edges = np.insert(edges, cut + 1, centres[cut])
        centres, levels = middles(edges[:-1], edges[1:]), np.insert(levels, cut + 1, 0)
        halves = (cut + np.arange(len(cut)) + [[0], [1]]).ravel()
        levels[halves] = levels_at(centres[halves])
    below = np.concatenate([[0], np.cumsum(np.exp(levels) * np.diff(edges))])
    if not abs(below[-1] - 1) <= MISSED:
        raise NoValue("the density is too narrow or too spread out to be sampled in floating point")
    return Grid(edges, below, bool(x.is_integer))


def _coarse(levels: Array, widths: Array) -> Array:
    """The cells that differ much from a neighbour, and those at the foot of a peak."""
    jumps = np.pad(np.abs(np.diff(np.exp(levels))), 1)
    uneven = np.maximum(jumps[:-1], jumps[1:]) * widths > UNEVEN
    # A narrow peak between two points shows in the logarithms, when the heights are all 0.
    rises = np.pad(np.diff(levels), 1)
    peaks = (rises[:-1] >= 0) & (rises[1:] <= 0) & (rises[:-1] - rises[1:] > 1)
    peaks[np.cumsum(peaks) > LANDMARKS] = False
    return np.asarray(uneven | (np.convolve(peaks, [1, 1, 1])[1:-1] > 0))


def _first_edges(density: Formula, x: Formula) -> Array:
    """Every scale around each place where the density may change quickly."""
    low, high = (float(value_of(end, {})) for end in ends(x.range))
    if x.is_integer:
        low = np.ceil(low) if x.range.low_closed else np.floor(low) + 1
        high = np.floor(high) + 1 if x.range.high_closed else np.ceil(high)
    marks = list(dict.fromkeys([0, low, high, *_landmarks(density, x)]))[:LANDMARKS]
    steps = np.concatenate([-_STEPS, [0], _STEPS])
    edges = np.concatenate([mark + steps for mark in marks if math.isfinite(mark)])
    # Past 2^53, a float skips whole numbers.
    edges = np.floor(edges[abs(edges) <= 2**53]) if x.is_integer else edges
    return np.unique(edges[(low <= edges) & (edges <= high) & np.isfinite(edges)])


def _landmarks(density: Formula, x: Formula) -> Iterator[float]:
    """The zeros and turning points of the polynomials in the formula."""
    density = density.xreplace({f: f.written() for f in density.atoms(LogDensity)})
    gaps = (test.lhs - test.rhs for test in density.atoms(sympy.Rel))
    for whole in sympy.ordered({*density.atoms(sympy.Add), *gaps}):
        part = sympy.Add(*(t for t in sympy.Add.make_args(whole) if t.is_polynomial(x)))
        powers = [p.exp for p in part.atoms(sympy.Pow) if p.base.has(x)]
        if part.free_symbols != {x} or max(powers, default=1) > DEGREE:
            continue
        numbers = (c if c.is_Rational else c.evalf(40) for c in sympy.Poly(part, x).all_coeffs())
        line = fmpq_poly([fmpq(c.p, c.q) for c in map(sympy.Rational, numbers)][::-1])
        for polynomial in (line, line.derivative()):
            roots = polynomial.complex_roots()  # The stubs omit the multiplicities.
            yield from (float(root[0].real) for root in roots)  # type: ignore[index]
