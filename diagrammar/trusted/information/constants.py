"""What the checker can tell of a constant by itself. Of any other, it needs a lemma."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

from diagrammar.numbers.exact import Formula, Scalar
from diagrammar.numbers.logarithms import LogSum
from diagrammar.trusted.core import Statement


@dataclass(frozen=True)
class Bounded(Statement):
    """At no parameters is the term ∞ or, if not `above`, -∞."""

    term: Formula
    above: bool


def infinite(constant: Scalar) -> int:
    """1 for ∞, -1 for -∞, and 0 for anything else."""
    if isinstance(constant, Fraction | int) or not constant.is_Number or constant.is_finite:
        return 0
    return 1 if constant.is_extended_positive else -1


def varying_terms(constant: Scalar) -> dict[Formula, Formula]:
    """With their weights, the terms that may be infinite at some parameters, as `log(a)` may."""
    terms = {} if isinstance(constant, Fraction | int) else constant.as_coefficients_dict()
    return {t: w for t, w in terms.items() if t.free_symbols and not (t * w).is_rational_function()}


def logarithms(constant: Scalar) -> LogSum | None:
    """The constant as Σ c log₂ x with rational c and x, if it is written so."""
    if isinstance(constant, Fraction | int):
        return LogSum.of([(constant, 2)])
    import sympy

    pairs = []
    for term, c in constant.as_coefficients_dict().items():
        natural = term * sympy.log(2)
        if not (c.is_Rational and natural.func is sympy.log and (x := natural.args[0]).is_Rational):
            return None
        pairs.append((Fraction(c.p, c.q), Fraction(x.p, x.q)))
    return LogSum.of(pairs)


def sign(constant: Scalar) -> int | None:
    """That of a rational number, an infinity or a sum of logarithms."""
    if isinstance(constant, Fraction | int):
        return (constant > 0) - (constant < 0)
    total = logarithms(constant)
    return (infinite(constant) or None) if total is None else total.sign()
