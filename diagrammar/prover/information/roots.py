"""Tables with irrational entries, known as the root of some equations in entropies.

A step `t` in some directions moves mass within rows, so an entropy is `Σ q log|f|` for polynomials
in `t`. If `t - Y F(t)` contracts a small cube into itself, `F` has a root there (Krawczyk).
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

from flint import arb, arb_mat, fmpq, fmpq_mat, fmpq_mpoly, fmpq_mpoly_ctx

from diagrammar.diagrams.boxes import Box
from diagrammar.diagrams.wiring import Wiring
from diagrammar.errors import CertificateError
from diagrammar.limits import Budget
from diagrammar.trusted.evaluation import Interpretation, Values, distribution
from diagrammar.trusted.information.claims import Condition, Form, is_shannon, measures_of

Direction: TypeAlias = Sequence[tuple[Box, Values, Values, Values | None]]
"""Rows, each with the outcome that gains and the one that loses. None is failure."""
Logs: TypeAlias = Mapping[str, tuple[fmpq_mpoly, fmpq_mpoly]]
"""The pairs `f, q` of `Σ q ln|f|`, under the text of `f`."""


@dataclass(frozen=True, eq=False)
class Root:
    """Somewhere within `radius` along each direction, the conditions at `solved` hold exactly."""

    tables: Interpretation
    directions: Sequence[Direction]
    solved: Sequence[int]
    radius: Fraction


def check_root(model: Wiring, conditions: Sequence[Condition], root: Root, budget: Budget) -> None:
    """Raises `CertificateError` unless tables within the radius meet all the conditions."""
    if not all(map(is_shannon, measures_of(conditions))) or not 0 < root.radius < 1:
        raise CertificateError("a root needs Shannon's measures, and a small radius")
    family = _Family(model, root, budget)
    sums = [family.logs(condition.difference) for condition in conditions]
    equations = [sums[position] for position in root.solved]
    if len(equations) != len(root.directions) or not family.has_root(equations):
        raise CertificateError("the equations may have no root near these tables")
    for condition, logs in zip(conditions, sums, strict=True):
        value = family.value(logs, family.radius)
        if (value > 0 and condition.operator != "==") or (value < 0 and condition.operator == "!="):
            continue
        if condition.operator not in ("==", ">=") or _rank([*equations, logs]) > _rank(equations):
            raise CertificateError("a condition may fail at the root")


class _Family:
    def __init__(self, model: Wiring, root: Root, budget: Budget) -> None:
        root.tables.validate()
        self.model, self.tables, self.budget = model, root.tables, budget
        self.ring = fmpq_mpoly_ctx.get(("t", len(root.directions)), "lex")
        self.radius = _exact(root.radius)
        self.rows: dict[tuple[Box, Values], dict[Values, Any]] = {}
        for offset, direction in zip(self.ring.gens(), root.directions, strict=True):
            for box, at, gains, loses in direction:
                row = self.rows[box, at] = dict(self.row(box, at))
                # A function's row has one outcome, so only a kernel's has two to move between.
                if (
                    box.body is not None
                    or gains not in row
                    or (loses not in row and box.kind.total)
                ):
                    raise CertificateError("a step leaves the tables of its kernel")
                row[gains] = row[gains] + offset
                if loses in row:
                    row[loses] = row[loses] - offset
        for moved in self.rows.values():
            rest: Any = 1 - sum(moved.values())
            masses = [*moved.values()] if rest == 0 else [*moved.values(), rest]
            if not all(self.ball(mass, self.radius) > 0 for mass in masses):
                raise CertificateError("a step makes a chance negative")
        self.success = sum(self.masses(()), self.ring.constant(0))
        if not self.ball(self.success, self.radius) > 0:
            raise CertificateError("the evidence may be impossible")

    def row(self, box: Box, inputs: Values) -> Mapping[Values, Any]:
        if (box, inputs) in self.rows:
            return self.rows[box, inputs]
        row = self.tables.row(box, inputs)
        return {outcome: self.ring.constant(_exact(weight)) for outcome, weight in row.items()}

    def masses(self, wires: Sequence[int]) -> list[fmpq_mpoly]:
        joint: Mapping[Values, Any] = distribution(self.model, self.row, (), wires, self.budget)
        return [self.ring.constant(1) * mass for mass in joint.values() if mass != 0]

    def logs(self, form: Form) -> Logs:
        """The form times `ln 2` and the chance of success. Factoring makes identities cancel."""
        terms = [(self.ring.constant(2), _exact(form.constant) * self.success)]
        for wires, weight in form.entropies().items():
            terms.append((self.success, _exact(weight) * self.success))
            terms += [(mass, -_exact(weight) * mass) for mass in self.masses(sorted(wires))]
        logs: dict[str, tuple[fmpq_mpoly, fmpq_mpoly]] = {}
        for argument, q in terms:
            self.budget.spend(len(argument))
            content, factors = argument.factor()
            for whole, sign in ((content.p, 1), (content.q, -1)):
                factors += [(self.ring.constant(p), sign * n) for p, n in whole.factor_smooth(15)]
            for f, power in factors:
                logs[str(f)] = f, logs.get(str(f), (f, 0))[1] + power * q
        return {text: (f, q) for text, (f, q) in logs.items() if not q.is_zero()}

    def ball(self, polynomial: fmpq_mpoly, radius: fmpq) -> arb:
        """Holds its values on the cube of this radius."""
        parts = (
            arb(0, 1) * c * radius ** sum(powers) if any(powers) else arb(c)
            for powers, c in polynomial.terms()
        )
        return sum(parts, arb(0))

    def value(self, logs: Logs, radius: fmpq) -> arb:
        parts = (self.ball(q, radius) * abs(self.ball(f, radius)).log() for f, q in logs.values())
        return sum(parts, arb(0))

    def slope(self, logs: Logs, direction: int) -> arb:
        total = arb(0)
        for f, q in logs.values():
            parts = f, q, f.derivative(direction), q.derivative(direction)
            x, y, dx, dy = (self.ball(part, self.radius) for part in parts)
            total += dy * abs(x).log() + y * dx / x
        return total

    def has_root(self, equations: Sequence[Logs]) -> bool:
        directions = range(len(equations))
        slopes = arb_mat(
            [[self.slope(logs, direction) for direction in directions] for logs in equations]
        )
        try:
            inverse = slopes.mid().inv().mid()
        except ZeroDivisionError:
            return False
        step = inverse * arb_mat([[self.value(logs, fmpq(0))] for logs in equations])
        near = inverse * slopes
        return all(
            abs(step[i, 0]) / self.radius + sum(abs(near[i, j] - int(i == j)) for j in directions)
            < 1
            for i in directions
        )


def _exact(number: object) -> fmpq:
    if not isinstance(number, Fraction | int):
        raise CertificateError("a root needs rational figures and tables")
    return fmpq(number.numerator, number.denominator)


def _rank(sums: Sequence[Logs]) -> int:
    """As formal sums: one that the equations span is 0 wherever they are."""
    vectors = [
        {(text, powers): c for text, (_, q) in logs.items() for powers, c in q.terms()}
        for logs in sums
    ]
    keys = {key for vector in vectors for key in vector}
    return int(fmpq_mat([[vector.get(key, 0) for key in keys] for vector in vectors]).rank())
