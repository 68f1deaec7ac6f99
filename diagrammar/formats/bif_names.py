"""Names that every reader of BIF accepts. pyAgrum's is the strictest: ASCII, and no quotes."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence

_KEYWORDS = frozenset(
    {"network", "variable", "probability", "property", "type", "discrete", "default", "table"}
)
_VARIABLE = re.compile(r"[A-Za-z_][\w.-]*", re.A)
# After leading digits an `e` would be read as an exponent.
_VALUE = re.compile(rf"{_VARIABLE.pattern}|-?\d+|\d+[A-DF-Za-df-z_]\w*", re.A)
_SIGNS = {
    "'": "prime", "+": "plus", "<": "lt", ">": "gt", "=": "eq", "≤": "le", "≥": "ge",
    "%": "percent",
}  # fmt: skip


def variable_names(names: Sequence[str]) -> list[str]:
    return _distinct(names, _VARIABLE)


def value_names(names: Sequence[str]) -> list[str]:
    return _distinct(names, _VALUE)


def _distinct(names: Sequence[str], allowed: re.Pattern[str]) -> list[str]:
    """A name that is allowed stays, and each other one becomes a word that none has."""

    def is_allowed(name: str) -> bool:
        return bool(allowed.fullmatch(name)) and name not in _KEYWORDS

    kept = set(filter(is_allowed, names))
    taken, written = set(kept), []
    for name in names:
        if name in kept:
            kept.remove(name)
            written.append(name)
            continue
        word = _in_ascii(name)
        word = stem = word if is_allowed(word) else f"{word}_" if word in _KEYWORDS else f"_{word}"
        number = 1
        while word in taken:
            number += 1
            word = f"{stem}_{number}"
        taken.add(word)
        written.append(word)
    return written


def _in_ascii(name: str) -> str:
    """`x'` is `x_prime`, `θ` is `theta`, `é` is `e` and `1-9` is `1_9`."""
    letters = unicodedata.normalize("NFKD", re.sub(r"^-(?=.)", "minus ", name))
    return "_".join(re.findall(r"[A-Za-z0-9]+", "".join(map(_spelt, letters))))


def _spelt(character: str) -> str:
    if character in _SIGNS:
        return f" {_SIGNS[character]} "
    if character.isascii() or not character.isalnum():
        return "" if unicodedata.combining(character) else character
    script, *_, letter = unicodedata.name(character, "no name").partition(" ")
    if script != "GREEK":
        return f" u{ord(character):04x} "
    letter = letter.split()[-1].replace("LAMDA", "LAMBDA")
    return f" {letter.title() if character.isupper() else letter.lower()} "
