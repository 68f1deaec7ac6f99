r"""Polymorphic entries, such as `and : (X\X)/X`, stand for finitely many ordinary ones.

A variable with no range of its own ranges over the parts of the sentence's other types. All its
occurrences agree in every feature.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import count, product
from math import prod

from diagrammar.errors import LimitError
from diagrammar.lambek.lattice import ATOMS, Edge, Entry
from diagrammar.lambek.types import (
    ANY,
    Atom,
    Over,
    Type,
    Under,
    atoms,
    replace_atoms,
    skeleton,
    subtypes,
)


def instantiate(edges: Sequence[Edge], goal: Type) -> Iterator[Edge]:
    if not any(edge.entry.variables for edge in edges):
        yield from edges
        return
    types = dict.fromkeys([*(e.entry.type for e in edges if not e.entry.variables), goal])
    offered = parts_of(types)
    arities: Counter[str] = Counter()
    for whole in types:
        for atom in atoms(whole):
            arities[atom.name] = max(arities[atom.name], len(atom.features))
    instances = cache(lambda scheme: list(_instances(scheme, offered, arities)))
    size = 0
    for start, end, entry in edges:
        for instance in instances(entry) if entry.variables else [entry]:
            size += instance.type.size
            _refuse_past_limit(size)
            yield Edge(start, end, instance)


def parts_of(types: Iterable[Type]) -> list[Type]:
    r"""Their subtypes without features, smallest first. `(A\B)/C` gives `B/C` as well."""
    found: dict[Type, None] = {}
    for whole in types:
        for part in subtypes(skeleton(whole)):
            found[part] = None
            match part:
                case Over(Under(_, result), argument):
                    found[Over(result, argument)] = None
                case Under(argument, Over(result, _)):
                    found[Under(argument, result)] = None
    return sorted(found, key=lambda part: part.size)


def _instances(scheme: Entry, offered: Sequence[Type], arities: Counter[str]) -> Iterator[Entry]:
    fresh = (f"X'{number}" for number in count())

    def agreeing(atom: Atom) -> Atom:
        features = [*atom.features, *[ANY] * (arities[atom.name] - len(atom.features))]
        return Atom(atom.name, [next(fresh) if value == ANY else value for value in features])

    ranges = [
        [(name, replace_atoms(choice, agreeing)) for choice in choices or offered]
        for name, choices in scheme.variables
    ]
    _refuse_past_limit(prod(map(len, ranges)) * scheme.type.size)
    for choice in product(*ranges):
        instance = _substituted(scheme.type, dict(choice))
        yield Entry(scheme.words, instance, scheme.meaning, scheme=scheme)


def _substituted(whole: Type, values: dict[str, Type]) -> Type:
    return replace_atoms(whole, lambda atom: values.get(atom.name, atom))


def _refuse_past_limit(size: int) -> None:
    if size > 2 * ATOMS:
        message = f"the polymorphic entries pass the limit of {ATOMS:,} atoms"
        raise LimitError(message, hint="give the variable a range: `type X = {s, np}`")
