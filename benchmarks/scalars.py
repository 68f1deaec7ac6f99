"""Exact scalars, against sympy's own algebra and scipy's floats."""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

import numpy as np
import sympy
from sympy.core.cache import clear_cache

import diagrammar
from benchmarks.harness import Row, seconds
from diagrammar.diagrams.spaces import FiniteSpace
from diagrammar.numbers.intervals import enclose
from diagrammar.numbers.powers import entropy_of
from diagrammar.semantics import measures
from diagrammar.semantics.capacity import capacity
from diagrammar.semantics.finite.table import Table
from diagrammar.trusted.information.divergences import KL


def rows() -> Iterator[Row]:
    yield _channels(14)
    yield _entropy_identity(6, 10**30)
    yield _entropy_identity(40, 10**6)
    yield _univariate(40)
    yield _transcendental()
    yield _information(300)
    yield _capacity(100)


def _fresh(work: Callable[[], object]) -> Callable[[], object]:
    def run() -> object:
        clear_cache()
        return work()

    return run


def _holds(source: str) -> Callable[[], object]:
    """Each run declares new parameters, so none reuses another's work."""

    def run() -> None:
        assert diagrammar.loads(source).ok

    return _fresh(run)


def _channels(count: int) -> Row:
    names = [f"a{i}" for i in range(count)]
    lines = [f"param {', '.join(names)} in [0, 1]", "let p0 = a0"]
    lines += [f"let p{i} = p{i - 1}*(1 - a{i}) + a{i}*(1 - p{i - 1})" for i in range(1, count)]
    lines.append(f"check p{count - 1} == (1 - {'*'.join(f'(1 - 2*{a})' for a in names)})/2")

    def theirs() -> None:
        flipped, *rest = symbols = [sympy.Symbol(name) for name in names]
        for a in rest:
            flipped = flipped * (1 - a) + a * (1 - flipped)
        assert sympy.expand(flipped - (1 - math.prod(1 - 2 * a for a in symbols)) / 2) == 0

    job = f"the flip probability of {count} symbolic channels equals its closed form"
    ours = seconds(_holds("\n".join(lines)))
    return Row(job, ours, "sympy expand", seconds(_fresh(theirs), cap=20, runs=1), 100)


def _entropy_identity(size: int, scale: int) -> Row:
    choose = random.Random(size)
    left, right = ([choose.randrange(1, scale) for _ in range(size)] for _ in range(2))
    joint = [a * b for a in left for b in right]

    def ours() -> None:
        assert (entropy_of(joint) - entropy_of(left) - entropy_of(right)).sign() == 0

    def entropy(weights: list[int]) -> Any:
        masses = [sympy.Rational(weight, sum(weights)) for weight in weights]
        return -sympy.Add(*(p * sympy.log(p) for p in masses))

    def theirs() -> None:
        gap = entropy(joint) - entropy(left) - entropy(right)
        assert sympy.expand_log(gap, force=True, factor=True) == 0 or gap.equals(0)

    job = f"H(p * q) = H(p) + H(q) exactly, {size} × {size} masses of {len(str(scale)) - 1} digits"
    return Row(job, seconds(ours), "sympy equals", seconds(_fresh(theirs), cap=10, runs=1), 100)


def _univariate(degree: int) -> Row:
    claim = f"param a in [0, 1]\ncheck (1 - a)^{degree} >= 1 - {degree}*a"

    def theirs() -> None:
        a = sympy.Symbol("a", real=True)
        failures = sympy.solveset((1 - a) ** degree < 1 - degree * a, a, sympy.Interval(0, 1))
        assert failures is sympy.EmptySet

    job = f"Bernoulli's inequality of degree {degree}, with its certificate replayed"
    return Row(job, seconds(_holds(claim)), "sympy solveset", seconds(_fresh(theirs), cap=10), 2)


def _transcendental() -> Row:
    claim = "param p in [0, 1]\ncheck -p*log(p, 2) - (1 - p)*log(1 - p, 2) >= 4*p*(1 - p)"
    return Row(
        "binary entropy is at least 4p(1 - p), with 3 points of contact", seconds(_holds(claim))
    )


def _information(size: int) -> Row:
    from scipy.stats import entropy

    counts = np.random.default_rng(0).integers(1, 10**6, size=(size, size))
    space = FiniteSpace("X", tuple(map(str, range(size))))
    table = Table((), (space, space), counts.ravel().tolist(), [int(counts.sum())])

    def ours() -> object:
        return enclose(measures.information(KL, table, (0,), (1,)))

    def theirs() -> object:
        return entropy(counts.sum(0)) + entropy(counts.sum(1)) - entropy(counts.ravel())

    job = f"I(x; y) of a {size} × {size} table, exact and enclosed"
    return Row(job, seconds(ours), "scipy, in floats", seconds(theirs))


def _capacity(size: int) -> Row:
    counts = np.random.default_rng(0).integers(1, 100, size=(size, size)) ** 3
    channel = counts / counts.sum(axis=1, keepdims=True)
    exact = [[Fraction(x, sum(row)) for x in row] for row in counts.tolist()]

    def ours() -> None:
        low, high = enclose(capacity(exact))
        assert high - low < 1e-12

    def theirs() -> None:
        law, own = np.full(size, 1 / size), (channel * np.log(channel)).sum(axis=1)
        while (gains := own - channel @ np.log(law @ channel)).max() - law @ gains > 1e-12:
            law *= np.exp(gains)
            law /= law.sum()

    job = f"the capacity of a {size} × {size} channel, certified to 1e-12"
    return Row(job, seconds(ours), "Blahut-Arimoto, in floats", seconds(theirs, cap=10))
