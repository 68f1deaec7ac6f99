"""Two systems are equal when some pairing of their states makes their steps the same kernel.

The start is no part of it. Pairings are tried by name first, and each is decided exactly.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import islice
from math import ceil

from flint import arb

from diagrammar.basis import Basis
from diagrammar.diagrams.spaces import RealSpace, product_text
from diagrammar.diagrams.terms import Wired
from diagrammar.errors import InputError, NoValue
from diagrammar.limits import Budget
from diagrammar.numbers.parameters import range_of
from diagrammar.numbers.ranges import Interval
from diagrammar.numbers.values import Undefined, to_sympy
from diagrammar.prover.equations.decide import decide_equal
from diagrammar.prover.equations.problems import Conditions
from diagrammar.semantics.continuous.kernel import body_of
from diagrammar.semantics.continuous.simplifying import surely_equal
from diagrammar.semantics.continuous.variables import ZERO, Expr, ends
from diagrammar.semantics.dynamics.algebras import Balls
from diagrammar.semantics.dynamics.equations import symbols_for
from diagrammar.semantics.dynamics.maps import Map
from diagrammar.semantics.dynamics.systems import (
    Program,
    System,
    by_port,
    coordinate_names,
    spaces_of,
)
from diagrammar.semantics.finite.table import Table
from diagrammar.verdict import Truth, Verdict, unconverted, unknown

PAIRINGS = 120
_WITNESSES = 3


def equal(left: System, right: System, conditions: Conditions) -> Verdict:
    types = [(spaces_of(side.inputs), spaces_of(side.outputs)) for side in (left, right)]
    if types[0] != types[1]:
        one, other = (" -> ".join(map(product_text, pair)) for pair in types)
        message = f"the sides do not match: `{left.name}` is {one}, but `{right.name}` is {other}"
        raise InputError(message, hint="both need the same inputs and outputs")
    if sorted(map(id, spaces_of(left.states))) != sorted(map(id, spaces_of(right.states))):
        one, other = (product_text(spaces_of(side.states)) for side in (left, right))
        return unconverted(
            Truth.FALSE, f"the states are in {one} and in {other}", Basis.EXHAUSTED_SEARCH
        )
    plain = conditions.within is None and not conditions.given and not conditions.nonzero
    verdicts = _verdicts(left, right, conditions, {} if plain else None)
    verdict = _best(verdicts)
    if verdict.truth is not Truth.FALSE or len({*spaces_of(left.states)}) == len(left.states):
        return verdict
    # Each pairing may fail at its own values of the parameters, while at each value one works.
    if not verdicts or not (parameters := _parameters(left) | _parameters(right)):
        return verdict
    sample = {x: _sample(x) for x in sorted(parameters, key=str)}
    failures = [x.certificate for x in verdicts[:_WITNESSES] if isinstance(x.certificate, dict)]
    for failure in [*failures, {}]:
        point = {x: to_sympy(failure.get(x, value)) for x, value in sample.items()}
        fixed = [(x, "==", value) for x, value in point.items()]
        there = replace(conditions, given=(*conditions.given, *fixed))
        with suppress(Undefined):
            if there.compare(ZERO, "==", ZERO).truth is not Truth.TRUE:
                continue
            pruning = point if conditions.within is None else None
            if (verdict := _best(_verdicts(left, right, there, pruning))).truth is Truth.FALSE:
                return verdict
    return unknown("no one pairing of the states works at every value of the parameters")


def _verdicts(
    left: System, right: System, conditions: Conditions, point: Mapping[Expr, Expr] | None
) -> list[Verdict]:
    """One for each pairing, up to the first that works. Those that fail at `point` are left out."""
    verdicts = []
    for pairing in islice(_pairings(_partners(left, right, point)), PAIRINGS + 1):
        verdicts.append(_paired(left, right, pairing, conditions))
        if verdicts[-1].truth is Truth.TRUE:
            break
    return verdicts


def _best(verdicts: Sequence[Verdict]) -> Verdict:
    if verdicts and verdicts[-1].truth is Truth.TRUE:
        return verdicts[-1]
    if not verdicts:
        reason = "when all states have one value, the two sides move them to different values"
        return unconverted(Truth.FALSE, reason, Basis.INTERVAL_ARITHMETIC)
    if len(verdicts) > PAIRINGS:
        return unknown(f"{PAIRINGS} pairings of the states were tried; give partners the same name")
    first = next((x for x in verdicts if x.truth is Truth.UNKNOWN), verdicts[0])
    others = "; no other pairing of the states does better" * (len(verdicts) > 1)
    return replace(first, reason=first.reason + others)


def _partners(left: System, right: System, point: Mapping[Expr, Expr] | None) -> list[list[int]]:
    """For each state on the left, those on the right that it may be."""
    ours, theirs = (None if point is None else _moves(side, point) for side in (left, right))

    def fits(one: int, other: int) -> bool:
        if left.states[one].space is not right.states[other].space:
            return False
        return not (ours and theirs) or not any(map(lambda a, b: a != b, ours[one], theirs[other]))

    places = range(len(left.states))
    return [
        sorted(
            (other for other in places if fits(one, other)),
            key=lambda other: (right.states[other].name != left.states[one].name, other != one),
        )
        for one in places
    ]


class _Sampled(Balls):
    """Each parameter has its value in `point`, or else one in its range."""

    def __init__(self, point: Mapping[Expr, Expr]) -> None:
        self._point = point

    def number(self, constant: Expr) -> arb:
        point = {x: self._point.get(x, _sample(x)) for x in constant.free_symbols}
        return super().number(constant.xreplace(point))


def _sample(parameter: Expr) -> Expr:
    return _inside(range_of(parameter), bool(parameter.is_integer), 0)


def _parameters(system: System) -> set[Expr]:
    boxes = {node.box for node in system.step.nodes if node.box.body is not None}
    bodies = (body_of(x) for x in boxes if not isinstance(x.body, Table) or x.body.ring is not None)
    return {x for body in bodies for law in body.cases for x in law.symbols - {*body.inputs}}


def _inside(interval: Interval, integer: bool, place: int) -> Expr:
    low, high = ends(interval)
    share = to_sympy(Fraction(3 + place, 7 + 2 * place))
    if integer:
        whole = ceil(low) if low.is_finite else min(high // 1 - 1, 1) if high.is_finite else 1
        return to_sympy(int(whole) + int(whole == low and not interval.low_closed))
    if low.is_finite and high.is_finite:
        return low + share * (high - low)
    return low + share if low.is_finite else high - share if high.is_finite else share


def _moves(system: System, parameters: Mapping[Expr, Expr]) -> list[Sequence[arb]] | None:
    """Each state's next value at a point that no renaming of the states changes."""
    if system.program is None:
        return None
    algebra = _Sampled(parameters)
    sides = [*enumerate(system.inputs, 1), *((0, x) for x in system.states)]
    point = [
        algebra.number(_inside(space.range, space.integer, 3 * shift + place))
        for shift, (_, space) in sides
        if isinstance(space, RealSpace)
        for place in range(space.dimension)
    ]
    try:
        return [*by_port(system.states, _step(system.program).values(point, algebra)).values()]
    except NoValue:
        return None


