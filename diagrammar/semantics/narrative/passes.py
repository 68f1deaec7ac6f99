"""The forward-backward algorithm, in unnormalised weights.

The state holds each noun from its first mention to its last, or to the end if it is asked about.
So the number of operations is linear in the length of the text.
"""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product
from typing import NamedTuple, TypeAlias

from flint import arb

from diagrammar.limits import Budget
from diagrammar.semantics.finite import polynomials
from diagrammar.semantics.finite.polynomials import Entry
from diagrammar.semantics.finite.table import check_entries, finite, size
from diagrammar.semantics.narrative.circuits import Event, Noun, Update

STEPS = 20_000_000

State: TypeAlias = tuple[int, ...]
"""For each noun that is held, the position of its value."""
Weights: TypeAlias = dict[State, Entry]


@dataclass(frozen=True, eq=False)
class Transition:
    """An update's non-zero entries, over one denominator."""

    rows: dict[State, list[tuple[State, Entry]]]
    denominator: Entry


class _Moves(dict[State, list[tuple[State, Entry]]]):
    """Where a transition takes each state. `reads` are places in the state, and `keeps` are places
    in the state followed by the transition's outputs."""

    def __init__(self, transition: Transition, reads: State, keeps: State, budget: Budget) -> None:
        self.transition, self.reads, self.keeps, self.budget = transition, reads, keeps, budget

    def __missing__(self, state: State) -> list[tuple[State, Entry]]:
        row = self.transition.rows[tuple([state[at] for at in self.reads])]
        self.budget.spend(len(row) * (4 + len(self.keeps) // 4))
        ends = [(state + written, weight) for written, weight in row]
        self[state] = [(tuple([both[at] for at in self.keeps]), weight) for both, weight in ends]
        return self[state]


class _Stage(NamedTuple):
    """One event in a pass, and the nouns that are held after it."""

    sentence: int
    moves: _Moves
    held: list[Noun]


class Pass:
    """`forward[k]` weighs each state after `k` stages, and `backward[k]` the rest of the text.

    Which states have a weight does not depend on rounding.
    """

    def __init__(
        self,
        events: Sequence[Event],
        transitions: Mapping[Update, Transition],
        asked: tuple[Noun, ...],
        rounded: bool,
    ) -> None:
        self.budget = Budget(STEPS, "following the nouns that interact")
        self.stages = [*self._stages(events, transitions, asked)]
        self.one = one(rounded)
        self.forward: list[Weights] = [{(): self.one}]
        self.denominators = [self.one]
        for _, moves, _ in self.stages:
            after: Weights = {}
            for state, weight in self.forward[-1].items():
                targets, length = moves[state], _length(weight)
                self.budget.spend(4 + length + len(targets) * (1 + length // 32))
                for target, chance in targets:
                    after[target] = after.get(target, 0) + weight * chance
            self.forward.append(after)
            self.denominators.append(self.denominators[-1] * moves.transition.denominator)

    def _stages(
        self,
        events: Sequence[Event],
        transitions: Mapping[Update, Transition],
        asked: tuple[Noun, ...],
    ) -> Iterator[_Stage]:
        last = {noun: at for at, event in enumerate(events) for noun in event.update.writes}
        held, moves = list[Noun](), cache(_Moves)
        for number, (sentence, update, _) in enumerate(events):
            reads = tuple(held.index(noun) for noun in update.reads)
            places = {noun: at for at, noun in enumerate([*held, *update.writes])}
            held = [noun for noun in places if noun in asked or last[noun] > number]
            keeps = tuple(places[noun] for noun in held)
            yield _Stage(sentence, moves(transitions[update], reads, keeps, self.budget), held)

    def stages_by(self, sentence: int) -> int:
        return bisect_right(self.stages, sentence, key=lambda stage: stage.sentence)

    @property
    def impossible_at(self) -> int | None:
        for stage, weights in zip(self.stages, self.forward[1:], strict=True):
            if all(not isinstance(x, arb) and polynomials.vanishes(x) for x in weights.values()):
                return stage.sentence
        return None

    @cached_property
    def backward(self) -> list[Weights]:
        found: list[Weights] = [dict.fromkeys(self.forward[-1], self.one)]
        for stage, states in zip(self.stages[::-1], self.forward[-2::-1], strict=True):
            later = found[-1]
            found.append({x: sum([later[y] * p for y, p in stage.moves[x]]) for x in states})
        return found[::-1]

    def weights(self, nouns: tuple[Noun, ...], sentence: int, smoothed: bool) -> list[Entry] | None:
        done = self.stages_by(sentence)
        held = self.stages[done - 1].held if done else []
        if not {*nouns} <= {*held}:
            return None
        places, sums = [held.index(noun) for noun in nouns], dict.fromkeys(states_of(nouns), 0)
        for state, weight in self.forward[done].items():
            later = self.backward[done][state] if smoothed else 1
            sums[tuple([state[at] for at in places])] += weight * later
        return [*sums.values()]


def one(rounded: bool) -> Entry:
    """flint's balls have no least exponent, so a small probability does not become 0."""
    return arb(1) if rounded else 1


def states_of(nouns: Sequence[Noun]) -> list[State]:
    sizes = [size(finite(noun.spaces)) for noun in nouns]
    check_entries(math.prod(sizes), "the joint belief")
    return [*product(*map(range, sizes))]


def _length(weight: Entry) -> int:
    """About how many steps its memory is worth."""
    if isinstance(weight, int):
        return weight.bit_length() // 256
    return 0 if isinstance(weight, arb) else polynomials.terms(weight)
