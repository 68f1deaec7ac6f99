"""Runs a file of an exercise sheet, in which every statement must pass."""

from __future__ import annotations

from pathlib import Path

from diagrammar.document.results import Result
from diagrammar.document.statements import run_statement
from diagrammar.elaboration.context import Context
from diagrammar.elaboration.scope import Scope
from diagrammar.errors import InputError
from diagrammar.files import read_source


def require_passed(outcome: Result | InputError | None) -> None:
    if isinstance(outcome, InputError):
        raise outcome
    if outcome is not None and not outcome.passed:
        raise InputError(f"the solutions do not check: {outcome.reason}", outcome.statement)


def run_solutions(ctx: Context, path: Path, scope: Scope) -> None:
    """In a scope of their own. The statement that asks rests on all that their verdicts do."""
    from diagrammar.grammar.parser import parse  # Diagrams made in Python need no parser.

    source = read_source(path)
    scope.files.append(path)
    for statement in parse(source):
        if isinstance(statement, InputError):
            raise statement
        require_passed(result := run_statement(statement, scope))
        if result and result.verdict is not None and result.verdict.theorem:
            ctx.oracles += result.verdict.theorem.oracles
