"""Takes the answers, derivations and types out of a student's file. Nothing else is ever run.

The file is cut by lines, as it is read, so that no answer's size or brackets can spoil another.
"""

from __future__ import annotations

import codecs
import io
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple

from diagrammar.errors import Source
from diagrammar.grammar.tokens import statements

ANSWER_CHARACTERS = 20_000

_MOST_NAMES = 5_000
_MOST_REPEATS = 5
_START = re.compile(
    r"""[\s\u200b\ufeff]*(answer|derivation|question|type(?=\s+[\w']+\s*=))"""
    r"""\s+("[^"\n]*"|\d*\.\d+|[\w'’′\u0300-\u036f]+)""",
    re.IGNORECASE,
)


class Written(NamedTuple):
    """A statement and its line in the file. `text` is None if it is too long."""

    line: int
    text: str | None


@dataclass(frozen=True)
class Script:
    """The different statements under each name. `fault` says why the file could not be read."""

    answers: Mapping[str, Sequence[Written]] = field(default_factory=dict)
    derivations: Mapping[str, Sequence[Written]] = field(default_factory=dict)
    types: Mapping[str, Sequence[Written]] = field(default_factory=dict)
    fault: str = ""

    def types_in(self, text: str) -> tuple[str, ...]:
        """The abbreviations that the text rests on, in order. A faulty one then spoils no more."""
        found: set[Written] = set()
        pending, seen = [text], set[str]()
        while pending and self.types:
            names = set(re.findall(r"[\w']+", folded(pending.pop()))) - seen
            seen |= names
            used = [written for name in names for written in self.types.get(name, ())]
            found.update(used)
            pending += [written.text or "" for written in used]
        return tuple(written.text for written in sorted(found) if written.text)


def read_script(path: Path) -> Script:
    """Names are in lower case. A byte that is not UTF-8 spoils only the answer that it is in."""
    try:
        if not path.is_file():
            return Script(fault="it is not a file")
        with path.open("rb") as file:
            is_wide = file.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
            return script_of(io.TextIOWrapper(file, "utf-16" if is_wide else "utf-8", "replace"))
    except OSError as error:
        return Script(fault=f"it cannot be read: {str(error.strerror).lower()}")


def script_of(file: io.TextIOBase) -> Script:
    found: dict[str, dict[str, list[Written]]] = {"answer": {}, "derivation": {}, "type": {}}
    for keyword, name, line, text in _passages(file):
        if keyword in found and (name in found[keyword] or len(found[keyword]) < _MOST_NAMES):
            earlier = found[keyword].setdefault(name, [])
            if len(earlier) < _MOST_REPEATS:
                statement = _first_statement(text)
                if all(statement != other.text for other in earlier):
                    earlier.append(Written(line, statement))
    return Script(found["answer"], found["derivation"], found["type"])


def _passages(file: io.TextIOBase) -> Iterator[tuple[str, str, int, str]]:
    """Each keyword and name, their line, and the start of the text that runs to the next."""
    head, text, line, at_start = ("", "", 0), "", 1, True
    for piece in iter(partial(file.readline, ANSWER_CHARACTERS + 1), ""):
        if at_start and (start := _START.match(piece)):
            yield *head, text
            name = start[2][1:-1] if start[2][0] == '"' else re.sub("[’′]", "'", start[2])
            head, text = (start[1].lower(), folded(name), line), ""
        if len(text) <= ANSWER_CHARACTERS:
            text += piece
        at_start = piece.endswith("\n")
        line += at_start
    yield *head, text


def folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


@lru_cache(maxsize=1024)
def _first_statement(text: str) -> str | None:
    source = Source("<answer>", unicodedata.normalize("NFC", text))
    tokens = next(statements(source))
    too_long = tokens[-1].end > ANSWER_CHARACTERS - 100 and len(text) > ANSWER_CHARACTERS
    return None if too_long else source.text[tokens[0].start : tokens[-1].end]
