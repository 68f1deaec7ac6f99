"""Real parameters: sympy symbols that carry their range, so that a formula knows its domain."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any, TypeAlias

import sympy

from diagrammar.diagrams.spaces import Interval, Scalar

Ranges: TypeAlias = Mapping[Any, Interval]
Point: TypeAlias = Mapping[Any, Scalar]


class Parameter(sympy.Symbol):  # type: ignore[misc]
    """Two parameters are equal when their names and ranges are."""

    __slots__ = ("range",)
    range: Interval

    def __new__(cls, name: str, within: Interval, integer: bool = False) -> Any:
        facts = {"integer": True} if integer else {"real": True}
        if isinstance(within.low, Fraction | int) and within.low >= 0:
            facts["nonnegative" if within.low == 0 and within.low_closed else "positive"] = True
        symbol = sympy.Symbol.__xnew__(cls, name, **facts)
        symbol.range = within
        return symbol

    def __getnewargs_ex__(self) -> tuple[tuple[Any, ...], dict[str, Any]]:
        return (self.name, self.range, bool(self.is_integer)), {}

    def _hashable_content(self) -> tuple[Any, ...]:
        return (*super()._hashable_content(), str(self.range))


def parameter(name: str, within: Interval, integer: bool = False) -> Any:
    return Parameter(name, within, integer)


def range_of(symbol: Any) -> Interval:
    """A parameter's range. Any other symbol has the range that its sign allows."""
    if isinstance(symbol, Parameter):
        return symbol.range
    if symbol.is_nonnegative:
        return Interval(Fraction(0), None, not symbol.is_positive)
    return Interval()


def ranges_of(scalars: Iterable[Scalar]) -> dict[Any, Interval]:
    """The parameters that these scalars mention, in order of name."""
    symbols = {symbol for scalar in scalars for symbol in getattr(scalar, "free_symbols", ())}
    return {symbol: range_of(symbol) for symbol in sorted(symbols, key=lambda s: s.name)}
