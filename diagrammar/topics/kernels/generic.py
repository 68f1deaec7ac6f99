"""Claims about the values of small finite kernels that have no body.

Such a kernel gets a table of new parameters, by breaking a stick: each is the chance of a value,
given that no earlier one came. As they range over [0, 1] the table ranges over all kernels.
"""

from __future__ import annotations

from copy import copy
from dataclasses import replace
from functools import cache

from diagrammar.diagrams.boxes import Box, Kind
from diagrammar.diagrams.spaces import FiniteSpace
from diagrammar.diagrams.terms import Term, Wired
from diagrammar.elaboration import catalogue
from diagrammar.elaboration.context import Context
from diagrammar.elaboration.values import Product
from diagrammar.grammar import syntax
from diagrammar.numbers.values import is_scalar
from diagrammar.semantics.finite.parameters import with_bodies
from diagrammar.semantics.finite.table import Table, finite, points, size
from diagrammar.topics.equations.topic import TOPIC as EQUATIONS
from diagrammar.topics.kernels.topic import TOPIC as KERNELS
from diagrammar.topics.numbers.topic import TOPIC as NUMBERS

ENTRIES = 64


def with_generic_tables(ctx: Context, claim: syntax.Expr) -> Context | None:
    """A context where the claim's diagrams have such tables, if it can give them all one."""
    written = [claim, *(item for items in ctx.suffixes.values() for item in items)]
    parts = [part for node in written for part in syntax.walk(node)]
    names = {part.name for part in parts if isinstance(part, syntax.Name)}
    named = {name: ctx.scope.definitions[name] for name in names & ctx.scope.definitions.keys()}
    # An axiom, a formula or a sentence would go on meaning the box without its table.
    plain = {entry.name for topic in (KERNELS, NUMBERS, EQUATIONS) for entry in topic.builtins}
    if any(catalogue.builtin(x) for x in filter(None, map(syntax.callee, parts)) if x not in plain):
        return None
    if not all(isinstance(d.value, Term | Product) or is_scalar(d.value) for d in named.values()):
        return None
    terms = {name: d.value for name, d in named.items() if isinstance(d.value, Term)}
    boxes = {
        node.box for term in terms.values() for node in term.wiring.nodes if _is_open(node.box)
    }
    if not 0 < sum(size(finite(box.dom + box.cod)) for box in boxes) <= ENTRIES:
        return None
    body = cache(lambda box: _table(box) if box in boxes else box.body)
    scope = copy(ctx.scope)
    scope.definitions = dict(scope.definitions)
    for name, term in terms.items():
        if any(node.box in boxes for node in term.wiring.nodes):
            filled = Wired(with_bodies(term.wiring, body))
            scope.definitions[name] = replace(named[name], value=filled)
    return Context(scope, ctx.suffixes)


def _is_open(box: Box) -> bool:
    listed = all(isinstance(space, FiniteSpace) for space in box.dom + box.cod)
    return listed and box.body is None and box.kind in (Kind.KERNEL, Kind.PARTIAL)


def _table(box: Box) -> Table:
    from diagrammar.semantics.finite.choices import broken_stick, chance

    dom, cod = finite(box.dom), finite(box.cod)
    columns = range(size(cod) - box.kind.total)
    rows = (
        broken_stick(chance(box.name, cod, at, point) for at in columns) for point in points(dom)
    )
    return Table.from_rows(dom, cod, (row[: size(cod)] for row in rows))
