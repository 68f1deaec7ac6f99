"""A system in time: its exact `behaviour`, and one run by `simulate`. Both are tables and plots."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from diagrammar.basis import Basis, Oracle
from diagrammar.diagrams.boxes import Box
from diagrammar.diagrams.spaces import FiniteSpace, RealSpace, Space
from diagrammar.diagrams.terms import Generator
from diagrammar.display import Display, Pictured
from diagrammar.elaboration.context import Context
from diagrammar.errors import InputError, LimitError
from diagrammar.formats.spreadsheets import csv_text
from diagrammar.grammar import syntax
from diagrammar.numbers.domains import require
from diagrammar.numbers.exact import Formula
from diagrammar.numbers.text import source_text
from diagrammar.numbers.values import from_sympy, to_sympy
from diagrammar.semantics.continuous.kernel import body_of
from diagrammar.semantics.continuous.laws import Vector
from diagrammar.semantics.continuous.values import bound
from diagrammar.semantics.continuous.variables import width
from diagrammar.semantics.dynamics import behaviour as exact
from diagrammar.semantics.dynamics import inference, runs
from diagrammar.semantics.dynamics.arrays import Array, as_float
from diagrammar.semantics.dynamics.circuits import RATE
from diagrammar.semantics.dynamics.clamped import Clamped
from diagrammar.semantics.dynamics.systems import (
    Ports,
    Program,
    by_port,
    coordinate_names,
    distinct,
    stateless,
)
from diagrammar.semantics.finite.table import Table, check_entries
from diagrammar.tables import Cell, tabulated
from diagrammar.topics.dynamics.oracles import oracle_of
from diagrammar.topics.dynamics.printing import SHOWN_COLUMNS, SHOWN_ROWS, brief_value
from diagrammar.topics.dynamics.rest import start_of
from diagrammar.topics.dynamics.settings import Settings, missing

if TYPE_CHECKING:
    from diagrammar.render.figure import Figure
    from diagrammar.render.options import Options

EXACT_STEPS = 10_000


class Column(NamedTuple):
    """Exact numbers or floats, by time. In a finite `space` they are positions."""

    name: str
    values: Sequence[Formula | float]
    space: Space | None = None
    variances: Sequence[Formula] | None = None


class Timed(Pictured, ABC):
    """Columns against time."""

    note = ""

    @abstractmethod
    def columns(self) -> list[Column]: ...

    def _table(self) -> Iterator[Column]:
        for column in self.columns():
            yield column
            if column.variances:
                yield Column(column.name.replace("mean", "variance", 1), column.variances)

    def csv(self) -> str:
        """Exact numbers are written as the nearest floats."""
        columns = list(self._table())
        cells = ([_plain(x, column.space) for x in column.values] for column in columns)
        rows = zip(range(len(columns[0].values)), *cells, strict=True)
        return csv_text([distinct(["t", *(column.name for column in columns)]), *rows])

    def display(self) -> Display:
        columns, notes = list(self._table()), [self.note] * bool(self.note)
        if len(columns) > SHOWN_COLUMNS:
            notes.append(f"{len(columns) - SHOWN_COLUMNS:,} more columns are not shown")
        columns, count = columns[:SHOWN_COLUMNS], len(columns[0].values)
        rows: list[list[Cell] | None] = []
        for time in (
            range(count) if count <= SHOWN_ROWS else [*range(SHOWN_ROWS - 2), -1, count - 1]
        ):
            cells = (_shown(column.values[time], column.space) for column in columns)
            rows.append([str(time), *cells] if time >= 0 else None)
        return tabulated(["t", *(column.name for column in columns)], rows, 1, notes)

    def figure(self, options: Options) -> Figure:
        from diagrammar.render.circuits import Track, time_figure

        def floats(values: Sequence[Formula | float]) -> list[float]:
            return [x if isinstance(x, float | int) else as_float(x) for x in values]

        tracks = [
            Track(name, floats(values), getattr(space, "values", ()), floats(variances or ()))
            for name, values, space, variances in self.columns()
        ]
        return time_figure(tracks, options)

    def __repr__(self) -> str:
        return self.display().text


def _plain(value: Formula | float, space: Space | None) -> object:
    if isinstance(space, FiniteSpace):
        return space.values[int(value)]
    if not isinstance(value, float | int):
        return source_text(value) if value.free_symbols or value.is_Integer else as_float(value)
    whole = isinstance(space, RealSpace) and space.integer and math.isfinite(value)
    return int(value) if whole else float(value)


def _shown(value: Formula | float, space: Space | None) -> Cell:
    if isinstance(space, FiniteSpace):
        return brief_value(space.values[int(value)])
    return f"{value:.6g}" if isinstance(value, float | int) else brief_value(value)


@dataclass(frozen=True, eq=False, repr=False)
class Run(Timed):
    """`array` has a row for each time, and a column for each coordinate of `ports`."""

    ports: Ports
    array: Array
    note: str = ""
    sort = "a simulation"

    def columns(self) -> list[Column]:
        spaces = [space for _, space in self.ports for _ in range(width(space))]
        return [*map(Column, coordinate_names(self.ports), self.array.T, spaces)]

    def attribute(self, name: str) -> object:
        hint = f"`behaviour(…).{name}` and `settle(…).{name}` are exact"
        raise InputError("a simulation is in floating point, so no claim rests on it", hint=hint)


@dataclass(frozen=True, eq=False, repr=False)
class Orbit(Timed):
    """A real, deterministic system's values."""

    ports: Ports
    rows: Sequence[Vector]
    sort = "a behaviour"

    def columns(self) -> list[Column]:
        return [*map(Column, coordinate_names(self.ports), zip(*self.rows, strict=True))]

    def attribute(self, name: str) -> object:
        if name not in (spaces := dict(self.ports)):
            raise missing(name, [*spaces], "state or output")
        return bound(by_port(self.ports, self.rows[-1])[name], spaces[name])


