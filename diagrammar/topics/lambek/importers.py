"""Lexicons in files: NLTK's, and tables with the columns `word`, `type` and perhaps `meaning`."""

from __future__ import annotations

import re
from functools import cache
from pathlib import Path

from diagrammar.elaboration.context import Context
from diagrammar.errors import InputError, Source
from diagrammar.files import read_source
from diagrammar.formats.nltk import read_ccg
from diagrammar.formats.spreadsheets import Row, column_name, read_table
from diagrammar.grammar import syntax
from diagrammar.grammar.parser import parse_expression
from diagrammar.topics.lambek.grammar import grammar_of, type_of
from diagrammar.topics.lambek.words import meaning_of

_TOP = 50
_SEPARATOR = re.compile("[,;|\\t]")
_HEADINGS = {
    "word": ("words", "form", "lemma", "token", "phrase"),
    "type": ("types", "category", "cat"),
    "meaning": ("meanings", "semantics", "term"),
}


def import_ccg(ctx: Context, path: Path) -> None:
    read_ccg(path).add_to(grammar_of(ctx))


def import_table(ctx: Context, path: Path) -> None:
    aliases = {other: column for column, others in _HEADINGS.items() for other in others}
    rows = read_table(_with_header(read_source(path), aliases), ["word", "type"], aliases)
    if not rows:
        raise InputError(f"{path.name} has no entries", hint="a row is written `the,np/n`")
    type_in = cache(lambda cell: type_of(ctx, _parsed(cell, row), in_entry=True))
    entries = []
    for row in rows:
        try:
            word, whole = row.filled("word"), type_in(row.filled("type"))
            cell = row["meaning"]
            meaning = meaning_of(ctx, _parsed(cell, row), whole, word) if cell else None
        except InputError as error:
            error.at = row.at
            raise
        entries.append((word, whole, meaning, row.at))
    for entry in entries:
        grammar_of(ctx).add_word(*entry)


def _with_header(source: Source, aliases: dict[str, str]) -> Source:
    """A table that has no headings has the three columns in order."""
    top = [line for line in source.text.split("\n", _TOP)[:_TOP] if line[:1] not in "#"]
    rows = [[aliases.get(n, n) for n in map(column_name, _SEPARATOR.split(line))] for line in top]
    if not rows or {"word", "type"} & {*rows[0]} or any({"word", "type"} <= {*row} for row in rows):
        return source
    separator = found[0] if (found := _SEPARATOR.search(top[0])) else ","
    return Source(source.name, f"{separator.join(_HEADINGS)}\n{source.text}", source.path, 0)


def _parsed(cell: str, row: Row) -> syntax.Expr:
    request = parse_expression(Source(row.at.source.name, cell, first_line=row.at.line), "show")
    if request.suffixes:
        raise InputError(f"`{cell}` is more than one expression")
    return request.subject
