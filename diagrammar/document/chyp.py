"""Runs a `.chyp` file as a document."""

from __future__ import annotations

from collections.abc import Iterator

from diagrammar.document.results import Result
from diagrammar.elaboration.scope import Scope
from diagrammar.errors import InputError, Source
from diagrammar.formats.chyp.facts import Theory
from diagrammar.topics.equations.chyp.imports import export
from diagrammar.topics.equations.chyp.modules import Reader


def results(source: Source, scope: Scope) -> Iterator[Result | InputError]:
    """One result for each rewrite step. Afterwards the scope has the file's terms and rules."""
    theory = Theory()
    for outcome in Reader(theory, scope.files).run(source, checking=True):
        yield outcome if isinstance(outcome, InputError) else Result.of_verdict(*outcome)
    export(theory, scope)
