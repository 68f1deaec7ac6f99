"""The figures of a whole file, each with the name that it is asked for and saved by."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from diagrammar.document.session import declare_file
from diagrammar.document.statements import run_statement
from diagrammar.elaboration.guard import guarded
from diagrammar.elaboration.scope import Scope
from diagrammar.errors import InputError, LimitError, Span, did_you_mean
from diagrammar.files import read_source, source_of
from diagrammar.grammar import syntax
from diagrammar.grammar.parser import parse, parse_expression
from diagrammar.grammar.spelling import spell
from diagrammar.limits import OutOfWork
from diagrammar.render.figure import Figure
from diagrammar.topics.figures.settings import Styles

_NAME_LENGTH = 60


class Drawing(NamedTuple):
    """`name` is safe as a file's name, and is the only one of its spelling in any letter case."""

    name: str
    figure: Figure
    at: Span

    def render(self, format: str) -> bytes:
        """Under a statement's limits, since the layout happens now."""
        try:
            with guarded(self.at):
                return self.figure.render(format)
        except OutOfWork as stop:
            raise LimitError(str(stop), self.at) from None


def drawings(
    path: Path, wanted: str | None, overrides: Mapping[str, Any], scope: Scope
) -> Iterator[Drawing | InputError]:
    """Every `draw`, or the one thing wanted: a figure's name, or anything that can follow `draw`.

    Claims are not checked. A network or a chyp file has no `draw`; a network stands for itself.
    """
    scope.state(Styles).overrides = dict(overrides)
    taken: dict[str, str] = {}
    if path.suffix.lower() in (".bif", ".chyp"):
        declare_file(path, scope)
        wanted = wanted or (spell(path.stem) if path.suffix.lower() == ".bif" else None)
    else:
        scope.files.append(path)
        for statement in parse(read_source(path)):
            if isinstance(statement, InputError):
                yield statement
            elif not isinstance(statement, syntax.Request) or statement.keyword.name == "import":
                yield from _run(statement, "", scope)
            elif statement.keyword.name == "draw":
                name = _name(statement, path.stem, taken)
                if wanted in (None, name):
                    yield from _run(statement, name, scope)
    if wanted is not None and wanted not in taken.values():
        unknown = wanted not in scope.definitions and re.fullmatch(r"[\w-]+", wanted)
        if unknown and (hint := did_you_mean(wanted, taken.values())):
            raise InputError(f"{path} has no figure `{wanted}`", hint=hint)
        request = parse_expression(source_of(wanted, "<name>"), "draw")
        yield from _run(request, _name(request, path.stem, {}), scope)


def _run(statement: syntax.Statement, name: str, scope: Scope) -> Iterator[Drawing | InputError]:
    try:
        result = run_statement(statement, scope)
    except InputError as error:
        yield error
        return
    if result and name:
        figure = result.value
        yield (
            Drawing(name, figure, statement)
            if isinstance(figure, Figure)
            else LimitError(result.reason, statement)
        )


def _name(statement: syntax.Request, stem: str, taken: dict[str, str]) -> str:
    """What follows `as`; else the name or the sentence drawn; else the file's name and a number."""
    match [*statement.suffixes.get("as", ()), statement.subject][0]:
        case (
            syntax.Name(name=words)
            | syntax.Sequent(antecedent=[syntax.Name(name=words, quoted=True)])
        ):
            base = re.sub(r"\W+", "-", words)[:_NAME_LENGTH].strip("-")
        case _:
            base = ""
    name = base = base or f"{stem[:_NAME_LENGTH]}-{len(taken) + 1}"
    number = 1
    while name.casefold() in taken:
        number += 1
        name = f"{base}-{number}"
    taken[name.casefold()] = name
    return name
