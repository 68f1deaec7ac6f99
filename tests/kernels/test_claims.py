"""Claims about finite kernels: written sides, their working, and where they are made."""

from fractions import Fraction
from itertools import product

import pytest
import sympy

import diagrammar
from diagrammar.errors import InputError
from diagrammar.semantics.finite import runs

PRELUDE = """
space Bit = {0, 1}
space Sky = {sun, rain, a}
space Count = {none, 1}
param a, b, p in [0, 1]
param n in natural
param t in [0, oo)
function zero : Bit = 0
function wet : Sky = rain
kernel fair : Bit = [1/2, 1/2]
kernel source : Bit = [1 - p, p]
kernel noise : Bit -> Bit = [[1 - a, a], [a, 1 - a]]
kernel two : Bit -> Bit = [[1 - a, a], [b, 1 - b]]
function turn : Sky -> Sky = {sun -> rain, rain -> a, a -> sun}
function tally : Bit -> Count = {0 -> none, 1 -> 1}
partial kernel sieve : Bit -> 1 = {0 -> 1/2, 1 -> 1/4}
let next = turn(sun)
diagram line {
  x ~ source
  y ~ noise(x)
}
"""


@pytest.fixture(scope="module")
def document():
    return diagrammar.loads(PRELUDE)


@pytest.mark.parametrize(
    ("claim", "truth"),
    [
        ("turn(sun) == rain", True),
        ("sun == turn(sun)", False),
        ("turn(rain) == a", True),
        ('next != "sun"', True),
        ("(turn(sun), tally(0)) == (rain, none)", True),
        ("tally(1) == none", False),
        ("tally(0) == 1", False),
        ("wet ; turn ; turn == sun", True),
        ("fair ; noise == {0: 1/2, 1: 1/2}", True),
        ("[1 - a, a] == zero ; noise", True),
        ("two == [[1 - a, a], [a, 1 - a]]", False),
        ("fair ; copy ; id * sieve == [1/4, 1/8]", True),
        ("fair ; sieve == 3/8", True),
        ("source ; sieve < 1/2", False),
    ],
)
def test_a_written_side_takes_its_spaces_from_the_other(document, claim, truth):
    assert bool(document.prove(claim)) is truth


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        ("turn(sun) != rian", "did you mean `rain`"),
        ("next != none", "not a value of `Sky`"),
        ("fair == fiar", "did you mean `fair`"),
        ("fair == [1/2, 1/3]", "sums to 5/6"),
    ],
)
def test_a_slip_in_a_written_side_is_an_error(document, claim, message):
    with pytest.raises(InputError) as caught:
        document.prove(claim)
    assert message in caught.value.full_message


def test_a_concrete_equation_shows_its_sums():
    (result,) = diagrammar.loads(PRELUDE + "check fair ; noise == fair").results
    assert "P(y = 0) = 1/2 · (1 - a) + 1/2 · a = 1/2" in [step.text for step in result.steps]


@pytest.mark.parametrize(
    ("claim", "truth"),
    [
        ("two^n == id given a == 0, b == 0", True),
        ("subs(two^n, a = 0, b = 0) == id", True),
        ("P(y = 1) + a + b > 0 in later", False),
        ("P(y = 1) == a * (1 - (1 - a - b)^n) / (a + b) in later", True),
        ("subs(stages^n, n = 4, a = 1/3, b = 1/3) == subs(stages^4, a = 1/3, b = 1/3)", True),
        ("subs(stages^n, n = 1, a = 1, b = 1) == subs(stages, a = 1, b = 1)", True),
        ("subs(stages^n, n = 3) == stages^3", True),
        ("subs(leak^n, n = 3) == leak^3", True),
        ("subs(leak^n, n = 0) == id", True),
        ("stages^n ; stages == stages^(n + 1)", True),
        ("cycle^n ; cycle == cycle^(n + 1)", True),
        ("cycle^n ; cycle == cycle^(n + 2)", False),
    ],
)
def test_a_symbolic_power_is_right_where_eigenvalues_meet(claim, truth):
    text = """
    kernel stages : Sky -> Sky = [[1 - a, a, 0], [0, 1 - b, b], [0, 0, 1]]
    kernel leak : Sky -> Sky = [[0, 1 - b, b], [0, 1, 0], [0, 0, 1]]
    kernel cycle : Sky -> Sky = [[1 - a, a, 0], [0, 1 - a, a], [a, 0, 1 - a]]
    diagram later { y ~ (zero ; two^n) }
    """
    assert bool(diagrammar.loads(PRELUDE + text).prove(claim)) is truth


@pytest.mark.parametrize(
    ("claim", "proviso"),
    [
        (
            "P(x = 1 | x = 1) == 1 in line",
            "evidence is possible and the values are defined (p != 0)",
        ),
        ("fair ; noise^t == fair", "where the values are defined (t is whole)"),
        ("stationary(noise) == fair", "where the values are defined (a != 0)"),
        ("P(x = 1) == p in line", None),
    ],
)
def test_a_true_claim_says_where_it_is_made(document, claim, proviso):
    verdict = document.prove(claim)
    assert verdict
    assert verdict.reason.endswith(proviso) if proviso else "where" not in verdict.reason


