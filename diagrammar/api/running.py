"""Hands expressions to the elaborator, under the limits and with the errors of a statement."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy

from diagrammar.api.expressions import PYTHON, Expression, name_node, nodes, place, written
from diagrammar.document import language, statements  # noqa: F401  (language fills the catalogue)
from diagrammar.elaboration.context import Context
from diagrammar.elaboration.guard import guarded
from diagrammar.elaboration.scope import Scope
from diagrammar.errors import InputError, LimitError, Span
from diagrammar.grammar import syntax
from diagrammar.limits import OutOfWork
from diagrammar.numbers.exact import Scalar
from diagrammar.numbers.partial import Partial
from diagrammar.verdict import Verdict

Suffixes = Mapping[str, Sequence[Expression]]


def several(values: object) -> list[Expression]:
    """None, one value, or a collection of them."""
    if isinstance(values, list | tuple | set | frozenset | Iterator):
        return [*map(written, values)]
    return [] if values is None else [written(values)]


@contextmanager
def _unplaced() -> Iterator[None]:
    """Python's traceback gives the place, so a line and column in built text would mislead."""
    try:
        yield
    except InputError as error:
        if error.at and error.at.source.name == PYTHON:
            error.at = None
        raise


@contextmanager
def declaring() -> Iterator[Context]:
    """A context for typed constructors, in which `node_in` binds what an expression needs."""
    try:
        with _unplaced(), guarded(Span(*place(""))):
            yield Context(Scope())
    except OutOfWork as stop:
        raise LimitError(str(stop)) from None


def node_in(ctx: Context, value: object) -> syntax.Expr:
    expression = written(value)
    ctx.scope.definitions |= expression.bindings
    return expression.node


def scalar_in(ctx: Context, value: object) -> Scalar:
    return ctx.scalar(node_in(ctx, value))


def scope_with(parts: Iterable[Expression], outer: Scope | None = None) -> Scope:
    """A scope that has these expressions' values, and leaves `outer` as it is."""
    scope = Scope() if outer is None else copy(outer)
    scope.definitions = dict(scope.definitions)
    for part in parts:
        scope.definitions |= part.bindings
    return scope


def _request(
    keyword: str, subject: Expression | syntax.Request, suffixes: Suffixes, outer: Scope | None
) -> tuple[syntax.Request, Scope]:
    parts = [part for items in suffixes.values() for part in items]
    if isinstance(subject, Expression):
        parts.append(subject)
        subject = syntax.Request(*place(str(subject)), name_node(keyword), {}, subject.node)
    for word, items in suffixes.items():
        if items and subject.suffixes.setdefault(word, given := nodes(items)) is not given:
            raise InputError(f"`{word}` is given twice", hint="keep the text's or the argument")
    return subject, scope_with(parts, outer) if parts or outer is None else outer


def verdict_on(
    claim: Expression | syntax.Request, suffixes: Suffixes, scope: Scope | None = None
) -> Verdict:
    with _unplaced():
        result = statements.run_statement(*_request("check", claim, suffixes, scope))
    assert result is not None and result.verdict is not None
    return result.verdict


def value_of(
    subject: Expression | syntax.Request, suffixes: Suffixes, scope: Scope | None = None
) -> Partial[object]:
    with _unplaced():
        return statements.value_of(*_request("show", subject, suffixes, scope))


def declared(
    statement: syntax.Declaration | syntax.Block, parts: Iterable[Expression]
) -> tuple[Partial[object], Verdict | None]:
    """What a statement of one name declares, and its verdict if it is checked."""
    scope = scope_with(parts)
    with _unplaced():
        result = statements.run_statement(statement, scope)
    (name,) = statement.names if isinstance(statement, syntax.Declaration) else [statement.name]
    return scope.definitions[name.name], result.verdict if result else None
