"""What a verdict can rest on."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum


class Basis(StrEnum):
    """From the strongest evidence to the weakest. Only a checker gives one of the first two."""

    CERTIFICATE = "a replayed certificate"
    COUNTEREXAMPLE = "a counterexample, evaluated exactly"
    EXHAUSTED_SEARCH = "an exhausted search"
    EXACT_ARITHMETIC = "exact arithmetic"
    INTERVAL_ARITHMETIC = "interval arithmetic"
    COMPUTER_ALGEBRA = "computer algebra"


_RANK = {basis: rank for rank, basis in enumerate(Basis)}


def weakest(bases: Iterable[Basis]) -> Basis:
    return max(bases, key=_RANK.__getitem__)


@dataclass(frozen=True, slots=True)
class Oracle:
    """A computation outside `trusted`, such as "variable elimination", whose result is believed."""

    name: str
    basis: Basis

    def __post_init__(self) -> None:
        if self.basis in (Basis.CERTIFICATE, Basis.COUNTEREXAMPLE):
            raise ValueError(f"{self.name} is no checker, so it cannot give {self.basis}")
