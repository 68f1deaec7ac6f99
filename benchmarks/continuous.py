"""Kernels on real spaces, from source text to value, against the same work by hand in sympy."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator

import sympy

import diagrammar
from benchmarks.harness import Row, seconds

SCALAR_FILTER = """
space S = real
kernel first : S = normal(0, var = {start})
kernel step : S -> S = fun x. normal({gain} * x, var = {drift})
kernel sense : S -> S = fun x. normal(x, var = {noise})
"""


def cold(work: Callable[[], object]) -> float:
    def run() -> None:
        sympy.core.cache.clear_cache()
        work()

    return seconds(run, cap=10.0, runs=3)


def readings(steps: int, size: int) -> list[list[int]]:
    draw = random.Random(steps)
    return [[draw.randint(-3, 3) for _ in range(size)] for _ in range(steps)]


def filter_source(head: str, seen: list[list[int]]) -> str:
    lines = [head, "diagram run {"]
    for k, reading in enumerate(seen):
        lines += [f"x{k} ~ step(x{k - 1})" if k else "x0 ~ first", f"y{k} ~ sense(x{k})"]
        lines.append(f"observe y{k} = {reading if len(reading) > 1 else reading[0]}")
    return "\n".join([*lines, "}", f"show mean(x{len(seen) - 1}) in run"])


def by_hand(start, gain, drift, noise, seen, tidy=lambda entry: entry):
    mean, covariance = sympy.zeros(gain.rows, 1), start
    for k, reading in enumerate(seen):
        if k:
            mean, covariance = gain * mean, gain * covariance * gain.T + drift
        weight = covariance * (covariance + noise).inv()
        mean = (mean + weight * (sympy.Matrix(reading) - mean)).applyfunc(tidy)
        covariance = (covariance - weight * covariance).applyfunc(tidy)
    return mean


def matrix_text(size: int, seed: int) -> tuple[str, sympy.Matrix]:
    draw = random.Random(seed)
    matrix = sympy.Matrix(size, size, lambda i, j: sympy.Rational(draw.randint(-4, 4), 10))
    return str(matrix.tolist()), matrix


def hierarchy_source(levels: int, units: int) -> str:
    """Two copies of one nonlinear hierarchy, declared apart."""
    lines = [f"space V = real^{units}"]
    lines += [f"let W{k} = {matrix_text(units, k)[0]}" for k in range(1, levels)]
    for name in ("one", "other"):
        lines += [
            f"kernel {name}{k} : V -> V = fun x. normal(tanh(W{k} * x), var = 1/2)"
            for k in range(1, levels)
        ]
        lines += [f"kernel {name}0 : V = normal({[0] * units}, var = 1)", f"diagram {name} {{"]
        lines += [f"x0 ~ {name}0", *(f"x{k} ~ {name}{k}(x{k - 1})" for k in range(1, levels)), "}"]
    return "\n".join([*lines, "check one == other"])


def checked(source: str) -> Callable[[], None]:
    def work() -> None:
        assert diagrammar.loads(source).ok

    return work


def filters() -> Iterator[Row]:
    head = SCALAR_FILTER.format(start=2, gain="1/2", drift="7/8", noise=1)
    numbers = [sympy.Matrix([[x]]) for x in (2, sympy.S.Half, sympy.Rational(7, 8), 1)]
    short, long = (cold(checked(filter_source(head, readings(n, 1)))) for n in (250, 1000))
    theirs = cold(lambda: by_hand(*numbers, readings(1000, 1)))
    note = f"{long / short:.1f} times the time of 250 steps"
    yield Row(
        "exact Kalman filter, 1,000 steps", long, "sympy", theirs, note=note, met=long < 6 * short
    )

    text, gain = matrix_text(10, 0)
    head = f"""space S = real^10
        kernel first : S = normal({[0] * 10}, var = 1)
        kernel step : S -> S = fun x. normal({text} * x, var = 1)
        kernel sense : S -> S = fun x. normal(x, var = 1)"""
    one, seen = sympy.eye(10), readings(10, 10)
    ours = cold(checked(filter_source(head, seen)))
    theirs = cold(lambda: by_hand(one, gain, one, one, seen))
    yield Row("exact Kalman filter, 10 dimensions, 10 steps", ours, "sympy", theirs)

    head = "param s, a, q, r in (0, oo)" + SCALAR_FILTER.format(
        start="s", gain="a", drift="q", noise="r"
    )
    symbols, seen = [sympy.Matrix([[x]]) for x in sympy.symbols("s a q r")], readings(6, 1)
    ours = cold(checked(filter_source(head, seen)))
    theirs = cold(lambda: by_hand(*symbols, seen, sympy.cancel))
    yield Row("Kalman filter in 4 parameters, 6 steps", ours, "sympy", theirs)


def rows() -> Iterator[Row]:
    yield from filters()

    tosses = 200
    source = "\n".join([
        "space Bit = {0, 1}",
        "kernel bias : [0, 1] = beta(1/2, 1/2)",
        "kernel toss : [0, 1] -> Bit = fun x. bernoulli(x)",
        "diagram coin {", "x ~ bias",
        *(f"t{k} ~ toss(x)\nobserve t{k} = {int(k % 4 == 0)}" for k in range(tosses)),
        "}", "check mean(x) == 101/402 in coin",
    ])  # fmt: skip
    x = sympy.Symbol("x", positive=True)
    weight = x ** (50 - sympy.S.Half) * (1 - x) ** (150 - sympy.S.Half)
    theirs = cold(
        lambda: sympy.integrate(x * weight, (x, 0, 1)) / sympy.integrate(weight, (x, 0, 1))
    )
    yield Row(f"a coin's bias after {tosses} tosses", cold(checked(source)), "sympy", theirs)

    source = """space R = real
        diagram food {
          v ~ normal(3, var = 1)
          u ~ normal(v^2, var = 1)
        }
        check mean(v | u = 2) == 1.4797 within 1e-4 in food"""
    yield Row("a posterior mean by certified quadrature", cold(checked(source)))

    ours = seconds(checked(hierarchy_source(20, 50)), cap=40.0, runs=1)
    yield Row("two nonlinear hierarchies of 20 levels of 50 units, read and compared", ours)
