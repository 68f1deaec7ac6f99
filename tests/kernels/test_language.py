"""Bodies, probabilities, conditioning and powers, as a user writes them."""

import re
from fractions import Fraction
from pathlib import Path

import pytest
import sympy

import diagrammar
from diagrammar.document.results import Status
from diagrammar.errors import InputError, LimitError
from diagrammar.semantics.finite import coordinates

GARDEN = Path(__file__).resolve().parents[2] / "examples" / "garden.bif"
PRELUDE = f"""
import "{GARDEN.as_posix()}"
space Bit = {{0, 1}}
space Die = 1..6
space Sky = {{sun, rain, a}}
param a, b in [0, 1]
param n in natural
param t in [0, oo)
kernel fair : Bit = {{0: 1/2, 1: 1/2}}
function zero : Bit = 0
kernel die : Die = {{_: 1/6}}
kernel noise : Bit -> Bit = [[1 - a, a], [a, 1 - a]]
kernel two : Bit -> Bit = [[1 - a, a], [b, 1 - b]]
function turn : Sky -> Sky = {{sun -> rain, rain -> a, a -> sun}}
partial kernel filter : Bit -> 1 = {{0 -> 1/2, 1 -> 1/4}}
kernel unknown : Bit
partial kernel risk : Bit -> 1
diagram dice {{
  x ~ die
  y ~ die
}}
diagram line {{
  x ~ fair
  y ~ two(x)
}}
diagram seen {{
  x ~ fair
  observe filter(x)
}}
diagram open(c: Bit) {{
  y ~ two(c)
}}
diagram vague {{
  x ~ unknown
  y ~ two(x)
  z ~ fair
}}
"""


def run(text):
    return diagrammar.loads(PRELUDE + text)


@pytest.fixture(scope="module")
def document():
    return run("")


