"""A domain is a product of closed intervals, or a simplex, with a name for each coordinate."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple, TypeAlias

from diagrammar.diagrams.spaces import Space, product_text
from diagrammar.errors import InputError, LimitError, Span, did_you_mean
from diagrammar.trusted.rows import Row

Range: TypeAlias = tuple[Fraction, Fraction]

COORDINATES = 200
UNIT = Fraction(0), Fraction(1)


@dataclass(frozen=True, eq=False)
class Domain(Space):
    """The coordinates of a simplex sum to 1."""

    coordinates: tuple[str, ...]
    ranges: tuple[Range, ...]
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


def checked_range(low: Fraction, high: Fraction, at: Span | None = None) -> Range:
    if low >= high:
        raise InputError("the interval has no length", at, "write its lower end first")
    return low, high


def checked_domain(
    name: str,
    axes: Sequence[tuple[str, Range, Span | None]],
    simplex: bool = False,
    at: Span | None = None,
) -> Domain:
    """Each axis is a coordinate's name, its range, and where it was written."""
    if len(axes) > COORDINATES:
        raise LimitError(f"the domain passes the limit of {COORDINATES} coordinates", at)
    if simplex and len(axes) < 2:
        raise InputError("a simplex needs at least two coordinates", at)
    ranges: dict[str, Range] = {}
    for axis, ends, place in axes:
        if axis in ranges or (axis == name and len(axes) > 1):
            raise InputError(f"`{axis}` is used twice", place, "choose another name")
        ranges[axis] = ends
    return Domain(name, tuple(ranges), tuple(ranges.values()), simplex)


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


def is_among(some: Domains, domains: Domains) -> bool:
    return len({*some}) == len(some) and all(domains.count(domain) == 1 for domain in some)


def signature(dom: Domains, cod: Domains) -> str:
    return f"{product_text(dom)} -> {product_text(cod)}" if dom else product_text(cod)


class Part(NamedTuple):
    """Some domains of a product, and the positions of their coordinates."""

    domains: Domains
    places: Sequence[int]

    def parts(self) -> dict[str, list[Part]]:
        """Its domains and its coordinates, by name."""
        found: dict[str, list[Part]] = {}
        for domain, inside in placed(self.domains):
            places = [self.places[at] for at in inside]
            axes = zip(domain.coordinates, domain.axes, places, strict=True)
            named = {name: Part((axis,), [place]) for name, axis, place in axes}
            for name, part in (named | {domain.name: Part((domain,), places)}).items():
                found.setdefault(name, []).append(part)
        return found

    def named(self, name: str) -> Part:
        """Where there are two called `r`, the second is `r'`."""
        parts, stem = self.parts(), name.rstrip("'")
        if name in parts:
            return parts[name][0]
        if len(name) - len(stem) < len(parts.get(stem, ())):
            return parts[stem][len(name) - len(stem)]
        hint = did_you_mean(name, parts) or f"there are {', '.join([*parts][:20]) or 'none'}"
        raise InputError(f"there is no domain or coordinate `{name}` here", hint=hint)
