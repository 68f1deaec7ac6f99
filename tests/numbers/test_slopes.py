"""Derivatives at the points where the rules give none, and what is shown of formulas by cases."""

import pytest

import diagrammar
from diagrammar.numbers.text import display

PRELUDE = "param a in [0, 1]\nparam b in [0, 2]\nparam c\nparam x\n"


def run(text):
    return diagrammar.loads(PRELUDE + text, strict=False)


@pytest.mark.parametrize(
    "claim",
    [
        "subs(diff(a^b, a), a = 0, b = 1) == 1",
        "subs(diff(a^b, a), a = 0, b = 0) == 0",
        "subs(diff(a^b, a), a = 0, b = 3/2) == 0",
        "subs(diff(c*abs(x), x), x = 0, c = 0) == 0",
        "subs(diff(if(x > 0, c*x, b*x), x), x = 0, b = 2, c = 2) == 2",
        "subs(diff(if(x == 0, 0, c*x + x^2*sin(1/x)), x), x = 0) == c",
    ],
)
def test_a_derivative_that_exists_is_found(claim):
    assert run(f"check {claim}").ok


@pytest.mark.parametrize(
    "value",
    [
        "subs(diff(a^b, a), a = 0, b = 1/2)",
        "subs(diff(c*abs(x), x), x = 0, c = 1)",
        "subs(diff(if(x > 0, c*x, b*x), x), x = 0, b = 1, c = 2)",
        "subs(diff(if(x == 0, 0, x*sin(1/x)), x), x = 0)",
        "subs(diff(x*abs(x) + floor(x), x), x = 0)",
    ],
)
def test_a_derivative_that_does_not_exist_is_undefined(value):
    (error,) = run(f"show {value}").errors
    assert "undefined" in error.message


def test_a_whole_power_of_a_magnitude_generates_a_divergence():
    assert run(
        "param n in 1..20\ndivergence d = fun t. abs(t - 1)^n\nspace B = {0, 1}\n"
        "kernel p : B = [1/2, 1/2]\nkernel q : B = [1/4, 3/4]\n"
        "check subs(D[d](p || q), n = 2) == D[chi2](p || q)"
    ).ok


def test_an_exception_inside_a_case_is_not_shown_for_the_whole():
    (result,) = run("show D(poisson(a) || poisson(b))").results
    text = display(result.value).text
    assert "if(b != 0" in text and "where" not in text
