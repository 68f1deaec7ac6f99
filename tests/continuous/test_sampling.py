"""Seeded draws, against scipy's distribution functions."""

import numpy as np
import pytest
from scipy import stats

import diagrammar
from diagrammar.errors import InputError, NoValue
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


def halves(one, other):
    return lambda x: (one.cdf(x) + other.cdf(x)) / 2


def bumps(centre, spread):
    second = f"exp(-(w - {centre})^2/(2*({spread})^2))/({spread})"
    return f"x ~ density(fun w. (exp(-w^2/2) + {second})/(2*sqrt(2*pi)))"


@pytest.mark.parametrize(
    ("lines", "below"),
    [
        (bumps(10_000, 1), halves(stats.norm(), stats.norm(10_000))),
        (bumps(3, "1e-9"), halves(stats.norm(), stats.norm(3, 1e-9))),
        (
            "x ~ density(fun w. if(0 < w < 1 or 10^6 < w < 10^6 + 1, 1/2, 0))",
            halves(stats.uniform(), stats.uniform(10**6)),
        ),
        ("x ~ density(fun w. w^(-11/10)/10, (1, oo))", stats.pareto(0.1).cdf),
        (
            "x : natural ~ density(fun k. (1 - 1/10^6)^k/10^6, natural)",
            stats.geom(1e-6, loc=-1).cdf,
        ),
        (
            "x ~ normal(0, var = 10^8)\n y ~ normal(x^2, var = 1)\n observe y = 10000",
            halves(stats.norm(100, 0.005), stats.norm(-100, 0.005)),
        ),
        (
            "x ~ 1/2*normal(0, var = 2) + 1/2*normal(10000, var = 2)\n y ~ normal(x, var = 2)\n"
            " observe y = 5000",
            halves(stats.norm(2500), stats.norm(7500)),
        ),
        (
            "x : (0, oo) ~ gamma(5000, rate = 1)\n y ~ exponential(x)\n observe y = 1",
            stats.gamma(5001, scale=0.5).cdf,
        ),
        ("v : real^2 ~ normal([0, 0], var = [10^20, 1])\n x = v[2]", stats.norm().cdf),
    ],
)
def test_draws_come_from_the_whole_law(lines, below):
    (column,) = draws(lines, "x")
    assert stats.kstest([float(x) for x in column], below).pvalue > 1e-3


@pytest.mark.parametrize(
    "lines", [bumps(3, "1e-30"), "x ~ density(fun w. w^(-1001/1000)/1000, (1, oo))"]
)
def test_a_law_that_floats_cannot_hold_is_refused(lines):
    with pytest.raises(NoValue, match="too narrow or too spread out"):
        draws(lines, "x")


def test_a_rate_that_floats_cannot_hold_is_refused():
    with pytest.raises(InputError, match="too large"):
        draws("x : natural ~ poisson(10^30)", "x")
