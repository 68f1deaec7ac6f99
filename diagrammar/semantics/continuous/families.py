"""The named families of distributions on the line, each with its density on its support."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple

import sympy

from diagrammar.numbers.exact import Formula
from diagrammar.numbers.ranges import Interval
from diagrammar.numbers.values import from_sympy
from diagrammar.semantics.continuous import large
from diagrammar.semantics.continuous.closed_forms import euler_beta
from diagrammar.semantics.continuous.pieces import Condition, Piece, allow_factorials
from diagrammar.semantics.continuous.variables import Variable

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

_0, _1 = Fraction(0), Fraction(1)


class Family(NamedTuple):
    """`density` gives a new symbol and its density. `draw` takes numpy's generator and arrays."""

    name: str
    parameters: tuple[str, ...]
    density: Callable[..., tuple[Formula, Piece]]
    draw: Callable[..., ArrayLike]


def _between(
    low: Formula, high: Formula, integer: bool = False
) -> tuple[Formula, tuple[Condition, ...]]:
    """Rational ends go into the symbol's range, where they settle signs."""
    first, last = (from_sympy(end) if end.is_Rational else None for end in (low, high))
    x = Variable(
        "k" if integer else "x", Interval(first, last, first is not None, last is not None), integer
    )
    return x, (Condition(x - low, ">="), Condition(high - x, ">="))


def _uniform(low: Formula, high: Formula) -> tuple[Formula, Piece]:
    x, support = _between(low, high)
    return x, Piece(1 / (high - low), support)


def _beta(a: Formula, b: Formula) -> tuple[Formula, Piece]:
    x = Variable("x", Interval(_0, _1, a == 1, b == 1))
    if large.are_large(a, b):
        return x, Piece(sympy.exp(large.LogBetaDensity(x, a, b)))
    allow_factorials(a, b)
    return x, Piece(x ** (a - 1) * (1 - x) ** (b - 1) / euler_beta(a, b))


def _gamma(shape: Formula, rate: Formula) -> tuple[Formula, Piece]:
    x = Variable("x", Interval(_0, None, shape == 1))
    if large.are_large(shape) and large.are_large(shape, rate):
        return x, Piece(sympy.exp(large.LogGammaDensity(x, shape, rate)))
    allow_factorials(shape)
    return x, Piece(rate**shape * x ** (shape - 1) * sympy.exp(-rate * x) / sympy.gamma(shape))


def _binomial(n: Formula, p: Formula) -> tuple[Formula, Piece]:
    k, support = _between(sympy.S.Zero, n, integer=True)
    if large.are_large(n, p, 1 - p):
        return k, Piece(sympy.exp(large.LogBinomialMass(k, n, p)), support)
    allow_factorials(n)
    ways = sympy.factorial(n) / (sympy.factorial(k) * sympy.factorial(n - k))
    return k, Piece(ways * p**k * (1 - p) ** (n - k), support)


def _poisson(rate: Formula) -> tuple[Formula, Piece]:
    k = Variable("k", Interval(_0, None, True), True)
    if large.are_large(rate):
        return k, Piece(sympy.exp(large.LogPoissonMass(k, rate)))
    return k, Piece(rate**k * sympy.exp(-rate) / sympy.factorial(k))


UNIFORM = Family("uniform", ("low", "high"), _uniform, lambda rng, a, b: rng.uniform(a, b))
BETA = Family("beta", ("a", "b"), _beta, lambda rng, a, b: rng.beta(a, b))
GAMMA = Family("gamma", ("shape", "rate"), _gamma, lambda rng, k, rate: rng.gamma(k, 1 / rate))
EXPONENTIAL = Family(
    "exponential",
    ("rate",),
    lambda rate: _gamma(sympy.S.One, rate),
    lambda rng, r: rng.exponential(1 / r),
)
BINOMIAL = Family(
    "binomial", ("n", "p"), _binomial, lambda rng, n, p: rng.binomial(n.astype(int), p)
)
POISSON = Family("poisson", ("rate",), _poisson, lambda rng, rate: rng.poisson(rate))
