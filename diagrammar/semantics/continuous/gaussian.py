"""The functor to linear-Gaussian kernels: Kalman's filter, on any acyclic wiring.

The live wires are jointly Gaussian, with a mean that is affine in the inputs. A box adds wires, and
an observation takes a Schur complement with a generalised inverse, so covariances may be singular.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import reduce
from itertools import accumulate, pairwise
from operator import add
from typing import NamedTuple

import sympy

from diagrammar.diagrams.spaces import RealSpace, Spaces
from diagrammar.diagrams.wiring import Node
from diagrammar.errors import InputError
from diagrammar.semantics.continuous.kernel import Affine, Kernel
from diagrammar.semantics.continuous.laws import Normal, Rows, Vector
from diagrammar.semantics.continuous.matrices import (
    Inverse,
    Matrix,
    algebra_of,
    combinations,
    entries,
    identity,
)
from diagrammar.semantics.continuous.plan import Plan
from diagrammar.semantics.continuous.variables import (
    ONE,
    ZERO,
    Expr,
    real_coordinates,
    signs,
    width,
)


class Impossible(InputError):
    def __init__(self) -> None:
        super().__init__("the evidence is impossible: it has probability 0, and no density")


class Posterior(NamedTuple):
    """`evidence` gives, for each finite input, what the kernel was divided by."""

    kernel: Kernel
    evidence: Callable[[], Vector]


class _NotAffine(Exception):
    """An observation of a constant holds for some parameters or inputs only."""


def posterior(plan: Plan) -> Posterior | None:
    """None unless all of the plan's boxes are linear-Gaussian."""
    affines = {box: body.affine for box, body in plan.bodies.items()}
    real = all(isinstance(space, RealSpace) for space in plan.dom + plan.cod)
    if not real or None in affines.values():
        return None
    state = _Filter(plan, {box: affine for box, affine in affines.items() if affine})
    try:
        for node, observed, forgotten in plan.steps:
            if node:
                state.apply(node)
            for wire, value in observed:
                state.observe(wire, value)
            for wire in forgotten:
                state.forget(wire)
    except _NotAffine:
        return None
    return Posterior(state.kernel(), lambda: (state.evidence(),))


def _slices(spaces: Spaces) -> list[slice]:
    return [slice(a, b) for a, b in pairwise(accumulate(map(width, spaces), initial=0))]


