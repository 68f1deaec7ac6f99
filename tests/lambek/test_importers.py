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


NLTK_VERBS = r"""
:- S, NP
Ann => NP {ann}
Bo => NP {bo}
sings => S\NP {\x.sing(x)}
dances => S\NP {\x.dance(x)}
sees => S\NP/NP {\y x.see(x, y)}
likes => S\NP/NP {like}
"""


@pytest.mark.parametrize(
    ("meaning", "sentence", "formula"),
    [
        (r"\P Q x.(P(x) & Q(x))", "Ann sings and dances", "dance(ann) ∧ sing(ann)"),
        (r"\P.\Q.\x.(P(x) & Q(x))", "Ann sings and dances", "dance(ann) ∧ sing(ann)"),
        (r"\P Q.(P & Q)", "Ann sings and dances", "dance(ann) ∧ sing(ann)"),
        (r"\P Q x y.(P(x,y) & Q(x,y))", "Ann sees and likes Bo", "like(bo, ann) ∧ see(ann, bo)"),
        (r"\P Q x.(P(x) & Q(x))", "Ann sees and likes Bo", "like(bo, ann) ∧ see(ann, bo)"),
        (r"\P Q.both(P, Q)", "Ann sings and dances", "both(λx. dance(x), λy. sing(y), ann)"),
        (r"\P Q.both(P, Q)", "Ann and Bo sings", "sing(both(bo, ann))"),
    ],
)
def test_nltk_coordination_is_lifted_only_where_it_must_be(imported, meaning, sentence, formula):
    document = imported("a.ccg", rf"{NLTK_VERBS}and => var\.,var/.,var {{{meaning}}}")
    assert str(document.evaluate(f'formula("{sentence}" |- S) in AB')) == formula


@pytest.mark.parametrize(
    ("meaning", "formula"),
    [
        (r"\x.\y.see(x,y)(ann)(bo)", "see(ann, bo)"),
        (r"\x.-see(x)(ann)", "¬see(ann)"),
        (r"all x.see(x)(ann) & odd", "(∀x. see(x, ann)) ∧ odd"),
        (r"\x -odd(x)(ann)", "¬odd(ann)"),
        ("cost('Thing', $5)", """cost("'Thing'", "$5")"""),
        ("a -> b->c", "(a → b) → c"),
    ],
)
def test_nltk_terms_are_grouped_as_nltk_does(imported, meaning, formula):
    document = imported("a.ccg", f":- S\nso => S {{{meaning}}}")
    assert str(document.evaluate('formula("so" |- S)')) == formula


@pytest.mark.parametrize(
    ("subject", "wanted", "accepted"),
    [
        ("NP[A]", "NP[a]", False),
        ("NP[A]", "NP[A]", True),
        ("NP", "NP[none]", False),
        ("NP[none]", "NP[none]", True),
        ("Pro[sg]", "NP[sg]", False),
        ("Pro", "Pro[sg]", True),
    ],
)
def test_nltk_features_match_as_in_nltk(imported, subject, wanted, accepted):
    lexicon = f":- S, NP\nPro :: NP\ncafe\u0301 => {subject}\nopens => S\\{wanted}"
    assert imported("a.ccg", lexicon).evaluate('count("café opens" |- S) in AB') == accepted
