"""Agreement. Linked atoms must agree feature by feature, which is unification of flat terms."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

from diagrammar.lambek.types import ANY, is_variable


class Variable(NamedTuple):
    """A feature variable of one word."""

    word: int
    name: str


Value: TypeAlias = str | Variable
Equation: TypeAlias = tuple[Value, Value]


class Unifier:
    """The most general solution of the equations so far."""

    def __init__(self) -> None:
        self._bound: dict[Variable, Value] = {}

    def value(self, term: Value) -> Value:
        while isinstance(term, Variable) and term in self._bound:
            term = self._bound[term]
        return term

    def solve(self, equations: Iterable[Equation]) -> bool:
        """False when two different values would have to be equal."""
        for first, second in equations:
            left, right = self.value(first), self.value(second)
            if left == right:
                continue
            if isinstance(left, Variable):
                self._bound[left] = right
            elif isinstance(right, Variable):
                self._bound[right] = left
            else:
                return False
        return True

    def restricted(self, variables: Iterable[Variable]) -> tuple[Equation, ...]:
        """The solution projected to these variables, in a canonical form."""
        first: dict[Value, Value] = {}
        known = []
        for variable in dict.fromkeys(variables):
            value = self.value(variable)
            if isinstance(value, Variable):
                value = first.setdefault(value, variable)
            if value != variable:
                known.append((variable, value))
        return tuple(known)


def feature_value(feature: str, word: int) -> Value:
    return Variable(word, feature) if is_variable(feature) else feature


def agreement(
    features: Sequence[str], word: int, other_features: Sequence[str], other_word: int
) -> list[Equation]:
    """What linking two atoms asks of their features."""
    return [
        (feature_value(feature, word), feature_value(other, other_word))
        for feature, other in zip(features, other_features, strict=False)
        if feature != ANY and other != ANY
    ]
