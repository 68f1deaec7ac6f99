"""`import "FILE" [as NAME]`. A `.diag` file gives its declarations; its requests are not run."""

from __future__ import annotations

from pathlib import Path

from diagrammar import limits
from diagrammar.elaboration import catalogue
from diagrammar.elaboration.context import Context
from diagrammar.elaboration.scope import Scope
from diagrammar.errors import InputError, LimitError, Source, did_you_mean
from diagrammar.files import read_source
from diagrammar.grammar import syntax
from diagrammar.grammar.parser import parse, parse_expression
from diagrammar.grammar.spelling import spell


class _Imports:
    """The files whose declarations a scope has, and those being read, outermost first."""

    def __init__(self) -> None:
        self.merged: set[Path] = set()
        self.open: list[Path] = []
        self.modules: dict[Path, Scope] = {}


def run_import(ctx: Context, statement: syntax.Request) -> None:
    written = statement.subject
    if not isinstance(written, syntax.Name) or not written.quoted:
        raise InputError("a file's name goes in quotes", written, 'write `import "other.diag"`')
    alias = next(iter(ctx.suffix("as")), None)
    if alias is not None and not isinstance(alias, syntax.Name):
        raise InputError("expected a name after `as`", alias)
    here = statement.source.path
    path = (here.parent if here else Path()) / written.name
    try:
        _importer(path).function(ctx, path, alias.name if alias else None, statement)
    except InputError as error:
        error.at = error.at or written
        if alias:
            ctx.scope.failed[alias.name] = statement
        raise
    finally:
        ctx.scope.files.append(path)


def declare_file(path: Path, scope: Scope) -> None:
    """Give a scope the declarations of any file that `import` reads, under the file's own name."""
    alias = f" as {spell(path.stem)}" if path.suffix.lower() == ".bif" else ""
    source = Source("<import>", f"{spell(str(path), quoted=True)}{alias}")
    try:
        _run(parse_expression(source, "import"), scope)
    except InputError as error:
        if error.at and error.at.source is source:
            error.at = None
        raise


def _run(statement: syntax.Statement, scope: Scope) -> None:
    from diagrammar.document.session import run_statement

    run_statement(statement, scope)


def _importer(path: Path) -> catalogue.Importer:
    entry = catalogue.importer(path.suffix.lower())
    if entry is None:
        known = ", ".join(entry.suffix for topic in catalogue.topics() for entry in topic.importers)
        raise InputError(
            f"cannot import `{path.name}`", hint=f"its name must end in one of {known}"
        )
    try:
        if path.is_file():
            return entry
        beside = [other.name for other in path.parent.glob(f"*{entry.suffix}")]
    except (OSError, ValueError):
        beside = []
    hint = did_you_mean(path.name, beside) or "a path is relative to the file that imports it"
    raise InputError(f"there is no file {path}", hint=hint)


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
    errors = []
    for statement in parse(read_source(path)):
        if isinstance(statement, InputError):
            errors.append(statement)
        elif not isinstance(statement, syntax.Request) or statement.keyword.name == "import":
            try:
                _run(statement, scope)
            except InputError as error:
                errors.append(error)
    if errors:
        raise errors[0]
