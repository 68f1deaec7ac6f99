"""Contraction and capacity, against closed forms and against search in floating point."""

from fractions import Fraction
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import diagrammar
from diagrammar.numbers.intervals import enclose
from diagrammar.semantics.capacity import capacity
from diagrammar.semantics.contraction import contraction, contraction_at
from diagrammar.trusted.information.divergences import CHI2, KL, TV

DOC = diagrammar.loads("""
space Bit = {0, 1}
space T = 0..2
param a in [0, 1]
kernel fair : Bit = {0: 1/2, 1: 1/2}
kernel flip : Bit -> Bit = [[1 - a, a], [a, 1 - a]]
kernel erase : Bit -> T = [[1 - a, 0, a], [0, 1 - a, a]]
kernel leaky : Bit -> Bit = [[1, 0], [1/2, 1/2]]
kernel root : Bit -> Bit = [[1, 0], [1 - sqrt(1/2), sqrt(1/2)]]
kernel odd : T -> T = [[1/2, 1/3, 1/6], [1/7, 2/7, 4/7], [1/5, 3/5, 1/5]]
""")


@pytest.mark.parametrize(
    "claim",
    [
        "contraction[tv](flip) == abs(1 - 2*a)",
        "contraction(flip) == (1 - 2*a)^2",
        "contraction[chi2](flip, fair) == (1 - 2*a)^2",
        "contraction(erase) == 1 - a",
        "contraction[chi2](leaky) == 1/2",
        "contraction(odd) < contraction[tv](odd)",
        "contraction[tv](discard[T]) == 0",
        "capacity(flip) == 1 + a*log(a, 2) + (1 - a)*log(1 - a, 2)",
        "capacity(erase) == 1 - a",
        "capacity(leaky) == log(5/4, 2)",
        "capacity(root) == log(1 + sqrt(1/2) * (1 - sqrt(1/2))^(sqrt(2) - 1), 2) within 1e-10",
        "capacity(id[T]) == log(3, 2)",
        "capacity(odd * leaky) == capacity(odd) + capacity(leaky) within 1e-10",
    ],
)
def test_closed_forms(claim):
    assert DOC.prove(claim)


def laws(size):
    weights = st.lists(st.integers(0, 6), min_size=size, max_size=size).filter(any)
    return weights.map(lambda w: tuple(Fraction(x, sum(w)) for x in w))


channels = st.integers(2, 4).flatmap(lambda n: st.lists(laws(n), min_size=3, max_size=3))


def ends(value):
    return tuple(map(float, enclose(value)))


def kl(p, q):
    return float((p[p > 0] * np.log2(p[p > 0] / q[p > 0])).sum())


@given(channels)
def test_capacity_is_tight_and_within_blahut_and_arimotos_bounds(rows):
    k, p = np.array(rows, dtype=float), np.full(3, 1 / 3)
    for _ in range(60):
        distances = np.array([kl(row, p @ k) for row in k])
        least, most = p @ distances, distances.max()
        p = p * 2**distances / (p @ 2**distances)
    low, high = ends(capacity(rows))
    assert least - 1e-9 <= low <= high <= most + 1e-9
    assert high - low < 1e-11


@given(channels)
def test_contraction_is_the_best_ratio_that_search_finds(rows):
    k, best = np.array(rows, dtype=float), 0
    weights = np.concatenate([[1e-7], np.linspace(0.002, 0.998, 499)])[:, None]
    for i, j in permutations(range(3), 2):
        # χ² between nearby mixtures of two inputs, after the channel and before it.
        output = weights * k[i] + (1 - weights) * k[j]
        after = ((k[i] - k[j]) ** 2 / np.maximum(output, 1e-300)).sum(axis=1, keepdims=True)
        best = max(best, (after * weights * (1 - weights)).max())
    low, high = ends(contraction(KL, rows))
    assert best - 1e-9 <= low <= high <= best + 1e-4
    assert float(contraction(TV, rows)) == pytest.approx(abs(k[:, None] - k).sum(axis=2).max() / 2)


@given(channels, laws(3), laws(3))
def test_contraction_at_a_prior(rows, prior, other):
    k, q, p = (np.array(x, dtype=float) for x in (rows, prior, other))
    joint = (q[:, None] * k)[q > 0][:, q @ k > 0]
    scaled = joint / np.sqrt(np.outer(joint.sum(axis=1), joint.sum(axis=0)))
    second = [*np.linalg.svd(scaled, compute_uv=False), 0][1]
    assert ends(contraction_at(CHI2, rows, prior))[0] == pytest.approx(second**2, abs=1e-9)
    if q.all():
        assert kl(p @ k, q @ k) <= ends(contraction_at(KL, rows, prior))[1] * kl(p, q) + 1e-9


def test_the_correlation_of_a_large_channel_is_enclosed():
    rows = [[Fraction(1 + 30 * (i == j), 42) for j in range(12)] for i in range(12)]
    low, high = ends(contraction_at(CHI2, rows, [Fraction(1, 12)] * 12))
    assert low <= (30 / 42) ** 2 + 1e-16 and (30 / 42) ** 2 - 1e-16 <= high < low + 1e-12


def test_a_binary_channel_with_parameters_has_a_closed_capacity():
    document = diagrammar.loads("""
    space Bit = {0, 1}
    param a, b in [0, 1]
    kernel z : Bit -> Bit = [[1, 0], [a, 1 - a]]
    kernel any : Bit -> Bit = [[1 - a, a], [b, 1 - b]]
    check capacity(z) == log(1 + (1 - a) * a^(a / (1 - a)), 2)
    check subs(capacity(any), a = 0.1, b = 0.3) == capacity(subs(any, a = 0.1, b = 0.3)) within 1e-9
    check subs(capacity(any), a = 1, b = 1/2) == log(5/4, 2)
    check subs(capacity(any), a = 0, b = 0) == 1
    check subs(capacity(any), a = 1/3, b = 2/3) == 0
    """)
    assert document.ok