@pytest.mark.parametrize(
    ("declaration", "rows"),
    [
        ("kernel k : Bit -> Bit = {1 -> {0: 1}, _ -> [1/4, 3/4]}", "1/4 3/4, 1 0"),
        ("kernel k : Bit -> Bit = {_ -> fair, 0 -> 1}", "0 1, 1/2 1/2"),
        (
            "kernel k : Bit * Bit -> Bit = {_ -> 0, (1, _) -> 1, (1, 1) -> fair}",
            "1 0, 1 0, 0 1, 1/2 1/2",
        ),
        ("kernel k : Bit * Bit = {(0, 1): 0.7, _: 1e-1}", "1/10 7/10 1/10 1/10"),
        ("kernel k : Sky = [1/2, 1/2, 0]", "1/2 1/2 0"),
        ("function k : Sky = a", "0 0 1"),
        ('function k : Bit -> Sky = "rain"', "0 1 0, 0 1 0"),
        ("function k : Bit * Bit -> Bit = fun x y. mod(x + y, 2)", "1 0, 0 1, 0 1, 1 0"),
        ("function k : Bit -> Bit * Bit = fun x. (1 - x, x)", "0 0 1 0, 0 1 0 0"),
        ("function k : Sky -> Bit = fun s. if(s == a, 1, 0)", "1 0, 1 0, 0 1"),
        ("function k : Sky -> Sky = fun s. turn(turn(s))", "0 0 1, 1 0 0, 0 1 0"),
        ("function k : Bit -> {yes, no} = fun x. x > 0", "0 1, 1 0"),
        ("function k : Bit -> {0.5, 1} = fun x. (x + 1)/2", "1 0, 0 1"),
        ("kernel k : Bit -> Bit = fun x. {x: 1/3, 1: 2/3}", "1/3 2/3, 0 1"),
        ("kernel k : Bit -> Bit = fun x. if(x == 0, {0: 1}, fair)", "1 0, 1/2 1/2"),
        ("kernel k : Bit -> Bit = fun x. subs(two, a = 0, b = 1/3)(x)", "1 0, 1/3 2/3"),
        ("kernel k : Bit = zero ; subs(noise, a = 1/5)", "4/5 1/5"),
        ("function k : Bit -> Bit * Bit = copy", "1 0 0 0, 0 0 0 1"),
        ('function k : Bit -> Bit = fun x. if(x == "1", 0, 1)', "0 1, 1 0"),
        ("let v = turn(rain)\nfunction k : Sky -> Bit = fun s. if(s == v, 1, 0)", "1 0, 1 0, 0 1"),
        ("partial kernel k : Bit -> Bit = {0 -> {1: 1/2}}", "0 1/2, 0 0"),
        ("partial kernel k : Bit -> 1 = fun x. x == 1", "0, 1"),
    ],
)
def test_bodies(declaration, rows):
    expected = tuple(tuple(map(Fraction, row.split())) for row in rows.split(","))
    assert run(declaration)["k"].kernel().rows == expected


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("kernel k : Bit -> Bit = [[1, 0], [1/2, 1/3]]", "row 1 of `k` sums to 5/6"),
        ("kernel k : Bit = {0: 3/2, 1: -1/2}", "-1/2, which is negative"),
        ("kernel k : Bit = {0: 2*a, 1: 1 - 2*a}", "negative at a = "),
        ("kernel k : Bit = {0: a, 1: b}", "sums to a + b"),
        ("partial kernel k : Bit = {0: a, 1: b}", "more than 1"),
        ("partial kernel k : Bit = {0: 1, 1: 1/2}", "sums to 3/2"),
        ("kernel k : Bit = {0: oo, 1: 0}", "infinite"),
        ("kernel k : Bit -> Bit = {0 -> fair}", "no row for 1"),
        ("kernel k : Bit -> Bit = {0 -> 0, 0 -> 1, 1 -> 1}", "listed twice"),
        ("kernel k : Bit = {0: 1/2, 0: 1/2}", "listed twice"),
        ("kernel k : Sky = {sunn: 1}", "did you mean `sun`"),
        ("kernel k : Bit -> Bit = {0: 1/2, 1: 1/2}", "entry with `->`"),
        ("kernel k : Bit -> Bit = [[1, 0]]", "1 rows"),
        ("kernel k : Bit -> Bit = [[1, 0], [1]]", "1 entries"),
        ("kernel k : Bit -> Bit = [0, 1]", "is one row"),
        ("kernel k : Bit = if(a < 1/2, 0, 1)", "condition on parameters"),
        ("kernel k : Bit -> Bit = fun x y. x", "2 arguments"),
        ("kernel k : Bit -> Bit = turn", "Sky -> Sky"),
        ("kernel k : Bit = fair ; copy ; id * filter", "sums to 3/8"),
        ("function k : Bit -> Bit = fun x. x + 1", "for the input 1"),
        ("function k : Bit -> Bit = [[1, 0], [1/2, 1/2]]", "random on 1"),
        ("function k : Bit -> Bit = noise", "random on 0"),
        ("show P(x = 7) in dice", "not a value of `Die`"),
        ("show P(z = 1) in dice", "no wire `z`"),
        ("show P(x = 1)", "needs a model"),
        ("show P(x = 1 | x = 2, x = 3) in dice", "impossible"),
        ("show P(x = 1 | x + y > 12) in dice", "impossible"),
        (
            "show P(season = summer | grass = wet, rain = no, sprinkler = off) in garden",
            "impossible",
        ),
        ("show P(slugs = none | grass = wet, rain = no, sprinkler = off) in garden", "impossible"),
        ("show P(slugs < none) in garden", "compares numbers"),
        ("show P(y = 1) in open", "input `c`"),
        ("show P(c = 1) in open", "input `c`"),
        ("show P(y = 1) in vague", "`unknown` has no body"),
        ("show P(y = 1 | do(x = 0, x = 1)) in line", "set twice"),
        ("show P(y | x = 1) in do(line, x = zero)", "impossible"),
        ("show stationary(id[Sky])", "not unique"),
        ("show stationary(copy ; id * filter)", "can fail"),
        ("show invert(fair, noise)", "kernel comes first"),
        ("show replace(garden, P(rain | grass = wet) = [1, 0])", "its parents are season"),
        ("show replace(garden, P(rain = yes) = 2)", "negative"),
        ("show noise^(1/2)", "whole number"),
    ],
)
def test_bad_input_is_named_and_located(statement, message):
    with pytest.raises(InputError, match=re.escape(message)) as caught:
        run(statement)
    assert caught.value.at.line > PRELUDE.count("\n")


