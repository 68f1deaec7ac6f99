"""Monoidal, symmetric and Markov diagrams, to and from DisCoPy.

DisCoPy tells generators apart by name, and diagrammar by identity. So an exported object carries
the one that it stands for, and imported generators that DisCoPy calls equal become one box.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from numbers import Number
from typing import Any, Protocol, TypeVar

import numpy as np
from discopy import balanced, braided, cat, frobenius, markov, monoidal, rigid, symmetric

from diagrammar.diagrams.boxes import Box, Kind
from diagrammar.diagrams.layers import copies, side_by_side, term_of
from diagrammar.diagrams.spaces import Space, Spaces
from diagrammar.diagrams.terms import (
    Copy,
    Discard,
    Generator,
    Identity,
    Named,
    Parallel,
    Sequential,
    Swap,
    Term,
)
from diagrammar.errors import InputError

_CATEGORIES = (monoidal, symmetric, markov)
_FOREIGN = (
    cat.Sum, cat.Bubble, braided.Braid, balanced.Twist, markov.Merge, rigid.Cup, rigid.Cap,
    frobenius.Spider,
)  # fmt: skip
_TAG = "diagrammar_original"

Tagged = TypeVar("Tagged")


# DisCoPy has no annotations, so its objects are described by the members that we use.
class _Type(Protocol):
    inside: Sequence[object]


class _Box(Protocol):
    name: object
    dom: _Type
    cod: _Type
    data: object
    is_dagger: bool


@dataclass(frozen=True, eq=False, slots=True)
class _Imported(Box):
    """A box that remembers the DisCoPy box that it came from."""

    origin: _Box = field(kw_only=True, repr=False)


_imported: dict[tuple[object, ...], list[_Imported]] = {}
_space = cache(Space)


def to_discopy(term: Term) -> object:
    """A `discopy.markov.Diagram`, or one of a weaker category if all its boxes came from there."""
    slices = list(_slices(term))
    category = _CATEGORIES[max((_strength(leaf) for _, leaf in slices), default=-1)]
    taken: set[tuple[bool, str]] = set()

    def name_of(thing: Space | Box) -> str:
        name = thing.name
        while (isinstance(thing, Box), name) in taken:
            name += "'"
        taken.add((isinstance(thing, Box), name))
        return name

    @cache
    def wire(space: Space) -> object:
        return _tagged(cat.Ob(name_of(space)), space)

    def wires(spaces: Spaces) -> Any:
        return monoidal.Ty(*map(wire, spaces))

    @cache
    def generator(box: Box) -> object:
        ends = wires(box.dom), wires(box.cod)
        if not isinstance(box, _Imported):
            return _tagged(category.Box(name_of(box), *ends), box)
        origin = box.origin
        made = category.Box(
            _turned_name(origin), *ends, data=origin.data, is_dagger=origin.is_dagger
        )
        return _tagged(made, box)

    def convert(leaf: Term) -> Any:
        if isinstance(leaf, Generator):
            return generator(leaf.box)
        if isinstance(leaf, Swap):
            return category.Diagram.swap(wires(leaf.left), wires(leaf.right))
        return markov.Diagram.copy(wires(leaf.dom), 2 if isinstance(leaf, Copy) else 0)

    layers = []
    dom = cod = wires(term.dom)
    for offset, leaf in slices:
        part = convert(leaf)
        left, right = cod[:offset], cod[offset + len(leaf.dom) :]
        layers += [left @ layer @ right for layer in part.inside]
        cod = left @ part.cod @ right
    return category.Diagram(tuple(layers), dom, cod)


def _tagged(thing: Tagged, original: Space | Box) -> Tagged:
    setattr(thing, _TAG, original)
    return thing


def _slices(whole: Term) -> Iterator[tuple[int, Term]]:
    """Each generator, copy, discard and swap in order, with the number of wires to its left."""
    pending = [(0, whole)]
    while pending:
        offset, term = pending.pop()
        match term:
            case Sequential():
                pending += [(offset, part) for part in reversed(term.parts)]
            case Parallel():
                placed = []
                for factor in term.factors():
                    placed.append((offset, factor))
                    offset += len(factor.cod)
                pending += reversed(placed)
            case Named():
                pending.append((offset, term.body))
            case Generator() | Swap() | Copy() | Discard():
                yield offset, term
            case _ if not isinstance(term, Identity):
                pending.append((offset, term_of(term.wiring)))


def _strength(leaf: Term) -> int:
    """The position of the first category that has this."""
    if isinstance(leaf, Generator) and isinstance(leaf.box, _Imported):
        return sum(isinstance(leaf.box.origin, category.Box) for category in _CATEGORIES[1:])
    return 1 if isinstance(leaf, Swap) else 2


def from_discopy(diagram: object) -> Term:
    """A Markov box becomes a kernel, and any other a plain box. Exported boxes come back whole."""
    if not isinstance(diagram, monoidal.Diagram):
        raise InputError(f"expected a DisCoPy diagram, not {type(diagram).__name__}")
    types = [diagram.dom, *(end for box in diagram.boxes for end in (box.dom, box.cod))]
    known = {str(ob): getattr(ob, _TAG) for ty in types for ob in ty.inside if hasattr(ob, _TAG)}

    def spaces(ty: _Type) -> Spaces:
        return tuple([known.get(str(ob)) or _space(str(ob)) for ob in ty.inside])

    def convert(box: _Box) -> Term:
        dom, cod = spaces(box.dom), spaces(box.cod)
        if isinstance(box, symmetric.Swap):
            return Swap(spaces(box.left), spaces(box.right))
        if isinstance(box, markov.Copy):
            return copies(dom, len(cod))
        if isinstance(box, _FOREIGN):
            hint = "only boxes, swaps, copies and discards convert; replace it with a box"
            raise InputError(f"DisCoPy's `{type(box).__name__}` is no Markov diagram", hint=hint)
        original = getattr(box, _TAG, None)
        if original and (original.dom, original.cod) == (dom, cod):
            return Generator(original)
        return Generator(_box_for(box, dom, cod))

    def part(item: _Box) -> Term:
        return Identity(spaces(item)) if isinstance(item, monoidal.Ty) else convert(item)

    layers = [side_by_side([part(item) for item in layer]) for layer in diagram.inside]
    return Sequential(layers) if layers else Identity(spaces(diagram.dom))


def _box_for(origin: _Box, dom: Spaces, cod: Spaces) -> Box:
    """The one box for all the DisCoPy boxes that equal this."""
    name = _turned_name(origin) + "†" * bool(origin.is_dagger)
    label = origin.data if isinstance(origin.data, str | Number) else None
    alike = _imported.setdefault((type(origin), name, dom, cod, label), [])
    for box in alike:
        if _same_box(box.origin, origin):
            return box
    # A frobenius box is a `markov.Box` by inheritance, but discarding does not delete it.
    is_kernel = isinstance(origin, markov.Box) and not isinstance(origin, rigid.Box)
    alike.append(_Imported(name, dom, cod, Kind.KERNEL if is_kernel else Kind.BOX, origin=origin))
    return alike[-1]


def _turned_name(origin: _Box) -> str:
    """A transpose keeps the name of its box, and counts its half turns in `z`."""
    turns = origin.z if isinstance(origin, rigid.Box) and origin.z else 0
    return str(origin.name) + (".r" * turns or ".l" * -turns)


def _same_box(one: _Box, other: _Box) -> bool:
    try:
        return one is other or bool(one == other)
    except (ValueError, RuntimeError):
        # DisCoPy compares all else first, and then asks an array or a tensor for its truth.
        return _same_data(one.data, other.data)


def _same_data(one: object, other: object) -> bool:
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(_same_data(one[key], other[key]) for key in one)
    if isinstance(one, list | tuple) and isinstance(other, list | tuple):
        return len(one) == len(other) and all(map(_same_data, one, other))
    if isinstance(one, dict | list | tuple) or isinstance(other, dict | list | tuple):
        return False
    return one is other or np.array_equal(np.asarray(one), np.asarray(other))
