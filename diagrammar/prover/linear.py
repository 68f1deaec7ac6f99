"""Linear programs over the rationals: minimise `c·x` where each `a·x >= b`, with `x` free.

Multipliers `y >= 0` with `Σ y a = c` prove `c·x >= Σ y b`. HiGHS only suggests which
constraints matter; every number returned comes from exact arithmetic.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

from flint import fmpq, fmpq_mat

from diagrammar.limits import Budget, OutOfWork

Linear: TypeAlias = Mapping[Any, Fraction | int]
"""The coefficient of each variable. A variable is any hashable value."""

EXACT_ONLY = 2_000
"""Up to this many variables times constraints, the exact method is quicker than loading HiGHS."""
INTERIOR_POINT = 4_000
SIMPLEX_STEPS = 20_000_000
SEARCH_STEPS = 5_000_000_000
"""HiGHS's pivots times the size of the program. Its limit of time would be by the wall clock."""
INTERIOR_ITERATIONS = 100


class Constraint(NamedTuple):
    """`Σ coefficients·x >= bound`, or `==` if it is an equality."""

    coefficients: Linear
    bound: Fraction | int = 0
    equality: bool = False


class Status(StrEnum):
    OPTIMAL = "optimal"
    INFEASIBLE = "infeasible"
    UNBOUNDED = "unbounded"


@dataclass(frozen=True)
class Solution:
    """`multipliers` are keyed by the constraint's position, and only an equality's is negative.

    If optimal, they sum to the objective and to `value`, which `point` attains. If infeasible,
    they sum to `0 >= b` with `b` positive. If unbounded, `point` is feasible.
    """

    status: Status
    value: Fraction = Fraction(0)
    point: dict[Any, Fraction] = field(default_factory=dict)
    multipliers: dict[int, Fraction] = field(default_factory=dict)


def minimise(objective: Linear, constraints: Sequence[Constraint]) -> Solution:
    """The exact optimum. An empty objective asks for a feasible point. May raise `OutOfWork`."""
    variables = _variables(objective, constraints)
    likely: Iterable[int] = range(len(constraints))
    if len(variables) * len(constraints) > EXACT_ONLY:
        likely = _search(objective, constraints, variables) or ()
    solution = _Simplex(objective, constraints, variables, likely).solve()
    if solution is not None:
        return solution
    feasible = minimise({}, constraints)
    if feasible.status is Status.INFEASIBLE:
        return feasible
    return Solution(Status.UNBOUNDED, point=feasible.point)


def lower_bound(objective: Linear, constraints: Sequence[Constraint]) -> dict[int, Fraction] | None:
    """Exact multipliers for a nearly optimal bound, or None if none was found.

    Far cheaper than `minimise` on a large program, since it does not prove that none is better.
    """
    variables = _variables(objective, constraints)
    if len(variables) * len(constraints) <= EXACT_ONLY:
        exact = _Simplex(objective, constraints, variables, range(len(constraints))).solve()
        return exact.multipliers if exact and exact.status is Status.OPTIMAL else None
    duals = _search(objective, constraints, variables)
    if duals is None:
        return None
    rounded = {row: Fraction(dual).limit_denominator(1000) for row, dual in duals.items()}
    if _combine_to(objective, constraints, rounded):
        return {row: weight for row, weight in rounded.items() if weight}
    solved = _solve_on_support(objective, constraints, list(duals))
    return solved if _combine_to(objective, constraints, solved) else None


def _variables(objective: Linear, constraints: Iterable[Constraint]) -> dict[Hashable, int]:
    seen = dict.fromkeys(objective)
    for constraint in constraints:
        seen.update(dict.fromkeys(constraint.coefficients))
    return {variable: position for position, variable in enumerate(seen)}


def _combine_to(
    objective: Linear, constraints: Sequence[Constraint], multipliers: Mapping[int, Fraction]
) -> bool:
    rest = dict(objective)
    for row, weight in multipliers.items():
        if weight < 0 and not constraints[row].equality:
            return False
        for variable, coefficient in constraints[row].coefficients.items():
            rest[variable] = rest.get(variable, 0) - weight * coefficient
    return not any(rest.values())


