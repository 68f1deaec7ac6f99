"""Texts with parameters are right at every point of the ranges."""

import pytest

import diagrammar

STORY = r"""
space Side = {heads, tails}
param p, q in [0, 1]
kernel coin : Side = [p, 1 - p]
kernel turns : Side -> Side = [[q, 1 - q], [1/(1 + p), p/(1 + p)]]
kernel fair : Side = [1/2, 1/2]
noun Ann, Bo : Side = coin
word Ann, Bo : np
word heads, tails : adj
word is : (np\s)/adj = observe
word turns : np\s
text seen = "Ann turns. Bo is heads. Ann turns."
text absurd = "Ann is heads. Ann turns. Ann is tails. Ann is heads."
"""


def last(lines):
    return diagrammar.loads(f"{STORY}{lines}").results[-1]


@pytest.mark.parametrize(("p", "q", "at"), [(0, 0, 1), (0, 1, 1), (1, 1, 3), ("1/2", "1/2", 4)])
def test_where_a_text_becomes_impossible_depends_on_the_parameters(p, q, at):
    assert diagrammar.loads(STORY).prove(f"subs(absurd.impossible_at, p = {p}, q = {q}) == {at}")


def test_the_generic_sentence_is_not_claimed_everywhere():
    document = diagrammar.loads(STORY)
    assert document.prove("absurd.impossible_at == 4").truth.name == "FALSE"
    assert document.prove("absurd.impossible_at == 4 given p > 0, q < 1")


@pytest.mark.parametrize(
    ("belief", "conditions"),
    [
        ("filter(seen, Ann, 1)", []),
        ("filter(seen, Ann, 2)", ["p != 0"]),
        ("smooth(seen, Ann, 1)", ["p != 0"]),
        ("filter(seen, Ann)", ["p != 0"]),
        ("smooth(seen, Ann)", ["p != 0"]),
    ],
)
def test_a_belief_leaves_out_only_its_evidence(belief, conditions):
    assert [*last(f"show {belief}").conditions] == conditions


def test_a_named_meaning_brings_its_conditions():
    result = last(r"""
kernel odd : Side = [p/(p + q), q/(p + q)]
let toss = fun x. set(x, odd)
word tosses : np\s = toss
text game = "Ann tosses. Ann is heads."
show game.probability""")
    assert [*result.conditions] == ["p + q != 0"]


@pytest.mark.parametrize("chance", ["p", "0", "1/3", "1"])
def test_a_row_without_evidence_is_arbitrary_in_a_text(chance):
    document = diagrammar.loads(rf"""{STORY}
kernel prior : Side = [{chance}, 1 - {chance}]
kernel reads : Side -> Side = [[1/2, 1/2], [0, 1]]
kernel guesses : Side -> Side = invert(reads, prior)
noun Cy : Side = prior
word Cy : np
word reads, guesses : np\s
text back = "Cy reads. Cy guesses. Cy is heads."
noun Di : Side = heads
word Di : np
text blind = "Di guesses. Di is heads."
""")
    verdict = document.prove(f"back.probability == {chance}")
    assert verdict.truth.name == "TRUE"
    assert not verdict.conditions
    assert document.prove("filter(back, Cy, 2) == prior")
    blind = "FALSE" if chance in ("p", "0") else "TRUE"
    assert document.prove("blind.probability == 1").truth.name == blind
    assert document.prove("possible(blind)").truth.name == blind
