"""From the flat coordinates of a point to the values that formulas read."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice

from diagrammar.diagrams.spaces import FiniteSpace, Space
from diagrammar.numbers.values import from_sympy
from diagrammar.semantics.continuous.laws import Vector
from diagrammar.semantics.continuous.variables import width
from diagrammar.semantics.finite.values import values_of


def bound(coordinates: Vector, space: Space) -> object:
    """What a wire with these coordinates stands for in a formula."""
    if isinstance(space, FiniteSpace):
        return values_of(space)[space.position(*coordinates)]
    numbers = [from_sympy(x) for x in coordinates]
    return numbers[0] if width(space) == 1 else numbers


def values_at(point: Vector, spaces: Sequence[Space]) -> list[object]:
    rest = iter(point)
    return [bound(tuple(islice(rest, width(space))), space) for space in spaces]
