"""Filtering and smoothing by the forward-backward algorithm, in exact unnormalised weights.

The state holds only nouns that have interacted with those asked about, from their first mention to
their last. So the number of operations is linear in the length of the text.
"""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import product
from typing import NamedTuple, TypeAlias

from diagrammar.errors import NoValue
from diagrammar.limits import Budget
from diagrammar.semantics.finite import polynomials
from diagrammar.semantics.finite.functor import kernel_of
from diagrammar.semantics.finite.inference import normalised
from diagrammar.semantics.finite.polynomials import Entry
from diagrammar.semantics.finite.table import ARBITRARY, Table, check_entries, finite, size
from diagrammar.semantics.groups import connected
from diagrammar.semantics.narrative.circuits import Circuit, Event, Noun, Update

STEPS = 20_000_000

State: TypeAlias = tuple[int, ...]
"""For each noun that is held, the position of its value."""
Weights: TypeAlias = dict[State, Entry]


class _Transition(NamedTuple):
    """An update's non-zero entries, over one denominator."""

    rows: dict[State, list[tuple[State, Entry]]]
    denominator: Entry


class _Stage(NamedTuple):
    """One event in a pass. `reads` are places in the state before, and `keeps` are places in that
    state followed by the event's outputs."""

    sentence: int
    transition: _Transition
    reads: list[int]
    keeps: list[int]
    held: list[Noun]

    def moves(self, state: State) -> Iterator[tuple[State, Entry]]:
        for written, weight in self.transition.rows[tuple([state[at] for at in self.reads])]:
            both = state + written
            yield tuple([both[at] for at in self.keeps]), weight


class StateSpaceModel:
    """Raises `NoValue` if a noun's space is not finite, or a kernel has no table."""

    def __init__(self, circuit: Circuit) -> None:
        self.length = len(circuit.sentences)
        tables = {u: kernel_of(u.wiring) for u in dict.fromkeys(e.update for e in circuit.events)}
        self.ring = polynomials.joined(table.ring for table in tables.values())
        self._divisors = [divisor for table in tables.values() for divisor in table.divisors]
        self._transitions = {u: self._transition(u, table) for u, table in tables.items()}
        self._events = circuit.events
        self._passes: dict[tuple[Noun, ...], _Pass] = {}

    def _transition(self, update: Update, table: Table) -> _Transition:
        if table.arbitrary:
            raise NoValue(ARBITRARY)
        bottoms = [polynomials.into(self.ring, bottom) for bottom in table.denominators]
        common, outputs, rows = polynomials.lcm(bottoms), _states(update.writes), {}
        for row, state in enumerate(_states(update.reads)):
            scale = polynomials.divide(common, bottoms[row])
            entries = zip(outputs, table.weights(row), strict=True)
            rows[state] = [
                (y, polynomials.into(self.ring, x) * scale) for y, x in entries if x != 0
            ]
        return _Transition(rows, common)

    @cached_property
    def _groups(self) -> list[list[Event]]:
        return connected(self._events, lambda event: event.update.writes)

    @cached_property
    def _totals(self) -> list[_Pass]:
        return [_Pass(self._stages(events, ())) for events in self._groups]

    @cached_property
    def impossible_at(self) -> int | None:
        """The first sentence after which the text has probability 0, whatever the parameters."""
        return min(filter(None, (total.impossible_at for total in self._totals)), default=None)

    def probability(self, sentences: int) -> Table:
        """Of the first so many sentences, as a table with one entry."""
        top: Entry = 1
        bottom: Entry = 1
        for total in self._totals:
            done = total.stages_by(sentences)
            top *= polynomials.total([*total.forward[done].values()])
            bottom *= math.prod(stage.transition.denominator for stage in total.stages[:done])
        return Table((), (), [top], [bottom], tuple(self._divisors))

    def belief(self, nouns: tuple[Noun, ...], sentence: int, smoothed: bool) -> Table | None:
        """After a sentence, given the text so far or all of it. None if a noun has no state yet.

        The text that is given must be possible.
        """
        if nouns not in self._passes:
            groups = [g for g in self._groups if any({*nouns} & {*e.update.writes} for e in g)]
            # The prior of a noun that is asked about holds from the start.
            events = [
                e._replace(sentence=0) if e.is_prior and e.update.writes[0] in nouns else e
                for group in groups
                for e in group
            ]
            events.sort(key=lambda event: event.sentence)
            self._passes[nouns] = _Pass(self._stages(events, nouns))
        run = self._passes[nouns]
        done = run.stages_by(sentence)
        held = run.stages[done - 1].held if done else []
        if not {*nouns} <= {*held}:
            return None
        places, weights = [held.index(noun) for noun in nouns], dict.fromkeys(_states(nouns), 0)
        for state, weight in run.forward[done].items():
            later = run.backward[done][state] if smoothed else 1
            weights[tuple([state[at] for at in places])] += weight * later
        cod = finite(space for noun in nouns for space in noun.spaces)
        table = normalised(Table((), cod, [*weights.values()], [1], tuple(self._divisors)))
        if self.ring is not None:
            evidence = self.probability(self.length if smoothed else sentence).numerators[0]
            if not isinstance(evidence, int):
                table = replace(table, divisors=(*table.divisors, evidence))
        return replace(table, headings=tuple(noun.name for noun in nouns for _ in noun.spaces))

    def _stages(self, events: Sequence[Event], asked: tuple[Noun, ...]) -> list[_Stage]:
        last = {noun: at for at, event in enumerate(events) for noun in event.update.writes}
        stages, held = [], list[Noun]()
        for number, (sentence, update, _) in enumerate(events):
            reads = [held.index(noun) for noun in update.reads]
            places = {noun: at for at, noun in enumerate([*held, *update.writes])}
            held = [noun for noun in places if noun in asked or last[noun] > number]
            keeps = [places[noun] for noun in held]
            stages.append(_Stage(sentence, self._transitions[update], reads, keeps, held))
        return stages


