"""Between the values of formulas and the flat coordinates of a point."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

import sympy

from diagrammar.diagrams.spaces import FiniteSpace, Space
from diagrammar.elaboration.context import Context
from diagrammar.errors import InputError, Span
from diagrammar.grammar import syntax
from diagrammar.numbers.values import to_sympy
from diagrammar.prover.declarations import checks
from diagrammar.semantics.arrays import entries, shape, shape_text
from diagrammar.semantics.continuous.laws import Vector
from diagrammar.semantics.continuous.variables import ZERO, width
from diagrammar.topics.continuous.vectors import array
from diagrammar.topics.kernels import points as finite


def coordinates_in(value: object, space: Space, at: Span | None = None) -> Vector:
    if isinstance(space, FiniteSpace):
        return (space.values[finite.position_of(space, value)],)
    numbers = array(value, at)
    size, count = shape(numbers), width(space)
    if size != (count,) and (size or count > 1):
        wanted = shape_text((count,) if count > 1 else ())
        raise InputError(f"a value of `{space.name}` is {wanted}, not {shape_text(size)}", at)
    return tuple(map(to_sympy, entries(numbers)))


def point_in(ctx: Context, node: syntax.Expr, space: Space) -> Vector:
    """The value of a space that an expression spells or computes."""
    if isinstance(space, FiniteSpace):
        return (space.values[finite.written_position(ctx, node, space)],)
    return coordinates_in(ctx.evaluate(node), space, node)


def parts(node: syntax.Expr, count: int) -> list[syntax.Expr]:
    """One expression for each of several wires."""
    found = finite.parts_of(node)
    if len(found) != count:
        raise InputError(f"expected {count} values, not {len(found)}", node, "a tuple is `(a, b)`")
    return found


@contextmanager
def defined(ctx: Context, symbols: Vector, outer: Context | None = None) -> Iterator[Context]:
    """A context whose formulas must be defined for all values of the symbols, but for poles."""
    outer = outer or ctx
    inner = ctx.bind({})
    inner.conditions = list(outer.conditions)
    yield inner
    guards = [to_sympy(guard) for guard in inner.conditions[len(outer.conditions) :]]
    # A divisor `t*x` is a pole in `x`, but leaves no value at all where `t` is 0.
    factors = (factor for guard in guards for factor in sympy.Mul.make_args(guard))
    outer.conditions += [factor for factor in factors if not factor.free_symbols & set(symbols)]
    for guard in guards:
        if guard.free_symbols & set(symbols) and guard.has(sympy.Piecewise):
            checks.demand(
                outer.conditions, guard, "!=", ZERO, "the formula has no value for some inputs"
            )
