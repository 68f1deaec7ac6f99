"""Closed forms and kept integrals, against scipy's quadrature."""

import math
from fractions import Fraction
from itertools import product

import pytest
import sympy
from hypothesis import example, given
from hypothesis import strategies as st
from scipy import integrate, stats

import diagrammar
from diagrammar.numbers.intervals import enclose
from diagrammar.numbers.ranges import Interval
from diagrammar.semantics.continuous.pieces import Condition, Piece
from diagrammar.semantics.continuous.quadrature import keep
from diagrammar.semantics.continuous.solving import solve
from diagrammar.semantics.continuous.tails import Tail
from diagrammar.semantics.continuous.variables import Variable

LAWS = {
    "normal(1, var = 4)": stats.norm(1, 2),
    "uniform(-1, 2)": stats.uniform(-1, 3),
    "beta(2, 3)": stats.beta(2, 3),
    "beta(1/2, 3/2)": stats.beta(0.5, 1.5),
    "gamma(5/2, rate = 2)": stats.gamma(2.5, scale=0.5),
    "exponential(3)": stats.expon(scale=1 / 3),
    "density(fun w. exp(-abs(w))/2)": stats.laplace(),
}
# Each kernel with the chance that it gives at most t at x.
KERNELS = {
    "normal(2*x, var = 1)": lambda x, t: stats.norm.cdf(t - 2 * x),
    "uniform(x, x + 1)": lambda x, t: min(max(t - x, 0), 1),
    "normal(tanh(x), var = 1)": lambda x, t: stats.norm.cdf(t - math.tanh(x)),
    "exponential(1 + x^2)": lambda x, t: -math.expm1(-(1 + x * x) * t),
    "1/2 * normal(x, var = 1) + 1/2 * uniform(0, 1)": lambda x, t: (stats.norm.cdf(t - x) + t) / 2,
}


def number(source, question):
    low, high = enclose(diagrammar.loads("space R = real\n" + source).evaluate(question), 40)
    assert float(high - low) < 1e-8
    return float(low)


def expectation(law, function, *breaks):
    low, high = law.ppf(1e-13), law.ppf(1 - 1e-13)
    inner = [x for x in (0, *breaks) if low < x < high]
    return integrate.quad(lambda x: law.pdf(x) * function(x), low, high, points=inner, limit=200)[0]


def chain(law, kernel):
    return f"diagram m {{\n x ~ {law}\n y ~ {kernel}\n}}"


@pytest.mark.parametrize(("law", "kernel"), list(product(LAWS, KERNELS))[::2])
def test_chapman_kolmogorov(law, kernel):
    expected = expectation(LAWS[law], lambda x: KERNELS[kernel](x, 0.75), 0.75, -0.25)
    assert number(chain(law, kernel), "P(y <= 3/4) in m") == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("law", LAWS)
def test_bayes_rule(law):
    def likelihood(x):
        return stats.norm.pdf(0.5 - x * x)

    expected = expectation(LAWS[law], lambda x: x * likelihood(x)) / expectation(
        LAWS[law], likelihood
    )
    found = number(chain(law, "normal(x^2, var = 1)"), "mean(x | y = 1/2) in m")
    assert found == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("law", LAWS)
def test_moments(law):
    assert number("", f"mean({law})") == pytest.approx(LAWS[law].mean())
    assert number("", f"variance({law})") == pytest.approx(LAWS[law].var())


@given(st.integers(0, 9), st.sampled_from(["<", "<=", "==", "!=", ">", ">="]), st.booleans())
def test_counts(k, operator, finite):
    text, law = (
        ("binomial(7, 1/3)", stats.binom(7, 1 / 3))
        if finite
        else ("poisson(5/2)", stats.poisson(2.5))
    )
    below, at = law.cdf(k - 1), law.pmf(k)
    expected = {
        "<": below,
        "<=": below + at,
        "==": at,
        "!=": 1 - at,
        ">": 1 - below - at,
        ">=": 1 - below,
    }
    found = number(f"diagram m {{ n : natural ~ {text} }}", f"P(n {operator} {k}) in m")
    assert found == pytest.approx(expected[operator], abs=1e-9)


def test_an_event_that_couples_two_counts():
    law, other = stats.binom(3, 1 / 3), stats.poisson(1)
    expected = sum(law.pmf(y) * other.sf(2 * y - 1) for y in range(4))
    found = number(chain("poisson(1)", "binomial(3, 1/3)"), "P(x - 2*y >= 0) in m")
    assert found == pytest.approx(expected)


GENERATORS = {
    "kl": lambda t: t * math.log2(t) if t else 0,
    "tv": lambda t: abs(t - 1) / 2,
    "hellinger": lambda t: (math.sqrt(t) - 1) ** 2 / 2,
    "chi2": lambda t: (t - 1) ** 2,
    "own": lambda t: (t - 1) ** 2 / (t + 1),
}


@pytest.mark.parametrize("kind", GENERATORS)
@pytest.mark.parametrize(
    ("p", "ours", "q"),
    [
        ("normal(0, var = 1)", stats.norm(), "normal(1, var = 4)"),
        ("beta(2, 3)", LAWS["beta(2, 3)"], "uniform(-1, 2)"),
        ("exponential(4)", stats.expon(scale=1 / 4), "exponential(3)"),
    ],
)
def test_divergences(kind, p, ours, q):
    theirs = LAWS[q]
    expected = expectation(theirs, lambda x: GENERATORS[kind](ours.pdf(x) / theirs.pdf(x)), 1)
    source = f"divergence own = fun t. (t - 1)^2/(t + 1)\nkernel p : R = {p}\nkernel q : R = {q}"
    assert number(source, f"D[{kind}](p || q)") == pytest.approx(expected, abs=1e-6)