@pytest.mark.parametrize(
    ("claim", "truth"),
    [
        ("P(x = sun | y = 1) * P(y = 1) == P(y = 1 | x = sun) * P(x = sun) in vague", True),
        ("P(x = sun | y = 1) == P(y = 1 | x = sun) in vague", False),
        ("P(x = rain | do(y = 1)) == P(x = rain) in vague", True),
        ("P(x = a) < 1 in vague", False),
        ("P(y = 1) >= P(x = sun) given P(y = 1 | x = sun) == 1 in vague", True),
        ("P(y | x) == sensor in vague", True),
        ("prior ; sensor ; invert(sensor, prior) == prior", True),
        ("normalise(lossy) == lossy", False),
    ],
)
def test_claims_range_over_kernels_without_bodies(claim, truth):
    text = """
    kernel prior : Sky
    kernel sensor : Sky -> Bit
    partial kernel lossy : Bit
    diagram vague {
      x ~ prior
      y ~ sensor(x)
    }
    """
    assert bool(diagrammar.loads(PRELUDE + text).prove(claim)) is truth


def test_evaluating_a_diagram_does_not_build_its_table(document):
    assert len(document.evaluate(" * ".join(["fair"] * 40)).cod) == 40


def test_a_posterior_in_sixty_parameters_stays_a_product():
    ps, qs = ([f"{letter}{at}" for at in range(30)] for letter in "pq")
    lines = [
        "space Bit = {0, 1}",
        f"param {', '.join(ps + qs)} in (0, 1)",
        "kernel prior : Bit = [2/3, 1/3]",
        "diagram bayes {\ny ~ prior",
        *(
            f"x{p} : Bit ~ if(y == 0, [1 - {p}, {p}], [1 - {q}, {q}])"
            for p, q in zip(ps, qs, strict=True)
        ),
        "}",
    ]
    evidence = ", ".join(f"x{p} = 0" for p in ps)
    against, towards = (" * ".join(f"(1 - {x})" for x in xs) for xs in (ps, qs))
    point = ", ".join([*(f"{p} = 1/2" for p in ps), *(f"{q} = 1/4" for q in qs)])
    document = diagrammar.loads("\n".join(lines))
    value = document.evaluate(f"subs(P(y = 1 | {evidence}), {point}) in bayes")
    assert value == Fraction(3**30, 3**30 + 2**31)
    assert document.prove(f"P(y = 0, {evidence}) == 2/3 * {against} in bayes")
    assert not document.prove(f"P(y = 0, {evidence}) == 2/3 * {towards} in bayes")


@pytest.mark.parametrize(
    "query",
    [
        "P(x = 1 | y = 0) in line",
        "P(x = y | do(x = 1)) in line",
        "P(y = 1) in condition(line, x != y)",
        "P(x = 1, y = 1 | x + y > 0) in line",
    ],
)
def test_the_sum_over_runs_is_the_eliminated_polynomial(document, monkeypatch, query):
    eliminated = document.evaluate(query)
    monkeypatch.setattr(runs, "_TABLES", 1)
    assert sympy.cancel(document.evaluate(query) - eliminated) == 0


def test_a_polynomial_too_long_to_print_is_described(document):
    # 1 - a(1 + x + … + x^69) with x = 1 - a - b has every term a^i b^j with 0 < i, i + j ≤ 70.
    shown = document.evaluate("two^70").kernel().display()
    assert shown.table[1][1:] == ("a polynomial of 2,486 terms", "a polynomial of 2,485 terms")


def test_a_long_polynomial_with_a_short_form_is_printed():
    text = "kernel pass : Bit -> Bit = [[1 - a - b + 2*a*b, a + b - 2*a*b], [0, 1]]"
    shown = diagrammar.loads(PRELUDE + text).evaluate("pass^70").kernel().display()
    assert shown.text.count(")^70") == 2


def test_working_that_is_too_large_leaves_the_counterexample():
    left, right = (" * ".join(["fair"] * 29 + [last]) for last in ("fair", "zero"))
    (result,) = diagrammar.loads(f"{PRELUDE}refute {left} == {right}").results
    assert result.passed
    assert not result.steps[-1].text.startswith(("The working", "The explanation"))


@pytest.mark.parametrize(
    ("event", "holds"),
    [
        ("x + y + z = 10", lambda x, y, z: x + y + z == 10),
        ("2 < z/2 - x + y^2 <= 9.5", lambda x, y, z: 2 < Fraction(z, 2) - x + y * y <= 9.5),
        ("x + y - x in 2..3", lambda x, y, z: y in (2, 3)),
        ("x + y + 1 != z", lambda x, y, z: x + y + 1 != z),
    ],
)
def test_events_on_sums(event, holds):
    text = "space D = 1..6\nkernel d : D = {_: 1/6}\ndiagram m { x, y, z ~ d * d * d }"
    count = sum(holds(*run) for run in product(range(1, 7), repeat=3))
    assert diagrammar.loads(text).evaluate(f"P({event}) in m") == Fraction(count, 216)


def test_a_posterior_from_python(document):
    line = document.evaluate("subs(line, p = 1/4, a = 1/3)")
    assert line.posterior("x", given={"y": 1})[1] == Fraction(2, 5)
    assert line.posterior("y", "x")[0, 1] == Fraction(1, 12)
    with pytest.raises(InputError, match="impossible"):
        document.evaluate("subs(line, p = 0, a = 0)").posterior("x", given={"y": 1})
    with pytest.raises(InputError, match="not a value"):
        line.posterior("x", given={"y": 2})
