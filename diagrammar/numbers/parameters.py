"""Real parameters: sympy symbols that carry their range, so that a formula knows its domain."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from fractions import Fraction
from itertools import count
from typing import Self, TypeAlias

import sympy

from diagrammar.numbers.exact import Scalar, Symbol, Test
from diagrammar.numbers.primality import refuse_long_tests
from diagrammar.numbers.ranges import Interval, range_of
from diagrammar.numbers.values import from_sympy, symbols_of

Ranges: TypeAlias = Mapping[Symbol, Interval]
Point: TypeAlias = Mapping[Symbol, Scalar]

_serials = count()

# Every module that computes with formulas imports this one.
refuse_long_tests()


class Parameter(sympy.Symbol):  # type: ignore[misc]
    """Each declaration makes a new one, so two files' parameters differ whatever their names."""

    __slots__ = ("range", "serial")
    range: Interval
    serial: int

    def __new__(cls, name: str, within: Interval, integer: bool, serial: int) -> Self:
        facts = {"integer": True} if integer else {"real": True}
        if isinstance(within.low, Fraction | int) and within.low >= 0:
            facts["nonnegative" if within.low == 0 and within.low_closed else "positive"] = True
        symbol: Self = sympy.Symbol.__xnew__(cls, name, **facts)
        symbol.range, symbol.serial = within, serial
        return symbol

    def __getnewargs_ex__(self) -> tuple[tuple[object, ...], dict[str, object]]:
        return (self.name, self.range, bool(self.is_integer), self.serial), {}

    def _hashable_content(self) -> tuple[str, int]:
        return self.name, self.serial


def parameter(name: str, within: Interval, integer: bool = False) -> Symbol:
    low, high = (end if end is None else from_sympy(end) for end in (within.low, within.high))
    return Parameter(name, replace(within, low=low, high=high), integer, next(_serials))


def ranges_of(scalars: Iterable[Scalar | Test]) -> dict[Symbol, Interval]:
    """The parameters that these scalars mention, in order of name."""
    formulas = (x for x in scalars if not isinstance(x, Fraction | int))
    symbols = {symbol for formula in formulas for symbol in symbols_of(formula)}
    return {symbol: range_of(symbol) for symbol in sorted(symbols, key=by_name)}


def by_name(symbol: Symbol) -> tuple[str, int]:
    return symbol.name, getattr(symbol, "serial", 0)
