"""Types, lexicons, sentences and what is said of those that fail."""

import subprocess
import sys
from itertools import product
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import diagrammar
from diagrammar.errors import InputError, LimitError
from tests.lambek import oracle

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
LEXICON = r"""
word John, Mary, Zoë, "New York" : np
word walks : np\s
word loves : (np\s)/np
word man, park : n
word the : np/n
word in : (n\n)/np
"""
AGREEING = r"""
type VP = np[N]\s
word John : np[sg]
word the : np[N]/n[N]
word sheep : n
word dogs : n[pl]
word walks : VP[sg]
word walk, talk : VP[pl]
word walked : VP
word often : VP/VP
word and : (X\X)/X
"""


def prove(claim, grammar=LEXICON):
    return diagrammar.loads(grammar).prove(claim)


def value(expression, grammar=LEXICON):
    return diagrammar.loads(grammar).evaluate(expression)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (r"n\s/n", r"(n\s)/n"),
        ("a/b/c", "(a/b)/c"),
        (r"a\b\c/d/e", r"((a\(b\c))/d)/e"),
        ("a * b * c", "(a * b) * c"),
        ("((np[sg, _]))", "np[sg]"),
    ],
)
def test_brackets_may_be_left_out(written, meant):
    assert str(value(f"reading({written} |- {written})").goal) == meant


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (r"check a/b\c |- a", "needs parentheses"),
        ("check a * b/c |- a", "needs parentheses"),
        ("check a + b |- a", "expected a type"),
        ("check np[num = sg] |- np", "by position"),
        ("check a * b |- a * b in AB", "AB has no product"),
        ("check a |- a in Lambek", "not a calculus"),
        ('refute "John wlaks" |- s', "8:14: unknown word `wlaks`; did you mean `walks`"),
        ('refute "York walks" |- s', "part of `New York`"),
        ('refute "John _" |- s', "show gap"),
        ('refute "" |- s', "no words"),
        ("word x", "not how `word` is written"),
        ('word "" : np', "cannot be a word"),
        ("type np = n", "already in use as an atom"),
        ("type T = T/a", "defined by itself"),
        ("type T = a\ntype T = b", "already declared"),
        ("type T = a\ncheck T[sg] |- a", "too many features"),
        ("type Y\ncheck Y |- Y", "type variable"),
        ("show count(3)", "expected a sequent"),
        ('show reading("John walks" |- s, 2)', "there is 1 reading"),
        ('show gap("John walks" |- s)', "0 gaps"),
    ],
)
def test_bad_input_is_named(source, message):
    with pytest.raises(InputError, match=message):
        diagrammar.loads(LEXICON.lstrip() + "\n" + source)


@pytest.mark.parametrize(
    "source",
    [
        "check " + "/".join(["a"] * 600) + " |- a",
        "check " + "a, " * 2500 + "a |- a",
        "type T0 = a\n" + "".join(f"type T{n + 1} = T{n}/T{n}\n" for n in range(60)),
        "type A, B, C, D, E, F, G, J\nword w : A/B/C/D/E/F/G/J\n"
        'word v : a/b/c/d/e\ncheck "w v" |- a',
        "word w : a\nshow generate(a, 1000)",
    ],
    ids=["depth", "length", "abbreviations", "instances", "generation"],
)
def test_sizes_are_limited(source):
    with pytest.raises(LimitError):
        diagrammar.loads(source)


@pytest.mark.parametrize(
    "sentence",
    ["The man walks.", "John  walks !", "John walks?!", "Zoe\u0308 walks", "John loves New York."],
)
def test_a_sentence_may_be_typed_as_people_type(sentence):
    assert prove(f'"{sentence}" |- s')


def test_words_and_types_mix_and_marks_may_be_words():
    assert prove(r'"John", (np\s)/np, "the man" |- s')
    grammar = LEXICON + 'word "," : (np\\np)/np\nword "\'s" : np\\(np/n)'
    assert prove('"John, Mary’s man walks" |- s', grammar)


def test_an_entry_written_twice_is_one_entry():
    assert value('count("John walks" |- s)', LEXICON * 2) == 1


def test_sentences_do_not_affect_each_other():
    claims = ['"John walks and walked" |- s', '"the dogs walks" |- s', '"the sheep walk" |- s']
    for ordered in claims, claims[::-1]:
        document = diagrammar.loads(AGREEING)
        assert [bool(document.prove(claim)) for claim in ordered] == [True, False, True]


@pytest.mark.parametrize(
    ("sentence", "readings"),
    [
        ("the sheep walked", 1),
        ("the dogs often walk", 1),
        ("the dogs often walks", 0),
        ("the dogs walk and talk", 1),
        ("the dogs walk and walks", 0),
        ("the sheep walk and walks", 0),
        ("John walks and the dogs talk", 1),
        ("the dogs walk and talk and walk", 2),
    ],
)
@pytest.mark.parametrize("calculus", ["L", "AB", "NL"])
def test_agreement_and_coordination(sentence, readings, calculus):
    assert value(f'count("{sentence}" |- s) in {calculus}', AGREEING) == readings


