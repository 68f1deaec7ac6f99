"""What a verdict on a system's values rests on, since no checker replays how they were found."""

from __future__ import annotations

from collections.abc import Iterable

from diagrammar.basis import Basis, Oracle, weakest
from diagrammar.numbers.enclosures import Enclosed
from diagrammar.numbers.exact import Formula


def oracle_of(
    name: str, values: Iterable[Formula], least: Basis = Basis.EXACT_ARITHMETIC
) -> Oracle:
    """The form of a number tells how it was computed. The basis is no stronger than `least`."""
    return Oracle(name, weakest({least, *map(_basis_of, values)}))


def _basis_of(value: Formula) -> Basis:
    if value.is_Rational:
        return Basis.EXACT_ARITHMETIC
    return Basis.INTERVAL_ARITHMETIC if isinstance(value, Enclosed) else Basis.COMPUTER_ALGEBRA
