"""The means and covariances of a law's coordinates."""

from __future__ import annotations

from diagrammar.errors import InputError
from diagrammar.numbers.exact import Scalar
from diagrammar.semantics.continuous.functor import determined
from diagrammar.semantics.continuous.laws import Law, Normal
from diagrammar.semantics.continuous.simplifying import tidy


def mean(law: Law) -> Scalar | list[Scalar]:
    means = [determined(law.expectation(place)) for place in range(law.size)]
    return means[0] if law.size == 1 else means


def covariance(law: Law, i: int, j: int) -> Scalar:
    if isinstance(law, Normal):
        return determined(law.covariance[i][j])
    means = law.expectation(i), law.expectation(j)
    if any(mean.is_infinite for mean in means):
        raise InputError("the mean is infinite, so there is no variance")
    return determined(tidy(law.expectation(i, j) - means[0] * means[1]))


def covariances(law: Law) -> list[list[Scalar]]:
    return [[covariance(law, i, j) for j in range(law.size)] for i in range(law.size)]
