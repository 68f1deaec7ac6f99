"""The estimators against their definitions, and on data whose information is known."""

import math
from collections import Counter
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from diagrammar import measure


def naive(order, p, q):
    pairs = [(p[key], q[key]) for key in p if p[key] > 0]
    if order == "tv":
        return sum(abs(p[key] - q[key]) for key in {*p, *q}) / 2
    if (order == "kl" or order > 1) and any(b == 0 for _, b in pairs):
        return math.inf
    if order == "kl":
        return sum(a * math.log2(a / b) for a, b in pairs)
    total = sum(a**order * b ** (1 - order) for a, b in pairs if b > 0)
    return math.log2(total) / (order - 1) if total else math.inf


def marginal(joint, *wires, given=None):
    law = Counter()
    for point, mass in joint.items():
        if given in (None, point[0]):
            law[tuple(point[wire] for wire in wires)] += mass
    total = sum(law.values())
    return Counter({key: mass / total for key, mass in law.items()})


def information(order, joint, x, y):
    pairs = product(marginal(joint, x).items(), marginal(joint, y).items())
    return naive(order, marginal(joint, x, y), Counter({a + b: p * q for (a, p), (b, q) in pairs}))


@given(
    st.lists(st.tuples(st.sampled_from("abc"), st.integers(0, 3)), max_size=8),
    st.lists(st.lists(st.integers(0, 3), min_size=3, max_size=3).filter(any), min_size=4),
    st.sampled_from([0.5, 2, 3]),
)
def test_exact_figures_are_their_definitions(rows, weights, alpha):
    rows = [("a", 0), ("b", 1), *rows]
    head = [[w / sum(row) for w in row] for row in weights]
    joint, copied, twice = Counter(), Counter(), Counter()
    for (s, h), w in product(rows, range(3)):
        joint[s, h, w] += head[h][w] / len(rows)
        copied[h, w, w] += head[h][w] / len(rows)
        for v in range(3):
            twice[h, w, v] += head[h][w] * head[h][v] / len(rows)
    arrays = {"hidden": [h for _, h in rows], "probabilities": [head[h] for _, h in rows]}
    metrics = measure(arrays, [("", s, "one") for s, _ in rows], renyi=alpha).metrics
    for order, tag in [("kl", ""), ("tv", "[tv]"), (alpha, f"[renyi({alpha})]")]:
        expected = {
            f"H{tag}(W|H)": naive(order, copied, twice),
            f"I{tag}(H;W)": information(order, joint, 1, 2),
            f"I{tag}(S;W)": information(order, joint, 0, 2),
            f"I{tag}(S;H)": information(order, joint, 0, 1),
        }
        for name, wire in [("H", 1), ("W", 2)]:
            laws = (marginal(joint, wire, given=s) for s in "ab")
            expected[f"D{tag}({name}|a || {name}|b)"] = naive(order, *laws)
        assert {name: metrics[name] for name in expected} == pytest.approx(expected, abs=1e-9)


def gaussian_classes(rng, count, prior):
    """Points at ±1 on one axis of 8, with standard noise, and their information about the sign."""
    signs = rng.choice([1, -1], count, p=[prior, 1 - prior])
    hidden = rng.normal(size=(count, 8))
    hidden[:, 0] += signs
    x = np.linspace(-12, 12, 4801)
    plus, minus = (np.exp(-((x - m) ** 2) / 2) / math.sqrt(2 * math.pi) for m in (1, -1))
    mixed = prior * plus + (1 - prior) * minus
    terms = prior * plus * np.log2(plus / mixed) + (1 - prior) * minus * np.log2(minus / mixed)
    return hidden, signs, np.trapezoid(terms, x)


@pytest.mark.parametrize("prior", [0.5, 0.15])
def test_the_probe_finds_the_information_in_gaussian_classes(prior):
    hidden, signs, truth = gaussian_classes(np.random.default_rng(1), 4000, prior)
    measured = measure(hidden, signs)
    assert measured["I(S;H)"].trivial
    low, high = measured["I(S;H) held out"].interval
    assert truth - 0.07 < low < truth < high < truth + 0.07
    variation = measured.metrics["D[tv](H|1 || H|-1) held out"]
    assert variation == pytest.approx(math.erf(1 / math.sqrt(2)), abs=0.04)


@pytest.mark.parametrize(("count", "width", "group"), [(24, 200, 2), (40, 5, 1), (150, 40, 1)])
def test_shuffled_labels_carry_no_information(count, width, group):
    rng, found = np.random.default_rng(2), []
    for _ in range(20):
        signs = np.arange(count) % 2
        hidden = rng.normal(size=(count, width)) + signs[:, None]
        shuffled = rng.permutation(signs)
        measured = measure(hidden, [("", s, row // group) for row, s in enumerate(shuffled)])
        found.append((measured["I(S;H) held out"].interval[0], measured.layers[-1].p_value))
    lows, p_values = np.array(found).T
    assert (lows > 0).sum() <= 1
    assert (p_values <= 0.05).sum() <= 3


def test_groups_keep_a_probe_from_remembering():
    rng = np.random.default_rng(3)
    groups = np.arange(160) // 4
    hidden = rng.normal(size=(40, 100))[groups] + 0.2 * rng.normal(size=(160, 100))
    arrays = {"hidden": hidden, "property": groups % 2}
    assert measure(arrays).metrics["I(S;H) held out"] > 0.8
    assert measure({**arrays, "group": groups}).metrics["I(S;H) held out"] == 0
    assert measure({**arrays, "context": groups + 1}).metrics["I(S;H) held out"] == 0


@pytest.mark.parametrize("rho", [0, 0.8])
def test_the_step_probe_finds_the_information_of_a_gaussian_channel(rho):
    rng = np.random.default_rng(4)
    hidden = rng.normal(size=(3000, 2))
    after = rho * hidden + math.sqrt(1 - rho**2) * rng.normal(size=hidden.shape)
    measured = measure({"hidden": hidden, "next_hidden": after}, np.arange(3000) % 2)
    assert measured["I(H_t;H_t+1)"].status == "upper bound"
    truth = -math.log2(1 - rho**2)
    assert 0.9 * truth <= measured.metrics["I(H_t;H_t+1) held out"] <= truth + 0.02


def test_states_that_recur_are_counted():
    rng = np.random.default_rng(5)
    hidden = rng.integers(2, size=2000)
    after = hidden ^ (rng.random(2000) < 0.11)
    measured = measure({"hidden": hidden, "next_hidden": after[:, None]}, hidden)
    low, high = measured["I(H_t;H_t+1)"].interval
    assert low < 0.5 < high < low + 0.15
    assert not measured["I(S;H)"].trivial
