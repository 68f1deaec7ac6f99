"""Python's, numpy's and sympy's numbers and arrays, as exact numbers and lists of them."""

from __future__ import annotations

import numbers
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Protocol, TypeAlias, TypeGuard, cast

from diagrammar import limits
from diagrammar.errors import InputError, LimitError
from diagrammar.numbers.exact import Formula
from diagrammar.numbers.values import infinity

Exact: TypeAlias = int | Fraction | Decimal | Formula
"""What the annotations ask for. A float is read all the same, as its shortest decimal."""


class Array(Protocol):
    """A numpy array or a sympy matrix."""

    @property
    def shape(self) -> tuple[int, ...]: ...
    def tolist(self) -> object: ...


def is_sympy(value: object) -> TypeGuard[Formula]:
    return hasattr(value, "free_symbols") and isinstance(getattr(value, "args", None), tuple)


def unwrapped(value: object) -> object:
    """The formula that an object stands for, by sympy's protocol, or else the object."""
    return value._sympy_() if hasattr(value, "_sympy_") else value


def native(value: object) -> object:
    """A value of a finite space, with Python's scalars for numpy's, which overflow."""
    if type(value) is tuple:
        return tuple(map(native, value))
    if getattr(value, "shape", None) != ():
        return value
    item = cast(Array, value).tolist()
    return float(str(value)) if isinstance(item, float) else item


def plain(value: object) -> object:
    """A rational number as a `Fraction`, and an array as lists. A sympy column is a vector.

    >>> plain(0.1), plain(3)
    (Fraction(1, 10), Fraction(3, 1))
    """
    if isinstance(value, bool | str | Fraction | list | tuple | dict):
        return value
    value = unwrapped(value)
    if isinstance(value, float | Decimal):
        return _decimal(str(value))
    if isinstance(value, numbers.Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    if is_sympy(value) and getattr(value, "is_Float", False):
        value = float(value)
    if isinstance(value, numbers.Real):
        return _decimal(str(value))
    if not hasattr(value, "tolist"):
        return value
    array = cast(Array, value)
    if getattr(array, "is_Matrix", False) and array.shape[1] == 1:
        return [*cast(Iterable[object], array)]
    # Entry by entry, since `tolist` would give a 32-bit 0.1 the digits of a 64-bit float.
    narrow = str(getattr(array, "dtype", "")) in ("float16", "float32") and array.shape
    return [*map(plain, cast(Iterable[object], array))] if narrow else plain(array.tolist())


@lru_cache(maxsize=4096)
def _decimal(digits: str) -> Fraction | Formula:
    number = Decimal(digits)
    if number.is_finite() and abs(number.adjusted()) > limits.NUMBER_DIGITS:
        raise LimitError(f"the number passes the limit of {limits.NUMBER_DIGITS:,} digits")
    if number.is_nan():
        raise InputError("`nan` is not a number")
    if number.is_infinite():
        return infinity() if number > 0 else -infinity()
    return Fraction(number)
