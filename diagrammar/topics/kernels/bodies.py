"""The body of a finite box, written as a table, a matrix, a constant, a formula or a diagram."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product

from diagrammar.diagrams.boxes import Box, Kind
from diagrammar.diagrams.spaces import Spaces, product_text
from diagrammar.diagrams.terms import Generator, Term
from diagrammar.elaboration.context import Closure, Context
from diagrammar.elaboration.sketches import Sketch, parallel_arrows
from diagrammar.elaboration.sorts import wrong_sort
from diagrammar.errors import InputError
from diagrammar.grammar import connectives, syntax
from diagrammar.numbers.exact import Scalar
from diagrammar.numbers.values import is_scalar
from diagrammar.prover.declarations import tables
from diagrammar.prover.declarations.tables import Row, Written
from diagrammar.semantics.finite.coordinates import Coordinates
from diagrammar.semantics.finite.functor import ELIMINATION, kernel_of
from diagrammar.semantics.finite.printing import point_text
from diagrammar.semantics.finite.table import (
    FiniteSpaces,
    Table,
    check_entries,
    finite,
    point_at,
    size,
)
from diagrammar.semantics.finite.values import values_of
from diagrammar.topics.kernels import points
from diagrammar.verdict import Verdict


def elaborate_body(
    ctx: Context, node: syntax.Expr, name: str, dom: Spaces, cod: Spaces, kind: Kind
) -> Table:
    inputs, outputs = finite(dom), finite(cod)
    check_entries(size(inputs + outputs), f"`{name}`")
    body = _body(ctx, node, name, inputs, outputs, kind)
    box = Box(name, dom, cod, kind)
    if isinstance(body, Term):
        return ctx.use(tables.table_of_diagram(body, box, ctx.conditions, node))
    return tables.table_of_rows(body, box, ctx.conditions, ctx.scope.state(Coordinates))


def _body(
    ctx: Context, node: syntax.Expr, name: str, dom: FiniteSpaces, cod: FiniteSpaces, kind: Kind
) -> Term | list[Written]:
    height = size(dom)
    if isinstance(node, syntax.Braces) and (dom or _separators(node) == {"->"}):
        return _table(ctx, node, name, dom, cod, kind)
    if isinstance(node, syntax.Bracket) and node.brackets == "[]":
        if dom or any(isinstance(item, syntax.Bracket) for item in node.items):
            numbers = (syntax.value_spelling(item) or "_" for item in node.items)
            if kind is not Kind.FUNCTION and cod and all(text[0].isdigit() for text in numbers):
                hint = "write a matrix `[[…], […]]`, or `{_ -> […]}` for one row throughout"
                raise InputError(
                    "a list of numbers is one row, but there are several inputs", node, hint
                )
            tables.check_height(len(node.items), dom, node)
            return [(row_of(ctx, item, cod), item) for item in node.items]
    elif not _is_row(ctx, node, cod):
        value = points.with_values(ctx, node, cod).sketch(node)
        if isinstance(value, Sketch):
            declared = Generator(Box(name, dom, cod))
            value = parallel_arrows([node, node], [value, declared], generalise=False)[0]
        if isinstance(value, Closure):
            return _formula(ctx, value, dom, cod)
        if isinstance(value, Term) and (value.dom or not dom):
            return value
        if isinstance(value, list) and value and isinstance(value[0], list):
            tables.check_height(len(value), dom, node)
            return [(_evaluated_row(ctx, node, row, cod), node) for row in value]
        return [(_evaluated_row(ctx, node, value, cod), node)] * height
    return [(row_of(ctx, node, cod), node)] * height


def _separators(node: syntax.Braces) -> set[str]:
    return {item.separator for item in node.items if isinstance(item, syntax.Pair)}


def _formula(ctx: Context, closure: Closure, dom: FiniteSpaces, cod: FiniteSpaces) -> list[Written]:
    node, names = closure.definition, [name.name for name in closure.definition.parameters]
    body = node.body
    while isinstance(body, syntax.Lambda):
        names, body = names + [name.name for name in body.parameters], body.body
    if len(names) != len(dom):
        message = f"the formula takes {len(names)} arguments, but the box has {len(dom)} inputs"
        raise InputError(message, node, "name each input: `fun x y. …`" if dom else "drop `fun`")
    ctx = points.with_values(ctx.inside(closure), body, dom + cod)
    rows: list[Written] = []
    for values in product(*map(values_of, dom)):
        try:
            rows.append((row_of(ctx.bind(dict(zip(names, values, strict=True))), body, cod), body))
        except InputError as error:
            error.message += f", for the input {point_text(point_at(dom, len(rows)))}"
            raise
    return rows


def _is_default(node: syntax.Expr) -> bool:
    return isinstance(node, syntax.Name) and node.name == "_" and not node.quoted


def _entries(
    ctx: Context, node: syntax.Braces, separator: str, spaces: FiniteSpaces, example: str
) -> Iterator[tuple[Sequence[int], syntax.Expr]]:
    """Each entry's indices and value. One with `_` takes those that no other entry has taken."""
    taken: set[int] = set()
    spelt: set[int] = set()
    patterns = []
    for item in node.items:
        if not isinstance(item, syntax.Pair) or item.separator != separator:
            raise InputError(f"expected an entry with `{separator}`", item, f"such as `{example}`")
        parts = points.parts_of(item.key)
        if any(map(_is_default, parts)):
            patterns.append(item)
            continue
        index = points.written_index(ctx, item.key, spaces)
        # Computed outputs may coincide, as at the end of a walk, and then their chances add up.
        literal = len(parts) == len(spaces) and all(
            map(points.is_literal, [ctx] * len(parts), parts, spaces)
        )
        if literal or separator == "->":
            if index in spelt:
                raise InputError(f"`{item.key.text}` is listed twice", item.key, "remove one")
            spelt.add(index)
        taken.add(index)
        yield [index], item.value
    for order, item in sorted(enumerate(patterns), key=lambda pair: _is_default(pair[1].key)):
        if any(other.key.text == item.key.text for other in patterns[:order]):
            raise InputError(f"`{item.key.text}` is listed twice", item.key, "remove one")
        indices = [index for index in _matches(ctx, item.key, spaces) if index not in taken]
        taken.update(indices)
        yield indices, item.value


