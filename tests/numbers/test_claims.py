import math
import operator
from fractions import Fraction
from itertools import product

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import diagrammar
from diagrammar.basis import Basis
from diagrammar.errors import InputError
from diagrammar.numbers.substitution import limit
from diagrammar.numbers.values import Undefined
from diagrammar.verdict import Truth

DOC = diagrammar.loads("""
param a, b, p, q in [0, 1]
param u in (0, 1)
param x, y, z in (-oo, oo)
param s, t in (0, oo)
param angle in [0, pi]
param n in natural
let h = fun p. -p*log(p, 2) - (1 - p)*log(1 - p, 2)
let one = a/a
""")

TRUE = {
    Basis.EXACT_ARITHMETIC: [
        "oo == oo",
        "s < oo",
        "log(6) == log(2) + log(3)",
        "sqrt(6) * sqrt(10) == 2 * sqrt(15)",
        "(a + b)^3 == a^3 + 3*a*b*(a + b) + b^3",
        "a/a == 1",
        "log(a*b) == log(a) + log(b)",
        "sqrt(s*t) == sqrt(s) * sqrt(t)",
        "exp(x + y) == exp(x) * exp(y)",
        "2^(x + 1) == 2 * 2^x",
        "tanh(x) == 2*sigmoid(2*x) - 1",
        "sin(2*x) == 2*sin(x)*cos(x)",
        "h(p) == h(1 - p)",
        "a^2 == a*b given a == b",
    ],
    Basis.CERTIFICATE: [
        "a*(1 - a) <= 1/4",
        "u*(1 - u) > 0",
        "s + 1/s >= 2",
        "x^2 + y^2 >= 2*x*y",
        "x^4 - 3*x + 3 > 0",
        "a + b - 2*a*b <= 1",
        "p*a / (p*a + (1 - p)*b) <= 1",
        "a^2 <= a/2 given a <= 1/2",
    ],
    Basis.INTERVAL_ARITHMETIC: [
        "pi == 3.14159 within 1e-5",
        "exp(pi*sqrt(163)) < 262537412640768744",
        "log(1 + 10^-200) > 0",
        "h(p) <= 1",
        "(s + t)*log((s + t)/2) <= s*log(s) + t*log(t)",
        "h(p) >= 4*p*(1 - p)",
        "1 - h(p) >= 2*(p - 1/2)^2 / log(2)",
        "sin(s) < s",
        "cos(x) >= 1 - x^2/2",
    ],
    Basis.COMPUTER_ALGEBRA: [
        "x^2 + y^2 + z^2 >= x*y + y*z + z*x",
        "a^2 < b^2 given a < b",
        "a + b <= 1.5 given a^2 + b^2 == 1",
        "abs(x + y) <= abs(x) + abs(y)",
        "sqrt(a*b) <= (a + b)/2",
        "floor(x) <= x",
        "exp(x) >= 1 + x",
        "sqrt(2) + sqrt(3) == sqrt(5 + 2*sqrt(6))",
    ],
    None: [
        "p >= 0.1 given h(p) >= 1/2",
        "h(p*(1 - a) + a*(1 - p)) >= 0",
        "h(u) > 0",
        "a / if(a > 1/2, 2, 0) > 1/4",
        "sqrt(if(a > 1/2, 4, -1)) == 2",
        "0^n == if(n == 0, 1, 0)",
        "(1 - 2*a)^n == 0 given a == 1/2, n >= 1",
        "2^n == 2*n given n == 1",
        "h((a + b)/2) >= (h(a) + h(b))/2",
        "log(x) <= x - 1",
        "one * a > 0",
        "sqrt(x)^2 >= 0",
        "if(a == 0, 1, 1/a) >= 1",
        "p*log(p) - p*log(q) + (1 - p)*log(1 - p) - (1 - p)*log(1 - q) >= 0",
        "log(a) - log(a) + a > 0",
        "a == a + b/100 within 0.01",
        "sigmoid(log(a) - log(1 - a)) == a",
        "(2^a)^log(a) < 1 given a < 1",
    ],
}

FALSE = [
    "oo < oo",
    "1/3 == 0.333 within 1e-4",
    "oo == 10^100 within 1",
    "a*(1 - a) < 1/4",
    "a*(1 - a) > 0",
    "h(p) > 0",
    "h(p) < 1",
    "0^n == 0",
    "h((a + b)/2) <= (h(a) + h(b))/2",
    "log(a) < log(a) + 1",
    "log(a) > -oo",
    "(x^2 - 2)^2 > 0",
    "(a - 0.123456789)^2 + (b - 0.987654321)^2 > 1e-30",
    "sqrt(x^2) == x",
    "log(x^2) == 2*log(abs(x)) + 10^-40",
    "exp(x) >= 1 + x + x^2/2",
    "s^20 < exp(s) + 10^17",
    "h(p) <= 0.9999999",
    "h(p/3 + 0.2345) <= 0.9999999",
    "if(a == 0, 0, 1/a) > 0",
    "a < b given a^2 <= b^2",
    "a == a + b/99 within 0.01",
    "sin(angle) > 0",
    "sqrt(a*x) + x >= 0",
    "exp(log(a*x)/2) + x >= 0",
    "exp(log(a) - log(b)) < oo",
    "sigmoid(log(a)) > 0",
    "log(log(1 + s)) < 10",
    "log(u) > -5000",
    "2^(-log(a, 2)) < oo",
    "log(a) != log(b) within 1 given a == 0, b == 0",
]


