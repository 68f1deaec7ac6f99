"""Lexicons from tables and from NLTK."""

from itertools import product

import pytest

import diagrammar
from diagrammar.errors import InputError

CCG = r"""
# Features are sets here.
:- S, NP, N
Det :: NP/N
IV :: S\NP[sg]

he => NP[sg,nom]
them => NP[acc,pl]
it => NP
dog => N
the => Det
runs => IV
sees => S\NP[nom]/NP[acc]
hit --> (S\NP)/NP
"""


@pytest.fixture
def imported(tmp_path):
    def load(name, text):
        (tmp_path / name).write_bytes(text.encode())
        (tmp_path / "main.diag").write_text(f'import "{name}"')
        return diagrammar.load(tmp_path / "main.diag")

    return load


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", 'word,type,meaning\nNew York,np,ny\nsleeps,"np[N, nom]\\s",fun x. sleep(x)\n'),
        (
            "a.csv",
            "\ufeffMine\r\nCategory;Word;Semantics\r\nnp;New York;ny\r\n;;\r\nnp\\s;sleeps;sleep",
        ),
        ("a.tsv", "word\ttype\tmeaning\tnote\nNew York\tnp\tny\tcity\nsleeps\tnp\\s\tsleep\t\n"),
        ("a.tsv", "New York\tnp\tny\nsleeps\tnp[N, nom]\\s\tsleep\n"),
    ],
)
def test_a_table_is_a_lexicon(imported, name, text):
    assert str(imported(name, text).evaluate('meaning("New York sleeps" |- s)')) == "sleep(ny)"


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "word,type\nJohn,np\nwalks,np\\\n", "a.csv:3:1"),
        ("a.csv", "John,np\nwalks,a/b\\c\n", "a.csv:2:1.*parentheses"),
        ("a.csv", "word,type\nJohn,\n", "empty `type`"),
        ("a.csv", "word,sort\nJohn,np\n", "no column `type`"),
        ("a.ccg", ":- S, NP\nruns => S\\MP", "a.ccg:2:11: `MP` is neither"),
        ("a.ccg", ":- S\nruns => (S/S", "expected `\\)`"),
        ("a.ccg", ":- S\nruns S", "not a line"),
        ("a.ccg", ":- S\nruns => S {\\x.}", "expected a term"),
        ("a.ccg", "", "no entries"),
        ("a.csv", "word,type\n", "no entries"),
    ],
)
def test_a_bad_lexicon_is_located(imported, name, text, message):
    with pytest.raises(InputError, match=message):
        imported(name, text)


def test_an_nltk_lexicon_accepts_what_nltk_does_by_application(imported):
    ccg = pytest.importorskip("nltk.ccg")
    parser = ccg.chart.CCGChartParser(ccg.lexicon.fromstring(CCG), ccg.chart.ApplicationRuleSet)
    document = imported("a.ccg", CCG)
    phrases = ["he", "them", "it", "the dog", "dog"]
    for words in product(phrases, ["runs", "sees", "hit"], ["", *phrases]):
        sentence = " ".join(words)
        accepted = any(True for _ in parser.parse(sentence.split()))
        assert document.evaluate(f'count("{sentence}" |- S) in AB') == accepted, sentence


def test_nltk_meanings_and_variables_are_read(imported):
    document = imported(
        "a.lex",
        r"""
        :- S, NP, N
        no => (S/(S\NP))/N {\P Q.-exists x.(P(x) & Q(x))}
        dog => N {\x.dog(x)}
        runs => S\NP {\x.run(x)}
        differs => S\NP {\x.all y.(x != y | odd(y) -> far(x, y))}
        or => var\.,var/.,var {\q p.(p | q)}""",
    )
    assert str(document.evaluate('meaning("no dog runs or differs" |- S) in AB')) == (
        "¬(∃x. (dog(x) ∧ (run(x) ∨ ∀y. ((¬(x = y) ∨ odd(y)) → far(x, y)))))"
    )