def _matches(ctx: Context, key: syntax.Expr, spaces: FiniteSpaces) -> list[int]:
    parts = [key] * len(spaces) if _is_default(key) else points.parts_of(key)
    if len(parts) != len(spaces):
        raise InputError(f"a value of {product_text(spaces)} has {len(spaces)} parts", key)
    indices = [0]
    for part, space in zip(parts, spaces, strict=True):
        count = len(space.values)
        options = range(count) if _is_default(part) else [points.written_position(ctx, part, space)]
        indices = [index * count + option for index in indices for option in options]
    return indices


def _table(
    ctx: Context, node: syntax.Braces, name: str, dom: FiniteSpaces, cod: FiniteSpaces, kind: Kind
) -> list[Written]:
    first = point_text(point_at(cod, 0))
    example = f"{point_text(point_at(dom, 0))} -> "
    example += first if kind is Kind.FUNCTION else f"{{{first}: 1}}"
    rows: dict[int, Written] = {}
    for indices, value in _entries(ctx, node, "->", dom, example):
        rows.update(dict.fromkeys(indices, (row_of(ctx, value, cod), value)))
    return tables.completed(rows, name, dom, kind, node)


def _is_row(ctx: Context, node: syntax.Expr, cod: FiniteSpaces) -> bool:
    """Whether it is a table or a value as written, and so is not to be evaluated whole."""
    if isinstance(node, syntax.Braces) or syntax.callee(node) == "if":
        return True
    if isinstance(node, syntax.Bracket):
        return node.brackets == "()"
    return len(cod) == 1 and (points.is_literal(ctx, node, cod[0]) or points.is_unknown(ctx, node))


def row_of(ctx: Context, node: syntax.Expr, cod: FiniteSpaces) -> Row:
    """The distribution that an expression gives: a table, a list, a value, a law or a state."""
    match node:
        case syntax.Braces():
            row: Row = {}
            example = f"{point_text(point_at(cod, 0))}: 1/2"
            for columns, value in _entries(ctx, node, ":", cod, example):
                entry = _probability(value, ctx.scalar(value))
                row.update((at, row[at] + entry if at in row else entry) for at in columns)
            return row
        case syntax.Call(arguments=[condition, then, otherwise]) if syntax.callee(node) == "if":
            truth = points.holds(ctx, condition)
            if truth is not None:
                return row_of(ctx, then if truth else otherwise, cod)
            if cod and isinstance(condition, syntax.Comparison | syntax.Connective):
                hint = "put it inside the entries: `{0: if(a < 1/2, 1, 0), …}`"
                raise InputError(
                    "a row cannot be chosen by a condition on parameters", condition, hint
                )
        case _ if not cod and (truth := points.holds(ctx, node)) is not None:
            return {0: Fraction(truth)}
        case syntax.Comparison() | syntax.Pair():
            node = connectives.as_comparisons(connectives.as_event(node, ctx.declares("not")))
        case _ if _is_row(ctx, node, cod) and syntax.callee(node) != "if":
            return {points.written_index(ctx, node, cod): Fraction(1)}
    return _evaluated_row(ctx, node, ctx.evaluate(node), cod)


def _evaluated_row(ctx: Context, node: syntax.Expr, value: object, cod: FiniteSpaces) -> Row:
    try:
        if isinstance(value, Term):
            if value.dom or value.cod != cod:
                raise wrong_sort(node, value, f"a distribution on {product_text(cod)}")
            ctx.oracles.append(ELIMINATION)
            return dict(enumerate(kernel_of(value.wiring).filled.row(0)))
        if hasattr(value, "probabilities"):
            if len(cod) != 1:
                raise InputError(f"this distribution is on one wire, not on {product_text(cod)}")
            value = list(value.probabilities(cod[0]))
        if isinstance(value, list):
            tables.check_width(len(value), cod)
            return {at: _probability(node, entry) for at, entry in enumerate(value)}
        if not cod and not isinstance(value, Verdict):
            return {0: _probability(node, value)}
        return {points.index_of_value(cod, value): Fraction(1)}
    except InputError as error:
        error.at = error.at or node
        raise


def _probability(node: syntax.Expr, value: object) -> Scalar:
    if not is_scalar(value):
        raise wrong_sort(node, value, "a probability")
    return tables.probability(value, node)