@pytest.mark.parametrize(("basis", "claim"), [(b, c) for b, claims in TRUE.items() for c in claims])
def test_true_claims(basis, claim):
    verdict = DOC.prove(claim)
    assert verdict.truth is Truth.TRUE, verdict.reason
    assert basis in (None, verdict.basis)
    assert verdict.steps


@pytest.mark.parametrize("claim", FALSE)
def test_false_claims(claim):
    verdict = DOC.prove(claim)
    assert verdict.truth is Truth.FALSE, verdict.reason
    assert verdict.steps


@pytest.mark.parametrize("claim", ["a == 1 given a > 2", "sqrt(x - 1) + sqrt(-x) >= 0"])
def test_a_claim_that_is_made_nowhere_is_an_error(claim):
    with pytest.raises(InputError, match="nowhere"):
        DOC.prove(claim)


def test_a_constant_that_cannot_be_told_from_zero_is_unknown():
    assert DOC.prove("4*atan(1/5) - atan(1/239) == pi/4").truth is not Truth.FALSE


@pytest.mark.parametrize("bound", ["oo", "mean(x^c) + 1"])
def test_an_integral_that_may_diverge_is_not_taken_as_finite(bound, monkeypatch):
    monkeypatch.setattr("diagrammar.prover.numbers.parametric.SECONDS", 0.5)
    source = "space R = real\nparam c in (-oo, oo)\ndiagram u { x ~ uniform(0, 1) }"
    document = diagrammar.loads(source)
    assert document.prove(f"mean(x^c) < {bound} in u").truth is not Truth.TRUE


def test_a_limit_that_is_indeterminate_for_some_parameters_is_not_taken():
    u, s = DOC["u"], DOC["s"]
    assert limit(sympy.log(s) + u * s, s, sympy.oo) == sympy.oo
    for formula in (sympy.log(s) - (2 * u - 1) ** 2 * s, (1 / s + 2 * u - 1) * s):
        with pytest.raises(Undefined):
            limit(formula, s, sympy.oo)


OPERATORS = {"<": operator.lt, "<=": operator.le, "==": operator.eq, "!=": operator.ne}
GRID = [Fraction(n, 12) for n in range(13)]
polynomials = st.dictionaries(
    st.tuples(st.integers(0, 2), st.integers(0, 2)), st.integers(-3, 3), min_size=1, max_size=4
)


def text(polynomial):
    return " + ".join(f"({c}) * a^{i} * u^{j}" for (i, j), c in polynomial.items())


def value(polynomial, a, u):
    return sum(c * a**i * u**j for (i, j), c in polynomial.items())


@given(polynomials, polynomials, st.sampled_from(sorted(OPERATORS)), st.booleans())
def test_polynomial_claims_agree_with_a_grid(f, g, sign, assumed):
    def breaks(a, u):
        inside = 0 <= a <= 1 and 0 < u < 1 and (not assumed or value(g, a, u) >= 0)
        return inside and not OPERATORS[sign](0, value(f, a, u))

    try:
        verdict = DOC.prove(f"0 {sign} {text(f)}" + f" given {text(g)} >= 0" * assumed)
    except InputError:
        assert all(value(g, a, u) < 0 for a, u in product(GRID, GRID[1:-1]))
        return
    if verdict:
        assert not any(breaks(a, u) for a, u in product(GRID, GRID))
    else:
        point = {"a": Fraction(1, 2), "u": Fraction(1, 2)}
        point |= {x.name: at for x, at in verdict.certificate.items()}
        assert not all(isinstance(x, Fraction) for x in point.values()) or breaks(**point)


PARTS = {
    "a*log(a)": lambda a: a * math.log(a) if a else 0,
    "(1 - a)*log(1 - a)": lambda a: (1 - a) * math.log(1 - a) if a < 1 else 0,
    "log(1 + a)": lambda a: math.log(1 + a),
    "(exp(a) - 1)": math.expm1,
    "sqrt(a)": math.sqrt,
    "abs(a - 1/3)": lambda a: abs(a - 1 / 3),
    "a": lambda a: a,
    "a^2": lambda a: a * a,
}


@given(
    st.dictionaries(st.sampled_from(sorted(PARTS)), st.integers(-2, 2), min_size=1, max_size=3),
    st.sampled_from([">", ">="]),
)
def test_transcendental_claims_agree_with_floating_point(weights, sign):
    def f(a):
        return sum(weight * PARTS[part](a) for part, weight in weights.items())

    verdict = DOC.prove(" + ".join(f"({w})*{part}" for part, w in weights.items()) + f" {sign} 0")
    if verdict.truth is Truth.TRUE:
        assert min(f(n / 300) for n in range(301)) > -1e-12
        assert sign == ">=" or min(f(0), f(1 / 3), f(1)) > 0
    elif verdict.truth is Truth.FALSE:
        assert f(float(next(iter(verdict.certificate.values()), 0))) < 1e-12
