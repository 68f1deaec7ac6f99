"""Tables as spreadsheets save them, and CSV whose cells a spreadsheet will not run as formulas."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from diagrammar.errors import InputError, Source, Span, did_you_mean

_SEPARATORS = ",\t;|"
_TITLE_LINES = 50
_PLAIN_SPACES = str.maketrans({"\u00a0": " ", "\u202f": " ", "\ufeff": None, "\0": None})
_FORMULA = re.compile(r"'*\s*[=+\-@]")
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
# What a spreadsheet reads as a number, a date or a truth, and so rewrites. It keeps a short id.
_REWRITTEN = re.compile(
    rf"(?![1-9]\d{{0,10}}$)\s*([-+($€£]*\.?\d[\d\s.,:/%e+)$€£-]*([ap]m)?"
    rf"|{_MONTH}[ -]?\d+|\d+[ -]?{_MONTH}([ -]?\d+)?|true|false)\s*",
    re.IGNORECASE,
)


class Verbatim(str):
    """A name, which must stay as it is even if it looks like a number or a date."""

    __slots__ = ()


@dataclass(frozen=True)
class Row:
    """One record, by column name. A column that the file lacks is not `in` it."""

    cells: Mapping[str, str]
    at: Span

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")

    def __contains__(self, column: str) -> bool:
        return column in self.cells

    def filled(self, column: str) -> str:
        """The cell, which must not be empty."""
        if not self[column]:
            raise InputError(f"row {self.at.line} has an empty `{column}`", self.at)
        return self[column]


def column_name(heading: str) -> str:
    """`Student ID`, `student-id` and `student_id` all name the column `student_id`."""
    return "_".join(re.findall(r"[^\W_]+", heading.casefold()))


def read_table(
    source: Source, required: Sequence[str], aliases: Mapping[str, str] | None = None
) -> list[Row]:
    """The rows under the first line that names every `required` column (at least one).

    The header decides the separator. Titles above it, empty rows, `#` lines and repeats of the
    header are skipped, and cells are trimmed. `aliases` maps other headings to column names.
    """
    aliases = aliases or {}
    first, separator, columns = _find_header(source, required, aliases)
    rows = []
    for fields, at in _records(source, first + 1, separator):
        cells = [_cell(field) for field in fields]
        is_comment = at.text.startswith("#") and len(cells) == 1
        if not any(cells) or is_comment or _is_header(cells, columns, aliases):
            continue
        if any(cells[len(columns) :]):
            raise InputError(
                f"row {at.line} has more cells than the header has columns",
                at,
                hint=f"put a cell that contains {separator!r} in double quotes",
            )
        cells += [""] * (len(columns) - len(cells))
        rows.append(
            Row({name: cell for name, cell in zip(columns, cells, strict=False) if name}, at)
        )
    return rows


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """CSV, header row included. Text that a spreadsheet would run is marked with its `'`."""
    output = io.StringIO()
    csv.writer(output).writerows([_as_text(cell) for cell in row] for row in rows)
    return output.getvalue()


def _as_text(cell: object) -> str:
    text = "" if cell is None else str(cell)
    if isinstance(cell, Verbatim) and _REWRITTEN.fullmatch(text):
        return "'" + text
    return "'" + text if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def _cell(field: str) -> str:
    text = field.translate(_PLAIN_SPACES).strip()
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def _names(headings: Iterable[str], aliases: Mapping[str, str]) -> list[str]:
    names = [aliases.get(name, name) for name in map(column_name, headings)]
    while names and not names[-1]:
        names.pop()
    return names


def _is_header(cells: list[str], columns: list[str], aliases: Mapping[str, str]) -> bool:
    # One column's name alone could be a value. The first cell is tried first, for speed.
    if len(columns) < 2 or _names(cells[:1], aliases) != _names(columns[:1], {}):
        return False
    return _names(cells, aliases) == columns


def _find_header(
    source: Source, required: Sequence[str], aliases: Mapping[str, str]
) -> tuple[int, str, list[str]]:
    """The header's line (from 0), its separator and its columns."""
    lines = source.text.split("\n", _TITLE_LINES)[:_TITLE_LINES]
    candidates = [
        (index, separator, _names(next(_reader([line[:100_000]], separator), []), aliases))
        for index, line in enumerate(lines)
        for separator in _SEPARATORS
    ]
    index, separator, columns = max(
        candidates, key=lambda found: (len(set(required) & set(found[2])), len(found[2]) > 1)
    )
    start = source.line_starts[index]
    at = Span(source, start, start + len(lines[index]))
    for name in required:
        if name not in columns:
            wanted = "the header row must name " + ", ".join(f"`{name}`" for name in required)
            unused = [column for column in columns if column not in required]
            near = [column for column in unused if did_you_mean(column, [name])]
            hint = f"rename `{near[0]}` if it is meant: {wanted}" if near else wanted
            raise InputError(f"the table has no column `{name}`", at, hint)
    for position, name in enumerate(columns):
        if name and name in columns[:position]:
            raise InputError(f"the table has two columns called `{name}`", at, "rename one")
    return index, separator, columns


def _reader(lines: Iterable[str], separator: str, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _records(source: Source, first: int, separator: str) -> Iterator[tuple[list[str], Span]]:
    """Each record from a line on, with its place. A quoted cell may span lines."""
    if first >= len(source.line_starts):
        return
    start = end = source.line_starts[first]

    def lines() -> Iterator[str]:
        nonlocal end
        for line in io.StringIO(source.text[end:]):
            end += len(line)
            yield re.sub(r'" +$', '"', line)

    try:
        for fields in _reader(lines(), separator, strict=True):
            yield fields, Span(source, start, start + len(source.text[start:end].rstrip("\n")))
            start = end
    except csv.Error as error:
        at = Span(source, start, start + 1)
        hint = 'a cell that opens with " must close with it, and a " inside it is written ""'
        raise InputError(f"row {at.line} cannot be read ({error})", at, hint) from None
