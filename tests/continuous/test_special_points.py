"""Range ends, poles and lost ranks: a value with parameters is right at each of their points."""

from contextlib import suppress
from fractions import Fraction

import pytest
import sympy
from hypothesis import event, example, given, settings
from hypothesis import strategies as st

import diagrammar
from diagrammar.errors import InputError, NoValue
from diagrammar.limits import OutOfWork
from diagrammar.numbers.enclosures import exact
from diagrammar.numbers.intervals import enclose
from diagrammar.numbers.ranges import Interval
from diagrammar.numbers.text import source_text
from diagrammar.numbers.values import infinite_sign
from diagrammar.semantics.continuous import closed_forms
from diagrammar.semantics.continuous.integration import integrate
from diagrammar.semantics.continuous.pieces import Piece
from diagrammar.semantics.continuous.variables import Variable
from diagrammar.watchdog import time_limit

HEAD = """
space R = real
space Bit = {0, 1}
param t in [-1, 1]
param a in [0, 1]
param r, s in [0, oo)
param u, v in (0, oo)
kernel std : R = normal(0, var = 1)
kernel dim : R = normal(0, var = s)
kernel flat : R = uniform(0, 1)
kernel coin : Bit = [1 - a, a]
kernel sense : R -> R = fun x. normal(x, var = r)
kernel blur : R -> R = fun x. uniform(x, x + 1)
kernel emit : Bit -> R = fun c. normal(c, var = 1)
function scale : R -> R = fun x. t*x
function negate : R -> R = fun x. -x
function side : R -> Bit = fun x. if(x > 0, 1, 0)
kernel hide : R -> R = fun x. uniform(0, 1)
function zero : R = 0
diagram plain {
  x ~ uniform(-1, 1)
  w : [0, 1] ~ uniform(0, 1)
  short ~ uniform(a, 1)
  j : natural ~ poisson(r)
  e ~ exponential(u)
  f ~ exponential(v)
}
diagram normals {
  x ~ std
  y ~ std
  z ~ std
}
diagram twice {
  x ~ dim
  y ~ sense(x)
  z ~ sense(x)
}
diagram scaled {
  x ~ std
  y ~ sense(scale(x))
}
diagram atom {
  c ~ coin
  y ~ if(c == 1, 4, uniform(0, 10))
}
"""


@pytest.fixture(scope="module")
def document():
    return diagrammar.loads(HEAD)


@pytest.mark.parametrize(
    ("claim", "truth"),
    [
        ("P(exp(x) > t) == 1 given t < 0 in plain", "true"),
        ("P(exp(x) > t) == 7 given t < 0 in plain", "false"),
        ("P(t*x < 1/2) == 7 given t == 0 in plain", "false"),
        ("subs(P(x^3 > t), t = -1/8) == 3/4 in plain", "true"),
        ("subs(mean(a^w), a = 0) == 0 in plain", "true"),
        ("subs(mean(a^w), a = 1) == 1 in plain", "true"),
        ("subs(mean(cos(t*x)), t = 0) == 1 in plain", "true"),
        ("subs(mean(1/short), a = 0) == oo in plain", "true"),
        ("mean(1/short^2) < oo in plain", "false"),
        ("subs(P(short = 1), a = 1) == 1 in plain", "true"),
        ("mean(1/(j + 1)) < 1 in plain", "false"),
        ("subs(P(e + f <= 1), u = 1, v = 1) == 1 - 2/exp(1) in plain", "true"),
        ("subs(mean(w^t), t = -1) == oo in plain", "true"),
        ("subs(P(a^w > 1/2), a = 0) == 0 in plain", "true"),
        ("subs(D(poisson(a) || poisson(1)), a = 0) == 1/log(2)", "true"),
        # A pole that has mass gives no value.
        ("P(1/j > 0) == 1 in plain", "unknown"),
        ("P(1/j > 0 | j > 0) == 1 in plain", "true"),
        # The evidence's covariance loses rank, but the evidence is still possible.
        ("subs(mean(x | y = 1, z = 1), r = 0, s = 1) == 1 in twice", "true"),
        ("subs(mean(x | y = 0), r = 0, s = 0) == 0 in twice", "true"),
        ("mean(x | y = 1) == s/(s + r) in twice", "true"),
        ("subs(variance(x | y = 0), t = 0, r = 0) == 1 in scaled", "true"),
        ("variance(x | y = 0) == 0 given r == 0 in scaled", "false"),
        # An atom with no weight leaves the evidence to the density.
        ("P(c = 1 | y = 4) == 1 in atom", "false"),
        ("subs(P(c = 1 | y = 4), a = 0) == 0 in atom", "true"),
    ],
)
def test_special_points_are_cases(document, claim, truth):
    assert document.prove(claim).truth == truth


