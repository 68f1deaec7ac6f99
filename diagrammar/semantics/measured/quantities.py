"""A measured figure, with what may be concluded from it."""

from __future__ import annotations

import math
from dataclasses import dataclass
from enum import StrEnum

from diagrammar.semantics.measured.divergences import KL, Divergence


class Metric(StrEnum):
    HEAD = "head entropy"
    TOKEN = "hidden state and next token"
    STEP = "consecutive hidden states"
    REPRESENTATION = "representation divergence"
    PROPERTY = "property, hidden state and next token"


class Status(StrEnum):
    EXACT = "exact"
    UPPER_BOUND = "upper bound"
    ESTIMATE = "estimate"
    LOWER_BOUND = "estimated lower bound"


@dataclass(frozen=True)
class Quantity:
    """`formula` is written as for KL, such as `I(S;W)`. Estimates have a 95% `interval`.

    A `trivial` value is as large as it is merely because the hidden states differ.
    """

    metric: Metric
    formula: str
    divergence: Divergence
    value: float
    status: Status = Status.EXACT
    interval: tuple[float, float] | None = None
    trivial: bool = False

    @property
    def name(self) -> str:
        """`I(S;W)` under KL, and `I[tv](S;W)` under total variation."""
        if self.divergence is KL:
            return self.formula
        letter, bracket, rest = self.formula.partition("(")
        return f"{letter}[{self.divergence.name}]{bracket}{rest}"

    @property
    def text(self) -> str:
        """The value, and its interval if it has one."""
        if self.interval is None:
            return "∞" if math.isinf(self.value) else f"{self.value:.4f}"
        return "{:.2f} [{:.2f}, {:.2f}]".format(self.value, *self.interval)
