"""Finds the proofs that the checker replays: factor, and then fix each factor's sign."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from flint import fmpq

from diagrammar.display import Step
from diagrammar.numbers.bernstein import subdivide
from diagrammar.numbers.exact import Formula
from diagrammar.numbers.polynomials import Field, factors
from diagrammar.numbers.ranges import Cuts, range_of
from diagrammar.prover.numbers.wording import comparison_step
from diagrammar.trusted.numbers_positivity import Factor, Positivity

CELLS = 200


def prove_positive(formula: Formula, strict: bool) -> Positivity | None:
    """A proof that a rational function is `>= 0`, or `> 0`, on its parameters' ranges."""
    field = Field.of([formula])
    if not field.generators or not all(generator.is_Symbol for generator in field.generators):
        return None
    box = [range_of(generator) for generator in field.generators]
    if not all(isinstance(end, Fraction | None) for side in box for end in (side.low, side.high)):
        return None
    sign, sides = fmpq(1), []
    for polynomial, positive in zip(field.quotient(formula), (strict, False), strict=True):
        constant, parts = factors(polynomial)
        sign, shown = sign * constant, []
        for factor, times in parts:
            cuts = None
            if times % 2 or positive:
                cuts = subdivide(factor, box, positive, CELLS)
                if cuts is None:
                    factor, sign = -factor, sign * (-1) ** times
                    cuts = subdivide(factor, box, positive, CELLS)
                if cuts is None:
                    return None
            shown.append(Factor(factor.to_dict(), times, cuts))
        sides.append(tuple(shown))
    if sign <= 0:
        return None
    return Positivity(tuple(field.generators), *sides)


def explain(proof: Positivity, strict: bool) -> Iterator[Step]:
    field, zero = Field(proof.parameters), Fraction(0)
    for side, operator in ((proof.above, ">" if strict else ">="), (proof.below, ">=")):
        for terms, times, cuts in side:
            factor = field.formula(field.ring.from_dict(dict(terms)))
            if cuts is None:
                yield comparison_step(factor**times, ">=", zero, "an even power")
            else:
                cells = "on the ranges" if not cuts else f"on {_cells(cuts)} cells of the ranges"
                reason = f"no Bernstein coefficient is negative {cells}"
                yield comparison_step(factor, operator, zero, reason)


def _cells(cuts: Cuts) -> int:
    return _cells(cuts[2]) + _cells(cuts[3]) if cuts else 1
