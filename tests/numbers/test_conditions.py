"""A claim leaves out only the points at which something that the user wrote has no value."""

import json
from fractions import Fraction

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import diagrammar
from diagrammar.numbers.parameters import parameter
from diagrammar.numbers.ranges import Interval
from diagrammar.prover.numbers.compare import compare

DECLARED = """
param a, b in [0, 1]
param x in [-1, 1]
param n in natural
param m in 1..20
space Bit = {0, 1}
let q = 1/a
let row = fun y. {0: (1 - y)*a/a, 1: y}
kernel k : Bit -> Bit = row
kernel root : Bit = [sqrt(x)^2, 1 - x]
diagram model {
  z ~ root
}
"""


def result_of(request):
    return diagrammar.loads(DECLARED + request).results[-1]


@pytest.mark.parametrize(
    ("request_", "conditions"),
    [
        ("check a / a == 1", ["a != 0"]),
        ("refute a / a == 2", ["a != 0"]),
        ("check a > 0*q", ["a != 0"]),
        ("check k == id", ["a != 0"]),
        ("check 1/(1/a + 1) <= 1/2", ["a != 0"]),
        ("check a > 0 given 1/a > 2", ["a != 0"]),
        ("check sqrt(x)^2 == x", ["x >= 0"]),
        ("check if(a > 1/2, 1/(a - 3/4), 1) != 0", ["a - 3/4 != 0 if a > 1/2"]),
        ("check subs(P(z = 0), x = 1) >= P(z = 0) - 1 in model", ["x >= 0"]),
        ("check x^a <= 1", ["x^a has a value"]),
        ("check x^n <= 1", []),
        ("check a^b <= 1", []),
        ("check log(a) + log(b) == log(a*b)", []),
        ("check a*log(a) - b*log(b) <= 1", []),
        ("check (m - 3/2)^2 >= 1/4", []),
        ("check diff(sqrt(a), a) > 0", ["a != 0"]),
        ("check diff(abs(x), x)^2 == 1", ["x != 0"]),
        ("refute diff(x*abs(x), x) > 0", []),
        ("check diff(a*x*abs(x), x) == 2*a*abs(x)", []),
        ("check subs(diff(x*abs(x) + floor(x + 1/2), x), x = 0) == 0", []),
        ("refute diff(sqrt(a)*sin(a), a) > 0", []),
        ("check subs(diff(if(a == 0, 1, (1 - exp(-a))/a), a), a = 0) == -1/2", []),
    ],
)
def test_the_points_left_out_are_listed(request_, conditions):
    result = result_of(request_)
    assert (result.status, list(result.conditions)) == ("holds", conditions)
    assert all(condition in result.verdict.reason for condition in conditions)


def test_the_command_prints_them_without_explain(command, tmp_path):
    path = tmp_path / "claims.diag"
    path.write_text("param a in [0, 1]\ncheck a / a == 1")
    assert "a != 0" in command("check", path).output
    assert json.loads(command("check", path, "--json").output)["results"][0]["conditions"] == [
        "a != 0"
    ]


def test_a_claim_that_is_only_evaluated_keeps_them():
    assert diagrammar.loads(DECLARED).evaluate("a / a == 1").conditions


def test_a_diagram_keeps_them_in_python():
    document = diagrammar.loads(DECLARED + "kernel size : Bit = [abs(x), 1 - abs(x)]")
    verdict = (document["root"] >> diagrammar.Diagram.id(document["Bit"])).equals(document["size"])
    assert verdict.truth == "true" and verdict.conditions


A = parameter("a", Interval(Fraction(-1), Fraction(1), True, True))


@pytest.mark.parametrize(
    ("formula", "guard"),
    [
        (1 / A**2, A),
        (sympy.sqrt(A) + 1, sympy.Piecewise((1, A >= 0), (0, True))),
        ((1 - sympy.exp(-A)) / A, 3 * A**2 + 7 * A),
        (sympy.Piecewise((1 / (2 * A - 1) ** 2, A > 0), (1, True)), A - sympy.S.Half),
        (sympy.exp(sympy.tan(2 * A)), sympy.cos(2 * A)),
    ],
)
def test_a_pole_that_no_condition_excludes_is_never_passed_over(formula, guard):
    assert compare(formula, ">=", Fraction(0)).truth == "unknown"
    assert compare(formula, ">=", Fraction(0), nonzero=[guard]).truth == "true"


def test_a_condition_with_a_pole_of_its_own_excludes_nothing():
    assert compare(A**2, ">", Fraction(0), given=[(1 / A**2, ">", Fraction(0))]).truth == "unknown"


formulas = st.recursive(
    st.sampled_from(["a", "x", "1", "2", "(1/2)"]),
    lambda parts: st.one_of(
        st.builds("({} {} {})".format, parts, st.sampled_from("+-*/"), parts),
        st.builds("{}({})".format, st.sampled_from(["sqrt", "abs", "log", "exp"]), parts),
        st.builds("if({} > {}, {}, {})".format, parts, parts, parts, parts),
    ),
    max_leaves=5,
)
points = st.tuples(st.sampled_from(["0", "1/2", "1"]), st.sampled_from(["-1", "0", "1/2", "1"]))


def truth_of(source):
    document = diagrammar.loads(source, strict=False)
    return "undefined" if document.errors else document.results[-1].verdict.truth


@given(formulas, st.sampled_from(["<", "<=", "==", "!=", ">="]), formulas, points)
def test_an_instance_agrees_with_the_claim_and_with_subs(left, operator, right, point):
    ranged = "param a in [0, 1]\nparam x in [-1, 1]\n"
    at = "a = {}, x = {}".format(*point)
    instance = truth_of(
        "let a = {}\nlet x = {}\n".format(*point) + f"check {left} {operator} {right}"
    )
    by_subs = truth_of(ranged + f"check subs({left}, {at}) {operator} subs({right}, {at})")
    assert by_subs in (instance, "unknown") or instance == "unknown"
    if instance == "false":
        assert truth_of(ranged + f"check {left} {operator} {right}") in ("false", "unknown")
