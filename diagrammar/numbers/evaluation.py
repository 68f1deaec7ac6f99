"""The one traversal that evaluates a formula, in any kind of number.

A kind of number is a table from sympy's functions to its own: `balls.ON_BALLS`, `floats.ON_FLOATS`,
and those of intervals, integrands and tapes. The trusted checkers keep an evaluation of their own.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import reduce
from typing import Generic, TypeVar

from diagrammar.errors import NoValue
from diagrammar.numbers.exact import Formula

Value = TypeVar("Value")


class Evaluator(Generic[Value]):
    """Evaluates each shared part once. `known` has the symbols' values, and is given the parts'."""

    functions: Mapping[object, Callable[..., Value]]
    refusal: str
    """The message for a function that the table lacks, with `{}` for its name."""

    def __init__(self, known: dict[Formula, Value]) -> None:
        self.known = known

    def value(self, node: Formula) -> Value:
        if (found := self.known.get(node)) is None:
            found = self.known[node] = self.compute(node)
        return found

    def compute(self, node: Formula) -> Value:
        """A subclass takes the leaves, and the forms that need more than their parts' values."""
        if (function := self.functions.get(node.func)) is None:
            raise NoValue(self.refusal.format(node.func.__name__))
        return function(*map(self.value, node.args))


def folded(operation: Callable[[Value, Value], Value]) -> Callable[..., Value]:
    """An associative operation, for any number of arguments."""
    return lambda *values: reduce(operation, values)
