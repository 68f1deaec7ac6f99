"""The built-ins that act on parameters, in a number or in a kernel: `subs` and `diff`."""

from __future__ import annotations

from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING, Protocol, runtime_checkable

from diagrammar.diagrams.terms import Term
from diagrammar.elaboration.arguments import split_arguments, usage
from diagrammar.elaboration.sorts import wrong_sort
from diagrammar.errors import InputError, NoValue
from diagrammar.grammar import syntax
from diagrammar.numbers.derivatives import derivative
from diagrammar.numbers.domains import require
from diagrammar.numbers.exact import Scalar, Symbol
from diagrammar.numbers.operations import add
from diagrammar.numbers.parameters import Point, ranges_of
from diagrammar.numbers.ranges import range_of
from diagrammar.numbers.values import Undefined, infinite_sign, is_scalar
from diagrammar.prover.numbers.parametric import require_guards
from diagrammar.semantics import substitution
from diagrammar.semantics.finite import slopes
from diagrammar.semantics.finite.choices import Instance
from diagrammar.topics.numbers.functions import mapped

if TYPE_CHECKING:
    from diagrammar.elaboration.context import Context


@runtime_checkable
class Parametric(Protocol):
    """A value of another topic that `subs` applies to, such as a dynamical system."""

    def substituted(self, ctx: Context, point: Point) -> object: ...


def substitute(ctx: Context, call: syntax.Call) -> object:
    subjects = [x for x in call.arguments if not isinstance(x, syntax.Pair)]
    pairs = [x for x in call.arguments if isinstance(x, syntax.Pair) and x.separator == "="]
    if len(subjects) != 1 or not pairs or len(pairs) + 1 != len(call.arguments):
        raise InputError("`subs` takes a value, and values for parameters", call, usage(call))
    point: dict[Symbol, Scalar] = {}
    for pair in pairs:
        x = _parameter(ctx, pair.key)
        if x in point:
            raise InputError(f"`{x.name}` is given twice", pair.key, "keep one")
        point[x] = _in_range(ctx, x, pair.value)
    part = _told(ctx, call, subjects[0], point).apart(lambda inner: inner.evaluate(subjects[0]))
    value = part.value
    ctx.oracles += part.oracles
    poles: list[Scalar] = []
    at = Instance(point, poles)
    for guard in part.conditions:
        require(at.value(guard), "!=", "the formula is undefined at these values", ctx.conditions)
    if isinstance(value, Parametric):
        return value.substituted(ctx, point)
    if isinstance(value, Term):
        return ctx.use(substitution.substitute(value, point))
    try:
        result = mapped(at.value, value, subjects[0])
    except Undefined as fault:
        raise NoValue(f"the closed form that was found has none there: {fault.message}") from None
    # Only the conditions of what was written may leave points out.
    require_guards(poles, [(guard, "!=", Fraction(0)) for guard in ctx.conditions if poles])
    return result


def _told(ctx: Context, call: syntax.Call, subject: syntax.Expr, point: Point) -> Context:
    """Tells the point to each call that the subject is plain arithmetic on.

    A call inside another is not told, since `diff` or `limit` needs it at other points too.
    """
    whole = {**ctx.points.get(call, {}), **point}
    # The point is put in again afterwards, which must then change nothing.
    settled = {
        x: value for x, value in whole.items() if whole.keys().isdisjoint(ranges_of([value]))
    }
    inner, pending, calls = ctx.bind({}), [subject], []
    while pending:
        match node := pending.pop():
            case syntax.Call():
                calls.append(node)
            case syntax.Attribute(base=base) | syntax.Index(base=base):
                pending.append(base)
            case syntax.Chain() | syntax.Negation() | syntax.Bracket():
                pending += syntax.children(node)
    inner.points = dict.fromkeys(calls, settled)
    return inner


def differentiate(ctx: Context, call: syntax.Call) -> object:
    (subject, *variables), _ = split_arguments(call, 2, None)
    value = ctx.evaluate(subject)
    for node in variables:
        x = _parameter(ctx, node)
        if isinstance(value, Term):
            value = ctx.use(slopes.differentiate(value.wiring, x))
        else:
            value = mapped(partial(derivative, x=x, nonzero=ctx.conditions), value, subject)
    return value


def _parameter(ctx: Context, node: syntax.Expr) -> Symbol:
    value = ctx.evaluate(node)
    if not is_scalar(value) or isinstance(value, Fraction) or not value.is_Symbol:
        raise wrong_sort(node, value, "a parameter", "declare it with `param`")
    return value


def _in_range(ctx: Context, x: Symbol, node: syntax.Expr) -> Scalar:
    """A formula was simplified within its parameters' ranges, and means nothing outside them."""
    value, side = ctx.scalar(node), range_of(x)
    fault = f"`{node.text}` is outside {side}, the range of `{x.name}`"
    try:
        if infinite_sign(value):
            raise Undefined(fault)
        for _, operator, end in side.bounds(value):
            require(add([value, -end]), operator, fault, ctx.conditions)
    except Undefined:
        raise InputError(fault, node) from None
    return value
