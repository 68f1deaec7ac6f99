"""Importing a `.diag` file gives its declarations; its requests are not run."""

from __future__ import annotations

from pathlib import Path

from diagrammar import limits
from diagrammar.document.statements import run_statement
from diagrammar.elaboration.context import Context
from diagrammar.elaboration.scope import Scope
from diagrammar.errors import InputError, LimitError
from diagrammar.files import read_source
from diagrammar.grammar import syntax


class _Imports:
    """The files whose declarations a scope has, and those being read, outermost first."""

    def __init__(self) -> None:
        self.merged: set[Path] = set()
        self.open: list[Path] = []
        self.modules: dict[Path, Scope] = {}


def import_diag(ctx: Context, path: Path, alias: str | None, statement: syntax.Request) -> None:
    imports = ctx.scope.state(_Imports)
    before = imports.open
    trail = before or ([statement.source.path.resolve()] if statement.source.path else [])
    target = path.resolve()
    if target in trail:
        loop = " -> ".join(step.name for step in [*trail[trail.index(target) :], target])
        hint = "move what they share into a third file"
        raise InputError(f"the imports form a loop: {loop}", hint=hint)
    if len(trail) > limits.IMPORT_DEPTH:
        raise LimitError(f"the imports pass the limit of {limits.IMPORT_DEPTH} levels")
    if alias is not None:
        if target not in imports.modules:
            module = Scope()
            module.files = ctx.scope.files
            inner = module.state(_Imports)
            inner.open, inner.modules = [*trail, target], imports.modules
            _declare_all(path, module)
            imports.modules[target] = module
        ctx.scope.define(alias, imports.modules[target])
    elif target not in imports.merged:
        imports.merged.add(target)
        imports.open = [*trail, target]
        try:
            _declare_all(path, ctx.scope)
        finally:
            imports.open = before


def _declare_all(path: Path, scope: Scope) -> None:
    """Run every declaration, and then raise the first error, if there was one."""
    from diagrammar.grammar.parser import parse  # Diagrams made in Python need no parser.

    errors = []
    for statement in parse(read_source(path)):
        if isinstance(statement, InputError):
            errors.append(statement)
        elif not isinstance(statement, syntax.Request) or statement.keyword.name == "import":
            try:
                run_statement(statement, scope)
            except InputError as error:
                errors.append(error)
    if errors:
        raise errors[0]
