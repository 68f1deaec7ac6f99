import logging
from fractions import Fraction
from pathlib import Path

import lark
import pytest
from hypothesis import given
from hypothesis import strategies as st

import diagrammar
from diagrammar.errors import InputError
from diagrammar.files import source_of
from diagrammar.grammar import parser, syntax


def parsed(text):
    return list(parser.parse(source_of(text, "test")))


def shape(node):
    match node:
        case syntax.Chain() | syntax.Comparison():
            rest = zip(node.operators, map(shape, node.operands[1:]), strict=True)
            return f"({shape(node.operands[0])}{''.join(f' {o} {s}' for o, s in rest)})"
        case syntax.Negation():
            return f"(-{shape(node.operand)})"
        case syntax.Name():
            return node.name
    return node.text


def test_the_grammar_has_no_conflicts(caplog):
    with caplog.at_level(logging.DEBUG, logger="lark"):
        lark.Lark(Path(parser.__file__).with_name("diag.lark").read_text(), parser="lalr")
    assert "conflict" not in caplog.text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a ; b * c == d", "((a ; (b * c)) == d)"),
        ("-a^b^c * d + e", "(((-(a ^ (b ^ c))) * d) + e)"),
        ("2^-1", "(2 ^ (-1))"),
        ("((a ; b)) ; c", "((a ; b) ; c)"),
        ("f ⊗ g ≤ ∞", "((f * g) <= oo)"),
        ("a × b − c′", "((a * b) - c')"),
        ("a ;\n  b", "(a ; b)"),
        ("a   # why\n\n  ; b\n  == c", "((a ; b) == c)"),
        ("(a\n+ b\n)", "(a + b)"),
        ('“no” == "say ""no"""', '(no == say "no")'),
        ("λ * μ", "(λ * μ)"),
        ("हिन्दी + Zoe\u0308", "(हिन्दी + Zoë)"),
    ],
)
def test_precedence_spellings_and_continued_lines(text, expected):
    (statement,) = parsed("show " + text)
    assert shape(statement.subject) == expected


@pytest.mark.parametrize("text", ["0.3", "3e-1", ".3", "30E-2"])
def test_numbers_are_exact(text):
    assert parsed("show " + text)[0].subject.value == Fraction(3, 10)


@pytest.mark.parametrize("text", ["λx y. x", "λ x y.x", "fun x, y. x"])
def test_lambdas(text):
    assert [name.name for name in parsed("show " + text)[0].subject.parameters] == ["x", "y"]


def test_a_keyword_may_be_a_word_a_value_or_a_wire():
    assert diagrammar.loads("""
        word in, by, with, check, fun : p
        space Mood = {fun, in, given, check}
        kernel p : Mood = {fun: 1/2, in: 1/2}
        function same : Mood -> Mood = fun x. x
        diagram m {
          observe ~ p
          return = same(observe)
          check = same(return)
          in = same(check)
        }
        check P(in = fun) == 1/2 in m
        check "in" |- p in L*
        check "by" |- p
    """).ok


def test_a_bad_statement_does_not_hide_the_later_ones():
    bad = ["check (a |- a", "kernel k : X ->", "diagram d {\n x ~", "check a |- a)", "?", '"']
    for text in bad:
        first, second = parsed(f"{text}\ncheck (a) |- a")
        assert isinstance(first, InputError)
        assert second.subject.text == "(a) |- a"


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace(" ", "\t"),
        lambda text: text.replace(" ", "\u00a0").replace("\n", "\u200b \n\n"),
    ],
)
def test_files_as_editors_save_them(tmp_path, saved):
    text = "space X\nkernel p : X\ndiagram m {\n x ~ p\n}\ncheck m == p\nrefute deterministic(p)\n"
    (tmp_path / "a.diag").write_bytes(saved(text).encode())
    assert [r.status for r in diagrammar.load(tmp_path / "a.diag").results] == ["holds", "holds"]


PIECES = [
    *("check", "show", "draw", "space", "kernel", "diagram", "word", "derivation", "let", "fun"),
    *("in", "by", "within", "given", "id", "copy", "return", "observe", "0.5", '"a"'),
    *("==", "<=", "->", "|-", "||", ".."),
    *"aX1IP()[]{},:;=|~*/\\^.-#λé\n\n",
]


@given(st.lists(st.sampled_from(PIECES), max_size=25) | st.lists(st.text(max_size=4), max_size=9))
def test_any_text_gives_results_or_located_errors(pieces):
    # Text that starts with an operator goes on with the line before it.
    prelude = "space X\nkernel a : X -> X\nshow a\n"
    document = diagrammar.loads(prelude + " ".join(pieces), strict=False)
    assert all(error.at.line >= 3 and error.at.column >= 1 for error in document.errors)
