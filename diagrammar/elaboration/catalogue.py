"""The one table of built-ins, statement keywords and importers.

It feeds the elaborator, the reference and completion. Each topic lists its own records, and is
imported only when no earlier topic has the name.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from diagrammar.elaboration.context import Context
    from diagrammar.grammar.syntax import Call, Request

TOPICS = (
    "diagrams", "lambek", "numbers", "kernels", "information", "equations", "continuous",
    "figures", "concepts", "dynamics", "exercises",
)  # fmt: skip


class Builtin(NamedTuple):
    """`name(…)` or `name[…](…)`. The function gets its arguments as syntax, and returns a value."""

    name: str
    signature: str
    doc: str
    function: Callable[[Context, Call], object]


class Keyword(NamedTuple):
    """A declaration. The function gets a `Declaration`, `Block` or `Derivation`, as `forms` allows.

    It returns None, or a `Verdict` if the statement is checked. `suffixes` are those it takes.
    """

    name: str
    signature: str
    doc: str
    function: Callable[[Context, Any], object]
    forms: tuple[str, ...] = ("Declaration",)
    suffixes: tuple[str, ...] = ()


class Importer(NamedTuple):
    """Declares what a file holds. The function gets the path, the `as` name and the statement."""

    suffix: str
    doc: str
    function: Callable[[Context, Path, str | None, Request], None]


class Topic(NamedTuple):
    builtins: Sequence[Builtin] = ()
    keywords: Sequence[Keyword] = ()
    importers: Sequence[Importer] = ()


def topics() -> Iterator[Topic]:
    return (import_module(f"diagrammar.topics.{name}.topic").TOPIC for name in TOPICS)


@cache
def builtin(name: str) -> Builtin | None:
    return next((entry for t in topics() for entry in t.builtins if entry.name == name), None)


@cache
def keyword(name: str) -> Keyword | None:
    return next((entry for t in topics() for entry in t.keywords if entry.name == name), None)


def importer(suffix: str) -> Importer | None:
    return next((entry for t in topics() for entry in t.importers if entry.suffix == suffix), None)


def lazy(module: str, name: str) -> Callable[..., Any]:
    """A function of a module under `document`, which is imported when it is first called."""
    load = cache(lambda: getattr(import_module(f"diagrammar.topics.{module}"), name))
    return lambda *arguments: load()(*arguments)
