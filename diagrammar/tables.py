"""Rows of cells as aligned text, as a LaTeX array and as HTML.

>>> print(tabulated(["x", "P"], [["rain", "1/4"], None], notes=["one row is not shown"]).text)
x     P
rain  1/4
…     …
(one row is not shown)
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from html import escape

from diagrammar.display import Display, tex_text

Cell = Display | str

_MORE = Display("…", r"\ldots")
_WIDEST_COLUMN = 96
"""A longer cell overhangs its column, so that it does not push every other row off the screen."""


def as_display(cell: Cell) -> Display:
    """A string is words, and not mathematics."""
    return Display(cell, tex_text(cell)) if isinstance(cell, str) else cell


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [min(max(map(len, column)), _WIDEST_COLUMN) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def tabulated(
    header: Sequence[Cell],
    rows: Iterable[Sequence[Cell] | None],
    labels: int | None = None,
    notes: Iterable[str] = (),
) -> Display:
    """None stands for rows that are left out.

    With `labels`, that many columns name the row, and are ruled off from the values.
    """
    width = len(header)
    cells = [[*map(as_display, row or [_MORE] * width)] for row in (header, *rows)]
    texts = tuple(tuple(cell.text for cell in row) for row in cells)
    columns = "l" * width if labels is None else "l" * labels + "|" + "c" * (width - labels)
    first, *rest = (" & ".join(cell.latex for cell in row) for row in cells)
    latex = rf"\begin{{array}}{{{columns}}} {first} \\ \hline " + r" \\ ".join(rest)
    text = "\n".join([*aligned(texts), *(f"({note})" for note in notes)])
    return Display(text, latex + r" \end{array}", table=texts)


def stacked(lines: Iterable[Cell]) -> Display:
    """One under another, with no header."""
    shown = [*map(as_display, lines)]
    latex = r" \\ ".join(line.latex for line in shown)
    return Display("\n".join(x.text for x in shown), rf"\begin{{array}}{{l}}{latex}\end{{array}}")


def html_table(rows: Sequence[Sequence[str]], labels: int = 0, notes: Sequence[str] = ()) -> str:
    """The first row, and the first `labels` columns, are headings."""
    parts = [f"<caption>{escape('; '.join(notes))}</caption>"] if notes else []
    for index, row in enumerate(rows):
        tags = ("th" if index == 0 or column < labels else "td" for column in range(len(row)))
        cells = (f"<{tag}>{escape(cell)}</{tag}>" for tag, cell in zip(tags, row, strict=True))
        parts.append(f"<tr>{''.join(cells)}</tr>")
    return f"<table>{''.join(parts)}</table>"
