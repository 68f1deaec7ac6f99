"""Runs statements in order. A bad one gives an error, and the later ones still run."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from pathlib import Path

from diagrammar.document import language  # noqa: F401  (it fills the catalogue)
from diagrammar.document.results import Result
from diagrammar.document.statements import run_statement, value_of
from diagrammar.elaboration.scope import Scope
from diagrammar.errors import (
    InputError,
    Source,
    Span,
)
from diagrammar.files import read_source, source_of
from diagrammar.grammar.parser import BadStatement, parse, parse_expression
from diagrammar.grammar.spelling import spell
from diagrammar.numbers.partial import Partial

Outcome = Result | InputError


def run_file(
    path: Path, scope: Scope, on_start: Callable[[Span], None] | None = None
) -> Iterator[Outcome]:
    try:
        source = read_source(path)
    except InputError as error:
        yield error
        return
    scope.files.append(path)
    if path.suffix.lower() == ".chyp":
        from diagrammar.document.chyp import results

        yield from results(source, scope)
    elif path.suffix.lower() == ".bif":
        try:
            declare_file(path, scope)
        except InputError as error:
            yield error
    else:
        yield from run(source, scope, on_start)


def run(
    source: Source, scope: Scope, on_start: Callable[[Span], None] | None = None
) -> Iterator[Outcome]:
    """The result of each statement that has one, and the error of each that is bad."""
    for statement in parse(source):
        if isinstance(statement, InputError):
            if isinstance(statement, BadStatement) and statement.declared:
                scope.failed[statement.declared.word] = statement.declared
            yield statement
            continue
        if on_start:
            on_start(statement)
        try:
            result = run_statement(statement, scope)
        except InputError as error:
            yield error
        else:
            if result is not None:
                yield result


def ask(
    text: str, scope: Scope, keyword: str = "check", on_start: Callable[[Span], None] | None = None
) -> Result:
    """Run one claim or expression, with its suffixes, as if `keyword` stood before it."""
    request = parse_expression(source_of(text, "<claim>"), keyword)
    if on_start:
        on_start(request)
    result = run_statement(request, scope)
    assert result is not None
    return result


def evaluate(text: str, scope: Scope) -> Partial[object]:
    return value_of(parse_expression(source_of(text, "<claim>"), "show"), scope)


def declare_file(path: Path, scope: Scope) -> None:
    """Give a scope the declarations of any file that `import` reads, under the file's own name."""
    alias = f" as {spell(path.stem)}" if path.suffix.lower() == ".bif" else ""
    source = Source("<import>", f"{spell(str(path), quoted=True)}{alias}")
    try:
        run_statement(parse_expression(source, "import"), scope)
    except InputError as error:
        if error.at and error.at.source is source:
            error.at = None
        raise