def test_a_type_variable_keeps_to_its_range():
    grammar = LEXICON + "type C = {s}\nword and : (C\\C)/C"
    assert prove('"John walks and Mary walks" |- s', grammar)
    assert not prove('"John and Mary walks" |- s', grammar)


def test_x_is_an_atom_when_it_is_used_as_one():
    assert not prove('"f b" |- Y', "word a : X\nword b : Y\nword f : X/X")


@pytest.mark.parametrize(
    ("claim", "said"),
    [
        ('"the man in the park" |- s', "the words make an `np`, not an `s`"),
        ('"John walks Mary" |- s', "the atom `np` does not balance: 1 more given than wanted"),
        ('"loves the man John" |- s', r'"loves the man" : np\s, "John" : np'),
        ('"walks John" |- s', "would parse in LP"),
        ("a/(b/b) |- a", "would hold in L*"),
        ("a/b, b/c |- a/c in AB", "would hold in L,"),
        (r"np, s\np |- s", "the backslashes look reversed"),
        (r"np, (s\np)/np, np, (s\np)\(s\np) |- s", "the backslashes look reversed"),
        (r"a, b, s\a\b |- s", "the backslashes look reversed"),
        (r"np[pl], np[sg]\s |- s", r"`np[pl]` in `np[pl]` meets `np[sg]` in `np[sg]\s`"),
    ],
)
def test_a_failure_says_why(claim, said):
    verdict = prove(claim)
    assert not verdict and said in verdict.reason


@pytest.mark.parametrize(
    ("sentence", "types"),
    [
        ("John _ Mary", {r"(np\s)/np", r"np\(s/np)"}),
        ("_ walks", {"np"}),
        ("the _ man walks", {"n/n"}),
    ],
)
def test_a_gap_gets_the_simplest_types(sentence, types):
    assert {str(filler.type) for filler in value(f'gap("{sentence}" |- s)').fillers} == types


def test_a_gap_names_the_words_that_fit():
    fillers = value('gap("John walks _ John walked" |- s)', AGREEING).fillers
    assert (str(fillers[0].type), fillers[0].words) == (r"(s\s)/s", ("and",))


@given(st.lists(st.sampled_from(["John", "walks", "loves", "the", "man"]), max_size=3), st.data())
def test_every_suggested_type_fills_its_gap(words, data):
    words.insert(data.draw(st.integers(0, len(words))), "{}")
    sequent = f'"{" ".join(words)}" |- s'
    fillers = value(f"gap({sequent.format('_')})").fillers
    assert fillers
    for filler in fillers[:2]:
        assert prove(sequent.format("new"), f"{LEXICON}word new : {filler.type}")


@pytest.mark.parametrize("calculus", ["L", "AB", "NL", "LP"])
def test_generation_gives_exactly_the_sentences_that_parse(calculus):
    document = diagrammar.loads(
        "word J : np[sg]\nword we : np[pl]\nword runs : np[sg]\\s\nword ran : np\\s\n"
        "word ran : (np\\s)/np\nword and : (X\\X)/X"
    )
    words, most = ["J", "we", "runs", "ran", "and"], 3 if calculus == "LP" else 4
    strings = (" ".join(s) for size in range(most) for s in product(words, repeat=size + 1))
    expected = [s for s in strings if document.evaluate(f'count("{s}" |- s) in {calculus}')]
    assert sorted(document.evaluate(f"generate(s, {most}) in {calculus}")) == sorted(expected)


def test_generation_counts_the_words_of_a_phrase():
    assert "New York walks" not in list(value("generate(s, 2)"))
    assert "New York walks" in list(value("generate(s, 3)"))


@given(oracle.sequents())
def test_a_sequent_reads_back_as_it_is_printed(sequent):
    antecedent, goal = sequent
    verdict = diagrammar.prove(f"{', '.join(map(str, antecedent))} |- {goal} in L*")
    assert bool(verdict) == bool(oracle.linkings(antecedent, goal, "L*"))


def test_the_english_fragment_is_as_large_as_it_says():
    from diagrammar.lambek.grammar import Grammar

    document = diagrammar.load(EXAMPLES / "english.diag")
    starts = [result.statement.text[:8] for result in document.results]
    assert document.ok
    assert len({entry.text for entry in document.scope.state(Grammar).lexicon}) >= 150
    assert sum(start.startswith('check "') for start in starts) >= 60
    assert starts.count('refute "') >= 40


def test_a_lambek_check_loads_no_heavy_library():
    code = "import sys, diagrammar; diagrammar.prove('a/b, b |- a'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "diagrammar.lambek.chart" in loaded
    assert not {"sympy", "networkx", "numpy"} & set(loaded.split())


def test_words_without_quotes_are_pointed_out():
    document = diagrammar.loads("word John : np\nword walks, np : np\\s")
    assert "without quotes `John` is an atom" in document.prove("John, walks |- s").reason
    assert "quotes" not in document.prove("np |- s").reason
