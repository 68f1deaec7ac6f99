"""The table of contexts: from a file, from Python's rows, or from saved arrays."""

from __future__ import annotations

import os
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from diagrammar.errors import InputError, Span
from diagrammar.files import read_source
from diagrammar.formats.spreadsheets import read_table
from diagrammar.semantics.measured.arrays import text_of
from diagrammar.semantics.measured.divergences import Array
from diagrammar.semantics.measured.samples import Labels

_COLUMNS = ("context", "property", "group")


@dataclass(frozen=True)
class Entry:
    """`row` is the line of the file, or the position from 1. A cell that is absent is ""."""

    context: str
    value: str
    group: str
    row: int
    at: Span | None = None


def read_entries(table: str | os.PathLike[str] | Iterable[object], needs_text: bool) -> list[Entry]:
    required = _COLUMNS[:2] if needs_text else _COLUMNS[1:2]
    if isinstance(table, str | os.PathLike):
        entries = [
            Entry(row["context"], row["property"], row["group"], row.at.line, row.at)
            for row in read_table(read_source(Path(table)), required)
        ]
    else:
        # A data frame iterates over its column names, and an array over arrays.
        items = (
            table.to_dict("records")
            if hasattr(table, "to_dict") and hasattr(table, "columns")
            else table
        )
        items = items.tolist() if hasattr(items, "tolist") else items
        entries = [_entry(item, row) for row, item in enumerate(items, 1)]
    grouped = any(entry.group for entry in entries)
    for entry in entries:
        for column, cell in zip(_COLUMNS, (entry.context, entry.value, entry.group), strict=True):
            if not cell.strip() and (column in required or (column == "group" and grouped)):
                hint = "give every row a group, or none" if column == "group" else ""
                raise InputError(f"row {entry.row} has an empty `{column}`", entry.at, hint)
    return entries


def _entry(item: object, row: int) -> Entry:
    if isinstance(item, Mapping):
        cells = [item.get(column) for column in _COLUMNS]
    elif isinstance(item, tuple | list):
        if len(item) not in (2, 3):
            raise InputError(f"row {row} must be (context, property) or (context, property, group)")
        cells = [*item, None]
    else:
        cells = [None, item, None]
    # NaN is how data frames and arrays mark a missing value.
    context, value, group = ("" if c is None or c != c else text_of(c) for c in cells[:3])
    return Entry(context, value, group, row)


def rows_in(arrays: Mapping[str, Array]) -> list[dict[str, object]]:
    """The table that was saved with the activations."""
    if "property" not in arrays:
        hint = "give a table with a `property` column, or save a `property` array in the .npz"
        raise InputError("the activations come with no property", hint=hint)
    names = [name for name in _COLUMNS if name in arrays]
    for name in names:
        if arrays[name].ndim != 1 or arrays[name].shape != arrays["property"].shape:
            raise InputError(f"`{name}` must have one entry for each context")
    columns = (arrays[name].tolist() for name in names)
    return [dict(zip(names, cells, strict=True)) for cells in zip(*columns, strict=True)]


def labels_of(entries: Sequence[Entry]) -> tuple[Labels, list[str]]:
    """The labels, and a note on each value that was taken for a respelling of another."""
    values = [entry.value for entry in entries]
    first: dict[str, str] = {}
    merged = [first.setdefault(_folded(value), value) for value in values]
    if len(first) == 1:  # then the spelling is itself the property
        merged = values
    changed = {old: new for old, new in zip(values, merged, strict=True) if old != new}
    notes = [f"The value “{old}” was read as “{new}”." for old, new in changed.items()]
    groups = (unicodedata.normalize("NFKC", entry.group) or entry.row for entry in entries)
    return Labels.of(merged, groups), notes


def _folded(value: str) -> str:
    """Without letter case, full-width forms, or a full stop after a word."""
    return re.sub(r"(?<=\w)\.$", "", unicodedata.normalize("NFKC", value).casefold())
