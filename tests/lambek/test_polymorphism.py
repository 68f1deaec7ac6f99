"""A type variable with no range of its own, against the instance that a linguist would write."""

from itertools import permutations

import pytest

import diagrammar
from diagrammar.verdict import Truth

WORDS = r"""
word John, Mary, Sue, Bill : np
word walks : np\s
word saw : (np\s)/np
word talks, listens : (np\s)/pp
word gave, sold : ((np\s)/np)/np
word thinks : (np\s)/s
word to : pp/np
word yesterday, today : (np\s)\(np\s)
word book, pen : n
word a : np/n
word sees : np\(np\s)
"""
AND = "word and : (X\\X)/X\n"


@pytest.mark.parametrize(
    ("sentence", "conjunct"),
    [
        ("John talks to and Mary listens to Bill", "s/np"),
        ("John talks to and listens to Bill", r"(np\s)/np"),
        ("John talks to a and Mary listens to a book", "s/n"),
        ("John gave and Mary sold Sue a book", "(s/np)/np"),
        ("John gave Mary a book and Sue a pen", r"(((np\s)/np)/np)\(np\s)"),
        ("John saw Mary yesterday and Sue today", r"((np\s)/np)\(np\s)"),
        ("John thinks Mary and Bill thinks Sue walks", r"s/(np\s)"),
        ("John Mary and Bill Sue sees", r"s/(np\(np\s))"),
    ],
)
def test_fragments_are_coordinated(sentence, conjunct):
    by_hand = diagrammar.loads(f"{WORDS}type C = {conjunct}\nword and : (C\\C)/C")
    assert by_hand.prove(f'"{sentence}" |- s').truth is Truth.TRUE
    assert diagrammar.loads(WORDS + AND).prove(f'"{sentence}" |- s').truth is Truth.TRUE


def test_a_plain_coordination_is_not_counted_again_with_its_phrases_lifted():
    assert diagrammar.loads(WORDS + AND).evaluate('count("John and Mary saw Bill" |- s)') == 1


@pytest.mark.parametrize("sentence", ["John and walks", "John talks to and Mary", "and John walks"])
def test_fragments_of_different_types_are_not_coordinated(sentence):
    assert diagrammar.loads(WORDS + AND).prove(f'"{sentence}" |- s').truth is Truth.FALSE


def test_a_listed_range_is_not_widened():
    document = diagrammar.loads(WORDS + "type X = {s, np}\n" + AND)
    assert document.prove('"John talks to and listens to Bill" |- s').truth is Truth.FALSE


def test_a_cluster_shares_its_verb():
    document = diagrammar.loads(WORDS + "word and : (X\\X)/X = and")
    found = document.evaluate('meaning("John gave Mary a book and Sue a pen" |- s)')
    assert str(found) == "gave(John, Mary, a(book)) ∧ gave(John, Sue, a(pen))"


def test_a_variable_that_was_not_declared_is_pointed_out():
    verdict = diagrammar.loads(WORDS + r"word or : (T\T)/T").prove('"John or Mary walks" |- s')
    assert "`type T` makes it a variable" in verdict.reason


@pytest.mark.parametrize("lines", permutations(["word f : X/X", "word x : X", "word y : Y"]))
def test_x_is_an_atom_wherever_it_is_used_as_one(lines):
    document = diagrammar.loads("\n".join(lines))
    assert document.prove('"f x" |- X').truth is Truth.TRUE
    assert document.prove('"f y" |- Y').truth is Truth.FALSE


@pytest.mark.parametrize(
    ("statement", "relative"),
    [
        ('refute "Ann and sings" |- s', True),
        ('refute "Ann sings and sing" |- s', True),
        ('check count("Ann sings and sings" |- s) == 1', True),
        ("show generate(s, 2)", True),
        ('show gap("Ann sings and _" |- s)', True),
        ('check "Ann sings and sings" |- s', False),
        ('refute "Ann or sings" |- s', False),
    ],
)
def test_a_result_that_is_relative_to_an_open_range_says_so(statement, relative):
    lexicon = r"""
type C = {s}
word Ann : np[sg]
word sings : np[sg]\s
word sing : np[pl]\s
word and : (X\X)/X
word or : (C\C)/C
"""
    [result] = diagrammar.loads(lexicon + statement).results
    assert result.status in ("holds", "value")
    assert ("ranges only over" in result.proviso) == relative


def test_a_meaning_that_binds_an_instances_argument_is_not_lifted_over_it():
    document = diagrammar.loads(r"""
word Ann : np
word sings, dances : np\s
word and : (X\X)/X = fun q p x. and(p(x), q(x))""")
    assert str(document.evaluate('formula("Ann sings and dances" |- s)')) == (
        "sings(Ann) ∧ dances(Ann)"
    )