def test_information_of_a_mixture():
    source = chain("{-1: 1/2, 1: 1/2}", "normal(x, var = 1)")
    expected = 1 - expectation(stats.norm(1), lambda y: math.log2(1 + math.exp(-2 * y)))
    assert number(source, "I(x; y) in m") == pytest.approx(expected)


def test_entropy_of_counts():
    found = number("kernel p : natural = poisson(3)", "H(p)")
    assert found == pytest.approx(stats.poisson(3).entropy() / math.log(2))


X = Variable("x", Interval())
halves = st.integers(-4, 4).map(lambda n: sympy.Rational(n, 2))
SHAPES = [
    X,
    X**2,
    X**3,
    X**2 + X,
    1 / X,
    X / (1 + X**2),
    sympy.exp(X),
    sympy.tanh(X),
    2**X,
    sympy.floor(X),
]


def precedes(left, right, strict):
    gap = sympy.simplify(right - left)
    return gap > 0 if strict else gap >= 0


@example(2**X, sympy.Rational(-1, 2), sympy.Integer(2), ">")
@given(st.sampled_from(SHAPES), halves, halves, st.sampled_from([">", ">=", "=="]))
def test_solved_cases_are_disjoint_and_cover_the_condition(shape, slope, offset, relation):
    condition = Condition(slope * shape + offset, relation)
    cases = [case for piece in Piece().where(condition) for case in solve(piece, X)]
    for at in (sympy.Rational(n, 2) for n in range(-5, 6) if n):
        count = sum(
            not case.piece.conditions
            and all(precedes(low, at, strict) for low, strict in case.lows)
            and all(precedes(at, high, strict) for high, strict in case.highs)
            and all(sympy.simplify(root - at) == 0 for root in case.roots)
            for case in cases
        )
        assert count == bool(sympy.Rel(condition.formula.subs(X, at), 0, relation))


TAILS = [
    X**3 * sympy.exp(-X),
    sympy.exp(-((X - 5) ** 2)),
    1 / (1 + X**2),
    sympy.exp(-X) * sympy.log(sympy.exp(-(X**2)) + sympy.exp(-X)),
    sympy.exp(X) / (1 + sympy.exp(3 * X)),
    sympy.exp(-((X - sympy.tanh(X)) ** 2) - X) * sympy.sqrt(X),
]


@pytest.mark.parametrize("formula", TAILS)
@pytest.mark.parametrize("start", [1, 4, 8])
def test_tail_bounds_are_bounds(formula, start):
    tail = integrate.quad(lambda x: abs(float(formula.subs(X, x))), start, 200, points=[10, 20])[0]
    assert Tail(X, start).bound(formula) >= tail
    assert Tail(X, 64).bound(formula) < 0.02


@pytest.mark.parametrize(
    ("formula", "low", "high", "value"),
    [
        (sympy.exp(-((X - 40) ** 2) * 100), -sympy.oo, sympy.oo, sympy.sqrt(sympy.pi) / 10),
        (sympy.log(X) / sympy.sqrt(X), 0, 1, -4),
        (1 / sympy.sqrt(X * (1 - X)), 0, 1, sympy.pi),
        (1 / (1 + X**2), -sympy.oo, 1, 3 * sympy.pi / 4),
    ],
)
def test_kept_integrals_enclose_the_true_value(formula, low, high, value):
    gap = enclose(keep(formula, X, sympy.S(low), sympy.S(high)) - value, 48)
    assert -1e-9 < gap.low <= 0 <= gap.high < 1e-9


def test_a_kept_integral_takes_a_parameter():
    source = "param a in [0, 2]\n" + chain("normal(a, var = 1)", "bernoulli(sigmoid(x))")
    expected = expectation(stats.norm(0.5), lambda x: 1 / (1 + math.exp(-x)))
    assert number(source, "subs(P(y = 1), a = 1/2) in m") == pytest.approx(expected)


def test_tiny_evidence_keeps_its_digits():
    def weight(x):
        return math.exp(200 - (20 + x * x) ** 2 / 2)

    expected = expectation(stats.norm(3), lambda x: x * weight(x)) / expectation(
        stats.norm(3), weight
    )
    found = number(chain("normal(3, var = 1)", "normal(x^2, var = 1)"), "mean(x | y = -20) in m")
    assert found == pytest.approx(expected, abs=1e-5)


def test_a_hidden_markov_model_with_real_readings():
    lines, belief = ["c0 : Bit ~ uniform()"], [0.5, 0.5]
    for k in range(1, 31):
        seen = k * k % 29 / 10
        lines += [f"c{k} ~ flip(c{k - 1})", f"observe emit(c{k}) = {seen}"]
        moved = 0.9 * belief[0] + 0.2 * belief[1], 0.1 * belief[0] + 0.8 * belief[1]
        belief = [moved[c] * stats.norm.pdf(seen - 2 * c) for c in (0, 1)]
    head = """space Bit = {0, 1}
        kernel flip : Bit -> Bit = [[0.9, 0.1], [0.2, 0.8]]
        kernel emit : Bit -> R = fun c. normal(2*c, var = 1)
        diagram m {"""
    found = number("\n".join([head, *lines, "}"]), "P(c30 = 0) in m")
    assert found == pytest.approx(belief[0] / sum(belief))


def test_an_atom_outweighs_a_density():
    source = """
        diagram m {
          c : {0, 1} ~ bernoulli(1/100)
          y ~ if(c == 1, 4, uniform(0, 10))
        }"""
    document = diagrammar.loads("space R = real" + source)
    assert document.evaluate("P(c = 1 | y = 4) in m") == 1
    assert document.evaluate("P(c = 1 | y = 3) in m") == 0
    assert document.evaluate("P(c = 1 | y <= 4) in m") == Fraction(5, 203)
