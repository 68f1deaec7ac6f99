import math
from fractions import Fraction

import pytest
import sympy
from hypothesis import assume, given
from hypothesis import strategies as st

import diagrammar
from diagrammar.errors import InputError, LimitError
from diagrammar.numbers.intervals import enclose
from diagrammar.numbers.text import display, source_text

DOC = diagrammar.loads("param a, b in [0, 1]\nparam x in (-oo, oo)\nspace Die = 1..6")


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("0.1 + 0.2", "3/10"),
        ("-2^2", "-4"),
        ("2^3^2", "512"),
        ("0^0", "1"),
        ("(4/9)^(-3/2)", "27/8"),
        ("log(8, 4)", "3/2"),
        ("log(0)", "-oo"),
        ("0 * log(0)", "0"),
        ("1 / oo", "0"),
        ("exp(-oo)", "0"),
        ("(1/2)^oo", "0"),
        ("mod(-1, 3)", "2"),
        ("mod(7/2, 1)", "1/2"),
        ("floor(log(1000, 10))", "3"),
        ("floor(-sqrt(2))", "-2"),
        ("ceil(pi * 10^20)", "314159265358979323847"),
        ("abs(3 - pi) + 3", "pi ≈ 3.14159"),
        ("min(sqrt(2), 1.4143, oo)", "sqrt(2) ≈ 1.41421"),
        ("sum(k^2, k in 1..10)", "385"),
        ("sum(j * k, k in 1..3, j in 1..k)", "25"),
        ("sum(k, k in Die)", "21"),
        ("prod(k, k in 1..0)", "1"),
        ("choose(10, 3)", "120"),
        ("if(1 < 2 < 2, 1/0, 5)", "5"),
        ("sqrt([4, 9])", "[2, 3]"),
        ("1/123457", "1/123457 ≈ 0.00000809999"),
        ("a*a + 2*a*b + b^2", "(a + b)^2"),
        ("max(a, a^2, b)", "max(a, b)"),
        ("abs(a - a^2)", "a*(1 - a)"),
        ("subs(a * log(a), a = 0)", "0"),
        ("subs(a - b, a = b, b = a)", "b - a"),
        ("diff(x^3, x, x)", "6*x"),
        ("diff(abs(x), x)", "if(x >= 0, 1, -1)"),
    ],
)
def test_values(source, text):
    (result,) = diagrammar.loads(
        f"param a, b in [0, 1]\nparam x in (-oo, oo)\nspace Die = 1..6\nshow {source}"
    ).results
    assert result.display.text == text


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("1/0", "division by zero"),
        ("0^-1", "division by zero"),
        ("1/(log(6) - log(2) - log(3))", "division by zero"),
        ("1/((a + 1)^2 - a^2 - 2*a - 1)", "division by zero"),
        ("mod(1, 0)", "division by zero"),
        ("oo - oo", "undefined"),
        ("log(0) - log(0)", "undefined"),
        ("0 * oo", "undefined"),
        ("oo / oo", "undefined"),
        ("1^oo", "no value"),
        ("sin(oo)", "no value"),
        ("tan(pi/2)", "undefined"),
        ("asin(2)", r"\[-1, 1\]"),
        ("sqrt(-1)", "negative"),
        ("sqrt(a - 2)", "negative"),
        ("log(-1)", "negative"),
        ("log(2, 1)", "base"),
        ("subs(a/a, a = 0)", "undefined"),
        ("subs(abs(a), a = -1)", "outside"),
        ("subs(diff(abs(x), x), x = 0)", "undefined"),
        ("diff(a, 2)", "a parameter"),
        ("if(1, 2, 3)", "comparison"),
        ("max(k, k in 1..0)", "empty"),
        ("sum(k, k in 1..a)", "whole numbers"),
        ("exp(1, 2)", "too many"),
        ("log[2](8)", "square brackets"),
    ],
)
def test_what_has_no_value_is_an_error(source, words):
    with pytest.raises(InputError, match=words):
        DOC.evaluate(source)


@pytest.mark.parametrize(
    "source",
    [
        "2^10^10",
        "(1/2)^10^10",
        "(2*a)^10^9",
        "sqrt(2)^10^9",
        "2^(10^10 + 1/2)",
        "2^(10^9 * pi)",
        "exp(10^9 * log(2))",
        "exp(exp(exp(10)))",
        "factorial(10^9)",
        "choose(10^9, 10^8)",
        "sum(k, k in 1..10^30)",
    ],
)
def test_what_is_too_large_is_refused(source):
    with pytest.raises(LimitError):
        DOC.evaluate(source)


