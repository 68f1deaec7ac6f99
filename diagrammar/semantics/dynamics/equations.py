"""A real, deterministic system as update equations in the names of its inputs and states."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from diagrammar.diagrams.spaces import RealSpace
from diagrammar.semantics.continuous.laws import Vector
from diagrammar.semantics.continuous.variables import coordinates
from diagrammar.semantics.dynamics.algebras import FORMULAS
from diagrammar.semantics.dynamics.maps import Map
from diagrammar.semantics.dynamics.systems import Port, System, by_port, flat, on_tape
from diagrammar.semantics.dynamics.tapes import Tape


class Equations(NamedTuple):
    """`symbols` has those of the inputs, the states and the named wires that are `defined`."""

    symbols: dict[Port, Vector]
    defined: dict[Port, Vector]
    nexts: dict[Port, Vector]
    outputs: list[Vector]


def inner_wires(system: System) -> dict[str, int]:
    """The named wires that are worked out on the way to the next state."""
    step = system.step
    single = {wires[0]: name for name, wires in step.names.items() if len(wires) == 1}
    return {single[wire]: wire for wire in sorted(single) if wire in step.producers}


def symbols_for(port: Port) -> Vector:
    assert isinstance(port.space, RealSpace)
    return coordinates(port.name, port.space)


def equations(system: System, kept: Iterable[str] = ()) -> Equations | None:
    """The inner wires that are `kept` stay as symbols. None unless it is real and deterministic."""
    step, tape, inner = system.step, Tape(), inner_wires(system)
    cut = {Port(name, step.spaces[inner[name]]): inner[name] for name in kept}
    if (found := on_tape(step, tape, [*cut.values()])) is None:
        return None
    slots, values = found
    sources = dict(zip(system.inputs + system.states, step.inputs, strict=True)) | cut
    symbols = {port: symbols_for(port) for port in sources}
    results = flat(values, cut.values()) + flat(slots, step.outputs)
    point = [x for vector in symbols.values() for x in vector]
    formulas = iter(Map(tape, {}, flat(slots, sources.values()), results).values(point, FORMULAS))

    def taken(ports: Iterable[Port]) -> Mapping[Port, Vector]:
        return {port: by_port([port], formulas)[port.name] for port in ports}

    defined, nexts = dict(taken(cut)), dict(taken(system.states))
    return Equations(symbols, defined, nexts, [taken([port])[port] for port in system.outputs])
