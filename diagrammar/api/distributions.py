"""The named distributions, for bodies and claims. `w * d + v * e` mixes them."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from diagrammar.api.callables import formula_of
from diagrammar.api.expressions import Expression, Operand, call
from diagrammar.diagrams.spaces import RealSpace


def normal(
    mean: Operand,
    *,
    var: Operand | None = None,
    sd: Operand | None = None,
    cov: Operand | None = None,
) -> Expression:
    """The Gaussian. Name just one of its variance, standard deviation and covariance matrix."""
    return call("normal", mean, var=var, sd=sd, cov=cov)


def uniform(low: Operand | None = None, high: Operand | None = None) -> Expression:
    """Uniform on an interval, or with no ends on the whole of the box's space."""
    return call("uniform", low=low, high=high)


def beta(a: Operand, b: Operand) -> Expression:
    return call("beta", a, b)


def gamma(
    shape: Operand, *, rate: Operand | None = None, scale: Operand | None = None
) -> Expression:
    """Name just one of its rate and its scale."""
    # With one argument, the built-in would be Euler's function.
    unnamed = [1] if rate is None and scale is None else []
    return call("gamma", shape, *unnamed, rate=rate, scale=scale)


def exponential(rate: Operand) -> Expression:
    return call("exponential", rate)


def bernoulli(p: Operand) -> Expression:
    return call("bernoulli", p)


def binomial(n: Operand, p: Operand) -> Expression:
    return call("binomial", n, p)


def poisson(rate: Operand) -> Expression:
    return call("poisson", rate)


def softmax(scores: Operand) -> Expression:
    """A finite space's values in order, with odds exp(a) : exp(b) : …."""
    return call("softmax", scores)


def mixture(weights: Operand, parts: Sequence[Operand]) -> Expression:
    return call("mixture", [*weights] if isinstance(weights, tuple) else weights, [*parts])


def density(formula: Callable[..., object], space: RealSpace | None = None) -> Expression:
    """The distribution with this density: on the space, or else on that of its box's output."""
    function = formula_of(formula, (space or RealSpace("real"),))
    return call("density", function, *([space] if space else []))