def _step(program: Program) -> Map:
    return Map(program.tape, {}, program.inputs + program.states, program.nexts + program.outputs)


def _pairings(partners: Sequence[Sequence[int]]) -> Iterator[list[int]]:
    budget = Budget(1_000_000, "the search for a pairing of states")
    if not all(partners):
        return
    chosen: dict[int, None] = {}
    options: list[Iterator[int]] = []
    while True:
        if len(chosen) == len(partners):
            yield list(chosen)
        else:
            options.append(iter(partners[len(chosen)]))
        while options:
            budget.spend()
            if len(chosen) == len(options):
                chosen.popitem()
            if (other := next((x for x in options[-1] if x not in chosen), None)) is not None:
                chosen[other] = None
                break
            options.pop()
        if not options:
            return


def _paired(left: System, right: System, pairing: Sequence[int], conditions: Conditions) -> Verdict:
    given = right.step.inputs[: len(right.inputs)]
    step = replace(
        right.step,
        inputs=(*given, *(right.now[other] for other in pairing)),
        outputs=(*(right.nexts[other] for other in pairing), *right.results),
    )
    other = replace(right, states=left.states, step=step)
    if left.program is None or other.program is None:
        return decide_equal(Wired(left.step), Wired(step), conditions)
    symbols = [x for port in left.inputs + left.states for x in symbols_for(port)]
    ours, theirs = (_step(program).values(symbols) for program in (left.program, other.program))
    names = [f"the next {name}" for name in coordinate_names(left.states)]
    names += [f"the output {name}" for name in coordinate_names(left.outputs)]
    doubt = None
    for name, one, two in zip(names, ours, theirs, strict=True):
        if not surely_equal(one, two):
            verdict = conditions.compare(one, "==", two)
            if verdict.truth is Truth.FALSE:
                return replace(verdict, reason=f"{name} differs: {verdict.reason}")
            if verdict.truth is Truth.UNKNOWN:
                doubt = unknown(f"{name} could not be compared: {verdict.reason}")
    same = unconverted(Truth.TRUE, "the update equations and outputs agree", Basis.COMPUTER_ALGEBRA)
    return same if doubt is None else doubt
