"""Divergences in floating point. They only choose which candidates are evaluated exactly."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from math import inf, log2, nan, sqrt

from diagrammar.numbers.decimals import nearest_float
from diagrammar.numbers.exact import Scalar, Symbol
from diagrammar.numbers.ranges import Interval
from diagrammar.numbers.values import infinite_sign
from diagrammar.prover.information.problems import approximate
from diagrammar.trusted.information.divergences import HELLINGER, KL, TV, Divergence, Generator

_DUST = 1e-13


@lru_cache(maxsize=1024)
def near(scalar: Scalar) -> float:
    if sign := infinite_sign(scalar):
        return sign * inf
    value = approximate(scalar)
    nearest = nearest_float(value)
    return (1e308 if value > 0 else -1e308) if nearest is None else nearest


def estimate(divergence: Divergence, masses: Sequence[tuple[float, float]]) -> float:
    if divergence is KL:
        return sum(p * log2(p / q) if q else inf for p, q in masses if p)
    masses = [(p, max(q, 0.0)) for p, q in masses if p or q > _DUST]
    if divergence == TV:
        return float(sum(abs(p - q) for p, q in masses) / 2)
    if divergence == HELLINGER:
        return 1 - sum(sqrt(p * q) for p, q in masses)
    if f := divergence.generator:
        return float(sum(q * _generated(f, p / q) if q else p * near(f.slope) for p, q in masses))
    if divergence.order is None:
        return float(sum((p - q) ** 2 / q if q else inf for p, q in masses))
    alpha = near(divergence.order)
    logs = [(p, log2(p / q) if q else inf) for p, q in masses if p]
    peak = (max if alpha > 1 else min)(ratio for _, ratio in logs)
    if inf in (alpha, peak):
        return peak
    rest = sum(p * 2 ** ((alpha - 1) * (ratio - peak)) for p, ratio in logs)
    return peak + log2(rest) / (alpha - 1)


def formula_near(formula: Scalar, point: Mapping[Symbol, Scalar | float]) -> float:
    from diagrammar.numbers.intervals import enclose

    ends = {s: Fraction(value) if isinstance(value, float) else value for s, value in point.items()}
    bounds = enclose(formula, 53, {s: Interval(x, x, True, True) for s, x in ends.items()})
    return float(bounds.low) if bounds.finite else nan


@lru_cache(maxsize=4096)
def _generated(f: Generator, ratio: float) -> float:
    return formula_near(f.formula, {f.variable: ratio}) if ratio else near(f.at_zero)
