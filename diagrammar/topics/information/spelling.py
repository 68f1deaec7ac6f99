"""Textbooks write `H(XY)` for `H(X, Y)`. Among free variables that would be one more variable."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping

from diagrammar.errors import InputError
from diagrammar.grammar import syntax

_INDEX = r"(?:_?\d+|_[^\W\d_])?'*"
_LETTER = re.compile(rf"[^\W\d_]{_INDEX}")
# As in `XnYn`, where a small letter after a capital is its index.
_CAPITAL = re.compile(rf"[A-Z][a-z]?{_INDEX}")
_NEIGHBOURING_LETTERS = 6


def refuse_run_together(names: Mapping[str, syntax.Expr]) -> None:
    """Raises `InputError` for a name that the other names suggest is a list."""
    for name in sorted(names, key=len, reverse=True):
        others = [other for other in names if other != name]
        if parts := spelt_by(name, others) or _sharing_letters(name, others):
            listed = ", ".join(parts)
            hint = f"write `{listed}` for several variables, or give the one another name"
            raise InputError(f"`{name}` may be one name or `{listed}`", names[name], hint)


def spelt_by(name: str, others: Collection[str]) -> list[str]:
    """The other names that make this one when they are joined, if some do."""
    spelt: dict[int, list[str]] = {0: []}
    for start in range(len(name)):
        for other in others if start in spelt else ():
            if other and name.startswith(other, start):
                spelt.setdefault(start + len(other), [*spelt[start], other])
    return spelt.get(len(name), [])


def _sharing_letters(name: str, others: Collection[str]) -> list[str]:
    """Its letters, if they look like variables and occur in other names as variables too."""
    letters = _letters(name)
    if len(letters) < 2:
        return []
    own, readings = set(map(_plain, letters)), [*map(_letters, others)]
    alone = own & set(map(_plain, others))
    if alone and (len(letters) == 2 or name.isupper() or 2 * len(alone) > len(letters)):
        return letters
    if len(letters) == 2 and own <= {_plain(x) for some in readings if len(some) < 4 for x in some}:
        return letters
    for theirs in readings:
        shared = own & set(map(_plain, theirs))
        contained = name.isupper() and len(shared) == len(theirs)
        if shared and (contained or (_are_variables(letters) and _are_variables(theirs))):
            return letters
    return []


def _letters(name: str) -> list[str]:
    """The name as letters with their indices, or nothing if it cannot be read so."""
    found = (pattern.findall(name) for pattern in (_CAPITAL, _LETTER))
    return next((letters for letters in found if "".join(letters) == name), [])


def _plain(letter: str) -> str:
    return letter.replace("_", "")


def _are_variables(letters: list[str]) -> bool:
    """Indexed letters, two capitals, or neighbours in the alphabet such as `xyz`, are no word."""
    if sum(len(letter) > 1 for letter in letters) > 1:
        return True
    if len(letters) == 2 and all(letter[0].isupper() for letter in letters):
        return True
    places = [ord(letter[0].lower()) for letter in letters]
    return len(set(letters)) == len(letters) and max(places) - min(places) < _NEIGHBOURING_LETTERS
