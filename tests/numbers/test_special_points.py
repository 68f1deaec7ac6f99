"""A measure with parameters has, at every point of their ranges, the value of the model there."""

from fractions import Fraction
from functools import cache

import mpmath
import pytest
from hypothesis import given
from hypothesis import strategies as st

import diagrammar
from diagrammar.errors import InputError
from diagrammar.numbers.substitution import substitute
from diagrammar.numbers.text import display
from diagrammar.numbers.values import infinite_sign
from diagrammar.prover.numbers import convexity
from diagrammar.verdict import Truth

MODELS = """
space Bit = {0, 1}
space T = 0..2
kernel fair : Bit = [1/2, 1/2]
function zero : Bit = 0
kernel coin : Bit = [1 - a, a]
kernel other : Bit = [b, 1 - b]
kernel die : T = [a*b, a*(1 - b), 1 - a]
kernel ends : T = [b/2, 1 - b, b/2]
kernel z : Bit -> Bit = [[1, 0], [1 - b, b]]
kernel flip : Bit -> Bit = [[1 - b, b], [b, 1 - b]]
kernel any : Bit -> Bit = [[1 - a, a], [b, 1 - b]]
kernel erase : Bit -> T = [[1 - b, 0, b], [0, 1 - b, b]]
kernel mixed : Bit -> T = [[a*b, a*(1 - b), 1 - a], [b/2, 0, 1 - b/2]]
kernel merge : T -> Bit = [[1, 0], [1/2, 1/2], [b, 1 - b]]
diagram line {
  x ~ coin
  y ~ z(x)
  w ~ any(y)
}
"""
GENERATORS = {
    "scaled": "c * (t - 1)^2",
    "power": "t^(1 + c) - 1",
    "root": "1 - t^(c/2)",
    "inverse": "t^(-c) - 1",
    "cam": "(t - 1)^2 / (c*t + 2 - c)",
    "skew": "c*t*log(t) - (c*t + 2 - c)*log(c*t/2 + 1 - c/2)",
    "back": "-log(c*t/2 + 1 - c/2)",
    "hockey": "max(t - c, 0) - max(1 - c, 0)",
    "tilted": "exp((c - 1)*(t - 1)) - 1",
    "gap": "(a - b)^2 * (t - 1)^2 + c*abs(t - 1)",
}
DIVERGENCES = [*GENERATORS, "kl", "tv", "chi2", "hellinger", "renyi(c)", "renyi(0)", "renyi(oo)"]
MEASURES = [
    "D[{}](coin || other)",
    "D[{}](fair || zero)",
    "D[{}](zero || fair)",
    "D[{}](die || ends)",
    "D[{}](z || any)",
    "H[{}](die)",
    "I[{}](x; y) in line",
    "I[{}](x; w | y) in line",
    "H[{}](x | y) in line",
]
CHANNELS = [
    *(f"capacity({k})" for k in ("z", "flip", "any", "erase")),
    *(f"contraction[{d}]({k})" for d in ("tv", "kl") for k in ("z", "any", "erase", "merge")),
    *(
        f"contraction[{d}]({k}, {prior})"
        for d in ("tv", "chi2")
        for k in ("z", "flip", "any", "erase", "mixed", "id[Bit]")
        for prior in ("fair", "coin")
    ),
    *(f"contraction[{d}](merge, {prior})" for d in ("tv", "chi2") for prior in ("die", "ends")),
    "contraction[kl](erase, coin)",
    "contraction[kl](id[Bit], coin)",
]
shares = st.sampled_from(["0", "1", "1/2", "1/3"])
points = st.fixed_dictionaries(
    {"a": shares, "b": shares, "c": st.sampled_from(["0", "1", "2", "1/2", "3/2"])}
)


def declaration(name):
    return f"divergence {name} = fun t. {GENERATORS[name]}\n" if name in GENERATORS else ""


@cache
def general(name=""):
    return diagrammar.loads("param a, b in [0, 1]\nparam c in [0, 2]" + MODELS + declaration(name))


def number(value):
    return infinite_sign(value) * float("inf") if infinite_sign(value) else display(value).number


def assert_commutes(measure, point, name=""):
    formula, _, model = measure.partition(" in ")
    values = ", ".join(f"{x} = {value}" for x, value in point.items())
    after = general(name).evaluate(f"subs({formula}, {values})" + (model and f" in {model}"))
    fixed = "\n".join(f"let {x} = {value}" for x, value in point.items())
    before = diagrammar.loads(fixed + MODELS + declaration(name)).evaluate(measure)
    assert number(after) == pytest.approx(number(before), abs=1e-9)


