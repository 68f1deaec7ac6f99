"""Conceptual spaces for Python: domains, convex concepts, and relations between them.

Under inclusion the concepts on a domain are a lattice, with `&` and `hull`:

>>> plane = cube("plane", "x", "y")
>>> left = concept("left", plane, lambda p: p.x <= 0.25)
>>> right = concept("right", plane, lambda p: p.x >= 0.75)
>>> middle = concept("middle", plane, lambda p: abs(p.x - 0.5) <= 0.1)
>>> bool(left & middle <= left <= hull(left, right)), left & hull(left, right) == left
(True, True)

It is not distributive:

>>> middle & hull(left, right) == hull(middle & left, middle & right)
False

Taking the image under a relation preserves hulls:

>>> mirror = relation("mirror", plane, plane, lambda p, q: q == (1 - p.x, p.y))
>>> hull(left, middle) >> mirror == hull(left >> mirror, middle >> mirror)
True
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import cache
from typing import NoReturn, TypeAlias

from diagrammar.api.numbers import Exact, plain
from diagrammar.api.running import decided, declaring
from diagrammar.api.spaces import SpacesLike, checked_name, product_of
from diagrammar.diagrams.terms import Term
from diagrammar.display import Display
from diagrammar.elaboration.values import Product
from diagrammar.errors import InputError
from diagrammar.prover.convex import decide, shapes
from diagrammar.semantics.convex import forms
from diagrammar.semantics.convex.domains import (
    UNIT,
    Domain,
    Domains,
    Part,
    Range,
    checked_domain,
    checked_range,
    placed,
)
from diagrammar.semantics.convex.regions import System
from diagrammar.topics.concepts import values
from diagrammar.topics.concepts.values import as_domains, as_region, rational
from diagrammar.verdict import Verdict

Ends: TypeAlias = tuple[Exact | float, Exact | float]


def domain(name: str, ends: Ends | None = None, /, **ranges: Ends) -> Domain:
    """A closed interval, or a box with a range for each named coordinate."""
    if (ends is None) == (not ranges):
        raise InputError("a domain takes one interval, or else one for each coordinate")
    written = ranges if ends is None else {name: ends}
    axes = tuple((axis, _range(both)) for axis, both in written.items())
    return _domain(name, axes, simplex=False)


def cube(name: str, first: str, *others: str) -> Domain:
    """Each of these coordinates lies in [0, 1]."""
    return _domain(name, tuple((axis, UNIT) for axis in (first, *others)), simplex=False)


def simplex(name: str, *coordinates: str) -> Domain:
    """These coordinates are at least 0 and sum to 1."""
    return _domain(name, tuple((axis, UNIT) for axis in coordinates), simplex=True)


def _range(ends: Ends) -> Range:
    match _value(ends):
        case low, high:
            return checked_range(rational(low), rational(high))
    raise InputError("expected a closed interval", hint="such as `(0, 1)`")


@cache  # Two with the same name and definition are one.
def _domain(name: str, axes: tuple[tuple[str, Range], ...], simplex: bool) -> Domain:
    named = [(checked_name(axis), ends, None) for axis, ends in axes]
    return checked_domain(checked_name(name), named, simplex)


def _value(value: object) -> object:
    """As the language has it: a tuple is a point, a list an interval, and a space all of itself."""
    if isinstance(value, Concept):
        return value.value
    if isinstance(value, Domain):
        return Product((value,))
    if isinstance(value, tuple) and value and isinstance(value[0], Domain):
        return Product(product_of(value))
    value = plain(value)
    if isinstance(value, tuple):
        return tuple(map(_value, value))
    return [*map(_value, value)] if isinstance(value, list) else value


class Constraint:
    """A comparison of coordinates, or a region that they lie in."""

    def __init__(self, impose: Callable[[System], None]) -> None:
        self.impose = impose

    def __bool__(self) -> NoReturn:
        hint = "list the constraints one by one: `[a <= x, x <= b]`"
        raise InputError("a constraint is neither true nor false", hint=hint)


class Coordinates:
    """A point being constrained, or an affine function of it. `p.x` is one of its coordinates."""

    def __init__(self, entries: Iterable[forms.Form], part: Part | None = None) -> None:
        self._forms, self._part = [*map(forms.folded, entries)], part

    @classmethod
    def _at(cls, part: Part) -> Coordinates:
        return cls(map(forms.coordinate_form, part.places), part)

    @classmethod
    def _of(cls, value: object) -> Coordinates:
        if isinstance(value, Coordinates):
            return value
        if isinstance(value := plain(value), tuple | list):
            return cls(form for item in value for form in cls._of(item)._forms)
        return cls([forms.constant_form(rational(value))])

    def __getattr__(self, name: str) -> Coordinates:
        if name.startswith("_") or self._part is None:
            raise AttributeError(name)
        return self._at(self._part.named(name))

    def within(self, region: object) -> Constraint:
        """That it lies in a concept or in an interval `[low, high]`."""
        if (part := self._part) is None:
            raise InputError("only a domain or a coordinate can lie within a region")
        inside = as_region(_value(region), (), part.domains)
        return Constraint(lambda system: system.impose(inside, part.places))

    def _combined(self, operator: str, other: object) -> Coordinates:
        pairs = forms.paired(self._forms, self._of(other)._forms)
        return Coordinates(forms.combined(left, operator, right) for left, right in pairs)

    def _compared(self, operator: str, other: object) -> Constraint:
        pairs = forms.paired(self._forms, self._of(other)._forms)
        rows = [row for left, right in pairs for row in forms.rows_of(left, right, operator)]
        return Constraint(lambda system: system.add(rows))

    def __add__(self, other: object) -> Coordinates:
        return self._combined("+", other)

    def __sub__(self, other: object) -> Coordinates:
        return self._combined("-", other)

    def __rsub__(self, other: object) -> Coordinates:
        return -self + other

    def __mul__(self, other: object) -> Coordinates:
        return self._combined("*", other)

    def __truediv__(self, other: object) -> Coordinates:
        return self._combined("/", other)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Coordinates:
        return self * -1

    def __abs__(self) -> Coordinates:
        return Coordinates(forms.extreme([x, x.times(-1)], False) for x in self._forms)

    def __le__(self, other: object) -> Constraint:
        return self._compared("<=", other)

    def __ge__(self, other: object) -> Constraint:
        return self._compared(">=", other)

    def __lt__(self, other: object) -> Constraint:
        return self._compared("<", other)

    def __gt__(self, other: object) -> Constraint:
        return self._compared(">", other)

    def __eq__(self, other: object) -> Constraint:  # type: ignore[override]
        return self._compared("==", other)


Constraints: TypeAlias = Callable[..., Constraint | Iterable[Constraint]]


class Concept:
    """A convex concept or relation. `<=` is inclusion, and gives a verdict. `==` answers at once.

    `a & b` is the meet, `r >> s` composes, and `r @ s` puts side by side.
    """

    def __init__(self, value: values.Concept) -> None:
        self.value = value

    @property
    def name(self) -> str:
        return self.value.name

    def compare(self, operator: str, other: object) -> Verdict:
        """The other side may be a concept, a space, a point or an interval `[low, high]`."""
        if operator not in ("==", "!=", "<=", "<", ">=", ">"):
            raise InputError(f"`{operator}` cannot compare regions")
        return decided(lambda: values.compare(self.value, operator, _value(other)))

    def is_empty(self) -> Verdict:
        return decided(lambda: decide.is_empty(self.value.region, self._title))

    def contains(self, point: object) -> Verdict:
        region = self.value.region
        place = values.as_point(_value(point), region.domains)
        return decided(lambda: decide.contains(region, place, self._title))

    def volume(self) -> Fraction:
        with declaring():
            return shapes.volume(self.value.region)

    def project(self, name: str) -> Concept:
        """Its projection to one domain or coordinate."""
        return Concept(self.value.attribute(name))

    @property
    def _title(self) -> str:
        return values.title(self.value, "the region")

    def __and__(self, other: object) -> Concept:
        parts = [self.value, _value(other)]
        return Concept(values.Concept(values.meet_of(parts), _applied("meet", [self, other])))

    def __rshift__(self, then: Concept) -> Concept:
        return self._joined(then, ";", Term.__rshift__)

    def __matmul__(self, beside: Concept) -> Concept:
        return self._joined(beside, "*", Term.__matmul__)

    def _joined(self, other: Concept, sign: str, join: Callable[[Term, Term], Term]) -> Concept:
        if not isinstance(other, Concept):
            raise InputError(f"expected a concept or a relation, not {other!r:.60}")
        first, second = (values.boxed(x.name, x.value.region) for x in (self, other))
        name = f"({self.name} {sign} {other.name})"
        return Concept(values.Concept.of_diagram(join(first, second), name))

    def __le__(self, other: object) -> Verdict:
        return self.compare("<=", other)

    def __lt__(self, other: object) -> Verdict:
        return self.compare("<", other)

    def __ge__(self, other: object) -> Verdict:
        return self.compare(">=", other)

    def __gt__(self, other: object) -> Verdict:
        return self.compare(">", other)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Concept | Domain | tuple | list):
            return NotImplemented
        return bool(self.compare("==", other))

    def __contains__(self, point: object) -> bool:
        return bool(self.contains(point))

    def display(self) -> Display:
        return self.value.display()

    def _repr_html_(self) -> str | None:
        return self.value._repr_html_()

    def __repr__(self) -> str:
        return repr(self.value)


def concept(name: str, spaces: SpacesLike, constraints: Constraints) -> Concept:
    """`constraints` is given a point of each domain, and returns one constraint or a list."""
    return relation(name, (), spaces, constraints)


def relation(name: str, dom: SpacesLike, cod: SpacesLike, constraints: Constraints) -> Concept:
    """`constraints` is given a point of each domain of `dom`, and then of `cod`."""
    inputs, outputs, system = _domains(dom), _domains(cod), System()
    places = system.point_of(inputs + outputs)
    found = constraints(*(Coordinates._at(Part((d,), at)) for d, at in placed(inputs + outputs)))
    for constraint in found if isinstance(found, Iterable) else [found]:
        if not isinstance(constraint, Constraint):
            raise InputError(f"expected a constraint on the coordinates, not {constraint!r:.60}")
        constraint.impose(system)
    return Concept(values.Concept(system.region(inputs, outputs, places), checked_name(name)))


def hull(first: object, *others: object, within: SpacesLike | None = None) -> Concept:
    """The least convex region that holds these concepts and points.

    Points alone lie `within` a space.
    """
    parts = [*map(_value, (first, *others))]
    with declaring():
        if any(isinstance(part, values.Concept | Product) for part in parts):
            region = values.hull_of(parts)
            if within is not None:
                region = as_region(values.Concept(region, ""), (), _domains(within))
        elif within is None:
            raise InputError("a hull of points alone has no domain", hint="add `within=SPACE`")
        else:
            region = as_region(values.Corners(parts), (), _domains(within))
    return Concept(values.Concept(region, _applied("hull", [first, *others])))


def _domains(spaces: SpacesLike) -> Domains:
    return as_domains(product_of(spaces))


def _applied(function: str, arguments: Sequence[object]) -> str:
    return f"{function}({', '.join(str(getattr(x, 'name', x)) for x in arguments)})"
