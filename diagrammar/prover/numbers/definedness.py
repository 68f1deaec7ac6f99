"""Shows that a claim's formulas have values at every point where the claim is made.

The proofs of a claim say nothing about a pole, so a pole that no condition excludes leaves the
claim unknown.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from fractions import Fraction

import sympy

from diagrammar.numbers.domains import Defined, power_guard
from diagrammar.numbers.exact import Comparison, Formula, Scalar
from diagrammar.numbers.poles import guards_of
from diagrammar.numbers.polynomials import Field, TooLarge, factors
from diagrammar.numbers.substitution import Substitution
from diagrammar.numbers.values import to_sympy, varies

Prove = Callable[[Comparison, Sequence[Comparison]], bool]

_ZERO = Fraction(0)


def open_guard(
    guards: Iterable[Scalar], conditions: Sequence[Comparison], prove: Prove
) -> Scalar | None:
    """One of the guards, or of the conditions' own, that may be 0 where the conditions hold."""
    usable: list[Comparison] = []
    nonzero: set[Scalar] = set()

    def follows(guard: Scalar) -> bool:
        if guard in nonzero or (varies(guard) and _bases(guard) <= nonzero):
            return True
        if _divides(guard, nonzero) or prove((_by_cases(guard), "!=", _ZERO), usable):
            nonzero.add(guard)
            return True
        return False

    def first_open(needed: Iterable[Scalar]) -> Scalar | None:
        return next((guard for guard in needed if not follows(guard)), None)

    # A condition is used only once it is known to have a value itself.
    waiting = sorted(conditions, key=lambda comparison: len(_needs(comparison)))
    while waiting:
        count, failed = len(waiting), None
        for comparison in list(waiting):
            if (guard := first_open(_needs(comparison))) is not None:
                failed = guard
                continue
            waiting.remove(comparison)
            usable.append(comparison)
            left, operator, right = comparison
            if operator in ("!=", "<", ">") and right == 0 and varies(left):
                nonzero |= {left, *_bases(left)}
        if len(waiting) == count:
            return failed
    return first_open(guards)


def _needs(comparison: Comparison) -> tuple[Scalar, ...]:
    return (*guards_of(comparison[0]), *guards_of(comparison[2]))


def _bases(formula: Formula) -> set[Scalar]:
    """A product is not 0 if none of these is."""
    parts = (x for x in sympy.Mul.make_args(formula) if not x.is_Rational)
    return {x.base if x.is_Pow and x.exp.is_Rational and x.exp > 0 else x for x in parts}


def _divides(guard: Scalar, nonzero: set[Scalar]) -> bool:
    """Whether each factor of a polynomial divides one that is not 0, however they are written."""
    known = [to_sympy(x) for x in nonzero if not to_sympy(x).has(sympy.Piecewise, Defined)]
    if not known or not varies(guard) or guard.has(sympy.Piecewise, Defined):
        return False
    with suppress(TooLarge):
        field = Field.of([guard, *known])
        if all(generator.is_Symbol for generator in field.generators):
            tops, top = [field.quotient(x).top for x in known], field.quotient(guard).top
            return not top.is_zero() and all(
                any((x % factor).is_zero() for x in tops) for factor, _ in factors(top)[1]
            )
    return False


def _by_cases(guard: Scalar) -> Scalar:
    if not varies(guard):
        return guard
    powers = (x for x in guard.atoms(Defined) if len(x.args) == 1 and x.args[0].is_Pow)
    return Substitution({x: power_guard(x.args[0]) for x in powers}).value(guard)
