"""Between the values of formulas and the flat coordinates of a point."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice

import sympy

from diagrammar.diagrams.spaces import FiniteSpace, RealSpace, Space
from diagrammar.document.context import Context
from diagrammar.document.continuous import checks
from diagrammar.document.continuous.vectors import shape, shape_text
from diagrammar.document.values import is_scalar, sort_of
from diagrammar.errors import InputError, Span
from diagrammar.semantics.continuous.laws import Vector, as_number
from diagrammar.semantics.continuous.variables import ZERO, width
from diagrammar.semantics.scalars.values import from_sympy, to_sympy


def bound(coordinates: Vector, space: Space) -> object:
    """What a wire with these coordinates stands for in a formula."""
    first = coordinates[0]
    if isinstance(first, str):
        return first if (number := as_number(first)) is None else from_sympy(number)
    return from_sympy(first) if width(space) == 1 else [from_sympy(x) for x in coordinates]


def values_at(point: Vector, spaces: Sequence[Space]) -> list[object]:
    rest = iter(point)
    return [bound(tuple(islice(rest, width(space))), space) for space in spaces]


def coordinates_in(value: object, space: Space, at: Span) -> Vector:
    if isinstance(space, FiniteSpace):
        matches = [spelling for spelling in space.values if bound((spelling,), space) == value]
        if not matches and not isinstance(value, str) and not is_scalar(value):
            raise InputError(f"expected a value of `{space.name}`, not {sort_of(value)}", at)
        return (matches[0] if matches else space.values[space.position(str(value))],)
    size = shape(value, at)
    if not isinstance(space, RealSpace) or size not in (
        (space.dimension,),
        *([()] * (width(space) == 1)),
    ):
        raise InputError(
            f"a value of `{space.name}` has {width(space)} coordinates, but this is {shape_text(size)}",
            at,
        )
    return tuple(map(to_sympy, value if isinstance(value, list) else [value]))


def with_values(ctx: Context, spaces: Sequence[Space]) -> Context:
    """The context in which the values of these spaces are names, unless something else is."""
    names = (value for space in spaces if isinstance(space, FiniteSpace) for value in space.values)
    return ctx.bind(
        {name: name for name in names if name not in ctx.locals and ctx.scope.get(name) is None}
    )


@contextmanager
def defined(ctx: Context, symbols: Vector, outer: Context | None = None) -> Iterator[Context]:
    """A context whose formulas must be defined for all values of the symbols, but for poles."""
    outer = outer or ctx
    inner = ctx.bind({})
    inner.nonzero = list(outer.nonzero)
    yield inner
    guards = [to_sympy(guard) for guard in inner.nonzero[len(outer.nonzero) :]]
    outer.nonzero += [guard for guard in guards if not guard.free_symbols & set(symbols)]
    for guard in guards:
        if guard.free_symbols & set(symbols) and guard.has(sympy.Piecewise):
            checks.demand(outer, guard, "!=", ZERO, "the formula has no value for some inputs")