def test_only_impossible_evidence_is_left_out():
    shown = "show mean(x | y = 1) in twice\nshow mean(x | y = 0) in twice"
    impossible, certain = diagrammar.loads(HEAD + shown).results
    assert list(impossible.conditions) == ["r + s != 0"]
    assert not certain.conditions


@pytest.mark.parametrize(
    ("formula", "truth"),
    [
        ("x/(y + z)", "unknown"),
        ("x/(y*z)", "unknown"),
        ("x*exp(y^2)", "unknown"),
        ("x*exp(t*y^2)", "unknown"),
        ("x*exp(y^2/3)", "true"),
        ("x*tanh(y)", "true"),
        ("sin(x)*y*z", "true"),
        ("x*log(1 + y^2)", "true"),
    ],
)
def test_a_mean_needs_absolute_convergence(document, formula, truth):
    assert document.prove(f"mean({formula}) == 0 in normals").truth == truth


def test_a_mean_that_may_not_exist_equals_nothing(document):
    assert document.prove("mean(2/(x - t)) == 2*mean(1/(x - t)) in normals").truth == "unknown"
    assert document.prove("mean(2*tanh(x - t)) == 2*mean(tanh(x - t)) in normals").truth == "true"


@pytest.mark.parametrize(
    ("claim", "truth"),
    [
        ("invert(id[R], std) == id", "true"),
        ("invert(id[R], dim) == id", "false"),
        ("invert(id[R], flat) == id", "false"),
        ("invert(id[R], zero) == discard ; zero", "false"),
        ("invert(copy[R], std) == discard[R] * id[R]", "false"),
        ("invert(invert(emit, coin), coin ; emit) == emit", "false"),
        ("invert(invert(emit ; side, coin), coin ; emit ; side) == emit ; side", "false"),
        ("almost_equal(invert(id[R], dim), id, dim)", "true"),
        ("std ; scale ; invert(scale, std) == std", "true"),
        ("dim ; copy ; id * sense == dim ; sense ; copy ; invert(sense, dim) * id", "true"),
        ("invert(blur, flat) == invert(blur, flat)", "true"),
        ("invert(id[R], dim) == id given s > 0", "true"),
        ("invert(id[R], dim) == id given s < 1", "false"),
        ("disintegrate(coin ; copy ; id * emit) == emit given 0 < a, a < 1", "true"),
        # As a whole side, a table of P is compared where it has evidence.
        ("P(y | x) == sense in twice", "true"),
        ("P(y | x) == blur in twice", "false"),
        ("P(y | x) ; id == sense in twice", "false"),
        # Two conditionals need not choose alike, and no number may rest on a choice.
        ("invert(id[R], zero) == invert(negate, zero)", "unknown"),
        ("mean(std ; invert(id[R], zero)) == 0", "unknown"),
        ("mean(std ; invert(emit ; hide, coin)) == a", "unknown"),
        ("mean(std ; invert(id[R], dim)) == 0 given s > 0", "true"),
    ],
)
def test_conditionals_are_total(document, claim, truth):
    assert document.prove(claim).truth == truth


def evidence_at_zero(first, claim):
    model = f"""diagram m {{
      c : Bit ~ uniform()
      x ~ std
      y ~ std
      e ~ exponential(1)
      z ~ if(c == 1, {first}, exponential(1))
    }}"""
    return diagrammar.loads(HEAD + model).prove(f"P(c = 1 | z = 0) {claim} in m").truth


@pytest.mark.parametrize(
    "first", ["x^3", "x^2", "x*y", "x^2 + y^2", "exp(-2*e)", "gamma(1/2, rate = 1)"]
)
def test_a_density_is_not_dropped_at_its_pole(first):
    assert evidence_at_zero(first, "== 0") == "unknown"


@pytest.mark.parametrize(
    ("first", "value"),
    [
        ("abs(x)", "2/(2 + sqrt(2*pi))"),
        ("density(fun w. exp(-abs(w))/2)", "1/3"),
        ("density(fun w. 2*exp(-2*w), (0, oo))", "2/3"),
        ("gamma(2, rate = 1)", "0"),
    ],
)
def test_a_density_at_an_edge_is_its_limit(first, value):
    assert evidence_at_zero(first, f"== {value}") == "true"


