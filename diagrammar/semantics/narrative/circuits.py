"""A text as a circuit, after DisCoCirc: each noun is a lasting wire, and each sentence is a box
that updates or observes the wires of the nouns that it mentions.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from diagrammar.diagrams.spaces import Spaces
from diagrammar.diagrams.terms import Term
from diagrammar.diagrams.wiring import Wiring, WiringBuilder
from diagrammar.numbers.exact import Scalar


@dataclass(frozen=True, eq=False)
class Noun:
    """With no `prior`, the first sentence that mentions it must give its state.

    The prior is defined only where no scalar of `nonzero` is 0.
    """

    name: str
    spaces: Spaces
    prior: Term | None = None
    nonzero: tuple[Scalar, ...] = ()


@dataclass(frozen=True, eq=False)
class Update:
    """A partial kernel from the nouns that it `reads` to those, and any new ones, in `writes`."""

    reads: tuple[Noun, ...]
    writes: tuple[Noun, ...]
    wiring: Wiring


class Event(NamedTuple):
    """An update in a sentence, counted from 1. A prior is drawn just before it is first needed."""

    sentence: int
    update: Update
    is_prior: bool = False


@dataclass(frozen=True, eq=False)
class Circuit:
    sentences: Sequence[str]
    updates: Sequence[Update]

    @cached_property
    def events(self) -> list[Event]:
        events, seen = [], set[Noun]()
        for sentence, update in enumerate(self.updates, 1):
            for noun in update.reads:
                if noun not in seen and noun.prior:
                    events.append(Event(sentence, Update((), (noun,), noun.prior.wiring), True))
            seen.update(update.writes)
            events.append(Event(sentence, update))
        return events

    @cached_property
    def nouns(self) -> dict[str, Noun]:
        return {noun.name: noun for update in self.updates for noun in update.writes}

    @cached_property
    def wiring(self) -> Wiring:
        """The state-space model. `x_3` is the noun `x` after sentence 3, and `x` is its last."""
        builder, names = WiringBuilder(), {}
        now: dict[Noun, tuple[int, ...]] = {}
        for sentence, update, is_prior in self.events:
            wires = iter(builder.splice(update.wiring, [w for n in update.reads for w in now[n]]))
            for noun in update.writes:
                now[noun] = tuple(next(wires) for _ in noun.spaces)
                names[f"{noun.name}_{0 if is_prior else sentence}"] = now[noun]
        last = {name: now[noun] for name, noun in self.nouns.items()}
        return builder.finish([wire for wires in last.values() for wire in wires], names | last)
