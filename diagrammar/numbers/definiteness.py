"""Whether a symmetric matrix is positive definite, in any arithmetic: balls, fractions, formulas.

The caller judges the signs, since only it knows what its numbers and its parameters allow.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Protocol, Self, TypeVar


class _Number(Protocol):
    def __sub__(self, other: Self, /) -> Self: ...
    def __mul__(self, other: Self, /) -> Self: ...
    def __truediv__(self, other: Self, /) -> Self: ...


Number = TypeVar("Number", bound=_Number)

_ZERO: object = 0


def pivots(
    rows: Sequence[Sequence[Number]], simplify: Callable[[Number], Number] = lambda x: x
) -> Iterator[Number]:
    """The diagonal of D in `L D Lᵀ`. The matrix is positive definite just when all are positive.

    Stop at the first that is not: the next is found by dividing by it.

    >>> [*pivots([[4.0, 2.0], [2.0, 3.0]])]
    [4.0, 2.0]
    """
    while rows:
        (pivot, *edge), *others = rows
        yield pivot
        scales = [x / pivot for x in edge]
        rows = [
            [
                x if scale == _ZERO else simplify(x - first * scale)
                for x, scale in zip(rest, scales, strict=True)
            ]
            for first, *rest in others
        ]