@dataclass(frozen=True, eq=False, repr=False)
class Laws(Timed):
    """Each wire's distribution at each time."""

    ports: Ports
    rows: Sequence[Sequence[Box]]
    sort = "a behaviour"

    def columns(self) -> list[Column]:
        found: list[Column] = []
        for port, boxes in zip(self.ports, zip(*self.rows, strict=True), strict=True):
            name, space = port
            if isinstance(space, FiniteSpace):
                rows = [box.body.row(0) for box in boxes if isinstance(box.body, Table)]
                if all(1 in row for row in rows):
                    found.append(Column(name, [row.index(1) for row in rows], space))
                    continue
                for value, chances in zip(space.values, zip(*rows, strict=True), strict=True):
                    found.append(Column(f"P({name} = {value})", [*map(to_sympy, chances)]))
                continue
            laws = [body_of(box).cases[0] for box in boxes]
            for place, word in enumerate(coordinate_names([port])):
                means = [law.expectation(place) for law in laws]
                pairs = zip(laws, means, strict=True)
                spreads = [
                    (law.expectation(place, place) - mean**2).expand() for law, mean in pairs
                ]
                found.append(Column(f"mean({word})", means, None, spreads))
        return found

    def attribute(self, name: str) -> object:
        names = [port.name for port in self.ports]
        if name not in names:
            raise missing(name, names, "state or output")
        return Generator(self.rows[-1][names.index(name)])


def _by_time(inputs: Mapping[str, Sequence[Vector]], steps: int) -> list[list[Vector]]:
    return [[values[time] for values in inputs.values()] for time in range(steps + 1)]


def _prepared(settings: Settings, inputs: Mapping[str, Sequence[Vector]]) -> tuple[Vector, Formula]:
    """A circuit's start under its first inputs, and its rate."""
    own, first = settings.clamped, tuple(x for values in inputs.values() for x in values[0])
    start = own.start(first, settings.start)
    if settings.rate is not RATE:
        return start, settings.rate
    last = tuple(x for values in inputs.values() for x in values[-1])
    return start, min(
        (inference.picked_rate(own, given, start) for given in {first, last}), key=float
    )


