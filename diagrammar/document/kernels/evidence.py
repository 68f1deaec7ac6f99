"""A table of `P` that is a whole side of `==`, which is short for an almost-sure equation."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from diagrammar.diagrams.boxes import Box, Kind
from diagrammar.diagrams.normal_form import trimmed
from diagrammar.diagrams.terms import Copy, Generator, Identity, Sequential, Term, Wired
from diagrammar.diagrams.wiring import Wiring
from diagrammar.document.context import Context
from diagrammar.document.kernels.operations import boxed
from diagrammar.semantics.finite.conditionals import Conditional
from diagrammar.semantics.finite.table import Table


class TableOfP(Generator):
    """One whose rows may lack evidence. `state` is the model, with the conditions as outputs."""

    def __init__(self, box: Box, conditional: Conditional, state: Wiring) -> None:
        super().__init__(box)
        self.conditional, self.state = conditional, state


def on_evidence(ctx: Context, term: Term, tables: Sequence[TableOfP]) -> Term:
    """The diagram, made to fail on the inputs that lack evidence in one of the tables."""
    for table in tables:
        term = Copy(term.dom) >> _has_evidence(ctx, table) @ term
    return term


def almost_surely(ctx: Context, terms: Sequence[Term], tables: Sequence[TableOfP]) -> list[Term]:
    """The sides of `almost_equal`, under the law of the tables' conditions."""
    first, *others = tables
    others = [x for x in others if x.conditional.evidence != first.conditional.evidence]
    state = Wired(trimmed(first.state)) >> on_evidence(ctx, Identity(first.dom), others)
    return [Sequential((state, Copy(first.dom), Identity(first.dom) @ term)) for term in terms]


def _has_evidence(ctx: Context, table: TableOfP) -> Term:
    rows = []
    for evidence in table.conditional.evidence:
        if not isinstance(evidence, Fraction):
            from diagrammar.semantics.scalars.domains import choose, condition

            evidence = choose(condition(evidence, "!=", 0), Fraction(1), Fraction(0))
        rows.append([evidence])
    name = f"evidence of {table.box.name}"
    return boxed(ctx, name, Table.from_rows(table.dom, (), rows), Kind.PARTIAL)