@given(st.sampled_from(DIVERGENCES), st.sampled_from(MEASURES), points)
def test_subs_commutes_with_a_divergence(name, measure, point):
    assert_commutes(measure.format(name), point, name)


@given(st.sampled_from(CHANNELS), points)
def test_subs_commutes_with_capacity_and_contraction(measure, point):
    assert_commutes(measure, point)


@pytest.mark.parametrize("name", GENERATORS)
def test_a_generators_limits_are_those_that_far_values_suggest(name):
    formula, t, at_zero, slope = general(name).evaluate(name).generator
    far = mpmath.mpf(10) ** 60
    for c in map(Fraction, ("0", "1/2", "1", "3/2", "2")):
        for b in (Fraction(0), Fraction(1)):
            values = {"a": Fraction(1), "b": b, "c": c}
            point = {x: values[x.name] for x in formula.free_symbols - {t}}
            for limit, near, end in ((at_zero, formula, 1 / far), (slope, formula / t, far)):
                with mpmath.workdps(200):
                    expected = near.subs(point).subs(t, end).evalf(150)
                value = number(substitute(limit, point))
                assert expected > 100 if value > 1e9 else abs(expected - value) < 1e-9


@pytest.mark.parametrize(
    ("formula", "at_zero", "slope"),
    [
        ("log(cosh(t - 1))", "log(cosh(1))", "1"),
        ("(t - 1)*atan(t - 1) - log(1 + (t - 1)^2)/2", "pi/4 - log(2)/2", "pi/2"),
        ("t^t - 1", "0", "oo"),
        ("(t - 1)^2 + sin(t - 1)", "1 - sin(1)", "oo"),
        ("exp(1/t) - exp(1)", "oo", "0"),
        ("erf(1) - erf(t)", "erf(1)", "0"),
        ("sqrt(t^2 + 3) - t - 1", "sqrt(3) - 1", "0"),
    ],
)
def test_limits_beyond_powers_and_logarithms(formula, at_zero, slope):
    document = diagrammar.loads(f"""
    space Bit = {{0, 1}}
    function zero : Bit = 0
    function one : Bit = 1
    divergence f = fun t. {formula}
    check D[f](zero || one) == {at_zero} + {slope}
    """)
    assert document.ok


def test_a_limit_below_a_chord_is_refused(monkeypatch):
    monkeypatch.setattr(convexity, "limit_by_cases", lambda *_: Fraction(-1))
    with pytest.raises(InputError, match="could not be confirmed"):
        diagrammar.loads("divergence f = fun t. (t - 1)^2")


@pytest.mark.parametrize(
    ("name", "claim", "truth"),
    [
        ("power", "D[power](fair || zero) == oo", Truth.FALSE),
        ("power", "D[power](fair || zero) == oo given c > 0", Truth.TRUE),
        ("scaled", "D[scaled](fair || zero) == 0 given c == 0", Truth.TRUE),
        ("scaled", "D[scaled](coin || fair) == c * (1 - 2*a)^2", Truth.TRUE),
        ("", "D[renyi(c)](fair || zero) < oo given c < 1", Truth.TRUE),
        ("", "D[renyi(c)](fair || zero) < oo given c <= 1", Truth.FALSE),
        ("", "D[renyi(c)](zero || fair) == 1", Truth.TRUE),
        ("", "contraction[chi2](z, fair) > 0", Truth.FALSE),
        ("", "contraction[chi2](z, fair) == b / (2 - b)", Truth.TRUE),
        ("", "contraction[chi2](id[Bit], coin) == 1", Truth.FALSE),
        ("", "contraction[chi2](id[Bit], coin) == 1 given 0 < a < 1", Truth.TRUE),
        ("", "contraction[chi2](flip, coin) <= (1 - 2*b)^2", Truth.TRUE),
        ("", "contraction[chi2](erase, coin) == 1 - b given 0 < a < 1", Truth.TRUE),
        ("", "contraction[kl](erase, coin) == 1 - b given 0 < a < 1", Truth.TRUE),
        ("", "contraction[tv](z, coin) == b", Truth.TRUE),
    ],
)
def test_claims_cover_the_special_points(name, claim, truth):
    assert general(name).prove(claim).truth is truth


@pytest.mark.parametrize("span", ["[2, 3]", "(1, oo)", "[-2, 3]"])
def test_the_alpha_divergence_is_infinite_above_order_one(span):
    document = diagrammar.loads(f"""
    space Bit = {{0, 1}}
    kernel fair : Bit = [1/2, 1/2]
    function zero : Bit = 0
    param c in {span}
    divergence alpha = fun t. (t^c - c*t + c - 1)/(c*(c - 1))
    check D[alpha](fair || zero) == oo given c > 1
    refute D[alpha](fair || zero) < 0
    """)
    assert document.ok
