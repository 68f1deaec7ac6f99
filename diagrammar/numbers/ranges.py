"""The range of a parameter or of a real space."""

from __future__ import annotations

from dataclasses import dataclass

from diagrammar.numbers.exact import Scalar


@dataclass(frozen=True)
class Interval:
    """A non-empty range of reals. An end is a constant, or None where there is no bound."""

    low: Scalar | None = None
    high: Scalar | None = None
    low_closed: bool = False
    high_closed: bool = False

    def __str__(self) -> str:
        low = "-oo" if self.low is None else self.low
        high = "oo" if self.high is None else self.high
        return f"{'[' if self.low_closed else '('}{low}, {high}{']' if self.high_closed else ')'}"
