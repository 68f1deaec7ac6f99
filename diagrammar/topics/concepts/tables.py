"""Rows of words and numbers as one value to show."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from diagrammar.display import Display, tex_text
from diagrammar.numbers.exact import Scalar
from diagrammar.numbers.values import decimal_text, display

SHOWN_ROWS = 128
_EXACT_BELOW = 10**9


def number(value: Scalar, rounded: bool = False) -> str:
    if isinstance(value, Fraction) and (rounded or value.denominator >= _EXACT_BELOW) and value:
        return f"≈ {decimal_text(value)}"
    return display(value, decimals=False).text


def shown_positions(count: int) -> list[int | None]:
    """All of a short list, or the ends of a long one with None between them."""
    half = SHOWN_ROWS // 2
    return (
        [*range(count)]
        if count <= SHOWN_ROWS
        else [*range(half), None, *range(count - half, count)]
    )


def tabulated(header: Sequence[str], rows: Sequence[Sequence[str] | None]) -> Display:
    """None stands for rows that are left out."""
    cells = (tuple(header), *(("…",) * len(header) if row is None else tuple(row) for row in rows))
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    text = "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)
    first, *rest = (" & ".join(map(tex_text, row)) for row in cells)
    latex = rf"\begin{{array}}{{{'l' * len(widths)}}} {first} \\ \hline " + r" \\ ".join(rest)
    return Display(text, latex + r" \end{array}", table=cells)
