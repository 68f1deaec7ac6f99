"""`and`, `or` and `not`: in events and conditions, and as ordinary names."""

from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import diagrammar
from diagrammar.files import source_of
from diagrammar.grammar.formatter import formatted
from diagrammar.grammar.highlighting import highlighted

PRELUDE = """
space Three = 0..2
space Bit = {0, 1}
space Word = {and, or, not}
param p in [0, 1]
kernel three : Three = [1/2, 1/3, 1/6]
kernel word : Word = [1/2, 1/3, 1/6]
diagram m {
  x ~ three
  y ~ three
  or ~ word
}
"""
CHANCES = [Fraction(1, 2), Fraction(1, 3), Fraction(1, 6)]

# Written as Python would have them, but for `=` and `..`, so that Python is the oracle.
ATOMS = {
    "x = 1": "x == 1",
    "y == 0": "y == 0",
    "x != 2": "x != 2",
    "x = y": "x == y",
    "(x + y) * 2 > 3": "(x + y) * 2 > 3",
    "0 < x <= y": "0 < x <= y",
    "(y, x) = (0, 2)": "(y, x) == (0, 2)",
    "y in {0, 2}": "y in {0, 2}",
    "x in 1..2": "1 <= x <= 2",
    "x in [0, 1)": "0 <= x < 1",
}


def joined(parts):
    forms = st.sampled_from(["{} and {}", "{} or {}", "not {}", "not({})", "({})"])
    return st.builds(lambda form, a, b: tuple(map(form.format, a, b)), forms, parts, parts)


@given(st.recursive(st.sampled_from([*ATOMS.items()]), joined, max_leaves=8))
def test_an_event_has_the_probability_of_its_points(event):
    text, python = event
    points = product(range(3), repeat=2)
    inside = [(x, y) for x, y in points if eval(python, {"x": x, "y": y})]  # noqa: S307
    chance = sum(CHANCES[x] * CHANCES[y] for x, y in inside)
    lines = "x ~ three\n y ~ three\n"
    document = diagrammar.loads(f"""{PRELUDE}
        check P({text}) == {chance} in m
        check condition(m, x >= 0 or ({text})) == m
        partial kernel test : Three * Three -> 1 = fun x y. ({text})
        check three * three ; test == {chance}
        function chosen : Three * Three -> Bit = fun x y. 0 + if({text}, 1, 0)
        check three * three ; chosen == [1 - {chance}, {chance}]
        diagram seen {{ {lines} observe x > 2 or ({text})\n return }}
        check seen == {chance}
    """)
    assert [result.status for result in document.results] == ["holds"] * 5


@pytest.mark.parametrize(
    "text",
    [
        "check P(x = 1 or y in {0, 1} | not y = 0) == 7/9 in m",
        "check P(or = not or or = or) == 1/2 in m",
        "check P(not or = and and x = 0) == 1/4 in m",
        "check P((x = 1, y = 1) or x = 2) == 5/18 in m",
        "check P(x = 1 and x = 2 or not not x = 0) == 1/2 in m",
        "check P(x = 1 | do(y = 1 and or = or) and x < 2) == 2/5 in m",
        "check P(x | y = 1 or y = 2) == three in m",
        "check P(x = 1) == 2/3 in condition(m, x = 1 or x = 2)",
        "check H(x | not(x > 0)) == 0 in m",
        "check P(x = 0\n  or y = 0) == P(x = 0 or\n  y = 0) in m",
        "check if(p < 1/4 or p > 3/4, 1, 0) == if(not(p >= 1/4 and p <= 3/4), 1, 0)",
        "refute if(p < 1/4 or p > 3/4, 1, 0) == if(p < 1/4 and p > 3/4, 1, 0)",
        "function f : Three * Bit -> Bit = fun x y. x > 1 and y == 0\ncheck f(2, 0) == 1",
        "function f : Three -> Bit = fun x. x != 0 and\n  2/x > 1\ncheck three ; f == [2/3, 1/3]",
        "function f : Three -> Bit = fun x. not (x + 1) > 1\ncheck three ; f == [1/2, 1/2]",
        "diagram d {\n x ~ three\n z : Bit = not(x = 1 or x = 2)\n}\ncheck P(z = 1) == 1/2 in d",
        "diagram d {\n x ~ three\n observe x > 0\n}\ncheck P(x = 1) == 2/3 in d",
        "diagram d {\n x ~ three\n observe x = 1\n  or x = 2\n}\ncheck P(x = 1) == 2/3 in d",
    ],
)
def test_where_events_and_conditions_stand(text):
    assert diagrammar.loads(PRELUDE + text).ok


