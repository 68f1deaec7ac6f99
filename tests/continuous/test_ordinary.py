"""Large parameters, coupled counts and further densities, against scipy."""

import math
from fractions import Fraction

import numpy as np
import pytest
import sympy
from flint import acb, arb
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, special, stats

import diagrammar
from diagrammar.numbers.intervals import enclose
from diagrammar.numbers.ranges import Interval
from diagrammar.semantics.continuous.incomplete import BetaCdf, GammaCdf
from diagrammar.semantics.continuous.partial_moments import by_families
from diagrammar.semantics.continuous.series import summed
from diagrammar.semantics.continuous.tails import Tail
from diagrammar.semantics.continuous.variables import Variable

HEAD = """
space R = real
divergence triangular = fun t. (t - 1)^2/(t + 1)
divergence jensen = fun t. t*log(t) - (t + 1)*log((t + 1)/2)
"""
K = Variable("k", Interval(Fraction(0), None, True), True)
COUNTS = np.arange(4000)


def value(lines, question):
    return diagrammar.loads(f"{HEAD}diagram m {{\n{lines}\n}}").evaluate(f"{question} in m")


def assert_near(found, expected):
    assert [*map(float, enclose(found))] == pytest.approx([expected] * 2, rel=1e-8, abs=1e-300)


@pytest.mark.parametrize(
    ("first", "ours", "second", "theirs"),
    [
        ("poisson(5/2)", stats.poisson(2.5), "poisson(7)", stats.poisson(7)),
        ("poisson(300)", stats.poisson(300), "binomial(1200, 1/4)", stats.binom(1200, 1 / 4)),
        ("binomial(30, 1/3)", stats.binom(30, 1 / 3), "binomial(40, 1/4)", stats.binom(40, 1 / 4)),
        (
            "binomial(3000, 0.5)",
            stats.binom(3000, 0.5),
            "binomial(2000, 0.75)",
            stats.binom(2000, 0.75),
        ),
    ],
)
def test_one_count_against_another(first, ours, second, theirs):
    lines = f"a : natural ~ {first}\nb : natural ~ {second}"
    assert_near(value(lines, "P(a >= b)"), ours.pmf(COUNTS) @ theirs.cdf(COUNTS))
    assert_near(value(lines, "P(a + 2 < b)"), ours.pmf(COUNTS) @ theirs.sf(COUNTS + 2))
    assert_near(value(lines, "P(a = b)"), ours.pmf(COUNTS) @ theirs.pmf(COUNTS))


@pytest.mark.parametrize(
    ("draw", "law"),
    [
        ("x : natural ~ poisson(2000)", stats.poisson(2000)),
        ("x : natural ~ poisson(10^6)", stats.poisson(10**6)),
        ("x : natural ~ binomial(20000, 0.3)", stats.binom(20000, 0.3)),
        ("x : natural ~ binomial(10^6, 0.3)", stats.binom(10**6, 0.3)),
        ("x ~ gamma(2000.5, rate = 3)", stats.gamma(2000.5, scale=1 / 3)),
        ("x ~ gamma(10^6, rate = 2)", stats.gamma(10**6, scale=1 / 2)),
        ("x ~ beta(5000, 7000)", stats.beta(5000, 7000)),
        ("x ~ beta(50000.5, 70000)", stats.beta(50000.5, 70000)),
        ("x ~ density(fun w. exp((1 - w)/2 - exp((1 - w)/2))/2)", stats.gumbel_r(1, 2)),
        ("x ~ density(fun w. exp(3 - w)/(1 + exp(3 - w))^2)", stats.logistic(3)),
        ("x ~ density(fun w. 3/2*sqrt(w)*exp(-w^(3/2)), (0, oo))", stats.weibull_min(1.5)),
        ("x ~ density(fun w. 3*w^(-4)*exp(-w^(-3)), (0, oo))", stats.invweibull(3)),
        ("x ~ density(fun w. 3*w^2/(1 + w^3)^2, (0, oo))", stats.fisk(3)),
        ("x ~ density(fun w. exp(-(w - 1)^4)/(2*gamma(5/4)))", stats.gennorm(4, 1)),
        ("x ~ density(fun w. exp(-abs(w - 1)/2)/4)", stats.laplace(1, 2)),
    ],
)
def test_chances_and_moments(draw, law):
    low, high = (round(law.ppf(share), 4) for share in (0.2, 0.7))
    assert_near(value(draw, f"P({low} < x <= {high})"), law.cdf(high) - law.cdf(low))
    assert_near(value(draw, f"P(x > {high})"), law.sf(high))
    assert_near(value(draw, "mean(x)"), law.mean())
    assert_near(value(draw, "variance(x)"), law.var())