@pytest.mark.parametrize(
    "claim",
    [
        "P(x + y = 7) == 1/6 in dice",
        "P(x = y) == 1/6 in dice",
        "P(x < pi | do(y == 1)) == 1/2 in dice",
        "P(x != 1, y in {2, 3}) == 5/18 in dice",
        "P(2 < x <= 4 | x in 3..6) == 1/2 in dice",
        "P(x in [1, 3)) == 1/3 in dice",
        "P((x, y) = (1, 2)) == 1/36 in dice",
        "P(x = 1, x = 2) == 0 in dice",
        "P(x = 1 | x = 1) == 1 in dice",
        "P(x = 6 | x > y) == 1/3 in dice",
        "sum(v * P(x = v), v in Die) == 7/2 in dice",
        "P(y | x) == two in line",
        "P(x | y) == invert(two, fair) in line",
        "P(x = 1 | y = 1) == (1 - b)/(1 + a - b) in line",
        "P(x = 1 | do(y = 1)) == 1/2 in line",
        "P(y | do(x)) == two in line",
        "P(y = 1) == a in do(line, x = zero)",
        "P(x = 0) == 2/3 in seen",
        "P(y = 1 | c = 0) == a in open",
        "P(z = 1) == 1/2 in vague",
        "P(y = 1 | x = 0) == a in vague",
        "P(y = 1 | do(x = 0)) == a in vague",
        "P(rain = yes | grass = wet) == 829/1237 in garden",
        "P(rain = yes) == 829/1237 in condition(garden, grass = wet)",
        "P(grass = wet | do(sprinkler = on)) == 89/100 in garden",
        "P(rain = yes) == a/2 + 7/20 in replace(garden, P(rain | season = summer) = [a, 1 - a])",
        'P(slugs = "10+" | grass = wet) == 4*(1 - a)/9 in replace(garden, P(slugs = none) = a)',
        "disintegrate(line) == two",
        "normalise(seen) == zero ; subs(noise, a = 1/3)",
        "almost_equal(invert(id[Bit], zero), id[Bit], zero)",
        "zero ; invert(id[Bit], zero) == zero",
        "stationary(two) ; two == stationary(two)",
        "diff(noise ; noise, a) == [[4*a - 2, 2 - 4*a], [2 - 4*a, 4*a - 2]]",
        "turn^(10^30) == turn",
        "two^n ; two == two^(n + 1)",
        "two^t ; two == two^(t + 1)",
    ],
)
def test_true_claims(document, claim):
    assert document.prove(claim)


@pytest.mark.parametrize(
    "claim",
    [
        "invert(id[Bit], zero) == id[Bit]",
        "fair ; invert(id[Bit], zero) == fair",
    ],
)
def test_one_choice_of_an_arbitrary_row_refutes(document, claim):
    verdict = document.prove(claim)
    assert verdict.truth == "false" and "any(0 | 1) = " in verdict.reason


def test_a_determined_row_still_refutes(document):
    assert not document.prove("invert(id[Bit], zero) == discard[Bit] ; fair")


def test_a_partial_kernel_is_never_pruned():
    text = "diagram m {\nx ~ fair\ny ~ fair\nobserve risk(y)\nreturn x\n}\ncheck m == fair"
    assert run(text).results[0].status is Status.FAILS


def test_a_claim_is_made_only_where_the_evidence_is_possible(document):
    model = "condition(do(line, x = 0), y = 1)"
    assert document.prove(f"a * P(x = 0) > 0 in {model}")


def test_a_real_power_is_claimed_only_at_whole_numbers():
    text = "kernel k : Bit -> Bit = [[1/4, 3/4], [0, 1]]\ndiagram m {\ny ~ (zero ; k^t)\n}\n"
    document = run(text)
    assert document.prove("P(y = 0) != 1/2 in m").truth != "false"
    assert not document.prove("P(y = 0) == 1 in m")


