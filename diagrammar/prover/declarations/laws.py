"""The distributions that a user can name, each made only if its parameters are in range.

That need hold only where none of `nonzero` is 0.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import sympy

from diagrammar.diagrams.spaces import FiniteSpace, RealSpace
from diagrammar.errors import InputError, NoValue, Span
from diagrammar.numbers.exact import Formula, Scalar
from diagrammar.numbers.text import brief
from diagrammar.numbers.values import from_sympy, to_sympy
from diagrammar.prover.declarations import checks
from diagrammar.semantics import arrays
from diagrammar.semantics.arrays import Array, shape, shape_text
from diagrammar.semantics.continuous import families
from diagrammar.semantics.continuous.laws import (
    Branch,
    Independent,
    Law,
    Member,
    Mixture,
    Normal,
    Point,
    Vector,
    Weighted,
)
from diagrammar.semantics.continuous.pieces import Piece
from diagrammar.semantics.continuous.variables import ONE, ZERO, ends, positive


class Argument(NamedTuple):
    """A distribution's parameter, and where it was written."""

    value: Formula
    at: Span | None = None


def table(chances: Sequence[Scalar], space: FiniteSpace) -> Law:
    pairs = zip(chances, space.values, strict=True)
    return Mixture(tuple((to_sympy(chance), Point((value,))) for chance, value in pairs))


def normal(
    nonzero: Sequence[Scalar], mean: Array, name: str, spread: Array, at: Span | None = None
) -> Law:
    """The mean is a number or a vector. `name` says if the spread is a "var", "sd" or "cov"."""
    means = tuple(map(to_sympy, arrays.entries(mean)))
    n, given = len(means), shape(spread)
    if given not in ((), (n, n) if name == "cov" else (n,)):
        message = f"the mean is {shape_text(shape(mean))}, but `{name}` is {shape_text(given)}"
        hint = "a matrix goes after `cov =`, and a vector of variances after `var =`"
        raise InputError(message, at, hint)
    if len(given) == 2:
        rows = tuple(tuple(map(to_sympy, row)) for row in arrays.rows(spread))
        checks.covariance(nonzero, rows, at)
        return Normal(means, rows)
    spreads = [*map(to_sympy, arrays.entries(spread))] * (1 if given else n)
    what = "the standard deviation" if name == "sd" else "the variance"
    for value in dict.fromkeys(spreads):
        checks.signed(nonzero, what, value, ">=", at)
    variances = [x**2 for x in spreads] if name == "sd" else spreads
    rows = tuple((ZERO,) * i + (v,) + (ZERO,) * (n - 1 - i) for i, v in enumerate(variances))
    return Normal(means, rows)


def uniform(nonzero: Sequence[Scalar], first: Argument, last: Argument) -> Law:
    """Where the interval has no length, it is a point."""
    low, high = first.value, last.value
    checks.signed(nonzero, "the interval's length", high - low, ">=", last.at)
    proper, point = Member(families.UNIFORM, (low, high)), Point((low,))
    if positive(high - low):
        return proper
    wide = sympy.Piecewise((ONE, sympy.Gt(high - low, 0)), (ZERO, True))
    return point if wide == 0 else Mixture(((wide, proper), (1 - wide, point)))


def uniform_on(space: RealSpace, at: Span | None = None) -> Law:
    low, high = ends(space.range)
    if low.is_infinite or high.is_infinite or space.integer:
        raise InputError(f"`uniform()` needs a bounded interval, which `{space.name}` is not", at)
    law = Member(families.UNIFORM, (low, high))
    return law if space.dimension == 1 else Independent((law,) * space.dimension)


def member(nonzero: Sequence[Scalar], family: families.Family, *arguments: Argument) -> Law:
    """Of a family whose parameters are positive. Poisson's rate may be 0 too."""
    operator = ">=" if family is families.POISSON else ">"
    for name, (value, at) in zip(family.parameters, arguments, strict=True):
        checks.signed(nonzero, f"the parameter {name} =", value, operator, at)
    return Member(family, tuple(value for value, _ in arguments))


def gamma(nonzero: Sequence[Scalar], form: Argument, name: str, spread: Argument) -> Law:
    """`name` says if the spread is a "rate" or a "scale"."""
    checks.signed(nonzero, "the shape", form.value, ">", form.at)
    checks.signed(nonzero, f"the {name}", spread.value, ">", spread.at)
    rate = spread.value if name == "rate" else 1 / spread.value
    return Member(families.GAMMA, (form.value, rate))


def bernoulli(nonzero: Sequence[Scalar], p: Argument) -> Law:
    checks.chance(nonzero, "the probability", *p)
    return Mixture(((1 - p.value, Point((ZERO,))), (p.value, Point((ONE,)))))


def binomial(nonzero: Sequence[Scalar], n: Argument, p: Argument) -> Law:
    checks.whole("the number of trials", *n)
    checks.signed(nonzero, "the number of trials", n.value, ">=", n.at)
    checks.chance(nonzero, "the probability", *p)
    return Member(families.BINOMIAL, (n.value, p.value))


def softmax(scores: Sequence[Scalar]) -> tuple[Scalar, ...]:
    weights = [sympy.exp(to_sympy(score)) for score in scores]
    return tuple(from_sympy(weight / sympy.Add(*weights)) for weight in weights)


def weighted_sum(
    nonzero: Sequence[Scalar], parts: Sequence[tuple[Formula, Law]], at: Span | None = None
) -> Law:
    """A measure of any total weight."""
    if len({law.size for _, law in parts}) != 1:
        raise InputError("the parts of a mixture have different numbers of coordinates", at)
    for weight, _ in parts:
        checks.signed(nonzero, "the weight", weight, ">=", at)
    return Mixture(tuple(parts))


def mixture(
    nonzero: Sequence[Scalar], parts: Sequence[tuple[Formula, Law]], at: Span | None = None
) -> Law:
    law = weighted_sum(nonzero, parts, at)
    mass = law.mass()
    checks.demand(nonzero, mass, "==", ONE, f"the weights sum to {brief(mass)}, not 1", at)
    return law


def density(
    nonzero: Sequence[Scalar], symbols: Vector, weight: Formula, at: Span | None = None
) -> Law:
    """The law whose density at the point `symbols` is `weight`."""
    pieces = Piece().times(weight)
    for value, where in pieces:
        checks.demand(nonzero, value, ">=", ZERO, "the density can be negative", at, where)
    law = Weighted(tuple(Branch(symbols, piece, symbols) for piece in pieces), len(symbols))
    try:
        mass = law.mass()
    except NoValue as cause:
        message = "the density could not be shown to integrate to 1"
        raise InputError(message, at, str(cause)) from None
    checks.demand(nonzero, mass, "==", ONE, f"the density integrates to {brief(mass)}, not 1", at)
    return law