class _Pass:
    """`forward[k]` weighs each state after `k` stages, and `backward[k]` the rest of the text."""

    def __init__(self, stages: list[_Stage]) -> None:
        self.stages = stages
        self._sentences = [stage.sentence for stage in stages]
        self.forward: list[Weights] = [{(): 1}]
        budget = Budget(STEPS, "following the nouns that interact")
        for stage in stages:
            after: Weights = {}
            for state, weight in self.forward[-1].items():
                cost = 4 + len(state) // 4 + _length(weight)
                for target, chance in stage.moves(state):
                    budget.spend(cost)
                    after[target] = after.get(target, 0) + weight * chance
            self.forward.append(after)

    def stages_by(self, sentence: int) -> int:
        return bisect_right(self._sentences, sentence)

    @property
    def impossible_at(self) -> int | None:
        for sentence, weights in zip(self._sentences, self.forward[1:], strict=True):
            if all(map(polynomials.vanishes, weights.values())):
                return sentence
        return None

    @cached_property
    def backward(self) -> list[Weights]:
        found: list[Weights] = [dict.fromkeys(self.forward[-1], 1)]
        for stage, states in zip(self.stages[::-1], self.forward[-2::-1], strict=True):
            later = found[-1]
            found.append({x: sum(p * later[y] for y, p in stage.moves(x)) for x in states})
        return found[::-1]


def _states(nouns: Sequence[Noun]) -> list[State]:
    sizes = [size(finite(noun.spaces)) for noun in nouns]
    check_entries(math.prod(sizes), "the joint belief")
    return [*product(*map(range, sizes))]


def _length(weight: Entry) -> int:
    """About how many steps its memory is worth."""
    return weight.bit_length() // 512 if isinstance(weight, int) else polynomials.terms(weight)
