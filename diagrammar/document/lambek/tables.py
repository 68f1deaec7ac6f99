"""A lexicon as a CSV or TSV table, with the columns `word`, `type` and perhaps `meaning`."""

from __future__ import annotations

from functools import cache
from pathlib import Path

from diagrammar.document.context import Context
from diagrammar.document.lambek.grammar import type_of
from diagrammar.document.lambek.words import add_entry, meaning_of
from diagrammar.errors import InputError, Source
from diagrammar.files import read_source
from diagrammar.grammar import syntax
from diagrammar.grammar.parser import parse_expression
from diagrammar.spreadsheets import Row, read_table

_HEADINGS = {
    "word": ("words", "form", "lemma", "token", "phrase"),
    "type": ("types", "category", "cat"),
    "meaning": ("meanings", "semantics", "term"),
}


def import_table(ctx: Context, path: Path) -> None:
    aliases = {other: column for column, others in _HEADINGS.items() for other in others}
    rows = read_table(read_source(path), ["word", "type"], aliases)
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
        add_entry(ctx, *entry)


def _parsed(cell: str, row: Row) -> syntax.Expr:
    request = parse_expression(Source(row.at.source.name, cell, first_line=row.at.line), "show")
    if request.suffixes:
        raise InputError(f"`{cell}` is more than one expression")
    return request.subject
