"""The law of formulas in a model's wires, after conditioning on events and intervening."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import sympy

from diagrammar.diagrams.boxes import Box, Constant, Kind
from diagrammar.diagrams.spaces import FiniteSpace
from diagrammar.diagrams.wiring import Node, Wiring
from diagrammar.document.context import Context
from diagrammar.document.continuous import checks
from diagrammar.document.continuous.bodies import point_in
from diagrammar.document.continuous.points import bound, defined, values_at, with_values
from diagrammar.document.values import is_scalar, wrong_sort
from diagrammar.errors import InputError
from diagrammar.grammar import syntax
from diagrammar.semantics.continuous import functor, measures
from diagrammar.semantics.continuous.densities import outcome
from diagrammar.semantics.continuous.images import image, restricted
from diagrammar.semantics.continuous.kernel import Kernel
from diagrammar.semantics.continuous.laws import Law, Point, Vector
from diagrammar.semantics.continuous.variables import ONE, ZERO, Expr, Variable
from diagrammar.semantics.scalars.values import to_sympy

Formulas = Callable[[Context], Vector]


class Test(NamedTuple):
    """An event: each of the formulas compares with 0 by its operator."""

    formulas: Formulas
    operators: Sequence[str]


def split(call: syntax.Call) -> tuple[list[syntax.Expr], list[syntax.Expr]]:
    """What stands before the bar, and after it."""
    match call.arguments:
        case [syntax.Conditional(subjects=subjects, conditions=conditions)]:
            return subjects, conditions
    return call.arguments, []


def together(tests: Sequence[Test]) -> Test:
    operators = [operator for test in tests for operator in test.operators]
    return Test(lambda ctx: tuple(x for test in tests for x in test.formulas(ctx)), operators)


def _assignment(model: Wiring, node: syntax.Expr) -> tuple[syntax.Name, syntax.Expr] | None:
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
    return (wire, value) if spelt or not _wires_in(model, [value]) else None


def _wires_in(model: Wiring, nodes: Sequence[syntax.Expr]) -> list[str]:
    names = (
        part.name for node in nodes for part in syntax.walk(node) if isinstance(part, syntax.Name)
    )
    return [name for name in dict.fromkeys(names) if name in model.names]


def _assigned(
    ctx: Context, model: Wiring, wire: syntax.Name, value: syntax.Expr
) -> Iterator[tuple[int, Vector]]:
    wires = model.named(wire.name)
    parts = value.items if isinstance(value, syntax.Bracket) and len(wires) > 1 else [value]
    if len(parts) != len(wires):
        raise InputError(f"expected {len(wires)} values", value, "write `(a, b)`")
    for each, part in zip(wires, parts, strict=True):
        yield each, point_in(ctx, part, model.spaces[each])


def event(ctx: Context, node: syntax.Expr) -> Test:
    model = ctx.model
    if assignment := _assignment(model, node):
        wire, value = assignment
        wanted = [x for _, point in _assigned(ctx, model, wire, value) for x in point]
        values = [bound((x,), FiniteSpace("", ())) for x in wanted]
        return Test(
            lambda at: tuple(map(_gap, _flat(at.locals[wire.name]), values)), ["=="] * len(values)
        )
    match node:
        case syntax.Pair(key=left, separator="=", value=right):
            return _compared([left, right], ["=="])
        case syntax.Comparison(operands=operands, operators=operators):
            return _compared(operands, operators)
        case syntax.Pair(key=key, separator="in", value=syntax.Braces(items=items)):
            return Test(lambda at: (_miss(at, key, items),), ["=="])
        case syntax.Pair(key=key, separator="in", value=syntax.Bracket(items=[low, high]) as ends):
            return _compared(
                [low, key, high], ["<=" if end in "[]" else "<" for end in ends.brackets]
            )
    raise InputError("expected an event", node, "such as `x <= 1`, `c = heads` or `x in [0, 1]`")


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


def law_given(
    ctx: Context,
    subjects: Sequence[syntax.Expr],
    formulas: Formulas,
    conditions: Sequence[syntax.Expr],
) -> Law:
    """The law of the formulas, which read the wires that the subjects mention."""
    model = ctx.model
    settings: dict[int, Vector] = {}
    evidence: list[tuple[int, Vector]] = []
    events: list[syntax.Expr] = []
    for condition in conditions:
        acting = isinstance(condition, syntax.Call) and syntax.callee(condition) == "do"
        for item in (
            condition.arguments if isinstance(condition, syntax.Call) and acting else [condition]
        ):
            if assignment := _assignment(model, item):
                for wire, point in _assigned(ctx, model, *assignment):
                    if not acting and wire not in model.inputs:
                        evidence.append((wire, point))
                    elif settings.setdefault(wire, point) != point:
                        raise InputError("a wire is set to two values", item)
            elif acting:
                raise InputError("expected `wire = value`", item, "such as `do(x = 1)`")
            else:
                events.append(item)
    test = together([event(ctx, node) for node in events])
    names = _wires_in(model, [*subjects, *events])
    wires = [wire for name in names for wire in model.names[name]]
    spaces = model.spaces_of(wires)
    plan = functor.plan_of(_intervened(ctx, model, settings), wires, evidence)
    read = {
        *wires,
        *(w for w, _ in plan.observed),
        *(w for node in plan.nodes for w in node.inputs),
    }
    for name, ports in model.names.items():
        if any(wire in read and wire in plan.wiring.inputs for wire in ports):
            raise InputError(
                f"the answer depends on the input `{name}`",
                hint=f"give it after the bar: `… | {name} = …`",
            )
    kernel = functor.posterior(plan).kernel
    ctx.nonzero += kernel.nonzero

    def function(point: Vector) -> Vector:
        values = iter(values_at(point, spaces))
        groups = ([next(values) for _ in model.names[name]] for name in names)
        local = {
            name: tuple(group) if len(group) > 1 else group[0]
            for name, group in zip(names, groups, strict=True)
        }
        symbols = sympy.Tuple(*(x for x in point if not isinstance(x, str))).atoms(Variable)
        with defined(with_values(ctx, spaces).bind(local), tuple(symbols)) as inner:
            return formulas(inner) + test.formulas(inner)

    law = image(kernel.cases[0], outcome(spaces, "x"), function)
    if events:
        kept = restricted(law, test.operators, observed=True)
        kernel = measures.normalised(Kernel((), (), (), (kept,))).kernel
        ctx.nonzero += kernel.nonzero
        return kernel.cases[0]
    return law


def _intervened(ctx: Context, model: Wiring, settings: dict[int, Vector]) -> Wiring:
    """Each set wire comes from a constant, and its old source writes to a new, unread wire."""
    spaces, nodes = list(model.spaces), []
    for wire, point in settings.items():
        checks.support(ctx, Point(point), (spaces[wire],))
        nodes.append(
            Node(Box("do", (), (spaces[wire],), Kind.FUNCTION, Constant(point)), (), (wire,))
        )
    unread = {wire: len(spaces) + place for place, wire in enumerate(settings)}
    spaces += model.spaces_of(settings)
    nodes += [
        node._replace(outputs=tuple(unread.get(w, w) for w in node.outputs)) for node in model.nodes
    ]
    inputs = tuple(wire for wire in model.inputs if wire not in settings)
    return Wiring(spaces, nodes, inputs, (), model.names)
