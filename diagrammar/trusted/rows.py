"""Linear constraints `Σ a·x >= b` and `Σ a·x == b` over numbered variables, in lowest terms."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import NamedTuple, TypeAlias

Number: TypeAlias = Fraction | int
Point: TypeAlias = tuple[Fraction, ...]


class Row(NamedTuple):
    """`terms` pairs each variable with its coefficient, which is not 0."""

    terms: tuple[tuple[int, int], ...]
    bound: int
    equality: bool = False

    @classmethod
    def of(cls, terms: Iterable[tuple[int, Number]], bound: Number, equality: bool = False) -> Row:
        """A variable may come in several terms."""
        sums: dict[int, Number] = {}
        for variable, coefficient in terms:
            sums[variable] = sums.get(variable, 0) + coefficient
        variables = sorted(variable for variable in sums if sums[variable])
        numbers = [*(sums[variable] for variable in variables), bound]
        scale = math.lcm(*(number.denominator for number in numbers))
        whole = [number.numerator * (scale // number.denominator) for number in numbers]
        common = math.gcd(*whole) or 1
        if equality and whole[0] < 0:
            common = -common
        *coefficients, last = (number // common for number in whole)
        return cls(tuple(zip(variables, coefficients, strict=True)), last, equality)

    @property
    def variables(self) -> list[int]:
        return [variable for variable, _ in self.terms]

    @property
    def halves(self) -> tuple[Row, ...]:
        """The same, as inequalities."""
        if not self.equality:
            return (self,)
        opposite = tuple((variable, -coefficient) for variable, coefficient in self.terms)
        return Row(self.terms, self.bound), Row(opposite, -self.bound)

    def holds(self, point: Mapping[int, Number]) -> bool:
        total = sum(coefficient * point[variable] for variable, coefficient in self.terms)
        return total == self.bound if self.equality else total >= self.bound

    def renamed(self, names: Mapping[int, int]) -> Row:
        return Row.of(((names[v], a) for v, a in self.terms), self.bound, self.equality)


def variables_of(rows: Iterable[Row]) -> list[int]:
    return sorted({variable for row in rows for variable in row.variables})
