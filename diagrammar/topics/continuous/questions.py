"""The law of formulas in a model's wires, after conditioning on events and intervening."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import sympy

from diagrammar.diagrams.boxes import Box
from diagrammar.diagrams.spaces import FiniteSpace
from diagrammar.diagrams.terms import Term
from diagrammar.diagrams.wiring import Wiring
from diagrammar.elaboration.context import Context
from diagrammar.elaboration.sorts import wrong_sort
from diagrammar.errors import InputError
from diagrammar.grammar import connectives, syntax
from diagrammar.numbers.values import is_scalar, to_sympy
from diagrammar.prover.declarations import checks
from diagrammar.semantics.continuous import functor, measures
from diagrammar.semantics.continuous.densities import outcome
from diagrammar.semantics.continuous.events import Event, Joined, negated
from diagrammar.semantics.continuous.images import image, restricted
from diagrammar.semantics.continuous.kernel import Kernel
from diagrammar.semantics.continuous.laws import Law, Point, Vector
from diagrammar.semantics.continuous.plan import Plan
from diagrammar.semantics.continuous.variables import ONE, ZERO, Expr, Variable, finite_among, width
from diagrammar.semantics.finite.interventions import intervene
from diagrammar.topics.continuous.distributions import Distribution
from diagrammar.topics.continuous.points import bound, defined, parts, point_in, values_at
from diagrammar.topics.kernels.events import wires_named
from diagrammar.topics.kernels.points import with_values

Formulas = Callable[[Context], Vector]


class Test(NamedTuple):
    """An event: the formulas compare with 0 as all of the operators say, in turn."""

    formulas: Formulas
    operators: Sequence[Event]


def together(tests: Sequence[Test]) -> Test:
    operators = [operator for test in tests for operator in test.operators]
    return Test(lambda ctx: tuple(x for test in tests for x in test.formulas(ctx)), operators)


def assignment_of(model: Wiring, node: syntax.Expr) -> tuple[syntax.Name, syntax.Expr] | None:
    """The parts of `wire = value`, where the value mentions no wire."""
    match node:
        case syntax.Pair(key=syntax.Name() as wire, separator="=", value=value):
            pass
        case syntax.Comparison(operands=[syntax.Name() as wire, value], operators=["=="]) if (
            wire.name in model.names
        ):
            pass
        case _:
            return None
    spaces = model.spaces_of(model.named(wire.name))
    spelt = (
        isinstance(spaces[0], FiniteSpace) and syntax.value_spelling(value) in spaces[0].positions
    )
    return (wire, value) if spelt or not wires_in(model, [value]) else None


def wires_in(model: Wiring, nodes: Sequence[syntax.Expr]) -> list[str]:
    names = (
        part.name for node in nodes for part in syntax.walk(node) if isinstance(part, syntax.Name)
    )
    return [name for name in dict.fromkeys(names) if name in model.names]


def assigned(
    ctx: Context, model: Wiring, wire: syntax.Name, value: syntax.Expr
) -> Iterator[tuple[int, Vector]]:
    wires = model.named(wire.name)
    for each, part in zip(wires, parts(value, len(wires)), strict=True):
        yield each, point_in(ctx, part, model.spaces[each])


def event(ctx: Context, model: Wiring, node: syntax.Expr) -> Test:
    node = connectives.as_event(node, ctx.declares("not"))
    if isinstance(node, syntax.Connective):
        return _compound(ctx, model, node)
    if assignment := assignment_of(model, node):
        wire, value = assignment
        points = assigned(ctx, model, wire, value)
        values = _flat([bound(point, model.spaces[each]) for each, point in points])
        return Test(
            lambda at: tuple(map(_gap, _flat(at.locals[wire.name]), values)), ["=="] * len(values)
        )
    match node:
        case syntax.Pair(key=key, separator="in", value=syntax.Braces(items=items)):
            return Test(lambda at: (_miss(at, key, items),), ["=="])
    if isinstance(compared := connectives.as_comparisons(node), syntax.Comparison):
        return _compared(compared.operands, compared.operators)
    raise InputError("expected an event", node, "such as `x <= 1`, `c = heads` or `x in [0, 1]`")


def _compound(ctx: Context, model: Wiring, node: syntax.Connective) -> Test:
    for operand in node.operands:
        if not isinstance(operand, syntax.Connective | syntax.Comparison | syntax.Pair):
            raise connectives.not_an_event(operand)
    tests = [event(ctx, model, operand) for operand in node.operands]
    parts = tuple(Joined(True, tuple(test.operators)) for test in tests)
    whole = Joined(node.operator != "or", parts)
    return Test(together(tests).formulas, [negated(whole) if node.operator == "not" else whole])


def _flat(value: object) -> list[object]:
    return (
        [x for part in value for x in _flat(part)] if isinstance(value, list | tuple) else [value]
    )


def _gap(left: object, right: object) -> Expr:
    if isinstance(left, str) or isinstance(right, str):
        return ZERO if left == right else ONE
    gap = to_sympy(left) - to_sympy(right)
    return sympy.Integer(1 if gap.has(sympy.oo) else -1) if gap.has(sympy.oo, -sympy.oo) else gap


def _miss(ctx: Context, key: syntax.Expr, items: Sequence[syntax.Expr]) -> Expr:
    tests = (sympy.Eq(_compared([key, item], ["=="]).formulas(ctx)[0], 0) for item in items)
    return sympy.Piecewise((ZERO, sympy.Or(*tests)), (ONE, True))


def _compared(operands: Sequence[syntax.Expr], operators: Sequence[str]) -> Test:
    def formulas(ctx: Context) -> Vector:
        values = [ctx.evaluate(operand) for operand in operands]
        for node, value in zip(operands, values, strict=True):
            if not is_scalar(value) and not (
                isinstance(value, str) and set(operators) <= {"==", "!="}
            ):
                raise wrong_sort(node, value, "a number")
        return tuple(map(_gap, values, values[1:]))

    return Test(formulas, operators)


class Setting:
    """What stands after the bar: the model once `do` has cut it, and what is known of it."""

    def __init__(self, ctx: Context, conditions: Sequence[syntax.Expr]) -> None:
        model = ctx.model
        known: list[syntax.Expr] = []
        sources: dict[int, Box | None] = {}
        for condition in conditions:
            assignment = assignment_of(model, condition)
            if isinstance(condition, syntax.Call) and syntax.callee(condition) == "do":
                actions = condition.arguments
                known += [action for action in actions if isinstance(action, syntax.Name)]
            elif assignment and set(model.named(assignment[0].name)) <= set(model.inputs):
                actions = [condition]
            else:
                actions = []
                known.append(condition)
            for action in actions:
                for wire, source in sources_of(ctx, model, action):
                    if sources.setdefault(wire, source) is not source:
                        raise InputError("this wire is set twice", action, "keep one")
        self.model = model = intervene(model, sources.items()) if sources else model
        self.evidence: list[tuple[int, Vector]] = []
        self.events: list[syntax.Expr] = []
        self.bare: list[int] = []
        for condition in known:
            if assignment := assignment_of(model, condition):
                self.evidence += assigned(ctx, model, *assignment)
            elif isinstance(condition, syntax.Name):
                self.bare += wires_named(model, condition)
            else:
                self.events.append(condition)

    def posterior(self, ctx: Context, wires: Sequence[int]) -> Kernel:
        """From the wires that are listed with no value, the model's inputs first."""
        model = self.model
        whole = Plan(model, [*wires, *self.bare], self.evidence)
        read = {*wires, *(w for node in whole.nodes for w in node.inputs), *dict(whole.observed)}
        for name, ports in model.names.items():
            if any(w in read and w in model.inputs and w not in self.bare for w in ports):
                hint = f"condition on it: `… | {name} = …`"
                raise InputError(f"the answer depends on the model's input `{name}`", hint=hint)
        closed = replace(model, inputs=tuple(w for w in self.bare if w in model.inputs))
        given = [wire for wire in self.bare if wire not in model.inputs]
        kernel = functor.posterior(Plan(closed, wires, self.evidence, given)).kernel
        ctx.conditions += kernel.nonzero
        return kernel


