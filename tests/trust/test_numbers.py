"""Each search of the prover of numbers lies in turn, and no wrong verdict has a checker's basis."""

from dataclasses import replace
from fractions import Fraction

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

import diagrammar
from diagrammar.basis import Basis
from diagrammar.errors import CertificateError, Unchecked
from diagrammar.numbers import constants, polynomials, positivity
from diagrammar.numbers.enclosures import Enclosed
from diagrammar.numbers.parameters import parameter
from diagrammar.numbers.ranges import Interval
from diagrammar.prover.numbers import cases, compare, factoring, parametric
from diagrammar.trusted.numbers import Compared, check_counterexample, holds_at, value_at
from diagrammar.trusted.theorem import Hypotheses

PARAMETERS = "param a in [0, 1]\nparam n in 1..5\n"
# The false claims fail only far from the first points that are tried.
CLAIMS = (
    PARAMETERS
    + """
check a*(1 - a) <= 1/4
check a^2 <= a/2 given a <= 1/2
check exp(a) >= 1 + a
check a^2 == a within 1/4
check n^2 >= n
check pi > 3
refute (a - 37/101)^2 >= 1/10^9
refute (a - 37/101)^2 > 1/10^9 given a <= 1/2
refute abs(a - 37/101) >= 1/10^9
refute exp((a - 37/101)^2) > 1 + 1/10^9
"""
)


def _shifted(convert):
    def lie(field, node):
        top, bottom = convert(field, node)
        return polynomials.Quotient(top + bottom if node.is_Add else top, bottom)

    return lie


def _narrower(solve):
    def lie(case):
        whole = [x for x in case.ranges if x.range.high == 1]
        return case.narrowed({whole[0]: Interval(Fraction(0), Fraction(1, 5))}) if whole else None

    return lie


LIES = {
    "subdivision": (factoring, "subdivide", lambda _: lambda *_: ()),
    "factors": (factoring, "factors", lambda _: lambda _: (1, [])),
    "polynomials": (polynomials.Field, "_convert", _shifted),
    "points": (parametric, "refutes", lambda _: lambda *_: True),
    "identities": (parametric, "is_zero", lambda _: lambda *_: True),
    "signs": (parametric, "possible_signs", lambda _: lambda *_: frozenset({1})),
    "z3": (parametric, "_solve", lambda _: lambda _: None),
    "cases": (cases, "solve_linear", _narrower),
    "constants": (compare, "order", lambda order: lambda *sides: -order(*sides)),
    "tolerance": (
        compare,
        "_without_tolerance",
        lambda parts: lambda claim: parts(replace(claim, within=None)),
    ),
}


def test_the_claims_are_right(wrong_verdicts):
    assert not wrong_verdicts(CLAIMS)


@pytest.mark.parametrize("name", LIES)
def test_a_lie_gets_no_checkers_basis(name, monkeypatch, wrong_verdicts, fresh_caches):
    owner, attribute, corrupt = LIES[name]
    monkeypatch.setattr(parametric, "SECONDS", 0.5)
    monkeypatch.setattr(owner, attribute, corrupt(getattr(owner, attribute)))
    assert wrong_verdicts(CLAIMS)


def test_a_lying_branch_and_bound_gets_no_checkers_basis(monkeypatch, wrong_verdicts):
    monkeypatch.setattr(parametric.BranchAndBound, "prove", lambda *_: 1)
    assert wrong_verdicts(PARAMETERS + "refute sin(7*a) < 1 - 1/10^9")


@pytest.fixture
def fresh_caches():
    """What was computed under a lie must not reach other tests."""
    yield
    constants.decide_sign.cache_clear()
    positivity._possible_signs.cache_clear()


@pytest.mark.parametrize(
    ("claim", "basis"),
    [
        ("check a*(1 - a) <= 1/4", Basis.CERTIFICATE),
        ("check a^2 <= a/2 given a <= 1/2", Basis.CERTIFICATE),
        ("check 1/a >= 1", Basis.CERTIFICATE),
        ("check a^2 == a within 1/4", Basis.CERTIFICATE),
        ("check abs(a - 1/2) <= 1/2", Basis.INTERVAL_ARITHMETIC),
        ("refute 1/a < 2 given a > 1/10", Basis.COUNTEREXAMPLE),
        ("refute -a*log(a) > 0", Basis.COUNTEREXAMPLE),
        ("refute floor(n/2) + sqrt(a) < sin(n)", Basis.COUNTEREXAMPLE),
        ("refute if(a == 0, 1, a^n) < 1", Basis.COUNTEREXAMPLE),
    ],
)
def test_the_basis(claim, basis):
    (result,) = diagrammar.loads(PARAMETERS + claim).results
    assert result.verdict.basis is basis


a = parameter("a", Interval(Fraction(0), Fraction(1), True))
n = parameter("n", Interval(), integer=True)
ZERO, HALF = Fraction(0), Fraction(1, 2)


@pytest.mark.parametrize(
    ("point", "hypotheses"),
    [
        ({a: Fraction(1)}, Hypotheses()),
        ({a: Fraction(1, 4)}, Hypotheses()),
        ({a: HALF, n: HALF}, Hypotheses()),
        ({}, Hypotheses()),
        ({a: HALF}, Hypotheses(givens=((a, "<", HALF),))),
        ({a: HALF}, Hypotheses(conditions=(2 * a - 1,))),
    ],
)
def test_a_point_that_is_no_counterexample_is_rejected(point, hypotheses):
    claim = Compared(a, "<", HALF)
    assert not check_counterexample(claim, {a: HALF}).holds
    with pytest.raises(CertificateError):
        check_counterexample(claim, point, hypotheses)


def test_a_certified_constant_is_not_read():
    with pytest.raises(Unchecked):
        holds_at(
            (a + Enclosed("c", "c", lambda _: pytest.fail("it was asked")), ">", ZERO), {a: HALF}
        )


def _unevaluated(function):
    return lambda parts: function(*parts, evaluate=False)


formulas = st.recursive(
    st.sampled_from([a, a - sympy.S.Half, sympy.Integer(-2), sympy.Rational(4, 9)]),
    lambda inner: st.one_of(
        *(st.tuples(inner, inner).map(_unevaluated(f)) for f in (sympy.Add, sympy.Mul, sympy.Max)),
        *(st.tuples(inner).map(_unevaluated(f)) for f in (sympy.Abs, sympy.floor, sympy.ceiling)),
        st.tuples(inner, st.sampled_from([-1, 2, 3, sympy.S.Half])).map(_unevaluated(sympy.Pow)),
    ),
    max_leaves=5,
)


@settings(max_examples=150)
@given(formulas, st.fractions(0, HALF, max_denominator=9))
def test_the_checkers_values_are_sympys(formula, value):
    try:
        found = value_at(formula, {a: value})
    except Unchecked:
        return
    assert sympy.simplify(formula.subs(a, value).doit()) == found
