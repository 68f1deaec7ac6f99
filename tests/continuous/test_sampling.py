"""Seeded draws, against scipy's distribution functions."""

import numpy as np
import pytest
from scipy import stats

import diagrammar
from diagrammar.errors import InputError
from diagrammar.semantics.continuous.sampling import sample


def draws(lines, *names, seed=1, count=4000):
    source = "space R = real\nparam a in [0, 1]\ndiagram m {\n" + lines + "\n}"
    model = diagrammar.loads(source).scope.get("m").wiring
    return sample(model, [wire for name in names for wire in model.names[name]], count, seed)


@pytest.mark.parametrize(
    ("lines", "law"),
    [
        ("w ~ normal(1, var = 3)\n x ~ normal(2*w, var = 4)", stats.norm(2, 4)),
        ("x ~ gamma(3, rate = 2)", stats.gamma(3, scale=0.5)),
        ("x ~ density(fun w. 1/(pi*(1 + w^2)))", stats.cauchy()),
        ("x ~ density(fun w. 1/(2*sqrt(w)), (0, 1))", stats.beta(0.5, 1)),
        ("w : (0, 1) ~ uniform(0, 1)\n x = -log(w)", stats.expon()),
        ("x : [0, 1] ~ beta(2, 3)\n c : {0, 1} ~ bernoulli(x)\n observe c = 1", stats.beta(3, 3)),
        ("x ~ normal(0, var = 2)\n y ~ normal(x, var = 2)\n observe y = 4", stats.norm(2)),
        (
            "x : (0, oo) ~ exponential(1)\n y ~ exponential(x)\n observe y = 1",
            stats.gamma(2, scale=0.5),
        ),
    ],
)
def test_draws_follow_their_law(lines, law):
    (column,) = draws(lines, "x")
    assert stats.kstest([float(x) for x in column], law.cdf).pvalue > 1e-3


def test_a_seed_fixes_the_draws():
    lines = "c : {no, yes} ~ uniform()\n n : natural ~ poisson(if(c == yes, 5, 0))"
    first = draws(lines, "c", "n")
    assert first == draws(lines, "c", "n") != draws(lines, "c", "n", seed=2)
    assert {n for c, n in zip(*first, strict=True) if c == "no"} == {"0"}


def test_singular_draws_stay_on_their_line():
    x, y = np.array(draws("x : real^2 ~ normal([0, 1], cov = [[1, 2], [2, 4]])", "x"), float)
    assert np.allclose(y, 2 * x + 1, atol=1e-12)
    assert x.var() == pytest.approx(1, abs=0.1)


def test_a_parameter_needs_a_value():
    with pytest.raises(InputError, match="parameter `a`"):
        draws("x ~ normal(a, var = 1)", "x")
