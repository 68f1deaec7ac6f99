"""The exact value of each measure under small tables, and whether conditions hold of the values.

A model with partial kernels is conditioned on their success.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from diagrammar.diagrams.wiring import Wiring
from diagrammar.limits import Budget
from diagrammar.numbers.exact import SIGNS, Scalar
from diagrammar.numbers.operations import add, maximum, multiply
from diagrammar.numbers.signs import order
from diagrammar.numbers.values import Undefined, from_sympy, is_constant, to_sympy
from diagrammar.semantics.divergences import Divergence, Masses, between, renyi
from diagrammar.trusted.evaluation import Interpretation, Rows, Values, distribution
from diagrammar.trusted.information.claims import (
    Condition,
    Contrast,
    Distance,
    Event,
    Form,
    Information,
    Measure,
    Wires,
)

Point = Mapping[Any, Scalar]

_TOGETHER = 8


class Laws:
    """The distributions that measures compare. `one` fixes the kind of number."""

    def __init__(self, model: Wiring, wires: Wires, rows: Rows, one: Any, budget: Budget) -> None:
        self.model, self.rows, self.one, self.budget = model, rows, one, budget
        self.together = wires if len(wires) <= _TOGETHER else frozenset()
        self.joints: dict[Wires, dict[Values, Any]] = {}

    def masses(self, measure: Measure, inputs: Iterable[Values]) -> Iterator[Masses]:
        """The pair of distributions; for diagrams, the pair at each of these inputs."""
        match measure:
            case Distance(first, second):
                for at in inputs:
                    p, q = (
                        distribution(d, self.rows, at, None, self.budget) for d in (first, second)
                    )
                    yield self._aligned(p, q)
            case Contrast(subject, first, second):
                p, q = (self._law([subject], event, measure.wires) for event in (first, second))
                yield self._aligned(p, q)
            case Information(left, right, given, _, event):
                joint = self._law([left, right, given], event, measure.wires)
                ac, bc, c = defaultdict(int), defaultdict(int), defaultdict(int)  # type: ignore[var-annotated]
                for (x, y, z), weight in joint.items():
                    ac[x, z] += weight
                    bc[y, z] += weight
                    c[z] += weight
                pairs = [(p, ac[x, z] * bc[y, z] / c[z]) for (x, y, z), p in joint.items()]
                # The outcomes that only the product reaches count as one.
                yield [*pairs, (0 * self.one, self.one - sum(q for _, q in pairs))]

    def _aligned(self, p: Mapping[Any, Any], q: Mapping[Any, Any]) -> Masses:
        return [(self.one * p.get(key, 0), self.one * q.get(key, 0)) for key in {**p, **q}]

    def _law(self, parts: Sequence[Wires], event: Event, wires: Wires) -> dict[Any, Any]:
        wires |= self.together
        listed = sorted(wires)
        if wires not in self.joints:
            self.joints[wires] = distribution(self.model, self.rows, (), listed, self.budget)
        self.budget.spend(len(self.joints[wires]))
        place = {wire: position for position, wire in enumerate(listed)}
        places = [[place[wire] for wire in sorted(part)] for part in parts]
        law: dict[Any, Any] = defaultdict(int)
        for run, weight in self.joints[wires].items():
            if weight != 0 and all(run[place[wire]] == value for wire, value in event):
                law[tuple([tuple([run[at] for at in part]) for part in places])] += weight
        total = self.one * sum(law.values())
        if total == 0:
            raise Undefined("the evidence is impossible")
        return {key: weight / total for key, weight in law.items()}


def inputs_of(measure: Measure, tables: Interpretation) -> Iterable[Values]:
    if not isinstance(measure, Distance):
        return ()
    return tables.values(measure.first.spaces_of(measure.first.inputs))


def exact_values(
    model: Wiring, measures: Sequence[Measure], tables: Interpretation, budget: Budget
) -> dict[Measure, Scalar]:
    """Raises `CertificateError` if a table is not of its kind, and `Undefined` if a value is."""
    tables.validate()
    wires = frozenset().union(*(measure.wires for measure in measures))
    laws = Laws(model, wires, tables.row, Fraction(1), budget)
    values = {}
    for measure in measures:
        divergence = divergence_at(measure.divergence, tables.point)
        values[measure] = maximum(
            [
                between(divergence, [(from_sympy(p), from_sympy(q)) for p, q in masses])
                for masses in laws.masses(measure, inputs_of(measure, tables))
            ]
        )
    return values


def scalar_at(scalar: Scalar, point: Point) -> Scalar:
    if is_constant(scalar):
        return from_sympy(scalar)
    from diagrammar.numbers.substitution import substitute

    return substitute(scalar, point)


def divergence_at(divergence: Divergence, point: Point) -> Divergence:
    if divergence.order is not None:
        return renyi(scalar_at(divergence.order, point))
    if (f := divergence.generator) is None:
        return divergence
    others = {symbol: value for symbol, value in point.items() if symbol != f.variable}
    at_zero, slope = scalar_at(f.at_zero, point), scalar_at(f.slope, point)
    generator = f._replace(
        formula=to_sympy(scalar_at(f.formula, others)), at_zero=at_zero, slope=slope
    )
    return replace(divergence, generator=generator)


def value_of(form: Form, values: Mapping[Measure, Scalar], point: Point) -> Scalar:
    terms = [multiply([Fraction(coefficient), values[m]]) for coefficient, m in form.terms]
    return add([*terms, scalar_at(form.constant, point)])


def all_hold(
    conditions: Iterable[Condition], values: Mapping[Measure, Scalar], point: Point
) -> bool:
    """The point must give each parameter a value in its range."""
    if point:
        from diagrammar.numbers.ranges import range_of

        for symbol, value in point.items():
            side = range_of(symbol)
            above = side.low is None or order(value, side.low) >= 1 - side.low_closed
            below = side.high is None or order(side.high, value) >= 1 - side.high_closed
            if not (above and below) or (symbol.is_integer and value % 1):
                return False
    return all(
        order(value_of(left, values, point), value_of(right, values, point)) in SIGNS[operator]
        for left, operator, right, _ in conditions
    )
