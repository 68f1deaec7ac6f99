"""Events on a model's wires: `x = v`, `x != v`, `x in {…}`, `x = y`, `x + y < 7 or x = 1`."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import product
from operator import or_

from diagrammar.diagrams.boxes import Box, Kind, constant, observation
from diagrammar.diagrams.spaces import FiniteSpace
from diagrammar.diagrams.terms import Term
from diagrammar.diagrams.wiring import Node, Wiring
from diagrammar.elaboration.context import Context
from diagrammar.errors import InputError
from diagrammar.grammar import connectives, syntax
from diagrammar.semantics.finite.events import Event, passing
from diagrammar.semantics.finite.functor import kernel_of
from diagrammar.semantics.finite.interventions import intervene, wire_key
from diagrammar.semantics.finite.table import Table, check_entries, finite, size
from diagrammar.semantics.finite.values import values_of
from diagrammar.topics.kernels import points
from diagrammar.topics.kernels.operations import boxed, kind_of


def wires_named(model: Wiring, node: syntax.Expr) -> tuple[int, ...]:
    """The wires of a name, or of a tuple of names."""
    wires: tuple[int, ...] = ()
    for part in points.parts_of(node):
        name = syntax.value_spelling(part)
        if name is None:
            raise InputError("expected a wire's name", part, "such as `x`, or an event `x = 1`")
        try:
            wires += model.named(name)
        except InputError as error:
            error.at = part
            raise
    return wires


def event_of(ctx: Context, model: Wiring, items: Iterable[syntax.Expr]) -> tuple[list[int], Event]:
    """The wires that are listed without a value, and the event that the other items make."""
    bare: list[int] = []
    values: dict[int, int] = {}
    tests, contradictory = [], False
    for item in connectives.conjuncts(items, ctx.declares("not")):
        match item:
            case syntax.Connective():
                tests.append(_compound(ctx, model, item))
                continue
            case syntax.Pair(key=left, separator="=", value=right):
                operands, operators = [left, right], ["=="]
            case syntax.Comparison(operands=operands, operators=operators):
                pass
            case syntax.Pair(separator="in"):
                tests.append(_membership(ctx, model, item))
                continue
            case _:
                bare += wires_named(model, item)
                continue
        fixed = _fixed(ctx, model, *operands) if operators == ["=="] else None
        if fixed is None:
            tests.append(_comparison(ctx, model, item, operands, operators))
        for wire, position in fixed or ():
            contradictory |= values.setdefault(wire, position) != position
    return bare, Event(values, tuple(tests), contradictory)


def _compound(ctx: Context, model: Wiring, item: syntax.Connective) -> Node:
    """The test of `a or b` or `not a`, over the wires of all its parts."""
    parts = []
    for operand in item.operands:
        if not isinstance(operand, syntax.Connective | syntax.Comparison | syntax.Pair):
            raise connectives.not_an_event(operand)
        parts.append(event_of(ctx, model, [operand])[1])
    wires = list(dict.fromkeys(wire for part in parts for wire in part.wires))
    spaces = finite(model.spaces_of(wires))
    check_entries(size(spaces), "the event")
    some = [False] * size(spaces)
    for part in parts:
        some = list(map(or_, some, passing(part, wires, spaces)))
    return _test(model, item, wires, [int(holds != (item.operator == "not")) for holds in some])


def _fixed(
    ctx: Context, model: Wiring, left: syntax.Expr, right: syntax.Expr
) -> list[tuple[int, int]] | None:
    """The positions that `wires = values` gives, or None if it relates wires to wires."""
    if not all(isinstance(part, syntax.Name) for part in points.parts_of(left)):
        return None
    wires, parts = wires_named(model, left), points.parts_of(right)
    if len(parts) != len(wires):
        if _mentioned(model, right):
            return None
        raise InputError(f"expected {len(wires)} values", right, "write `(a, b)` for two wires")
    fixed = []
    for wire, space, part in zip(wires, finite(model.spaces_of(wires)), parts, strict=True):
        if not points.is_literal(ctx, part, space) and _mentioned(model, part) - ctx.locals.keys():
            return None
        fixed.append((wire, points.written_position(ctx, part, space)))
    return fixed


def _mentioned(model: Wiring, node: syntax.Expr) -> set[str]:
    if isinstance(node, syntax.Name):
        return {node.name} & model.names.keys()
    parts = node.arguments if isinstance(node, syntax.Call) else syntax.children(node)
    return {name for part in parts for name in _mentioned(model, part)}


def _test(model: Wiring, item: syntax.Expr, wires: Sequence[int], passes: list[int]) -> Node:
    dom = finite(model.spaces_of(wires))
    table = Table(dom, (), passes, [1] * len(passes))
    return Node(Box(item.text, dom, (), Kind.PARTIAL, table), tuple(wires), ())


def _membership(ctx: Context, model: Wiring, item: syntax.Pair) -> Node:
    if isinstance(item.value, syntax.Braces):
        wires = wires_named(model, item.key)
        spaces = finite(model.spaces_of(wires))
        check_entries(size(spaces), "the event")
        inside = {points.written_index(ctx, value, spaces) for value in item.value.items}
        return _test(model, item, wires, [int(at in inside) for at in range(size(spaces))])
    if isinstance(between := connectives.as_comparisons(item), syntax.Comparison):
        return _comparison(ctx, model, item, between.operands, between.operators)
    raise InputError("expected a set of values", item.value, "such as `{a, b}`, `1..3` or `[0, 2)`")


def _comparison(
    ctx: Context,
    model: Wiring,
    item: syntax.Expr,
    operands: Sequence[syntax.Expr],
    operators: Sequence[str],
) -> Node:
    """A test that is evaluated at every value of the wires that it mentions."""
    left, right = operands[0], operands[-1]
    if list(operators) == ["!="] and (fixed := _fixed(ctx, model, left, right)):
        wires = tuple(wire for wire, _ in fixed)
        ranges = [range(len(space.values)) for space in finite(model.spaces_of(wires))]
        refused = tuple(position for _, position in fixed)
        return _test(model, item, wires, [int(point != refused) for point in product(*ranges)])
    names = sorted({name for side in operands for name in _mentioned(model, side)} - {*ctx.locals})
    if not names:
        for part in syntax.walk(item):
            if points.is_unknown(ctx, part):
                wires_named(model, part)
        raise InputError("the event mentions no wire of the model", item, "such as `x = 1`")
    groups = [finite(model.spaces_of(model.names[name])) for name in names]
    check_entries(size(sum(groups, ())), "the event")
    if test := _by_sums(ctx, model, item, operands, operators):
        return test
    options = [
        values_of(spaces[0]) if len(spaces) == 1 else product(*map(values_of, spaces))
        for spaces in groups
    ]
    outer, passes = points.with_values(ctx, item, sum(groups, ())), []
    for values in product(*options):
        inner = outer.bind(dict(zip(names, values, strict=True)))
        passes.append(_passes(inner, item, operands, operators))
    return _test(model, item, [wire for name in names for wire in model.names[name]], passes)


def _by_sums(
    ctx: Context,
    model: Wiring,
    item: syntax.Expr,
    operands: Sequence[syntax.Expr],
    operators: Sequence[str],
) -> Node | None:
    """The test of a sum with one wire a term, evaluated once for each value of the sum."""
    chain, *others = [side for side in operands if _mentioned(model, side)]
    if others or not isinstance(chain, syntax.Chain) or not {*chain.operators} <= {"+", "-"}:
        return None
    wires, terms = [], []
    for sign, term in zip(["+", *chain.operators], chain.operands, strict=True):
        names = _mentioned(model, term) - ctx.locals.keys()
        read = [wire for name in names for wire in model.names[name]]
        values = values_of(*finite(model.spaces_of(read))) if len(read) == 1 else []
        if not values or not all(isinstance(value, Fraction) for value in values):
            return None
        numbers = [ctx.bind(dict.fromkeys(names, value)).scalar(term) for value in values]
        if not all(isinstance(number, Fraction) for number in numbers) or read[0] in wires:
            return None
        wires += read
        terms.append([number if sign == "+" else -number for number in numbers])
    unit, sums = math.lcm(*(number.denominator for term in terms for number in term)), [0]
    for steps in ([int(number * unit) for number in term] for term in terms):
        sums = [total + step for total in sums for step in steps]
    truths = {}
    for total in set(sums):
        known = syntax.Number(chain.source, chain.start, chain.end, Fraction(total, unit), "")
        truths[total] = _passes(
            ctx, item, [known if x is chain else x for x in operands], operators
        )
    return _test(model, item, wires, [truths[total] for total in sums])


def _passes(
    ctx: Context, item: syntax.Expr, operands: Sequence[syntax.Expr], operators: Sequence[str]
) -> int:
    truth = points.related(ctx, operands, operators)
    if truth is None:
        raise InputError("an event compares values, not formulas", item, "such as `x <= 2`")
    return int(truth)


def observers(ctx: Context, model: Wiring, item: syntax.Expr) -> list[Node]:
    """The boxes that keep the runs in which an event holds."""
    bare, event = event_of(ctx, model, [item])
    if bare:
        raise InputError("expected `wire = value`", item, "such as `observe y = 1`")
    spaces = finite(model.spaces_of(event.values))
    seen = [
        Node(observation(space, space.values[position]), (wire,), ())
        for (wire, position), space in zip(event.values.items(), spaces, strict=True)
    ]
    return [*seen, *event.tests, *[_test(model, item, (), [0])] * event.contradictory]


def intervened(ctx: Context, model: Wiring, items: Iterable[syntax.Expr]) -> Wiring:
    """The model after `x = value`, `x = state`, or a bare `x`, which makes `x` an input."""
    sources: dict[int, tuple[int, Box | None]] = {}
    for item in connectives.conjuncts(items):
        match item:
            case syntax.Connective():
                raise InputError(f"`do` sets wires, so it takes no `{item.operator}`", item)
            case (
                syntax.Pair(key=key, separator="=", value=value)
                | syntax.Comparison(operands=[key, value], operators=["=="])
            ):
                wires = wires_named(model, key)
                parts: Sequence[syntax.Expr | None] = points.parts_of(value)
            case _:
                wires = wires_named(model, item)
                parts = [None] * len(wires)
        if len(parts) != len(wires):
            raise InputError(f"expected {len(wires)} values", item, "write `(a, b)` for two wires")
        for wire, part in zip(wires, parts, strict=True):
            if wire_key(wire) in sources:
                raise InputError("this wire is set twice", item, "keep one")
            (space,) = finite([model.spaces[wire]])
            sources[wire_key(wire)] = wire, None if part is None else _source(ctx, part, space)
    return intervene(model, sources.values())


def _source(ctx: Context, node: syntax.Expr, space: FiniteSpace) -> Box:
    if not points.is_literal(ctx, node, space) and not points.is_unknown(ctx, node):
        state = ctx.evaluate(node)
        if isinstance(state, Term) and (state.dom, state.cod) == ((), (space,)):
            return boxed(ctx, node.text, kernel_of(state.wiring), kind_of(state)).box
    return constant(space, space.values[points.written_position(ctx, node, space)])
