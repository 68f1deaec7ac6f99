"""The rules of a chyp theory, and which of them a step may cite."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from diagrammar.diagrams.wiring import Wiring
from diagrammar.errors import InputError, Span, did_you_mean
from diagrammar.formats.chyp import syntax
from diagrammar.formats.chyp.terms import Types, flatten
from diagrammar.prover.rewriting.rules import Rule


@dataclass(frozen=True, eq=False)
class Fact:
    """`left = right`, or `left <= right` if not `two_way`. It is the theory's `position`th.

    `establish` checks its proof, and gives None if that fails.
    """

    name: str
    left: Wiring
    right: Wiring
    two_way: bool
    position: int
    establish: Callable[[], Rule | None]

    @cached_property
    def rule(self) -> Rule | None:
        return self.establish()


@dataclass
class Theory:
    """Names carry their modules' prefixes. The proved converse of a rule `r` is the fact `-r`.

    It is `linear` until a term that may copy or discard is bound to one of its names.
    """

    types: Types = field(default_factory=Types)
    terms: dict[str, Wiring] = field(default_factory=dict)
    facts: dict[str, Fact] = field(default_factory=dict)
    linear: bool = True


@dataclass(frozen=True)
class View:
    """The theory as one statement sees it: under its module's prefix, and without later facts."""

    theory: Theory
    prefix: str
    position: int

    def wiring(self, term: syntax.Expression, at: Span) -> Wiring:
        return flatten(term, at, self.theory.types, self._term)

    def fact(self, word: syntax.Word) -> Fact:
        fact = self._visible(self.prefix + word.name)
        if fact is None:
            known = [name.removeprefix(self.prefix) for name in self.theory.facts]
            hint = did_you_mean(word.name, known) or "state it before this line"
            raise InputError(f"unknown rule `{word.name}`", word, hint)
        return fact

    def converse(self, fact: Fact) -> Fact | None:
        return self._visible("-" + fact.name)

    def definitions(self) -> list[Fact]:
        return [
            fact
            for name, fact in self.theory.facts.items()
            if name.endswith("_def") and name.startswith(self.prefix) and self._visible(name)
        ]

    def _visible(self, name: str) -> Fact | None:
        fact = self.theory.facts.get(name)
        return fact if fact and fact.position < self.position else None

    def _term(self, word: syntax.Word) -> Wiring:
        wiring = self.theory.terms.get(self.prefix + word.name)
        if wiring is None:
            known = [name.removeprefix(self.prefix) for name in self.theory.terms]
            hint = did_you_mean(word.name, known) or "declare it with `gen`, `let` or `def`"
            raise InputError(f"unknown term `{word.name}`", word, hint)
        return wiring
