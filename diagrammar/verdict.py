"""The three verdicts, and the evidence that comes with each."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import Any, TypeAlias

from diagrammar.display import Display, Pictured, Step, tex_text

Scalar: TypeAlias = Any


class Truth(StrEnum):
    TRUE = "true"
    FALSE = "false"
    UNKNOWN = "unknown"


class Basis(StrEnum):
    """What a verdict rests on."""

    CERTIFICATE = "a replayed certificate"
    COUNTEREXAMPLE = "a counterexample, evaluated exactly"
    EXHAUSTED_SEARCH = "an exhausted search"
    EXACT_ARITHMETIC = "exact arithmetic"
    INTERVAL_ARITHMETIC = "interval arithmetic"
    COMPUTER_ALGEBRA = "computer algebra"


@dataclass(frozen=True, eq=False)
class Verdict(Pictured):
    """`reason` is one sentence. `explain` gives the proof or counterexample, only when asked."""

    truth: Truth
    reason: str
    basis: Basis | None = None
    explain: Callable[[], Iterable[Step]] = field(default=tuple, repr=False)
    certificate: object = field(default=None, repr=False)
    axioms: tuple[str, ...] = ()
    flawed: bool = False
    """Of an unknown verdict: a written proof of the claim has a wrong step."""
    conditions: tuple[Scalar, ...] = ()
    """The claim is made only at the parameters where none of these is 0."""

    def where(self, conditions: Iterable[Scalar]) -> Verdict:
        """The same verdict, on a claim that is made only under these conditions too."""
        merged = tuple(dict.fromkeys((*self.conditions, *conditions)))
        return self if merged == self.conditions else replace(self, conditions=merged)

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        return tuple(self.explain())

    def __bool__(self) -> bool:
        if self.truth is Truth.UNKNOWN:
            raise ValueError(f"the verdict is neither true nor false: {self.reason}")
        return self.truth is Truth.TRUE

    def __str__(self) -> str:
        return f"{self.truth}: {self.reason}"

    def display(self) -> Display:
        return Display(str(self), tex_text(self.truth))


def unknown(reason: str) -> Verdict:
    """`reason` says what was tried, and what would help."""
    return Verdict(Truth.UNKNOWN, reason)


def all_of(verdicts: Iterable[Verdict]) -> Verdict:
    """The verdict on a conjunction of one or more claims. Stops at the first that is false."""
    parts = []
    for verdict in verdicts:
        if verdict.truth is Truth.FALSE:
            return verdict
        parts.append(verdict)
    for verdict in parts:
        if verdict.truth is Truth.UNKNOWN or len(parts) == 1:
            return verdict
    return Verdict(
        Truth.TRUE,
        "; ".join(dict.fromkeys(part.reason for part in parts)),
        max((part.basis for part in parts if part.basis), key=list(Basis).index, default=None),
        lambda: [step for part in parts for step in part.steps],
        tuple(part.certificate for part in parts),
        tuple(dict.fromkeys(axiom for part in parts for axiom in part.axioms)),
    ).where(condition for part in parts for condition in part.conditions)
