"""Feeds each statement's tokens to Lark's LALR(1) parser."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from lark import Lark
from platformdirs import user_cache_path

from diagrammar import limits
from diagrammar.errors import InputError, LimitError, Source
from diagrammar.grammar import syntax
from diagrammar.grammar.automaton import Tables, feed
from diagrammar.grammar.builder import SyntaxBuilder
from diagrammar.grammar.tokens import CLOSERS, INFIX_WORDS, OPENERS, Token, statements

# Prefix operators and `^` deepen a tree without brackets, and each adds to the parser's stack.
_STACK_LIMIT = 8 * limits.NESTING


class BadStatement(InputError):
    """A statement that does not parse. `declared` is the name that it would have declared."""

    declared: Token | None = None


@cache
def _lark() -> tuple[Lark, Tables, dict[str, str]]:
    """The parser, its tables, and its terminal for each keyword and operator."""
    # Lark's own choice of cache is a pickle in the shared temporary folder.
    folder = user_cache_path("diagrammar")
    with suppress(OSError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    parser = Lark(
        Path(__file__).with_name("diag.lark").read_text(encoding="utf-8"),
        parser="lalr",
        lexer="basic",
        keep_all_tokens=True,
        transformer=SyntaxBuilder(),
        cache=str(folder / f"parser-{sys.implementation.cache_tag}.pickle"),
    )
    return parser, Tables.of(parser), {t.pattern.value: t.name for t in parser.terminals}


def parse(source: Source) -> Iterator[syntax.Statement | InputError]:
    """Each statement of the source in turn, or the error that stands in its place."""
    sys.set_int_max_str_digits(0)  # NUMBER_DIGITS is the limit here.
    try:
        cut = list(statements(source))
    except LimitError as error:
        yield error
        return
    for tokens in cut:
        try:
            yield _parse_statement(tokens)
        except InputError as error:
            yield error


def parse_expression(source: Source, keyword: str = "check") -> syntax.Request:
    """One claim or value with its suffixes, as if `keyword` stood before it."""
    sys.set_int_max_str_digits(0)
    tokens = [token for statement in statements(source) for token in statement]
    start = tokens[0].start if tokens else 0
    statement = _parse_statement([Token(source, start, start, "NAME", keyword), *tokens])
    assert isinstance(statement, syntax.Request)
    return statement


def _parse_statement(tokens: list[Token]) -> syntax.Statement:
    _, tables, terminals = _lark()
    states, values = [tables.start], list[syntax.Statement]()
    depth = 0
    for index, token in enumerate(tokens):
        if token.word in terminals:
            if token.kind == "SYMBOL":
                token.type = terminals[token.word]
                depth += (token.word in OPENERS) - (token.word in CLOSERS)
                if depth > limits.NESTING or len(states) > _STACK_LIMIT:
                    message = f"the nesting passes the limit of {limits.NESTING} levels"
                    raise LimitError(message, token, "name its parts")
            elif terminals[token.word] in tables.actions[states[-1]] and _is_keyword(tokens, index):
                token.type = terminals[token.word]
                if len(states) > _STACK_LIMIT:
                    message = f"the nesting passes the limit of {limits.NESTING} levels"
                    raise LimitError(message, token, "name its parts")
                if token.word == "in":
                    _join_starred_calculus(tokens, index + 1)
        if not feed(tables, states, values, token):
            raise _bad_statement(tokens, index, states)
    if not feed(tables, states, values, _end(tokens)):
        raise _bad_statement(tokens, len(tokens), states)
    values[-1].end = tokens[-1].end
    return values[-1]


def _end(tokens: list[Token]) -> Token:
    return Token(tokens[-1].source, tokens[-1].end, tokens[-1].end, "$END", "")


def _bad_statement(tokens: list[Token], index: int, states: list[int]) -> BadStatement:
    from diagrammar.grammar.complaints import complaint

    lark, _, terminals = _lark()
    parser = lark.parse_interactive("")
    parser.parser_state.state_stack = states
    spellings = {name: word for word, name in terminals.items()}
    expected = {spellings.get(name, name) for name in parser.accepts()}
    error = BadStatement(*complaint([*tokens, _end(tokens)], index, expected))
    if tokens[0].type in ("NAME", terminals["partial"]):
        after_keyword = tokens[2 if tokens[0].word == "partial" else 1 :]
        error.declared = next((t for t in after_keyword[:1] if t.kind == "NAME"), None)
    return error


def _is_keyword(tokens: list[Token], index: int) -> bool:
    """Whether a word that could be a keyword here is one, rather than a wire or a value."""
    word = tokens[index].word
    following = tokens[index + 1] if index + 1 < len(tokens) else None
    if word == "not":
        is_word = following is not None and following.kind in ("NAME", "NUMBER", "STRING")
        return is_word and tokens[index + 1].word not in INFIX_WORDS
    if word in INFIX_WORDS or word in ("and", "or") or following is None:
        return word != "fun"
    if word == "fun":
        return following.kind == "NAME" and following.word not in INFIX_WORDS
    return following.word not in ("~", "=", ",", ":")


def _join_starred_calculus(tokens: list[Token], index: int) -> None:
    if [token.word for token in tokens[index : index + 2]] == ["L", "*"]:
        tokens[index].word, tokens[index].end = "L*", tokens.pop(index + 1).end
