"""Finds the lines that would give a student an answer.

It reads tokens and runs nothing, since an answer may come long after the derivation that it names,
and a statement with a slip in it gives as much away as any other.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from diagrammar.errors import InputError, Source
from diagrammar.files import read_source
from diagrammar.grammar.tokens import Token, statements, tokens

_ABBREVIATIONS = ("let", "type")
_SHOWING = ("check", "refute", "show", "draw", "let")
_CONTINUED_COMMENT = re.compile(r"([ \t]*)#")
# A sheet's seed gives all its solutions.
_SEED = re.compile(r"^# Solutions, .* with seed .*", re.MULTILINE)


class Answers(NamedTuple):
    """`lines` are numbered as in the file. `derivations` are those that answers name."""

    lines: frozenset[int] = frozenset()
    derivations: frozenset[str] = frozenset()

    def shown_by(self, expression: Source) -> bool:
        return not self.derivations.isdisjoint(_names(tokens(expression)))


class _Statement(NamedTuple):
    """`name` is the word after the keyword, and `uses` has all those but a name being declared."""

    keyword: str
    name: str
    uses: frozenset[str]
    first: Token
    last: Token


def answers_in(blocks: Sequence[Source]) -> Answers:
    """Each `answer`, each derivation that one names, and what only shows or abbreviates those."""
    own = [statement for block in blocks for statement in _statements(block)]
    everything = [*own, *_imported(own)]
    cited = {name for found in everything if found.keyword == "answer" for name in found.uses}
    for found in reversed(everything):
        if found.keyword in _ABBREVIATIONS and found.name in cited:
            cited |= found.uses
    derivations = cited & {found.name for found in everything if found.keyword == "derivation"}
    for found in everything[len(own) :] + own:
        if found.keyword == "let" and found.uses & derivations:
            derivations.add(found.name)
    lines: set[int] = set()
    needed: set[str] = set()
    for found in reversed(own):
        if (
            found.keyword == "answer"
            or (found.keyword == "derivation" and found.name in derivations)
            or (found.keyword in _SHOWING and found.uses & derivations)
            or (found.keyword in _ABBREVIATIONS and found.name in cited - needed)
        ):
            lines.update(_lines(found))
            cited |= found.uses if found.keyword == "derivation" else set()
        else:
            needed |= found.uses
    return Answers(frozenset(lines), frozenset(derivations))


def without_telling_prose(source: Source) -> Source:
    """A `.diag` file whose whole-line comments, which become prose, give no answer away."""
    hidden = answers_in([source]).lines
    lines = [
        "" if number in hidden and line.lstrip().startswith("#") else line
        for number, line in enumerate(source.text.split("\n"), source.first_line)
    ]
    return replace(source, text=_SEED.sub("", "\n".join(lines)))


def _names(words: Iterable[Token]) -> list[str]:
    return [
        word.word[1:-1].replace('""', '"') if word.kind == "STRING" else word.word
        for word in words
        if word.kind in ("NAME", "STRING")
    ]


def _statements(source: Source) -> Iterator[_Statement]:
    for words in statements(source):
        keyword, name = words[0].word.lower(), "".join(_names(words[1:2]))
        declares = keyword in ("answer", "derivation", *_ABBREVIATIONS)
        uses = frozenset(_names(words[1 + declares :]))
        yield _Statement(keyword, name, uses, words[0], words[-1])


def _imported(own: Sequence[_Statement]) -> list[_Statement]:
    """The statements of every `.diag` file that these import, however indirectly."""
    found, seen = list(own), set()
    for statement in found:
        if statement.keyword == "import" and statement.name.lower().endswith(".diag"):
            here = statement.first.source.path
            path = (here.parent if here else Path()) / statement.name
            with suppress(InputError):  # Running the import reports it.
                if os.path.isfile(path) and (real := os.path.realpath(path)) not in seen:
                    seen.add(real)
                    found += _statements(read_source(path))
    return found[len(own) :]


def _lines(statement: _Statement) -> range:
    """With the indented lines on which a comment at its end goes on."""
    source, last = statement.last.source, statement.last.line
    while (row := last + 1 - source.first_line) < len(source.line_starts):
        comment = _CONTINUED_COMMENT.match(source.text, source.line_starts[row])
        if not comment or len(comment[1]) < statement.first.column:
            break
        last += 1
    return range(statement.first.line, last + 1)
