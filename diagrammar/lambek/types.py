r"""Lambek's types. `A/B` wants a `B` on its right, `B\A` wants one on its left, `A * B` is both.

Equal types are one object, so comparing and hashing them takes constant time.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import StrEnum
from functools import cached_property
from typing import Any, ClassVar, Self
from weakref import WeakValueDictionary

from diagrammar import limits
from diagrammar.display import tex_text
from diagrammar.errors import LimitError
from diagrammar.grammar.spelling import spell

TYPE_ATOMS = 10_000
ANY = "_"
"""The feature that agrees with every value. Features left off the end are this one."""


class Calculus(StrEnum):
    L = "L"
    L_STAR = "L*"
    AB = "AB"
    NL = "NL"
    LP = "LP"


_made: WeakValueDictionary[tuple[object, ...], Any] = WeakValueDictionary()


class Type:
    """`size` counts the subtypes, itself included, and `order` how deeply arguments nest."""

    size = 1
    depth = 0
    order = 0
    has_features = False
    has_product = False

    def __str__(self) -> str:
        return self._text

    @cached_property
    def _text(self) -> str:
        return _written(self, _atom_text, {"/": "/", "\\": "\\", "*": " * "})

    def __repr__(self) -> str:
        return f"<type {self}>"

    @cached_property
    def latex(self) -> str:
        return _written(self, _atom_latex, {"/": "/", "\\": r"\backslash ", "*": r"\otimes "})


class Atom(Type):
    """`np[sg, C]`. A feature that starts with a capital is a variable, local to one whole type."""

    __match_args__ = ("name", "features")
    name: str
    features: tuple[str, ...]

    def __new__(cls, name: str, features: Iterable[str] = ()) -> Self:
        given = tuple(features)
        while given and given[-1] == ANY:
            given = given[:-1]
        atom: Self | None = _made.get((cls, name, given))
        if atom is None:
            atom = _made[cls, name, given] = super().__new__(cls)
            atom.name, atom.features, atom.has_features = name, given, bool(given)
        return atom


class Compound(Type):
    """`left` and `right` are in the order written."""

    __match_args__ = ("left", "right")
    symbol: ClassVar[str]
    left: Type
    right: Type

    def __new__(cls, left: Type, right: Type) -> Self:
        made: Self | None = _made.get((cls, left, right))
        if made is None:
            size, depth = left.size + right.size + 1, max(left.depth, right.depth) + 1
            if size > 2 * TYPE_ATOMS:
                raise LimitError(f"the type passes the limit of {TYPE_ATOMS:,} atoms")
            if depth > limits.NESTING:
                raise LimitError(f"the type passes the limit of {limits.NESTING} nested operators")
            made = _made[cls, left, right] = super().__new__(cls)
            made.left, made.right, made.size, made.depth = left, right, size, depth
            made.order = max(left.order + (cls is Under), right.order + (cls is Over))
            made.has_features = left.has_features or right.has_features
            made.has_product = cls.symbol == "*" or left.has_product or right.has_product
        return made


class Slash(Compound):
    @property
    def result(self) -> Type:
        return self.left if isinstance(self, Over) else self.right

    @property
    def argument(self) -> Type:
        return self.right if isinstance(self, Over) else self.left


class Over(Slash):
    """`Over(result, argument)`."""

    symbol = "/"


class Under(Slash):
    """`Under(argument, result)`."""

    symbol = "\\"


class Product(Compound):
    symbol = "*"


def is_variable(feature: str) -> bool:
    return feature[:1].isupper()


def subtypes(whole: Type) -> Iterator[Type]:
    """Each occurrence of a subtype: a type, then those of its left part, then of its right."""
    pending = [whole]
    while pending:
        part = pending.pop()
        yield part
        if isinstance(part, Compound):
            pending += (part.right, part.left)


def atoms(whole: Type) -> list[Atom]:
    """In the order written."""
    return [part for part in subtypes(whole) if isinstance(part, Atom)]


def signed_atoms(whole: Type, wanted: bool = False) -> Iterator[tuple[Atom, bool]]:
    """In the order written, each with whether it is wanted (positive) rather than given."""
    pending = [(whole, wanted)]
    while pending:
        part, sign = pending.pop()
        if isinstance(part, Compound):
            pending.append((part.right, sign != isinstance(part, Over)))
            pending.append((part.left, sign != isinstance(part, Under)))
        elif isinstance(part, Atom):
            yield part, sign


def replace_atoms(whole: Type, replacement: Callable[[Atom], Type]) -> Type:
    """`replacement` is called on the atoms in the order written."""
    if isinstance(whole, Compound):
        left = replace_atoms(whole.left, replacement)
        return type(whole)(left, replace_atoms(whole.right, replacement))
    assert isinstance(whole, Atom)
    return replacement(whole)


def skeleton(whole: Type) -> Type:
    """The type without its features."""
    return replace_atoms(whole, lambda atom: Atom(atom.name)) if whole.has_features else whole


def uncurried(whole: Type) -> tuple[list[Slash], Type]:
    """The slashes in the order of application, and the result that is left."""
    slashes = []
    while isinstance(whole, Slash):
        slashes.append(whole)
        whole = whole.result
    return slashes, whole


def sentence_order(slashes: Sequence[Slash]) -> list[int]:
    """The numbers of a function's arguments, as they stand from left to right."""
    leftward = [number for number, slash in enumerate(slashes) if isinstance(slash, Under)]
    rightward = [number for number, slash in enumerate(slashes) if isinstance(slash, Over)]
    return leftward[::-1] + rightward


def reverse_backslashes(whole: Type) -> Type:
    r"""From CCG's `result\argument` to Lambek's `argument\result`, or back."""
    if not isinstance(whole, Compound):
        return whole
    left, right = reverse_backslashes(whole.left), reverse_backslashes(whole.right)
    return Under(right, left) if isinstance(whole, Under) else type(whole)(left, right)


def sequent_text(antecedent: Iterable[object], succedent: object) -> str:
    return f"{', '.join(map(str, antecedent))} |- {succedent}".lstrip()


def sequent_latex(antecedent: Iterable[Type], succedent: Type) -> str:
    left = r",\; ".join(part.latex for part in antecedent)
    return rf"{left} \vdash {succedent.latex}".lstrip()


def _atom_text(atom: Atom) -> str:
    features = ", ".join(map(spell, atom.features))
    return f"{spell(atom.name)}[{features}]" if features else spell(atom.name)


def _atom_latex(atom: Atom) -> str:
    name = atom.name
    letters = rf"\mathit{{{name}}}" if name.isascii() and name.isalpha() else tex_text(name)
    return letters + (f"_{{{tex_text(','.join(atom.features))}}}" if atom.features else "")


def _written(whole: Type, atom_text: Callable[[Atom], str], symbols: dict[str, str]) -> str:
    """With brackets round every compound part, so that nobody needs the rules for omitting them."""
    pieces: list[str] = []
    pending: list[Type | str] = [whole]
    while pending:
        part = pending.pop()
        if isinstance(part, Compound):
            pending += (")", part.right, symbols[part.symbol], part.left, "(")
        else:
            pieces.append(atom_text(part) if isinstance(part, Atom) else str(part))
    return "".join(pieces[1:-1] or pieces)
