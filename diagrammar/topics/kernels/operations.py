"""What the rest of the language does to a concrete diagram: `k^n`, `k(x)`, `subs` and `diff`."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any
from weakref import WeakKeyDictionary

from diagrammar.diagrams.boxes import Box, Constant, Kind, Observation
from diagrammar.diagrams.spaces import RealSpace, product_text
from diagrammar.diagrams.terms import Generator, Term, Wired
from diagrammar.display import Display, Step
from diagrammar.elaboration.context import Context
from diagrammar.errors import InputError
from diagrammar.numbers.exact import Scalar
from diagrammar.numbers.text import source_text
from diagrammar.numbers.values import is_constant, is_scalar
from diagrammar.semantics.finite import parameters, polynomials
from diagrammar.semantics.finite.functor import kernel_of
from diagrammar.semantics.finite.printing import point_text
from diagrammar.semantics.finite.table import Table, point_at
from diagrammar.semantics.finite.values import values_of
from diagrammar.topics.kernels import points

_NAME_LENGTH = 60
_KEPT_ENTRIES = 2_000

_applied: WeakKeyDictionary[Term, tuple[Table, Kind]] = WeakKeyDictionary()


def has_reals(*terms: Term) -> bool:
    return any(isinstance(space, RealSpace) for term in terms for space in term.wiring.spaces)


def kind_of(term: Term) -> Kind:
    """The strongest kind that all of its boxes have."""
    kinds = {node.box.kind for node in term.wiring.nodes} - {Kind.FUNCTION}
    return Kind.PARTIAL if kinds - {Kind.KERNEL} else Kind.KERNEL if kinds else Kind.FUNCTION


class Computed:
    """A file's computed boxes. One that is written twice is one box, so a rule can match it."""

    def __init__(self) -> None:
        self.boxes: dict[Hashable, Box] = {}

    def first_like(self, box: Box) -> Box:
        table = box.body
        assert isinstance(table, Table)
        if len(table.numerators) > _KEPT_ENTRIES:
            return box
        entries = [*table.numerators, *table.denominators, *table.divisors]
        if table.conditional:
            entries += [*table.conditional.weights, *table.conditional.scales]
        if sum(map(polynomials.terms, entries)) > _KEPT_ENTRIES:
            return box
        name, spaces = box.name.replace(" ", ""), (box.dom, box.cod, table.headings)
        return self.boxes.setdefault((name, spaces, box.kind, *map(_hashable, entries)), box)


def boxed(ctx: Context, name: str, table: Table, kind: Kind) -> Generator:
    """A computed table as a diagram. The statement holds only where the table is defined."""
    ctx.conditions += table.nonzero
    box = Box(short_name(name), table.dom, table.cod, kind, table)
    return Generator(ctx.scope.state(Computed).first_like(box))


def _hashable(entry: polynomials.Entry) -> Hashable:
    return entry if isinstance(entry, int) else str(entry)


def short_name(text: str) -> str:
    name = " ".join(text.split())
    return name if len(name) <= _NAME_LENGTH else name[:_NAME_LENGTH] + "…"


def power(ctx: Context, term: Term, exponent: Scalar) -> Term:
    table, text = kernel_of(term.wiring), source_text(exponent)
    if isinstance(exponent, Fraction):
        from diagrammar.semantics.finite import chains

        result = chains.power(table, exponent.numerator)
    else:
        from diagrammar.numbers import domains, operations
        from diagrammar.semantics.finite.spectra import closed_power

        fault = "a diagram's power is a whole number, 0 or more"
        if is_constant(exponent):
            raise InputError(fault, hint="for the long run, use `stationary`")
        domains.require(exponent, ">=", fault, ctx.conditions)
        if not exponent.is_integer:
            whole = domains.condition(operations.floor(exponent), "==", exponent)
            if whole is False:
                raise InputError(fault, hint="declare it as `param n in natural`")
            ctx.conditions.append(domains.choose(whole, 1, 0))
        ctx.conditions += table.nonzero
        result = closed_power(table, exponent)
    base = str(term) if isinstance(term, Generator) else f"({term})"
    return boxed(ctx, f"{base}^{text if text.isalnum() else f'({text})'}", result, kind_of(term))


def apply(ctx: Context, term: Term, arguments: Sequence[object]) -> object:
    """A function's value, or a kernel's distribution, at these inputs."""
    if term not in _applied:
        if has_reals(term):
            from diagrammar.topics.continuous import queries

            return queries.apply(ctx, term, arguments)
        _applied[term] = kernel_of(term.wiring), kind_of(term)
    table, kind = _applied[term]
    if not table.dom:
        raise InputError(f"`{term}` takes no arguments: it is a state on {product_text(term.cod)}")
    row = points.index_of_value(table.dom, tuple(arguments))
    table = table.filled if table.denominators[row] == 0 else table
    if kind is Kind.FUNCTION and table.cod:
        column = table.weights(row).index(table.denominators[row])
        spellings = zip(table.cod, point_at(table.cod, column), strict=True)
        values = tuple(values_of(space)[space.position(at)] for space, at in spellings)
        return values[0] if len(values) == 1 else values
    if not table.cod:
        return table.entry(row, 0)
    state = Table((), table.cod, table.weights(row), [table.denominators[row]], table.divisors)
    return boxed(ctx, f"{term}({point_text(point_at(table.dom, row)).strip('()')})", state, kind)


def substitute(ctx: Context, term: Term, point: Mapping[Any, Scalar]) -> Term:
    from diagrammar.numbers.domains import require
    from diagrammar.semantics.finite.choices import Instance

    at = Instance(point)

    def body(box: Box) -> object:
        match box.body:
            case Table() as table if table.ring is not None or table.conditional:
                fault = f"`{box.name}` is undefined at these values"
                for guard in table.nonzero:
                    require(at.value(guard), "!=", fault, ctx.conditions)
                return parameters.substituted(table, at.value)
            case Constant(value=value) | Observation(value=value) if not isinstance(value, str):
                moved = at.value(value) if is_scalar(value) else tuple(map(at.value, value))
                return replace(box.body, value=moved)
        return box.body.substitute(point) if hasattr(box.body, "substitute") else box.body

    wiring = parameters.with_bodies(term.wiring, body)
    return Generator(wiring.nodes[0].box) if isinstance(term, Generator) else Wired(wiring)


class Slopes(list[object]):
    """A kernel's derivative, as a matrix or a vector. It is no kernel, so it cannot compose."""

    table: Table

    def display(self) -> Display:
        return self.table.display()


def differentiate(ctx: Context, term: Term, symbol: Any) -> object:
    from diagrammar.numbers.derivatives import derivative

    table = kernel_of(term.wiring).filled
    ctx.conditions += table.nonzero
    rows = [[derivative(entry, symbol, ctx.conditions) for entry in row] for row in table.rows]
    if not table.dom and not table.cod:
        return rows[0][0]
    slopes = Slopes(rows if table.dom else rows[0])
    slopes.table = replace(Table.from_rows(table.dom, table.cod, rows), headings=table.headings)
    return slopes


def explain(term: Term) -> Iterable[Step]:
    from diagrammar.semantics.finite.working import kernel_steps

    return kernel_steps(term.wiring)