def _solve_on_support(
    objective: Linear, constraints: Sequence[Constraint], support: list[int]
) -> dict[int, Fraction]:
    columns = [*(constraints[row].coefficients for row in support), objective]
    variables = _variables(objective, (constraints[row] for row in support))
    system = fmpq_mat(len(variables), len(columns))
    for column, coefficients in enumerate(columns):
        for variable, coefficient in coefficients.items():
            system[variables[variable], column] = _exact(coefficient)
    reduced, rank = system.rref()
    multipliers, pivot = {}, 0
    for line in range(rank):
        while not reduced[line, pivot]:
            pivot += 1
        if pivot < len(support) and reduced[line, len(support)]:
            multipliers[support[pivot]] = _fraction(reduced[line, len(support)])
    return multipliers


def _search(
    objective: Linear, constraints: Sequence[Constraint], variables: Mapping[Hashable, int]
) -> dict[int, float] | None:
    """HiGHS's non-zero multipliers at an optimum. It is given the dual, which has few rows."""
    import highspy

    program, infinity = highspy.HighsLp(), highspy.kHighsInf
    starts, rows, targets = [0], [], [0.0] * len(variables)
    entries: list[float] = []
    try:
        for constraint in constraints:
            rows += [variables[variable] for variable in constraint.coefficients]
            entries += map(float, constraint.coefficients.values())
            starts.append(len(rows))
        for variable, coefficient in objective.items():
            targets[variables[variable]] = float(coefficient)
        program.col_cost_ = [-float(constraint.bound) for constraint in constraints]
    except OverflowError:
        return None
    program.num_col_, program.num_row_ = len(constraints), len(variables)
    program.col_lower_ = [-infinity if c.equality else 0.0 for c in constraints]
    program.col_upper_ = [infinity] * len(constraints)
    program.row_lower_ = program.row_upper_ = targets
    matrix = program.a_matrix_
    matrix.start_, matrix.index_, matrix.value_ = starts, rows, entries
    solver = highspy.Highs()  # type: ignore[no-untyped-call, unused-ignore]
    solver.setOptionValue("output_flag", False)
    solver.setOptionValue("simplex_iteration_limit", SEARCH_STEPS // (len(entries) + 1))
    solver.setOptionValue("ipm_iteration_limit", INTERIOR_ITERATIONS)
    solver.setOptionValue("solver", "ipm" if len(constraints) > INTERIOR_POINT else "simplex")
    solver.passModel(program)
    solver.run()
    status = solver.getModelStatus()
    if status == highspy.HighsModelStatus.kIterationLimit:
        raise OutOfWork("a linear program reached its limit of iterations")
    if status != highspy.HighsModelStatus.kOptimal:
        return None
    return {row: y for row, y in enumerate(solver.getSolution().col_value) if abs(y) > 1e-11}


class _Simplex:
    """The revised simplex method on the dual: maximise `b·y` where `Σ y a = c` and `y >= 0`.

    Column `2i` is constraint `i`, and `2i + 1` is its negation if it is an equality. Each row
    starts with an artificial column, written None. The prices are the primal's point.
    """

    def __init__(
        self,
        objective: Linear,
        constraints: Sequence[Constraint],
        variables: Mapping[Hashable, int],
        likely: Iterable[int],
    ) -> None:
        self.variables = variables
        self.budget = Budget(SIMPLEX_STEPS, "the exact simplex method")
        self.columns: dict[int, tuple[list[tuple[int, fmpq]], fmpq]] = {}
        for row, (coefficients, bound, equality) in enumerate(constraints):
            entries = [(variables[name], _exact(a)) for name, a in coefficients.items() if a]
            self.columns[2 * row] = entries, _exact(bound)
            if equality:
                self.columns[2 * row + 1] = [(at, -a) for at, a in entries], -_exact(bound)
        self.working = [c for row in likely for c in (2 * row, 2 * row + 1) if c in self.columns]
        targets = [_exact(objective.get(variable, 0)) for variable in variables]
        self.inverse = [{at: fmpq(-1 if c < 0 else 1)} for at, c in enumerate(targets)]
        self.levels = [abs(target) for target in targets]
        self.basis: list[int | None] = [None] * len(variables)
        self.prices: list[fmpq] = []

    def solve(self) -> Solution | None:
        """None if the dual is infeasible, so that the primal is unbounded or infeasible."""
        self._improve(first_phase=True)
        if self._artificial():
            return None
        ray = self._improve(first_phase=False)
        if ray is not None:
            return Solution(Status.INFEASIBLE, multipliers=_by_constraint(ray))
        levels = {c: y for c, y in zip(self.basis, self.levels, strict=True) if c is not None}
        value = sum((y * self.columns[c][1] for c, y in levels.items()), fmpq(0))
        point = {name: _fraction(self.prices[at]) for name, at in self.variables.items()}
        return Solution(Status.OPTIMAL, _fraction(value), point, _by_constraint(levels))

    def _artificial(self) -> bool:
        return any(y for c, y in zip(self.basis, self.levels, strict=True) if c is None)

    def _improve(self, first_phase: bool) -> dict[int, fmpq] | None:
        """Pivot until no column gains, or return a ray along which the gain has no bound."""
        self.prices = [fmpq(0)] * len(self.basis)
        for column, row in zip(self.basis, self.inverse, strict=True):
            if column is None:
                self._reprice(row, fmpq(-int(first_phase)))
            elif not first_phase:
                self._reprice(row, self.columns[column][1])
        stalled = 0
        while not first_phase or self._artificial():
            gains = self._gains(self.working, first_phase)
            if not gains:
                gains = self._gains(self.columns, first_phase)
                self.working += sorted(gains, key=gains.__getitem__)[-len(self.basis) - 1 :]
                if not gains:
                    break
                continue
            # Bland's rule, which cannot cycle, takes over after a long run without progress.
            cautious = stalled > 2 * len(self.basis) + 20
            entering = min(gains) if cautious else max(gains, key=gains.__getitem__)
            entries = self.columns[entering][0]
            rates = [
                sum((row[at] * a for at, a in entries if at in row), fmpq(0))
                for row in self.inverse
            ]
            blocking = [
                (self.levels[at] / rate, -1 if column is None else column, at)
                for at, (column, rate) in enumerate(zip(self.basis, rates, strict=True))
                if rate > 0 or (rate and column is None and not self.levels[at])
            ]
            if not blocking:
                ray = {c: -r for c, r in zip(self.basis, rates, strict=True) if c is not None}
                return ray | {entering: fmpq(1)}
            step, _, leaving = min(blocking)
            stalled = 0 if step else stalled + 1
            self._pivot(leaving, rates, step)
            self.basis[leaving] = entering
            self._reprice(self.inverse[leaving], gains[entering])
        return None

    def _gains(self, among: Iterable[int], first_phase: bool) -> dict[int, fmpq]:
        gains, prices, steps = {}, self.prices, 0
        for column in among:
            entries, gain = self.columns[column]
            if first_phase:
                gain = fmpq(0)
            for at, a in entries:
                gain -= prices[at] * a
            steps += len(entries)
            if gain > 0:
                gains[column] = gain
        self.budget.spend(steps + len(prices))
        return gains

    def _reprice(self, row: Mapping[int, fmpq], gain: fmpq) -> None:
        for at, entry in row.items():
            self.prices[at] += gain * entry

    def _pivot(self, leaving: int, rates: list[fmpq], step: fmpq) -> None:
        pivot = {at: entry / rates[leaving] for at, entry in self.inverse[leaving].items()}
        for line, rate in enumerate(rates):
            if rate and line != leaving:
                self.budget.spend(len(pivot))
                self.levels[line] -= rate * step
                row = self.inverse[line]
                for at, entry in pivot.items():
                    row[at] = row.get(at, 0) - rate * entry
                    if not row[at]:
                        del row[at]
        self.inverse[leaving], self.levels[leaving] = pivot, step


def _by_constraint(weights: Mapping[int, fmpq]) -> dict[int, Fraction]:
    merged: dict[int, fmpq] = {}
    for column, weight in weights.items():
        merged[column // 2] = merged.get(column // 2, 0) + (-weight if column % 2 else weight)
    return {row: _fraction(weight) for row, weight in sorted(merged.items()) if weight}


def _exact(number: Fraction | int) -> fmpq:
    return fmpq(number.numerator, number.denominator)


def _fraction(number: fmpq) -> Fraction:
    return Fraction(int(number.p), int(number.q))
