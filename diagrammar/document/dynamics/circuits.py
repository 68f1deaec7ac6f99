"""`circuit(m)`, with its free energy, its critical rate and its recognition model."""

from __future__ import annotations

from diagrammar.diagrams.boxes import Box, Kind
from diagrammar.diagrams.spaces import Scalar, Space
from diagrammar.diagrams.terms import Generator, Term, Wired
from diagrammar.diagrams.wiring import Wiring, WiringBuilder
from diagrammar.document.arguments import split_arguments
from diagrammar.document.context import Context
from diagrammar.document.diagrams.boxes import body_of
from diagrammar.document.dynamics import rest
from diagrammar.document.dynamics.settings import Settings, named_in, rate_in, table_in
from diagrammar.document.dynamics.values import Dynamic, circuit_in, name_of
from diagrammar.errors import InputError, LimitError
from diagrammar.grammar import syntax
from diagrammar.semantics.continuous.chains import Power
from diagrammar.semantics.continuous.kernel import normal_box
from diagrammar.semantics.continuous.variables import signs
from diagrammar.semantics.dynamics import circuits, clamped, inference
from diagrammar.semantics.dynamics.equations import symbols_for
from diagrammar.semantics.dynamics.systems import spaces_of, stateless
from diagrammar.semantics.scalars.values import from_sympy

LEVELS = 100_000

_ANSWERS = {"yes": True, "true": True, "1": True, "no": False, "false": False, "0": False}


def circuit(ctx: Context, call: syntax.Call) -> Dynamic:
    (node,), named = split_arguments(call, 1, 1, ("rate", "lag", "transitions"))
    rate = rate_in(ctx, named["rate"]) if "rate" in named else circuits.RATE
    if (lag := _ANSWERS.get(named["lag"].text if "lag" in named else "no")) is None:
        raise InputError("`lag` is yes or no", named["lag"])
    term = Wired(_written_out(ctx.diagram(node).wiring))
    made = circuits.circuit(name_of(call), term, rate, lag)
    if "transitions" in named:
        written = table_in(named["transitions"], [*made.wires], "unit", "`{x: fun x. x/2}`")
        moves = {
            name: _transition(ctx, value, made.model.spaces[made.wires[name]])
            for name, value in written.items()
        }
        made = circuits.circuit(made.name, term, rate, lag, moves)
    volumes = (level.determinant for _, level, units in made.levels if units)
    ctx.conditions += [volume for volume in volumes if 0 in signs(volume)]
    return Dynamic(made)


def _written_out(wiring: Wiring) -> Wiring:
    """With each long power, which is one kernel, as `k ; k ; …` again."""
    if not any(isinstance(node.box.body, Power) for node in wiring.nodes):
        return wiring
    builder = WiringBuilder(wiring.spaces_of(wiring.inputs))
    here = dict(zip(wiring.inputs, builder.inputs, strict=True))
    for box, read, written in wiring.nodes:
        wires = tuple(here[wire] for wire in read)
        if not isinstance(box.body, Power):
            wires = builder.add(box, wires)
        elif box.body.steps is None:
            hint = "to keep its levels, take a whole power, after any `subs`"
            raise InputError(f"`{box.name}` has been merged into one kernel", hint=hint)
        else:
            step, times = _written_out(box.body.steps[0]), box.body.steps[1]
            if len(builder.nodes) + times * max(len(step.nodes), 1) > LEVELS:
                raise LimitError(f"the power passes a circuit's limit of {LEVELS:,} levels")
            for _ in range(times):
                wires = builder.splice(step, wires)
        here.update(zip(written, wires, strict=True))
    names = {name: tuple(here[wire] for wire in wires) for name, wires in wiring.names.items()}
    return builder.finish(tuple(here[wire] for wire in wiring.outputs), names)


def _transition(ctx: Context, node: syntax.Expr, space: Space) -> Term:
    wire = (space,)
    if isinstance(term := ctx.evaluate(node), Term):
        if (term.dom, term.cod) != (wire, wire) or stateless(term).program is None:
            raise InputError(f"a transition here is a function {space} -> {space}", node)
        return term
    body = body_of(ctx, node, "Δ", wire, wire, Kind.FUNCTION)
    term = Generator(Box("Δ", wire, wire, Kind.FUNCTION, body))
    if stateless(term).program is None:
        raise InputError("a transition is one formula for each coordinate", node)
    return term


def clamp(ctx: Context, call: syntax.Call) -> Dynamic:
    (node, *wires), _ = split_arguments(call, 1, None)
    made = circuit_in(node, ctx.evaluate(node))
    return Dynamic(clamped.clamp(made, [named_in(x, [*made.wires], "unit") for x in wires]).system)


def free_energy(ctx: Context, call: syntax.Call) -> Scalar:
    settings = Settings(ctx, call)
    own = settings.clamped
    inputs, point = (
        tuple(
            x
            for port in ports
            for x in (
                settings.value(settings.given[port.name], port.space)
                if port.name in settings.given
                else symbols_for(port)
            )
        )
        for ports in (own.inputs, own.free)
    )
    return from_sympy(own.free_energy(inputs, point))


def critical_rate(ctx: Context, call: syntax.Call) -> Scalar:
    settings = Settings(ctx, call, "start")
    own = settings.clamped
    if not own.circuit.descends:
        hint = "ask `stable(c, rate = …)` at each rate"
        raise InputError("with transitions, the fixed point itself moves with the rate", hint=hint)
    root = rest.minimum(settings).point.root
    return from_sympy(inference.critical_rate(own, settings.flat_inputs, root))


def recognition(ctx: Context, call: syntax.Call) -> Term:
    settings = Settings(ctx, call, "start", "rate")
    own = settings.clamped
    mean, covariance = inference.recognition(
        own, settings.flat_inputs, rest.settled(settings).point
    )
    builder = WiringBuilder()
    wires = builder.add(
        normal_box(name_of(call), (), spaces_of(own.free), (), mean, covariance), ()
    )
    return Wired(
        builder.finish(wires, {p.name: (w,) for p, w in zip(own.free, wires, strict=True)})
    )
