"""A domain is a product of closed intervals, or a simplex, with a name for each coordinate."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import TypeAlias

from diagrammar.diagrams.spaces import Space
from diagrammar.trusted.rows import Row

UNIT = Fraction(0), Fraction(1)


@dataclass(frozen=True, eq=False)
class Domain(Space):
    """The coordinates of a simplex sum to 1."""

    coordinates: tuple[str, ...]
    ranges: tuple[tuple[Fraction, Fraction], ...]
    simplex: bool = False

    @cached_property
    def axes(self) -> tuple[Domain, ...]:
        """Each coordinate as a domain of its own."""
        if len(self.coordinates) == 1:
            return (self,)
        pairs = zip(self.coordinates, self.ranges, strict=True)
        return tuple(Domain(name, (name,), (ends,)) for name, ends in pairs)

    def rows(self, variables: Sequence[int]) -> Iterator[Row]:
        for variable, (low, high) in zip(variables, self.ranges, strict=True):
            yield Row.of([(variable, 1)], low)
            if not self.simplex:
                yield Row.of([(variable, -1)], -high)
        if self.simplex:
            yield Row.of([(variable, 1) for variable in variables], 1, True)


Domains: TypeAlias = tuple[Domain, ...]


def width(domains: Domains) -> int:
    return sum(len(domain.coordinates) for domain in domains)


def placed(domains: Domains, start: int = 0) -> Iterator[tuple[Domain, range]]:
    """Each domain of a product, with the positions of its coordinates."""
    for domain in domains:
        yield domain, range(start, start := start + len(domain.coordinates))


def coordinate_names(dom: Domains, cod: Domains) -> list[str]:
    """A name that comes again gets a prime, as `r'` does in a relation from colours to colours."""
    seen: dict[str, int] = {}
    names = []
    for name in (name for domain in dom + cod for name in domain.coordinates):
        seen[name] = seen.get(name, -1) + 1
        names.append(name + "'" * seen[name])
    return names
