"""Systems as values: `;` and `*` wire them, `==` compares them, and they are shown and drawn."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TYPE_CHECKING

from diagrammar import limits
from diagrammar.diagrams.terms import Term, Wired
from diagrammar.display import Display, Pictured
from diagrammar.elaboration.context import Context
from diagrammar.elaboration.sorts import sort_of, wrong_sort
from diagrammar.errors import InputError, LimitError, did_you_mean
from diagrammar.grammar import syntax
from diagrammar.numbers.exact import Formula, Scalar
from diagrammar.numbers.values import to_sympy
from diagrammar.prover.dynamics.equality import equal
from diagrammar.semantics.dynamics import circuits, networks
from diagrammar.semantics.dynamics.circuits import Circuit
from diagrammar.semantics.dynamics.clamped import clamp
from diagrammar.semantics.dynamics.systems import System, pruned, stateless
from diagrammar.semantics.substitution import substitute
from diagrammar.topics.dynamics.printing import display_circuit, display_system
from diagrammar.verdict import Verdict

if TYPE_CHECKING:
    from diagrammar.render.figure import Figure
    from diagrammar.render.options import Options

_NAME_LENGTH = 40


@dataclass(frozen=True, eq=False, repr=False)
class Dynamic(Pictured):
    """A system, or a circuit."""

    body: System | Circuit

    @property
    def sort(self) -> str:
        return "a circuit" if isinstance(self.body, Circuit) else "a system"

    @property
    def system(self) -> System:
        return self.body.system if isinstance(self.body, Circuit) else self.body

    def operate(self, ctx: Context, node: syntax.Chain, operands: Sequence[object]) -> object:
        operators, written = set(node.operators), node.operands
        if operators == {"^"}:
            times = operands[1]
            if not isinstance(times, Fraction) or times.denominator != 1 or times < 1:
                raise InputError("a system's power is a whole number, 1 or more", written[1])
            if times > limits.DIAGRAM_SIZE:
                raise LimitError(f"the power passes the limit of {limits.DIAGRAM_SIZE:,} boxes")
            operands, written = [self] * times.numerator, written[:1] * times.numerator
        elif operators == {"∘"}:
            operands, written = operands[::-1], written[::-1]
        elif operators not in ({";"}, {"*"}):
            hint = "they are wired with `;`, `∘`, `*`, `^` and `feedback`; use brackets to mix them"
            raise InputError(f"systems have no `{' '.join(sorted(operators))}`", hint=hint)
        name, in_series = name_of(node), operators != {"*"}
        parts = list(zip(written, operands, strict=True))
        if any(isinstance(x, Dynamic) and isinstance(x.body, Circuit) for x in operands):
            return Dynamic(circuits.composite(name, [circuit_in(*x) for x in parts], in_series))
        wire = networks.series if in_series else networks.parallel
        return Dynamic(wire(name, [system_in(*part) for part in parts]))

    def compare(self, ctx: Context, left: object, operator: str, right: object) -> Verdict:
        from diagrammar.topics.equations.equality import conditions_of

        if not (isinstance(left, Dynamic) and isinstance(right, Dynamic)):
            hint = "a system's kernel is `close(s)`, and a circuit's hierarchy is `model(c)`"
            raise InputError(f"cannot compare {sort_of(left)} with {sort_of(right)}", hint=hint)
        if operator != "==":
            raise InputError(f"systems compare with `==`, not `{operator}`", hint="or use `refute`")
        return equal(left.system, right.system, conditions_of(ctx))

    def attribute(self, name: str) -> object:
        system = self.system
        parts = {"step": system.step.outputs, "update": system.nexts}
        if name in parts:
            return Wired(pruned(replace(system.step, outputs=parts[name])))
        if name == "start":
            return system.started({})
        hint = did_you_mean(name, [*parts, "start"]) or "its parts are step, update and start"
        raise InputError(f"{self.sort} has no part `{name}`", hint=hint)

    def substituted(self, ctx: Context, point: Mapping[Formula, Scalar]) -> Dynamic:
        """The same at these values of its parameters."""

        def at(term: Term) -> Term:
            return ctx.use(substitute(term, point))

        body = self.body
        if isinstance(body, System):
            start = body.start and at(body.start)
            return Dynamic(replace(body, step=at(Wired(body.step)).wiring, start=start))
        units = tuple(
            tuple(unit._replace(transition=unit.transition and at(unit.transition)) for unit in own)
            for own in body.units
        )
        rate = body.rate.xreplace({x: to_sympy(value) for x, value in point.items()})
        model = at(Wired(body.model)).wiring
        return Dynamic(replace(body, model=model, units=units, rate=rate, wired=None))

    def display(self) -> Display:
        if isinstance(self.body, Circuit):
            return display_circuit(clamp(self.body, ()))
        return display_system(self.body)

    def figure(self, options: Options) -> Figure:
        from diagrammar.render import circuits as figures

        if isinstance(self.body, Circuit):
            return figures.circuit_figure(self.body, options)
        return figures.system_figure(self.body, options)

    def __repr__(self) -> str:
        return self.display().text


def name_of(node: syntax.Expr) -> str:
    text = " ".join(node.text[: 10 * _NAME_LENGTH].split())
    return text if len(text) <= _NAME_LENGTH else text[:_NAME_LENGTH] + "…"


def system_in(node: syntax.Expr, value: object) -> System:
    """A diagram is a system with no state."""
    if isinstance(value, Term):
        return replace(stateless(value), name=name_of(node))
    if isinstance(value, Dynamic) and isinstance(value.body, System):
        return value.body
    hint = "say which units are its inputs: `clamp(c, u)`" if isinstance(value, Dynamic) else ""
    raise wrong_sort(node, value, "a system", hint)


def circuit_in(node: syntax.Expr, value: object) -> Circuit:
    if isinstance(value, Dynamic) and isinstance(value.body, Circuit):
        return value.body
    hint = (
        "write `circuit(…)`, also round wires: `circuit(id[R])`" if isinstance(value, Term) else ""
    )
    if isinstance(value, Dynamic):
        hint = "`circuit(model(s))` makes one of it, and `clamp(c, u)` makes a circuit a system"
    raise wrong_sort(node, value, "a circuit", hint)


def subject(ctx: Context, node: syntax.Expr) -> System | Circuit:
    value = ctx.evaluate(node)
    if not isinstance(value, Dynamic):
        hint = "make one with `machine(k)` or `circuit(m)`" if isinstance(value, Term) else ""
        raise wrong_sort(node, value, "a system", hint)
    return value.body
