"""`settle` and `stable`: where a system comes to rest, or why there is no one such place."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import sympy

from diagrammar.diagrams.spaces import RealSpace
from diagrammar.display import Display, Pictured
from diagrammar.document.context import Context
from diagrammar.document.continuous.points import bound
from diagrammar.document.dynamics.printing import Cell, brief_value, tabulated
from diagrammar.document.dynamics.settings import Settings, missing
from diagrammar.document.equations.claims import conditions_of
from diagrammar.errors import InputError, NoValue
from diagrammar.grammar import syntax
from diagrammar.semantics.continuous.laws import Vector
from diagrammar.semantics.continuous.variables import ZERO, Expr
from diagrammar.semantics.dynamics import inference, settling, steady
from diagrammar.semantics.dynamics.circuits import RATE
from diagrammar.semantics.dynamics.clamped import Clamped
from diagrammar.semantics.dynamics.maps import Map
from diagrammar.semantics.dynamics.settling import FixedPoint, Rest
from diagrammar.semantics.dynamics.systems import Ports, by_port, coordinate_names, stateless
from diagrammar.semantics.finite.functor import kernel_of
from diagrammar.semantics.scalars.values import from_sympy
from diagrammar.verdict import Basis, Truth, Verdict, unknown

_LISTED = 4
_SHOWN = 8
_SYMBOLIC_STATES = 4
_KINDS = {True: "stable", False: "not stable", None: "stability not decided"}


class Place(NamedTuple):
    point: Vector
    kind: str


@dataclass(frozen=True, eq=False, repr=False)
class Settled(Pictured):
    """All the fixed points that were found. `chosen` is the answer, or `fault` says why none is."""

    ports: Ports
    places: Sequence[Place]
    chosen: Vector | None
    fault: str
    found: FixedPoint | None = None
    rate: Callable[[], Expr] | None = None
    complete: bool = True
    remark: str = ""

    @property
    def point(self) -> FixedPoint:
        if self.found is None:
            raise NoValue(self.fault)
        return self.found

    def attribute(self, name: str) -> object:
        spaces = dict(self.ports)
        if name not in spaces and not (name == "rate" and self.rate):
            raise missing(name, [*spaces], "state")
        if self.chosen is None:
            raise NoValue(self.fault)
        if name not in spaces and self.rate:
            return from_sympy(self.rate())
        return bound(by_port(self.ports, self.chosen)[name], spaces[name])

    def display(self) -> Display:
        notes = [note for note in (self.fault, self.remark) if note]
        places, names = self.places[:_SHOWN], coordinate_names(self.ports)
        if len(self.places) > _SHOWN:
            notes.append(f"{len(self.places) - _SHOWN:,} more are not shown")
        if self.rate and self.chosen and not any(x.free_symbols for x in self.chosen):
            try:
                notes.append(f"at the rate {brief_value(self.rate()).text}")
            except NoValue:
                notes.append("at any rate that is small enough")
        if places and not self.complete:
            notes.append("no other fixed point was found")
        header: list[Cell] = [
            "state",
            *(x.kind + ", reached" * (x.point is self.chosen) for x in places),
        ]
        rows: list[list[Cell]] = [
            [name, *(brief_value(x.point[at]) for x in places)] for at, name in enumerate(names)
        ]
        return tabulated([header, *rows] if places else [], notes)

    def __repr__(self) -> str:
        return self.display().text


def settle(ctx: Context, call: syntax.Call) -> Settled:
    result = settled(Settings(ctx, call, "start", "rate"))
    formulas = (x for x in result.chosen or () if not isinstance(x, str) and x.free_symbols)
    ctx.conditions += [bottom for x in formulas if (bottom := sympy.denom(x)).free_symbols]
    return result


def settled(settings: Settings) -> Settled:
    own = settings.subject
    if not isinstance(own, Clamped):
        return _finite(settings) if own.finite else _answer(settings, _of_system(settings), True)
    _check_free(own)
    inputs, start = settings.flat_inputs, settings.start
    rest, used = inference.settle(own, inputs, start, settings.rate)

    def rate() -> Expr:
        assert rest.reached
        return inference.stable_rate(own, inputs, start, rest.reached) if used is RATE else used

    return _answer(settings, rest, bool(start), rate)


def minimum(settings: Settings) -> Settled:
    """Where a circuit that descends its free energy settles, at a small rate."""
    _check_free(settings.clamped)
    rest = inference.minima(settings.clamped, settings.flat_inputs, settings.start)
    return _answer(settings, rest, bool(settings.start))


def _check_free(own: Clamped) -> None:
    if not own.free:
        raise InputError("every unit is clamped, so nothing is left to settle")


def _of_system(settings: Settings) -> Rest:
    system, program = settings.system, settings.program
    if not system.states:
        raise InputError(f"`{system.name}` has no state to settle", settings.node)
    if any(isinstance(space, RealSpace) and space.integer for _, space in system.states):
        raise NoValue("fixed points are found among real numbers, not whole ones")
    update = program.update(settings.flat_inputs)
    return settling.rest_of_update(
        update, system.states, () if update.affine else start_of(settings)
    )


def start_of(settings: Settings) -> Vector:
    """The one point at which a real, deterministic system starts."""
    if isinstance(settings.subject, Clamped):
        return settings.subject.start(settings.flat_inputs, settings.start)
    program = stateless(settings.system.started(settings.start)).program
    if program is None:
        raise InputError("the start is random", hint="give one: `start = {x: 0}`")
    return tuple(program._replace(nexts=program.outputs).update(()).exactly(()))


def _answer(
    settings: Settings, rest: Rest, started: bool, rate: Callable[[], Expr] | None = None
) -> Settled:
    """Without a start of the user's own, a rival fixed point leaves the answer open.

    That is, unless the run from the predictions ends where the free energy is least.
    """
    own = settings.subject
    ports = own.free if isinstance(own, Clamped) else own.states
    found, fault = rest.reached, f"no fixed point is reached: {rest.fault}" * bool(rest.fault)
    rivals = [point for point in rest.points if point.stable is not False]
    several = ""
    if len(rivals) > 1:
        values = ", ".join(brief_value(point.point[0]).text for point in rivals[:_LISTED])
        several = (
            f"there are several stable fixed points, with {coordinate_names(ports)[0]} at {values}"
            f"{', …' * (len(rivals) > _LISTED)}"
        )
        if found and started:
            several += "; the start decides"
        elif (
            found
            and isinstance(own, Clamped)
            and own.circuit.descends
            and inference.is_lowest(own, settings.flat_inputs, found, rest)
        ):
            several += "; the one that is reached has the least free energy"
        else:
            choice = f"choose one with `start = {{{ports[0].name}: …}}`"
            found, fault, several = None, "; ".join(filter(None, (fault, several, choice))), ""
        if several:
            settings.ctx.remarks.append(several)
    kinds = {point: _KINDS[point.stable] for point in rest.points}
    if found and found.stable is None:
        if (verdict := _for_all_parameters(settings.ctx, rest.update)).truth is Truth.TRUE:
            kinds[found] = _KINDS[True]
        else:
            found, fault = None, f"the fixed point need not be stable: {verdict.reason}"
    places = [Place(point.point, kind) for point, kind in kinds.items()]
    chosen = found.point if found else None
    return Settled(ports, places, chosen, fault, found, rate, rest.complete, several)


def _finite(settings: Settings) -> Settled:
    system = settings.system
    following = steady.successors(system, settings.inputs)
    fixed = {at: steady.state_at(system, at) for at, after in enumerate(following) if at == after}
    places = [Place(point, "steady") for point in fixed.values()]
    firsts: Sequence[int] = range(len(following))
    if system.start or settings.start:
        weights = kernel_of(system.started(settings.start).wiring).weights(0)
        firsts = [at for at, weight in enumerate(weights) if weight != 0]
    ends, periods, fate = set(), set(), dict[int, tuple[int, int]]()
    for position in firsts:
        path: dict[int, int] = {}
        while position not in path and position not in fate:
            path[position], position = len(path), following[position]
        end = fate.get(position) or (position, len(path) - path[position])
        fate.update(dict.fromkeys(path, end))
        ends.add(end[0])
        periods.add(end[1])
    if periods != {1}:
        fault = f"no fixed point is reached: the run goes round a cycle of {max(periods)} states"
        return Settled(system.states, places, None, fault)
    if len(ends) > 1:
        return Settled(
            system.states, places, None, "there are several fixed points, and the start decides"
        )
    return Settled(system.states, places, fixed[ends.pop()], "")


def stable(ctx: Context, call: syntax.Call) -> Verdict:
    settings = Settings(ctx, call, "start", "rate")
    own = settings.subject
    if not isinstance(own, Clamped):
        rest = _of_system(settings)
        verdict, update = _only(rest).stable, rest.update
    elif settings.rate is RATE:
        raise InputError("a circuit's stability depends on its rate", hint="add `rate = …`")
    elif own.circuit.descends:
        point = minimum(settings).point
        verdict = inference.stable_at(own, settings.flat_inputs, settings.rate, point)
        update = own.update(settings.flat_inputs, settings.rate)
    else:
        _check_free(own)
        rest, _ = inference.settle(own, settings.flat_inputs, settings.start, settings.rate)
        verdict, update = _only(rest).stable, rest.update
    if verdict is None:
        return _for_all_parameters(ctx, update)
    reason = "every eigenvalue of the Jacobian at the fixed point is inside the unit circle"
    denial = "an eigenvalue of the Jacobian at the fixed point is not inside the unit circle"
    truth = Truth.TRUE if verdict else Truth.FALSE
    return Verdict(truth, reason if verdict else denial, Basis.INTERVAL_ARITHMETIC)


def _for_all_parameters(ctx: Context, update: Map | None) -> Verdict:
    """Schur and Cohn's test, on a small linear system."""
    if update is None or not update.affine or len(update.variables) > _SYMBOLIC_STATES:
        return unknown("the Jacobian is too large, or has an eigenvalue too near the unit circle")
    conditions, slope = conditions_of(ctx), update.jacobian([ZERO] * len(update.variables))
    terms = sympy.Matrix(slope).charpoly(sympy.Dummy()).all_coeffs()
    while len(terms) > 1:
        top, last = terms[0], terms[-1]
        verdict = conditions.compare(sympy.expand(top**2 - last**2), ">", ZERO)
        if verdict.truth is not Truth.TRUE:
            about = "an eigenvalue of the Jacobian can leave the inside of the unit circle"
            point = verdict.certificate if isinstance(verdict.certificate, dict) else {}
            place = ", ".join(f"{x.name} = {brief_value(value).text}" for x, value in point.items())
            return replace(verdict, reason=f"{about}, at {place}") if place else verdict
        pairs = zip(terms[:-1], reversed(terms), strict=False)
        terms = [sympy.expand(top * x - last * y) for x, y in pairs]
    return Verdict(Truth.TRUE, "it passes Schur and Cohn's test", Basis.COMPUTER_ALGEBRA)


def _only(rest: Rest) -> FixedPoint:
    """The fixed point that is reached, or else the only one."""
    if rest.reached is None and len(rest.points) != 1:
        raise NoValue(f"{len(rest.points)} fixed points were found, and {rest.fault}")
    return rest.reached or rest.points[0]
