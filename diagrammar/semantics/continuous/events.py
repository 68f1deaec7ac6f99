"""Events on a law's coordinates: comparisons with 0, joined by `and`, `or` and `not`."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple, TypeAlias

from diagrammar.limits import Budget
from diagrammar.numbers.exact import Formula
from diagrammar.semantics.continuous.pieces import CELL_STEPS, OPPOSITE, Piece, comparison
from diagrammar.semantics.continuous.variables import ZERO


class Joined(NamedTuple):
    """All of the parts hold, or else some part does. Each reads the next coordinates."""

    every: bool
    parts: tuple[Event, ...]


Event: TypeAlias = str | Joined
"""An operator compares one coordinate with 0."""


def coordinates_read(event: Event) -> int:
    return 1 if isinstance(event, str) else sum(map(coordinates_read, event.parts))


def negated(event: Event) -> Event:
    if isinstance(event, str):
        return OPPOSITE[event]
    return Joined(not event.every, tuple(map(negated, event.parts)))


def within(piece: Piece, event: Event, point: Sequence[Formula]) -> list[Piece]:
    """Disjoint parts of the piece that cover where the event holds of these coordinates."""
    budget = Budget(CELL_STEPS, "splitting an event into cases")

    def holding(pieces: list[Piece], event: Event, start: int) -> list[Piece]:
        if isinstance(event, str):
            budget.spend(len(pieces))
            ways = comparison(point[start], event, ZERO)
            return [part for piece in pieces for way in ways for part in piece.where(way)]
        found: list[Piece] = []
        places = accumulate(map(coordinates_read, event.parts), initial=start)
        for part, place in zip(event.parts, places, strict=False):
            if not event.every:
                found += holding(pieces, part, place)
            pieces = holding(pieces, part if event.every else negated(part), place)
        return pieces if event.every else found

    return holding([piece], event, 0)
