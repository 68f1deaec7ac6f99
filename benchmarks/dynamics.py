"""Circuits and systems, against the same equations written by hand in numpy."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

import diagrammar
from benchmarks.harness import Row, seconds

RATE = 0.05


def weights(levels: int, units: int) -> list[np.ndarray]:
    rng = np.random.default_rng(levels)
    return [rng.integers(-150, 151, (units, units)) for _ in range(levels)]


def hierarchy(matrices: list[np.ndarray], function: str) -> str:
    """Free levels `m0` to `m(n-1)`, and a sensed one below them."""
    units = len(matrices[0])
    lines = [f"m0 : V ~ normal({[0] * units}, var = 1)"]
    lets = [f"let W{n} = {matrix.tolist()} / 1000" for n, matrix in enumerate(matrices)]
    for n in range(len(matrices)):
        lines.append(f"m{n + 1} : V ~ normal({function}(W{n} * m{n}), var = 1/2)")
    block = ["diagram m {", *lines, "}", f"let seen = {[1] * units} / 2"]
    return "\n".join([f"space V = real^{units}", *lets, *block])


def by_hand(matrices: list[np.ndarray], steps: int) -> np.ndarray:
    units, ws = len(matrices[0]), [matrix / 1000 for matrix in matrices]
    mu = [np.zeros(units) for _ in ws] + [np.full(units, 0.5)]
    history = np.empty((steps + 1, len(ws), units))
    for row in history:
        row[:] = mu[:-1]
        predictions = [np.tanh(w @ x) for w, x in zip(ws, mu, strict=False)]
        xi = [mu[0], *(2 * (x - g) for x, g in zip(mu[1:], predictions, strict=True))]
        for n, w in enumerate(ws):
            mu[n] = mu[n] - RATE * (xi[n] - w.T @ ((1 - predictions[n] ** 2) * xi[n + 1]))
    return history.reshape(steps + 1, -1)


def rows() -> Iterator[Row]:
    matrices = weights(20, 50)
    source, loaded = hierarchy(matrices, "tanh"), []
    reading = seconds(lambda: loaded.append(diagrammar.loads(source)), cap=60, runs=1)
    yield Row("read a model of 20 levels of 50 units (50,000 exact weights)", reading)
    (document,) = loaded
    for steps in (1_000, 5_000):
        run = f"simulate(circuit(m, rate = {RATE}), m20 = seen, steps = {steps})"
        assert np.allclose(document.evaluate(run).array, by_hand(matrices, steps))
        ours = seconds(lambda run=run: document.evaluate(run), runs=2)
        theirs = seconds(lambda steps=steps: by_hand(matrices, steps), runs=2)
        job = f"make its circuit, compile it and simulate {steps:,} steps"
        yield Row(job, ours, "numpy by hand", theirs, target=0.5)
    for function, levels, units in (("", 10, 20), ("tanh", 5, 10)):
        small = diagrammar.loads(hierarchy(weights(levels, units), function))
        query = f"settle(circuit(m), m{levels} = seen).m0"
        kind = "a certified nonlinear" if function else "an exact linear"
        job = f"settle: {kind} fixed point, {levels} levels of {units} units"
        yield Row(job, seconds(lambda small=small, query=query: small.evaluate(query), runs=2))
