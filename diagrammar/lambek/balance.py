"""Van Benthem's count: in a derivable sequent, each atom is given as often as it is wanted."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from diagrammar.lambek.structure import signed_atoms
from diagrammar.lambek.types import Type

_BITS = 20
_DIGIT = (1 << _BITS) - 1


def surplus(whole: Type) -> Counter[str]:
    """For each atom, how often the type gives it less how often it wants it."""
    counts: Counter[str] = Counter()
    for atom, wanted in signed_atoms(whole):
        counts[atom.name] += -1 if wanted else 1
    return counts


class Balances:
    """A type's surplus of all atoms as one integer, so that adding them is one operation."""

    def __init__(self) -> None:
        self._shifts: dict[str, int] = {}
        self._known: dict[Type, int] = {}
        self._digits: dict[Type, int] = {}

    def __call__(self, whole: Type) -> int:
        if whole not in self._known:
            placed = [
                (count, self._shifts.setdefault(name, _BITS * len(self._shifts)))
                for name, count in surplus(whole).items()
            ]
            self._known[whole] = sum(count << shift for count, shift in placed)
            self._digits[whole] = sum(_DIGIT << shift for count, shift in placed if count)
        return self._known[whole]

    def digits(self, whole: Type) -> int:
        """A mask of the digits of the atoms that the type does not balance."""
        self(whole)
        return self._digits[whole]

    def zero_at(self, digits: int, balances: Iterable[int]) -> set[int]:
        """The balances that are zero at these digits."""
        # Half a digit is added to each, so that a negative one borrows nothing from the next.
        half = ((1 << _BITS * len(self._shifts)) - 1) // _DIGIT << _BITS - 1
        return {total for total in balances if not ((total + half) ^ half) & digits}
