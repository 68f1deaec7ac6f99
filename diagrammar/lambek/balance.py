"""Van Benthem's count: in a derivable sequent, each atom is given as often as it is wanted."""

from __future__ import annotations

from collections import Counter

from diagrammar.lambek.types import Type, signed_atoms

_BITS = 20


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

    def __call__(self, whole: Type) -> int:
        if whole not in self._known:
            self._known[whole] = sum(
                count << self._shifts.setdefault(name, _BITS * len(self._shifts))
                for name, count in surplus(whole).items()
            )
        return self._known[whole]
