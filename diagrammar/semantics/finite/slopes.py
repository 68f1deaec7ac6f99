"""The derivative of a table with respect to a parameter."""

from __future__ import annotations

from dataclasses import replace

from diagrammar.diagrams.wiring import Wiring
from diagrammar.display import Display
from diagrammar.numbers.derivatives import derivative
from diagrammar.numbers.exact import Scalar, Symbol
from diagrammar.numbers.partial import Partial
from diagrammar.semantics.finite.functor import ELIMINATION, kernel_of
from diagrammar.semantics.finite.table import Table


class Slopes(list[object]):
    """A kernel's derivative, as a matrix or a vector. It is no kernel, so it cannot compose."""

    table: Table

    def display(self) -> Display:
        return self.table.display()


def differentiate(wiring: Wiring, symbol: Symbol) -> Partial[Scalar | Slopes]:
    table = kernel_of(wiring).filled
    conditions = list(table.nonzero)
    rows = [[derivative(entry, symbol, conditions) for entry in row] for row in table.rows]
    slopes = Slopes(rows if table.dom else rows[0])
    slopes.table = replace(Table.from_rows(table.dom, table.cod, rows), headings=table.headings)
    value = slopes if table.dom or table.cod else rows[0][0]
    return Partial(value, tuple(conditions), (ELIMINATION,))