def test_the_three_words_are_names_too():
    assert diagrammar.loads(r"""
        space Bit = {0, 1}
        function not : Bit -> Bit = [1, 0]
        function and : Bit * Bit -> Bit = fun x y. x * y
        function or : Bit * Bit -> Bit = not * not ; and ; not
        check not ; not == id
        check id == copy ; and
        check or(0, 1) == 1
        function zero : Bit -> Bit = fun x. not(x == 1)
        check zero == not
        kernel coin : Bit = [1/4, 3/4]
        diagram m {
          x ~ coin
          z = not(x)
          and = or(x, z)
          return and
        }
        check P(not(x) = 1) == P(not(x = 1)) in m
        check P(not (x) = 1 and and = 1) == 1/4 in m
    """).ok
    assert diagrammar.loads(r"""
        word Ann : np
        word sings, hums : np\s
        word and : (X\X)/X = and
        word never : (np\s)/(np\s) = fun P x. not(P(x))
        check formula("Ann never sings" |- s) == formula(not(sings(Ann)))
        check formula("Ann sings and hums" |- s) == formula(and(sings(Ann), hums(Ann)))
    """).ok


@pytest.mark.parametrize(
    ("text", "marked", "words"),
    [
        ("show P(x = 1 or 2) in m", "2", "as in `x = 1 or x = 2`"),
        ("show P(x and y) in m", "x", "take events"),
        ("show P(x = 1 or y = 7) in m", "7", "not a value"),
        ("show P(x = 1 | do(y = 1 or y = 2)) in m", "y = 1 or y = 2", "takes no `or`"),
        ("check 1 < 2 and 2 < 3", "1 < 2 and 2 < 3", "one by one"),
        ("check not(1 < 2)", "not(1 < 2)", "one by one"),
        ("check p <= 1 given p > 0 or p < 1", "p > 0 or p < 1", "expected a comparison"),
        ("check a and b |- a", "a and b", "expected a type"),
    ],
)
def test_a_connective_out_of_place_is_a_located_error(text, marked, words):
    (error,) = diagrammar.loads(PRELUDE + text, strict=False).errors
    assert (error.at.text, words in error.full_message) == (marked, True), error


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("show P((x=1)or(y=2)and  -x<0) in m", "show P((x = 1) or (y = 2) and -x < 0) in m"),
        ("show P(not (x=1) |not(y=1)) in m", "show P(not (x = 1) | not(y = 1)) in m"),
        ("show P(x=1\nor (y=2)) in m", "show P(x = 1\n  or (y = 2)) in m"),
        ("show and (p,or (q))", "show and(p, or(q))"),
    ],
)
def test_layout(text, expected):
    assert formatted(source_of(text, "test")) == expected + "\n"


@pytest.mark.parametrize(
    ("text", "keywords"),
    [
        ("show P(x = 1 or not y = 2 and (z = 3))", ["show", "or", "not", "and"]),
        ("word and, or : x = and", ["word"]),
        ("check not ; not == copy ; and in m", ["check", "in"]),
        ("show and(not(x), y)", ["show"]),
    ],
)
def test_only_operators_are_highlighted(text, keywords):
    assert [piece for role, piece in highlighted(text) if role == "keyword"] == keywords