def sources_of(
    ctx: Context, model: Wiring, action: syntax.Expr
) -> Iterator[tuple[int, Box | None]]:
    """The state that each wire is fed from, or None to make it an input."""
    from diagrammar.topics.continuous.queries import kernel_of

    if isinstance(action, syntax.Name):
        yield from ((wire, None) for wire in wires_named(model, action))
        return
    if (assignment := assignment_of(model, action)) is None:
        raise InputError("expected `wire = value`", action, "such as `do(x = 1)`")
    name, node = assignment
    wires = model.named(name.name)
    for wire, part in zip(wires, parts(node, len(wires)), strict=True):
        space = model.spaces[wire]
        literal = syntax.value_spelling(part) and not isinstance(ctx.scope.get(part.text), Term)
        value = None if literal else ctx.evaluate(part)
        if isinstance(value, Term) and (value.dom, value.cod) == ((), (space,)):
            law = kernel_of(ctx, value).cases[0]
        elif isinstance(value, Distribution) and value.law.size == width(space):
            law = value.law_on(space)
        else:
            law = Point(point_in(ctx, part, space))
        checks.support(ctx.conditions, law, (space,))
        yield wire, Box(part.text, (), (space,), body=Kernel((), (space,), (), (law,)))


def reader(
    ctx: Context, model: Wiring, nodes: Sequence[syntax.Expr], formulas: Formulas
) -> Callable[[Vector], Vector]:
    """The formulas, as a function of the coordinates of the wires that the nodes mention."""
    names = wires_in(model, nodes)
    spaces = model.spaces_of(wire for name in names for wire in model.names[name])
    for node in nodes:
        ctx = with_values(ctx, node, finite_among(spaces))

    def function(point: Vector) -> Vector:
        values = iter(values_at(point, spaces))
        groups = {name: tuple(next(values) for _ in model.names[name]) for name in names}
        local = {name: group if len(group) > 1 else group[0] for name, group in groups.items()}
        symbols = sympy.Tuple(*(x for x in point if not isinstance(x, str))).atoms(Variable)
        with defined(ctx.bind(local), tuple(symbols)) as inner:
            return formulas(inner)

    return function


def law_given(
    ctx: Context, subjects: Sequence[syntax.Expr], formulas: Formulas, setting: Setting
) -> Law:
    """The law of the formulas, which read the wires that the subjects mention."""
    if setting.bare:
        raise InputError("each wire after the bar needs a value here", hint="write `… | y = 1`")
    model, events = setting.model, setting.events
    test = together([event(ctx, model, node) for node in events])
    names = wires_in(model, [*subjects, *events])
    wires = [wire for name in names for wire in model.names[name]]
    spaces = model.spaces_of(wires)
    kernel = setting.posterior(ctx, wires)

    def both(at: Context) -> Vector:
        return formulas(at) + test.formulas(at)

    function = reader(ctx, model, [*subjects, *events], both)
    law = image(kernel.cases[0], outcome(spaces, "x"), function)
    if events:
        kept = restricted(law, test.operators, observed=True)
        kernel = measures.normalised(Kernel((), (), (), (kept,))).kernel
        ctx.conditions += kernel.nonzero
        return kernel.cases[0]
    return law