class _Filter:
    """A mean has a column for the constant and one for each input. A missing covariance is 0."""

    def __init__(self, plan: Plan, affines: dict[object, Affine]) -> None:
        self.plan, self.affines = plan, affines
        self.inputs = real_coordinates("y" if plan.given else "x", plan.dom)
        numbers = (entries(a.slope, [a.offset], a.covariance) for a in affines.values())
        seen = (x for _, value in plan.observed for x in value or ())
        self.algebra = algebra_of([*(x for group in numbers for x in group), *seen])
        columns = identity(1 + len(self.inputs))[1:] if plan.dom else ()
        ports = [self.algebra.matrix(columns[rows]) for rows in _slices(plan.dom)]
        self.means = dict(zip(plan.wiring.inputs, ports, strict=False))
        self.given = dict(zip(plan.given, ports[len(plan.wiring.inputs) :], strict=True))
        self.covariances: dict[int, dict[int, Matrix]] = {wire: {} for wire in self.means}
        self.blocks: dict[object, tuple[list[list[Matrix]], list[Matrix], list[list[Matrix]]]] = {}
        self.innovations: list[tuple[Matrix, Inverse]] = []
        self.one_version = any(body.one_version for body in plan.bodies.values())

    def _constant(self, values: Vector) -> Matrix:
        return self.algebra.matrix([(value, *[ZERO] * len(self.inputs)) for value in values])

    def _cut(self, rows: Rows, left: Spaces, top: Spaces) -> list[list[Matrix]]:
        matrix = self.algebra.matrix
        return [[matrix([row[j] for row in rows[i]]) for j in _slices(top)] for i in _slices(left)]

    def _join(self, one: int, other: int, covariance: Matrix) -> None:
        self.covariances[other][one] = covariance.transpose()
        self.covariances[one][other] = covariance

    def apply(self, node: Node) -> None:
        box, inputs, outputs = node
        if box not in self.blocks:
            slope, offset, noise = self.affines[box]
            offsets = [self._constant(offset[rows]) for rows in _slices(box.cod)]
            self.blocks[box] = (
                self._cut(slope, box.cod, box.dom),
                offsets,
                self._cut(noise, box.cod, box.cod),
            )
        slopes, offsets, noises = self.blocks[box]
        covariances = self.covariances
        for port, wire in enumerate(outputs):
            reads = list(zip(slopes[port], inputs, strict=True))
            self.means[wire] = _sum([offsets[port], *(a * self.means[x] for a, x in reads)])
            covariances[wire] = {}
            for other in {w for x in inputs for w in covariances[x]} - set(outputs):
                terms = [a * covariances[x][other] for a, x in reads if other in covariances[x]]
                self._join(wire, other, _sum(terms))
            for earlier, other in enumerate(outputs[: port + 1]):
                terms = [a * covariances[x][other] for a, x in reads if other in covariances[x]]
                self._join(wire, other, _sum([noises[port][earlier], *terms]))

    def observe(self, wire: int, value: Vector | None) -> None:
        residual = (self.given[wire] if value is None else self._constant(value)) - self.means[wire]
        linked = {other: self.covariances[other][wire] for other in self.covariances[wire]}
        unexplained = residual
        if linked:
            inverse = self.algebra.inverse(linked[wire])
            self.innovations.append((residual, inverse))
            for place, (one, covariance) in enumerate(linked.items()):
                gain = covariance * inverse.matrix
                self.means[one] += gain * residual
                for other in list(linked)[place:]:
                    change = gain * linked[other].transpose()
                    before = self.covariances[one].get(other, change - change)
                    self._join(one, other, before - change)
            if len(inverse.block) == width(self.plan.wiring.spaces[wire]):
                return
            unexplained = residual - linked[wire] * inverse.matrix * residual
        gaps = [gap for gap in self._formulas(unexplained) if gap != 0]
        if gaps and value is None:
            self.one_version = True
        elif gaps:
            raise Impossible if any(0 not in signs(gap) for gap in gaps) else _NotAffine

    def forget(self, wire: int) -> None:
        del self.means[wire]
        for other in self.covariances.pop(wire).keys() - {wire}:
            del self.covariances[other][wire]

    def _formulas(self, mean: Matrix) -> list[Expr]:
        rows = self.algebra.rows(mean)
        linear = combinations([row[1:] for row in rows], self.inputs)
        return [row[0] + part for row, part in zip(rows, linear, strict=True)]

    def kernel(self) -> Kernel:
        plan, rows = self.plan, []
        for one, height in zip(plan.outputs, map(width, plan.cod), strict=True):
            known = self.covariances[one]
            blocks = [
                self.algebra.rows(known[other]) if other in known else [(ZERO,) * size] * height
                for other, size in zip(plan.outputs, map(width, plan.cod), strict=True)
            ]
            rows += [
                tuple(x for part in parts for x in part) for parts in zip(*blocks, strict=True)
            ]
        mean = tuple(x for wire in plan.outputs for x in self._formulas(self.means[wire]))
        determinants = [inverse.determinant for _, inverse in self.innovations]
        nonzero = plan.nonzero + tuple(
            d for d in determinants if not d.is_Rational and 0 in signs(d)
        )
        return Kernel(
            plan.dom, plan.cod, self.inputs, (Normal(mean, tuple(rows)),), nonzero, self.one_version
        )

    def evidence(self) -> Expr:
        """The density of the observations: that of each innovation, multiplied."""
        if not self.innovations:
            return ONE
        form = _sum([r.transpose() * inverse.matrix * r for r, inverse in self.innovations])
        distance = sympy.Add(
            *(x * y for x, y in zip((ONE, *self.inputs), self._formulas(form), strict=True))
        )
        rank = sum(len(inverse.block) for _, inverse in self.innovations)
        volume = sympy.Mul(*(inverse.determinant for _, inverse in self.innovations))
        if volume.is_Rational and max(volume.p, volume.q) > 10**30:
            # Sympy would look for the square factors of the numbers under a root.
            volume, distance = ONE, distance + sympy.log(volume, evaluate=False)
        density = sympy.exp(-distance / 2, evaluate=volume != 1 or distance.is_Rational)
        return density / sympy.sqrt(volume * (2 * sympy.pi) ** rank)


def _sum(matrices: Iterable[Matrix]) -> Matrix:
    return reduce(add, matrices)