@pytest.mark.parametrize(("first", "step"), [("3", "{0} * {0}"), ("x", "sin({0}) + cos({0})")])
def test_repeated_doubling_is_refused(first, step):
    lines = [f"let v{n + 1} = {step.format(f'v{n}')}" for n in range(40)]
    with pytest.raises(LimitError):
        diagrammar.loads("\n".join(["param x in (0, 1)", f"let v0 = {first}", *lines]))


def test_a_number_of_many_digits_is_shown_short_and_written_in_full():
    value = Fraction(3**20_000, 2**31_700)
    assert len(display(value).text) < 120
    assert display(value).number == float(value)
    assert DOC.evaluate(source_text(value)) == value


FUNCTIONS = {"exp": math.exp, "sin": math.sin, "tanh": math.tanh, "abs": abs, "atan": math.atan}


def unary(name, part):
    return f"{name}(({part[0]}) / 8)", lambda a: FUNCTIONS[name](part[1](a) / 8)


def binary(name, left, right):
    (f, g), (s, t) = (left[1], right[1]), (left[0], right[0])
    return {
        "+": (f"{s} + {t}", lambda a: f(a) + g(a)),
        "*": (f"({s}) * ({t})", lambda a: f(a) * g(a)),
        "/": (f"({s}) / (1 + ({t})^2)", lambda a: f(a) / (1 + g(a) ** 2)),
        "max": (f"max({s}, {t})", lambda a: max(f(a), g(a))),
        "log": (f"log(1 + ({s})^2, 2) - ({t})", lambda a: math.log2(1 + f(a) ** 2) - g(a)),
        "sqrt": (f"sqrt(2 + ({s})^2) * ({t})", lambda a: math.sqrt(2 + f(a) ** 2) * g(a)),
    }[name]


formulas = st.recursive(
    st.just(("a", lambda a: a)) | st.integers(-3, 3).map(lambda n: (f"({n})", lambda a: n)),
    lambda parts: (
        st.builds(unary, st.sampled_from(sorted(FUNCTIONS)), parts)
        | st.builds(binary, st.sampled_from(["+", "*", "/", "max", "log", "sqrt"]), parts, parts)
    ),
    max_leaves=5,
)


@given(formulas, st.fractions(0, 1, max_denominator=9))
def test_formulas_agree_with_floating_point_and_with_their_own_text(formula, a):
    source, function = formula
    expected = function(float(a))
    assume(abs(expected) < 1e6)
    value = DOC.evaluate(source)
    for text in (source, source_text(value), display(value, decimals=False).text):
        at = display(DOC.evaluate(f"subs({text}, a = {a})")).number
        assert at == pytest.approx(expected, abs=1e-9)
    low, high = enclose(value)
    assert float(low) - 1e-9 <= expected <= float(high) + 1e-9


@pytest.mark.parametrize(
    ("formula", "text"),
    [
        ("sigmoid(s) - sigmoid(-s)", "(exp(s) - 1)/(exp(s) + 1)"),
        ("(exp(2*s) - exp(-2*s)) / (exp(s) + exp(-s))", "exp(s) - exp(-s)"),
        ("log(sigmoid(s), 2) - log(sigmoid(-s), 2)", "s/log(2)"),
    ],
)
def test_related_exponentials_cancel_in_print(formula, text):
    (result,) = diagrammar.loads(f"param s in (0, oo)\nshow {formula}").results
    assert result.display.text == text


def test_a_long_integer_is_never_tested_for_primality(monkeypatch):
    def refuse(n):
        assert abs(n.p) < 10**100
        return sympy.isprime(n.p)

    monkeypatch.setitem(sympy.Integer._prop_handler, "prime", refuse)
    for n in range(1, 41, 2):
        assert DOC.prove(f"log(log(10^500 + {n})) + sqrt(10^500 + {n} + a) > 7")


@pytest.mark.parametrize(
    "source",
    ["sum(sum(j*k, j in 1..10^5), k in 1..10^5)", "prod(k, k in 1..10^6)", "choose(a, 10^4)"],
)
def test_long_folds_are_refused(source):
    with pytest.raises(LimitError):
        DOC.evaluate(source)


def test_a_fold_by_halves_keeps_every_term():
    assert DOC.evaluate("sum(1/(k*(k + 1)), k in 1..999)") == Fraction(999, 1000)
    assert DOC.evaluate("max(mod(37*k, 101), k in 1..200)") == 100
    assert DOC.prove("sum(if(k == 70, a, k), k in 1..100) == 4980 + a")


def test_subs_reaches_into_a_system():
    document = diagrammar.loads("""
    space R = real
    param a in [0, 1]
    system halving {
      v : R = 0
      v' = a * v + 1
    }
    check settle(subs(halving, a = 1/2)).v == 2 within 1e-9
    """)
    assert document.ok