def test_a_wrong_closed_form_is_not_used(monkeypatch):
    """This one is wrong only at an end of the parameter's range."""
    x, c = (
        Variable("x", Interval(Fraction(0), Fraction(1))),
        Variable("c", Interval(Fraction(1), Fraction(2), True)),
    )
    right = (sympy.exp(c) - 1) / c
    monkeypatch.setattr(closed_forms, "integral", lambda *_: right + 1 - sympy.ceiling(c - 1))
    (piece,) = integrate(Piece(sympy.exp(c * x)), [x])
    assert float(piece.weight.subs(c, 1)) == pytest.approx(float(right.subs(c, 1)))


# Each parameter's range, and the points at which a formula in it is most likely to break.
PARAMETERS = {
    "t": ("[-1, 1]", ["0", "-1", "1", "-1/8", "1/2"]),
    "a": ("[0, 1]", ["0", "1", "1/2"]),
    "r": ("[0, oo)", ["0", "1", "2"]),
    "u": ("(0, oo)", ["1", "2", "1/2"]),
    "n": ("0..3", ["0", "1", "3"]),
}
FIRST = [
    "uniform(-1, 1)",
    "uniform(a, 1)",
    "uniform(0, r)",
    "uniform(-a, a)",
    "normal(t, var = r)",
    "normal(0, var = 1)",
    "exponential(u)",
    "gamma(u, rate = 1)",
    "beta(u, 1)",
    "poisson(r)",
    "bernoulli(a)",
    "binomial(n, a)",
    "mixture([a, 1 - a], [t, uniform(0, 2)])",
]
SECOND = [
    "t*x",
    "x + r",
    "max(x, t)",
    "normal(t*x, var = r)",
    "normal(x, var = a)",
    "uniform(x, x + a)",
    "exponential(1)",
    "mixture([a, 1 - a], [x, normal(0, var = 1)])",
]
FORMULAS = ["x", "y", "x*y", "x + y", "t*x", "x^3", "exp(t*x)", "a^abs(x)", "1/(1 + r*abs(x))"]
EVIDENCE = ["", "", "", " | y = 0", " | y = 1", " | y > t", " | x <= a"]

formulas, evidence = st.sampled_from(FORMULAS), st.sampled_from(EVIDENCE)
relations = st.sampled_from(["<", "<=", "=", ">"])
questions = st.one_of(
    st.builds("mean({}{})".format, formulas, evidence),
    st.builds("variance({}{})".format, st.sampled_from("xy"), evidence),
    st.builds("covariance(x, y{})".format, evidence),
    st.builds("P({} {} {}{})".format, formulas, relations, st.sampled_from("01ta"), evidence),
)
models = st.builds(
    "diagram m {{\n x : real ~ {}\n y : real ~ {}\n}}".format,
    st.sampled_from(FIRST),
    st.sampled_from(SECOND),
)
points = st.fixed_dictionaries({x: st.sampled_from(at) for x, (_, at) in PARAMETERS.items()})

GENERAL = "".join(f"param {x} in {within}\n" for x, (within, _) in PARAMETERS.items())
SECONDS = 3


def instance(model, question, point):
    """Source for a number close to the value in the model with the point put in, if it has one."""
    values = "".join(f"let {x} = {value}\n" for x, value in point.items())
    with suppress(InputError, NoValue, OutOfWork), time_limit(SECONDS):
        value = diagrammar.loads(values + model).evaluate(f"{question} in m")
        return source_text(value if infinite_sign(value) else exact(enclose(value, 40).low))
    return None


@settings(max_examples=settings().max_examples // 3)
@example(
    "diagram m {\n x : real ~ poisson(r)\n y : real ~ t*x\n}",
    "P(y = 0)",
    dict.fromkeys("tarn", "0") | {"u": "1"},
)
@given(models, questions, points)
def test_a_value_is_right_at_each_point(model, question, point):
    """`subs` commutes with evaluation, and a claim that one instance breaks is never true."""
    if (value := instance(model, question, point)) is None:
        event("the instance has no value")
        return
    document = diagrammar.loads(GENERAL + model)
    at = ", ".join(f"{x} = {number}" for x, number in point.items())
    broken = f"abs({question}) < oo" if "oo" in value else f"abs({question} - ({value})) > 1/100"
    with suppress(OutOfWork), time_limit(SECONDS):
        verdict = document.prove(f"subs({question}, {at}) == {value} within 1e-6 in m")
        event(f"that subs commutes is {verdict.truth}")
        assert verdict.truth != "false"
        assert "closed form that was found has none" not in verdict.reason
        for claim in (f"{broken} given {at.replace('=', '==')}", broken):
            verdict = document.prove(f"{claim} in m")
            event(f"a broken claim is {verdict.truth}")
            assert verdict.truth != "true"