@pytest.mark.parametrize(
    "rows",
    [
        "[[1/2, 1/2, 0], [0, 1/2, 1/2], [0, 0, 1]]",
        "[[1/2, 1/2, 0], [1/2, 0, 1/2], [0, 0, 1]]",
        "[[0, 1, 0], [0, 0, 1], [1, 0, 0]]",
        "[[1/3, 2/3, 0], [0, 1/3, 2/3], [2/3, 0, 1/3]]",
        "[[0, 1, 0], [0, 0, 1], [0, 0, 1]]",
        "[[1 - a/2, a/2, 0], [0, 1 - a/2, a/2], [0, 0, 1]]",
    ],
)
def test_a_closed_form_agrees_with_each_power(rows):
    document = run(f"kernel k : Sky -> Sky = {rows}\ndiagram all = k^n")
    for steps in range(5):
        closed = document.evaluate(f"subs(all, n = {steps}, a = 1/3)").kernel().matrix()
        unrolled = document.evaluate(f"subs(k^{steps}, a = 1/3)").kernel().matrix()
        assert max(abs(entry) for entry in (closed - unrolled).evalf(40)) < 1e-30


@pytest.mark.parametrize(
    "statement",
    [
        "kernel k : 1..5000 -> 1..5000 = fun x. x",
        "show " + " * ".join(["die"] * 10),
        "show subs(two, a = 1/3, b = 1/7)^(10^9)",
    ],
)
def test_limits_of_size(statement):
    with pytest.raises(LimitError):
        run(statement)


def test_a_table_for_python(document):
    table = document["two"].kernel()
    a, b = document["a"], document["b"]
    assert table.matrix() == sympy.Matrix([[1 - a, a], [b, 1 - b]])
    assert table[1, 0] == b
    assert table[0] == {"0": 1 - a, "1": a}
    assert document["die"].kernel()[6] == Fraction(1, 6)
    with pytest.raises(InputError, match="not a value"):
        table[2, 0]


def test_tables_are_labelled_and_escaped():
    document = run('kernel k : {"<b>", "x_%"} = [1/4, 3/4]\nshow P(y | x) in line')
    assert document.results[0].display.table == (
        ("x", "y = 0", "y = 1"),
        ("0", "1 - a", "a"),
        ("1", "b", "1 - b"),
    )
    table = document["k"].kernel()
    assert "&lt;b&gt;" in table._repr_html_() and "<b>" not in table._repr_html_()
    assert r"x\_\%" in table.display().latex


def test_a_power_of_a_channel_has_a_short_formula(document):
    a = document["a"]
    assert document.evaluate("noise^100").kernel()[0, 1] == (1 - (1 - 2 * a) ** 100) / 2


def test_a_long_chain_of_channels_has_its_closed_form():
    names = [f"e{index}" for index in range(40)]
    lines = [f"param {', '.join(names)} in [0, 1]"]
    lines += [f"kernel k{e} : Bit -> Bit = [[1 - {e}, {e}], [{e}, 1 - {e}]]" for e in names]
    lines += [
        f"let same = (1 + {' * '.join(f'(1 - 2*{e})' for e in names)}) / 2",
        "kernel closed : Bit -> Bit = [[same, 1 - same], [1 - same, same]]",
        f"check {' ; '.join(f'k{e}' for e in names)} == closed",
        f"refute {' ; '.join(f'k{e}' for e in names[1:])} == closed",
    ]
    assert run("\n".join(lines)).ok


def test_a_change_of_coordinates_changes_no_value(monkeypatch):
    text = """
        kernel odd : Bit -> Bit = [[exp(-a), 1 - exp(-a)], [b/(1 + a), 1 - b/(1 + a)]]
        diagram all = invert(two, zero ; noise) ; odd ; subs(noise, a = b)
    """
    at = "subs(all, a = 1/3, b = 1/5)"
    plain = run(text).evaluate(at).kernel().matrix()
    monkeypatch.setattr(coordinates, "_PLAIN_PARAMETERS", 0)
    document = run(text)
    point = {document["a"]: sympy.Rational(1, 3), document["b"]: sympy.Rational(1, 5)}
    values = document["all"].kernel().matrix().xreplace(point)
    assert document.scope.state(coordinates.Coordinates).forms
    assert (values - plain).expand().is_zero_matrix


def test_the_working_is_chapman_kolmogorov():
    first, second = run("show fair ; two\nshow P(rain = yes | sprinkler = on) in garden").results
    assert [step.text for step in first.steps][::2] == [
        "P(y) = Σ_x fair(x) · two(y | x)",
        "P(y = 1) = 1/2 · a + 1/2 · (1 - b) = a/2 - b/2 + 1/2",
    ]
    assert second.steps[-1].text.endswith("= (19/200) / (7/20) = 19/70")