@pytest.mark.parametrize(
    ("lines", "claim"),
    [
        ("x ~ density(fun w. exp(-w - exp(-w)))", "P(x <= 0) == exp(-1)"),
        ("x ~ density(fun w. exp(-w)/(1 + exp(-w))^2)", "variance(x) == pi^2/3"),
        ("n : natural ~ poisson(10^5)", "P(n <= 10^5) + P(n > 10^5) == 1"),
        ("n : natural ~ poisson(10^4)", "0 < P(n > 20000) < P(n < 5000)"),
        ("n : natural ~ binomial(5001, 1/2)", "P(n <= 2500) == 1/2"),
        ("x ~ beta(1210, 880)\ny ~ beta(1210, 880)", "P(x > y) == 1/2"),
        ("n : natural ~ poisson(2)", "H[renyi(3)](n) == oo"),
        ("n : natural ~ binomial(4, 1/2)", "H[renyi(oo)](n) == 4"),
        ("n : natural ~ binomial(3000, 1/3)", "H[chi2](n) == 3000"),
    ],
)
def test_exact_claims(lines, claim):
    assert str(value(lines, claim).truth) == "true"


def test_one_large_draw_against_another():
    found = value("x ~ gamma(2000, rate = 1)\ny ~ gamma(4100, rate = 2)", "P(x > y)")
    assert_near(found, stats.beta(2000, 4100).sf(1 / 3))
    ours, theirs = stats.beta(1210, 880), stats.beta(1200, 900)
    expected = integrate.quad(lambda x: x * ours.pdf(x) * theirs.cdf(x), 0.45, 0.7)[0]
    lines = "x ~ beta(1210, 880)\ny ~ beta(1200, 900)"
    assert_near(value(lines, "mean(if(x > y, x, 0))"), expected)


ENTROPIES = {
    "kl": lambda p: -p @ np.log2(p),
    "tv": lambda p: 1 - p @ p,
    "hellinger": lambda p: 1 - sum(p**1.5),
    "renyi(3/2)": lambda p: 2 * math.log2(sum(p**0.5)),
    "triangular": lambda p: 1 - p @ p + p @ ((1 - p) ** 2 / (1 + p)),
    "jensen": lambda p: (
        (1 - p @ p) * math.log(2) - p @ (np.log(p) + (1 + p) * np.log((1 + p) / (2 * p)))
    ),
}


@pytest.mark.parametrize("kind", ENTROPIES)
@pytest.mark.parametrize(
    ("text", "law"),
    [("poisson(3)", stats.poisson(3)), ("binomial(1500, 1/3)", stats.binom(1500, 1 / 3))],
)
def test_entropies_of_counts(kind, text, law):
    masses = law.pmf(COUNTS)
    found = value(f"n : natural ~ {text}", f"H[{kind}](n)")
    assert_near(found, ENTROPIES[kind](masses[masses > 1e-100]))


shapes = st.fractions(Fraction(1, 2), 6000, max_denominator=2)


@settings(max_examples=30)
@given(shapes, shapes, st.fractions(Fraction(1, 50), Fraction(49, 50), max_denominator=50))
def test_incomplete_functions(a, b, x):
    for found, expected in [
        (BetaCdf(*map(sympy.Rational, (a, b, x))), special.betainc(*map(float, (a, b, x)))),
        (
            GammaCdf(*map(sympy.Rational, (a, 2 * a * x))),
            special.gammainc(float(a), float(2 * a * x)),
        ),
    ]:
        assert [*map(float, enclose(found))] == pytest.approx([expected] * 2, abs=1e-9)


@settings(max_examples=30)
@given(st.integers(0, 12), st.integers(0, 12), st.integers(0, 3), st.booleans())
def test_a_partial_moment_is_its_written_sum(low, count, power, binomial):
    term = (K - 2) ** power * sympy.Rational(2, 3) ** K / sympy.factorial(K)
    term /= sympy.factorial(24 - K) if binomial else 1
    written = sum(term.subs(K, k) for k in range(low, low + count + 1))
    found = by_families(term, K, sympy.Integer(low), sympy.Integer(low + count))
    assert sympy.expand(found - written) == 0


@pytest.mark.parametrize(
    "term",
    [
        5**K / sympy.factorial(K - 3),
        sympy.factorial(K + 2) / sympy.factorial(K) ** 2,
        3**K / (1 + sympy.factorial(K)),
        1 / sympy.factorial(K) + sympy.Rational(9, 10) ** K,
        sympy.exp(2 * K - sympy.exp(K / 4)),
        K**2 * sympy.exp(-2 * sympy.sqrt(K)),
        sympy.exp(K - sympy.loggamma(K + 1)),
    ],
)
def test_tail_bounds_are_bounds(term):
    terms = [float(term.subs(K, k)) for k in range(4, 100)]
    for start in (4, 8, 16, 64):
        assert Tail(K, start).bound(term) >= sum(terms[start - 4 :])
    assert Tail(K, 512).bound(term) < 1e-9


def test_a_sum_finds_terms_that_are_far_from_its_start():
    def term(k):
        return (-((k - 10**7) ** 2)).exp() + acb(2) ** -k

    total = summed(term, 10**9, lambda start: arb.pos_inf(), 40)
    assert float(total) == pytest.approx(2 + sum(math.exp(-k * k) for k in range(-9, 10)))
    assert total.rad() < 1e-9


def test_the_shared_questions(shared):
    document = diagrammar.load(shared / "cases/faults/ordinary.diag")
    assert document.results and all(result.passed for result in document.results)
