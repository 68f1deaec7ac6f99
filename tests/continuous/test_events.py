"""Events with `and`, `or` and `not` on real wires, against counting the cells of a grid."""

from fractions import Fraction
from itertools import product
from operator import eq, ge, gt, le, lt, ne

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import diagrammar
from diagrammar.errors import InputError

DRAWS = "x ~ uniform(0, 4)\n n : natural ~ binomial(3, 1/2)"
DOCUMENT = diagrammar.loads(f"space R = real\ndiagram m {{\n {DRAWS}\n}}")
RUNS = [
    ({"x": Fraction(2 * cell + 1, 2), "n": n}, Fraction(ways, 32))
    for cell, (n, ways) in product(range(4), enumerate([1, 3, 3, 1]))
]
SIGNS = {"<": lt, "<=": le, ">": gt, ">=": ge, "=": eq, "!=": ne}

comparisons = st.tuples(st.sampled_from("xn"), st.sampled_from(list(SIGNS)), st.integers(0, 4))
events = st.recursive(
    comparisons,
    lambda parts: (
        st.tuples(parts, st.sampled_from(["and", "or"]), parts) | st.tuples(st.just("not"), parts)
    ),
    max_leaves=5,
)


def text(event):
    return " ".join(f"({text(x)})" if isinstance(x, tuple) else str(x) for x in event)


def holds(event, run):
    match event:
        case "not", part:
            return not holds(part, run)
        case left, "and" | "or" as word, right:
            return (all if word == "and" else any)(holds(part, run) for part in (left, right))
    wire, sign, value = event
    return SIGNS[sign](run[wire], value)


def chance(*events):
    return sum(weight for run, weight in RUNS if all(holds(event, run) for event in events))


@settings(max_examples=40)
@given(events, events)
def test_chances_and_evidence(event, evidence):
    assert DOCUMENT.evaluate(f"P({text(event)}) in m") == chance(event)
    if chance(evidence):
        found = DOCUMENT.evaluate(f"P({text(event)} | {text(evidence)}) in m")
        assert found == chance(event, evidence) / chance(evidence)


@pytest.mark.parametrize(
    ("lines", "question", "value"),
    [
        ("", "mean(x | x < 1 or x > 2) in m", Fraction(13, 6)),
        ("", "mean(if(not(x < 1 or n = 0), 1, 0)) in m", Fraction(21, 32)),
        ("", "P(n in 1..2 or x in [0, 1]) in m", Fraction(13, 16)),
        ("", "P(x < 1) in condition(m, x < 1 or n = 0)", Fraction(8, 11)),
        ("observe x < 1 or n = 0", "P(x < 1) in m", Fraction(8, 11)),
        ("observe x > 3", "mean(x) in m", Fraction(7, 2)),
        ("c : {true, false} = (x < 1 or x > 3)", "P(c = true) in m", Fraction(1, 2)),
    ],
)
def test_each_place_takes_a_compound_event(lines, question, value):
    document = diagrammar.loads(f"space R = real\ndiagram m {{\n {DRAWS}\n {lines}\n}}")
    assert document.evaluate(question) == value


def test_a_connective_needs_events():
    with pytest.raises(InputError, match="take events"):
        DOCUMENT.evaluate("P(x or x > 1) in m")
