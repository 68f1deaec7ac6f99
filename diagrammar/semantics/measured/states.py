"""The metrics that depend only on which hidden states are equal.

On finitely many contexts H is a finite variable. If it determines S then I(S; H) = H(S) and the
representation divergence is as large as it can be; if H_t+1 determines H_t, I(H_t; H_t+1) = H(H_t).
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from hashlib import blake2b

import numpy as np

from diagrammar.semantics.measured.divergences import Array, Divergence, Law, information
from diagrammar.semantics.measured.quantities import Metric, Quantity, Status
from diagrammar.semantics.measured.samples import Labels, codes_of

_RESAMPLES = 100
_SELDOM = 3


def states_of(vectors: Array) -> Array:
    """A code for each row, shared by equal rows. Adding 0 makes −0.0 equal to 0.0."""
    return codes_of(blake2b((row + 0).tobytes(), digest_size=16).digest() for row in vectors)


def determines(x: Array, y: Array) -> bool:
    """Whether y is a function of x on these rows."""
    image = np.empty(int(x.max()) + 1, dtype=y.dtype)
    image[x] = y
    return bool((image[x] == y).all())


def _are_scattered(states: Array) -> bool:
    return bool(np.median(np.bincount(states)) <= _SELDOM)


def property_quantities(
    states: Array, labels: Labels, divergences: Sequence[Divergence]
) -> Iterator[Quantity]:
    # A few states that each recur often and decide S are a finding; states seen once are not.
    trivial = determines(states, labels.codes) and _are_scattered(states)

    def given(value: int) -> Law:
        counts = np.bincount(states[labels.codes == value], minlength=int(states.max()) + 1)
        return Law.of(counts / counts.sum())

    for divergence in divergences:
        for pair in labels.pairs:
            value = float(divergence(given(pair[0]), given(pair[1])))
            formula = labels.comparison("H", pair)
            yield Quantity(Metric.REPRESENTATION, formula, divergence, value, trivial=trivial)
        whole = information(divergence, labels.codes, labels.codes)
        yield Quantity(Metric.PROPERTY, "H(S)", divergence, whole)
        value = information(divergence, labels.codes, states)
        yield Quantity(Metric.PROPERTY, "I(S;H)", divergence, value, trivial=trivial)


def step_quantities(
    states: Array, successors: Array, divergences: Sequence[Divergence], rng: np.random.Generator
) -> Iterator[Quantity]:
    """I(H_t; H_t+1), from one draw of the step kernel at each context."""
    formula = "I(H_t;H_t+1)"
    for divergence in divergences:
        whole = information(divergence, states, states)
        yield Quantity(Metric.STEP, "H(H_t)", divergence, whole)
        if determines(successors, states):
            # Successors that were not drawn could still coincide, so this is not called exact.
            yield Quantity(
                Metric.STEP,
                formula,
                divergence,
                whole,
                Status.UPPER_BOUND,
                trivial=_are_scattered(successors),
            )
            continue
        value = information(divergence, states, successors)
        resampled = [
            information(divergence, states, successors, rng.exponential(size=len(states)))
            for _ in range(_RESAMPLES)
        ]
        spread = 1.96 * float(np.std(resampled))
        # Counting finds information between independent variables too; allow for that much bias.
        bias = information(divergence, states, rng.permutation(successors))
        interval = max(0.0, value - bias - spread), max(value, min(whole, value + spread))
        yield Quantity(Metric.STEP, formula, divergence, value, Status.ESTIMATE, interval)
