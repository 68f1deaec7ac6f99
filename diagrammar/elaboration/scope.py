"""What a file has declared so far."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from diagrammar.basis import Oracle
from diagrammar.errors import InputError, Span
from diagrammar.grammar.syntax import Name
from diagrammar.numbers.exact import Scalar
from diagrammar.numbers.partial import Partial

State = TypeVar("State")


Value = TypeVar("Value")


@dataclass(frozen=True, slots=True)
class Definition(Partial[object]):
    at: Span | None = None


class Scope:
    """The declared names, and each topic's own state, such as the lexicon.

    `files` lists every file read on its behalf, so that output never replaces one.
    """

    def __init__(self, *, free_variables: bool = False) -> None:
        self.definitions: dict[str, Definition] = {}
        self.failed: dict[str, Span] = {}
        self.files: list[Path] = []
        self.free_variables = free_variables
        self._states: dict[type, Any] = {}

    def define(
        self,
        name: Name | str,
        value: object,
        conditions: Sequence[Scalar] = (),
        oracles: Sequence[Oracle] = (),
    ) -> None:
        word, at = (name, None) if isinstance(name, str) else (name.name, name)
        if word in self.definitions:
            first = self.definitions[word].at
            place = f" at {first.source.name}:{first.line}" if first else ""
            raise InputError(f"`{word}` is already declared{place}", at, "choose another name")
        self.definitions[word] = Definition(
            value, tuple(dict.fromkeys(conditions)), tuple(dict.fromkeys(oracles)), at
        )

    def get(self, name: str) -> object | None:
        definition = self.definitions.get(name)
        return None if definition is None else definition.value

    def state(self, kind: type[State]) -> State:
        """This scope's one instance of a class, made on first use."""
        if kind not in self._states:
            self._states[kind] = kind()
        state: State = self._states[kind]
        return state
