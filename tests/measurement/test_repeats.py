"""Rows that repeat are one observation, and many layers are many chances."""

import numpy as np
import pytest

from diagrammar import measure
from diagrammar.semantics.measured.probes import p_values
from diagrammar.semantics.measured.repeats import repeats_of
from diagrammar.semantics.measured.samples import Labels


def repeated_noise(seed, times, jitter=0.0, count=40):
    rng = np.random.default_rng(seed)
    rows = rng.permutation(np.arange(count * times) % count)
    hidden = rng.normal(size=(count, 64))[rows] + jitter * rng.normal(size=(len(rows), 64))
    return hidden, rows % 2, rows


@pytest.mark.parametrize("jitter", [0, 1e-12, 1e-7, 1e-4, 1e-2])
@pytest.mark.parametrize("times", [2, 10])
@pytest.mark.parametrize("mislabelled", [False, True])
def test_repeated_noise_has_no_information(jitter, times, mislabelled):
    hidden, labels, _ = repeated_noise(1, times, jitter)
    labels[0] ^= mislabelled
    measured = measure(hidden, labels)
    assert measured["I(S;H) held out"].value == measured["I(S;H) held out"].interval[0] == 0
    assert measured.layers[-1].p_value > 0.05
    exact = [f for f in measured.figures if f.status == "exact" and f.formula != "H(S)"]
    assert len(exact) == 9
    assert all(figure.trivial for figure in exact)
    notes = " ".join(measured.notes)
    assert f"{40 * (times - 1)} of the rows repeat" in notes
    assert "are trivial" in notes


@pytest.mark.parametrize(("count", "times"), [(5, 2), (40, 3), (40, 60), (3000, 2)])
@pytest.mark.parametrize("jitter", [1e-6, 5e-3])
def test_near_repeats_are_found_and_nothing_else(count, times, jitter):
    hidden, _, rows = repeated_noise(1, times, jitter, count)
    hidden[:, 0] *= 1000
    hidden[:, 1:9] = 3 + 1e-7 * np.random.default_rng(0).normal(size=(len(rows), 8))
    found = repeats_of(hidden, few=4)
    assert len({*zip(rows, found, strict=True)}) == found.max() + 1 == count


@pytest.mark.parametrize("paired", [False, True])
def test_repeated_noise_is_significant_only_by_chance(paired):
    significant = 0
    for seed in range(20):
        hidden, labels, rows = repeated_noise(seed, 6, 1e-5, count=24)
        groups = rows // 2 if paired else np.arange(len(rows))
        measured = measure({"hidden": hidden, "property": labels, "group": groups})
        significant += measured.layers[-1].p_value <= 0.05
    assert significant <= 3


def test_a_shuffle_keeps_the_pattern_of_labels_among_repeats():
    labels = Labels.of([*"aab", *"bb", *"cc", "a"]).joining(np.array([0, 0, 0, 1, 1, 2, 2, 3]))
    rows = labels.shuffled(50, np.random.default_rng(0))
    assert all(a == b != c and d == e and f == g for a, b, c, d, e, f, g, _ in rows)
    assert {*rows[:, 0]} == {0, 1, 2}


def test_repeating_the_rows_does_not_narrow_an_interval():
    labels = np.arange(30) % 2
    hidden = np.random.default_rng(2).normal(size=(30, 4)) + 3 * labels[:, None]
    once = measure(hidden, labels)["I[tv](S;H) held out"]
    often = measure(hidden.repeat(20, 0), labels.repeat(20))["I[tv](S;H) held out"]
    assert once.value > 0.3
    assert often.interval == pytest.approx(once.interval, abs=0.03)


@pytest.mark.parametrize("values", [2, 10])
@pytest.mark.parametrize("noise", [0, 1e-6, 1e-3, 1e-2, 1e-1])
def test_tight_classes_are_a_signal(values, noise):
    labels = np.arange(300) % values
    hidden = np.eye(values)[labels] + noise * np.random.default_rng(3).normal(size=(300, values))
    assert measure(hidden, labels).metrics["I(S;H) held out"] > 0.9 * np.log2(values)


def test_two_contexts_given_often_are_still_trivial():
    labels = np.arange(40) % 2
    measured = measure({"hidden": labels, "property": labels, "context": labels + 1})
    assert measured["I(S;H)"].trivial


@pytest.mark.parametrize("times", [2, 10])
def test_one_shared_successor_leaves_the_step_trivial(times):
    hidden, labels, rows = repeated_noise(4, times)
    after = np.random.default_rng(5).normal(size=(40, 64))[np.maximum(rows, 1)]
    measured = measure({"hidden": hidden, "next_hidden": after}, labels)
    assert measured["I(H_t;H_t+1)"].status == "estimate"
    assert measured["I(H_t;H_t+1)"].trivial
    assert measured["I(H_t;H_t+1) held out"].interval[0] == 0


def test_p_values_are_the_step_down_test():
    scores = np.random.default_rng(6).normal(size=(5, 200))
    scores[:, 0] = [2.5, 0, 9, 1.9, 2.2]
    z = [(row - row.mean()) / row.std() for row in scores]

    def raw(layer):
        weaker = [row for row in z if row[0] <= layer[0]]
        return np.mean([max(row[i] for row in weaker) >= layer[0] for i in range(200)])

    expected = [max(raw(other) for other in z if other[0] >= layer[0]) for layer in z]
    assert p_values(scores).tolist() == pytest.approx(expected)


def test_some_layer_of_noise_is_seldom_significant():
    rng, labels, found = np.random.default_rng(7), np.arange(30) % 2, 0
    for _ in range(10):
        layers = measure(rng.normal(size=(20, 30, 3)), labels).layers
        found += any(layer.p_value <= 0.05 for layer in layers)
    assert found <= 2
    hidden = rng.normal(size=(20, 30, 3))
    hidden[7] += 2 * labels[:, None]
    assert measure(hidden, labels).layers[7].p_value <= 0.05
