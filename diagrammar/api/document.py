"""A checked file for Python: its results, its declarations, and more questions about them."""

from __future__ import annotations

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any

from diagrammar.api.diagram import Diagram
from diagrammar.diagrams.terms import Term
from diagrammar.document import session
from diagrammar.document.results import Result
from diagrammar.elaboration.scope import Scope
from diagrammar.elaboration.values import Product
from diagrammar.errors import InputError
from diagrammar.files import source_of
from diagrammar.numbers.partial import Partial
from diagrammar.verdict import Verdict


class Document:
    """`document["k"]` is what the file declared as `k`."""

    def __init__(self, scope: Scope, outcomes: Iterable[session.Outcome], strict: bool) -> None:
        self.scope = scope
        self.results: list[Result] = []
        self.errors: list[InputError] = []
        for outcome in outcomes:
            if isinstance(outcome, Result):
                self.results.append(outcome)
            elif strict:
                raise outcome
            else:
                self.errors.append(outcome)

    @property
    def ok(self) -> bool:
        """Whether every statement passed, as for exit status 0."""
        return not self.errors and all(result.passed for result in self.results)

    def __getitem__(self, name: str) -> Any:
        return _public(self.scope.definitions[name])

    def __contains__(self, name: str) -> bool:
        return name in self.scope.definitions

    def prove(self, claim: str) -> Verdict:
        """The verdict on a claim about this file's declarations. It may end in suffixes."""
        return _verdict(claim, self.scope)

    def evaluate(self, expression: str) -> Any:
        """What `show` would print, as a value: a `Fraction`, a sympy expression, a diagram, …"""
        return _public(session.evaluate(expression, self.scope))

    def draw(self, thing: str) -> Any:
        """The figure that `draw` would make."""
        return session.ask(thing, self.scope, "draw").value

    def _repr_html_(self) -> str:
        from diagrammar.editors.notebook import outcomes_html

        return outcomes_html([*self.results, *self.errors])

    def __repr__(self) -> str:
        passed = sum(result.passed for result in self.results)
        return f"<Document: {passed} of {len(self.results)} pass, {len(self.errors)} errors>"


def _public(part: Partial[object]) -> object:
    value, conditions = part.value, part.conditions
    if isinstance(value, Term):
        return Diagram(value, conditions)
    if isinstance(value, Product):
        return value.spaces[0] if len(value.spaces) == 1 else value.spaces
    return value


def _verdict(claim: str, scope: Scope) -> Verdict:
    verdict = session.ask(claim, scope).verdict
    assert verdict is not None
    return verdict


def load(path: str | PathLike[str], *, strict: bool = True) -> Document:
    """Run a file. Bad input raises `InputError`, or without `strict` is listed in `.errors`."""
    scope = Scope()
    return Document(scope, session.run_file(Path(path), scope), strict)


def loads(text: str, *, strict: bool = True) -> Document:
    """Run `.diag` source. Its imports are found from the working folder."""
    scope = Scope()
    return Document(scope, session.run(source_of(text, "<text>"), scope), strict)


def prove(claim: str, document: Document | None = None) -> Verdict:
    """Decide one claim. With no document, names inside `I` and `H` are any finite variables."""
    return _verdict(claim, document.scope if document else Scope(free_variables=True))
