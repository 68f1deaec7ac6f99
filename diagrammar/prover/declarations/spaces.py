"""Spaces and ranges, none of which may be empty."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from diagrammar import limits
from diagrammar.errors import InputError, LimitError, Span
from diagrammar.numbers.exact import Scalar
from diagrammar.numbers.ranges import Interval
from diagrammar.numbers.values import infinite_sign, is_constant
from diagrammar.verdict import Truth


def listed_values(values: Sequence[str], places: Sequence[Span] = ()) -> tuple[str, ...]:
    """The values of a finite space. `places` has where each was written."""
    if not values:
        raise InputError("a space needs at least one value", hint="such as `{yes, no}`")
    check_count(len(values))
    seen: set[str] = set()
    for index, value in enumerate(values):
        if value in seen:
            at = places[index] if places else None
            raise InputError(f"`{value}` is listed twice", at, "remove one")
        seen.add(value)
    return tuple(values)


def check_count(values: int, at: Span | None = None) -> None:
    if values > limits.SPACE_VALUES:
        raise LimitError(f"the space passes the limit of {limits.SPACE_VALUES:,} values", at)


def check_width(wires: int, at: Span | None = None) -> None:
    if wires > limits.DIAGRAM_SIZE:
        raise LimitError(f"the product passes the limit of {limits.DIAGRAM_SIZE:,} wires", at)


def whole_ends(low: Scalar, high: Scalar, at: Span | None = None) -> tuple[int, int]:
    match low, high:
        case Fraction(denominator=1), Fraction(denominator=1) if low <= high:
            return int(low), int(high)
    raise InputError("a range runs upwards between whole numbers", at, "such as `1..6`")


def end(value: Scalar, at: Span | None = None) -> Scalar:
    if not is_constant(value):
        raise InputError("the end of an interval is a constant", at, "use `given a <= b`")
    return value


def interval(low: Scalar, high: Scalar, brackets: str, at: Span | None = None) -> Interval:
    """`brackets` is `[]`, `[)`, `(]` or `()`. An infinite end is open, whatever its bracket."""
    low_closed = brackets[0] == "[" and not infinite_sign(low)
    high_closed = brackets[1] == "]" and not infinite_sign(high)
    from diagrammar.prover.numbers.compare import compare  # It loads sympy.

    if compare(low, "<=" if low_closed and high_closed else "<", high).truth is not Truth.TRUE:
        raise InputError("the interval is empty", at, "write its lower end first")
    first, last = (None if infinite_sign(x) else x for x in (low, high))
    return Interval(first, last, low_closed, high_closed)