def _check_states(settings: Settings) -> None:
    own = settings.subject
    if not own.states and (isinstance(own, Clamped) or not exact.shown_outputs(own)):
        raise InputError("there is no state to follow", settings.node)


def behaviour(ctx: Context, call: syntax.Call) -> Timed:
    settings = Settings(ctx, call, "steps", "start", "rate")
    _check_states(settings)
    own = settings.subject
    steps, inputs = settings.timetable(own.inputs)
    if steps > EXACT_STEPS:
        raise LimitError(
            f"an exact behaviour has at most {EXACT_STEPS:,} steps", hint="use `simulate`"
        )
    times = _by_time(inputs, steps)
    flat = [tuple(x for value in given for x in value) for given in times]
    if isinstance(own, Clamped):
        start, rate = _prepared(settings, inputs)
        program = own.program(rate)._replace(outputs=())
        if settings.rate is RATE:
            ctx.remarks.append(f"the rate {rate} was picked for this run")
        return _orbit(ctx, own.states, program, start, flat)
    shown, first = exact.shown_outputs(own), own.started(settings.start)
    ports = own.states + tuple(shown.values())
    if own.program and stateless(first).program:
        program = own.program._replace(outputs=_picked(own.outputs, own.program.outputs, shown))
        return _orbit(ctx, ports, program, start_of(settings), flat)
    basis = Basis.EXACT_ARITHMETIC if own.finite else Basis.COMPUTER_ALGEBRA
    ctx.oracles.append(Oracle("the distribution at each time", basis))
    return Laws(ports, list(exact.marginals(own, first.wiring, times)))


def _orbit(
    ctx: Context, ports: Ports, program: Program, start: Vector, inputs: Sequence[Vector]
) -> Orbit:
    rows, divisors = exact.orbit(program, start, inputs, coordinate_names(ports))
    for divisor in divisors:
        require(from_sympy(divisor), "!=", "the run divides by zero", ctx.conditions)
    ctx.oracles.append(oracle_of("the run of the system", rows[-1]))
    return Orbit(ports, rows)


def _picked(
    ports: Ports, coordinates: Sequence[int], places: Mapping[int, object]
) -> tuple[int, ...]:
    rest = iter(coordinates)
    groups = [tuple(islice(rest, width(space))) for _, space in ports]
    return tuple(x for place in places for x in groups[place])


def simulate(ctx: Context, call: syntax.Call) -> Run:
    settings = Settings(ctx, call, "steps", "start", "rate", "seed")
    _check_states(settings)
    own, seed = settings.subject, settings.whole("seed") or 0
    steps, inputs = settings.timetable(own.inputs)
    check_entries((steps + 1) * sum(width(x.space) for x in own.inputs + own.states), "the run")
    columns = [np.empty((steps + 1, 0))]
    for name, space in own.inputs:
        floats = {
            id(x): runs.floats_of(x, space) for x in {id(x): x for x in inputs[name]}.values()
        }
        columns.append(np.array([floats[id(x)] for x in inputs[name]], float))
    given = np.hstack(columns)
    varying = tuple(
        port for port, x in zip(own.inputs, columns[1:], strict=True) if (x != x[0]).any()
    )
    front = [x for x in columns[1:] if (x != x[0]).any()]
    if isinstance(own, Clamped):
        start, rate = _prepared(settings, inputs)
        array = runs.run_program(
            own.program(rate)._replace(outputs=()), given, [*map(as_float, start)]
        )
        ports, note = own.states, f"at the rate {brief_value(rate).text}"
    else:
        array, shown = (
            runs.run(own, given, own.started(settings.start).wiring, seed),
            exact.shown_outputs(own),
        )
        held = sum(width(space) for _, space in own.states)
        array = array[:, [*range(held), *_picked(own.outputs, range(held, array.shape[1]), shown)]]
        ports, note = own.states + tuple(shown.values()), ""
    if not (finite := np.isfinite(array).all(axis=1)).all():
        lost = f"from step {finite.argmin()} a value is too large, or undefined"
        note = f"{note}; {lost}" if note else lost
    return Run(varying + ports, np.hstack([*front, array]), note)
