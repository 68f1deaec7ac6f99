"""Diagrams for Python: a term, with the provers and functors as methods."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from diagrammar.diagrams import terms
from diagrammar.diagrams.boxes import Box, Kind
from diagrammar.diagrams.spaces import FiniteSpace, Space, Spaces, product_text
from diagrammar.errors import InputError, NoValue
from diagrammar.limits import OutOfWork
from diagrammar.numbers.exact import Scalar
from diagrammar.verdict import Verdict, unknown

if TYPE_CHECKING:
    import networkx as nx

    from diagrammar.render.figure import Figure
    from diagrammar.semantics.finite.table import Table

SpacesLike = Space | Iterable[Space]


def space(name: str, values: Iterable[object] | None = None) -> Space:
    """A finite space with these values, or else an abstract one."""
    if values is None:
        return Space(name)
    spelt = tuple(map(str, values))
    if not spelt or len(set(spelt)) < len(spelt):
        raise InputError(f"the values of `{name}` must be distinct, and there must be one")
    return FiniteSpace(name, spelt)


def _product(spaces: SpacesLike) -> Spaces:
    product = (spaces,) if isinstance(spaces, Space) else tuple(spaces)
    for factor in product:
        if not isinstance(factor, Space):
            raise TypeError(f"expected a space from diagrammar.space(), not {factor!r}")
    return product


class Diagram:
    """`f >> g` runs f and then g, and `f @ g` puts them side by side.

    `d == e` is a proved answer: it raises ValueError where `d.equals(e)` is unknown.
    The diagram exists only at the parameters where none of `conditions` is 0.
    """

    __slots__ = ("conditions", "term")

    def __init__(self, term: terms.Term, conditions: tuple[Scalar, ...] = ()) -> None:
        self.term = term
        self.conditions = conditions

    def _shared(self, other: Diagram) -> tuple[Scalar, ...]:
        if not other.conditions:
            return self.conditions
        return tuple(dict.fromkeys(self.conditions + other.conditions))

    @classmethod
    def box(cls, name: str, dom: SpacesLike, cod: SpacesLike, kind: str = "kernel") -> Diagram:
        """A new generator: a "kernel", a "function", a "partial kernel" or a plain "box"."""
        return cls(terms.Generator(Box(name, _product(dom), _product(cod), Kind(kind))))

    @classmethod
    def id(cls, spaces: SpacesLike = ()) -> Diagram:
        return cls(terms.Identity(_product(spaces)))

    @classmethod
    def copy(cls, spaces: SpacesLike) -> Diagram:
        return cls(terms.Copy(_product(spaces)))

    @classmethod
    def discard(cls, spaces: SpacesLike) -> Diagram:
        return cls(terms.Discard(_product(spaces)))

    @classmethod
    def swap(cls, left: SpacesLike, right: SpacesLike) -> Diagram:
        return cls(terms.Swap(_product(left), _product(right)))

    @property
    def dom(self) -> Spaces:
        return self.term.dom

    @property
    def cod(self) -> Spaces:
        return self.term.cod

    def __rshift__(self, then: Diagram) -> Diagram:
        if not isinstance(then, Diagram):
            return NotImplemented
        return Diagram(self.term >> then.term, self._shared(then))

    def __matmul__(self, beside: Diagram) -> Diagram:
        if not isinstance(beside, Diagram):
            return NotImplemented
        return Diagram(self.term @ beside.term, self._shared(beside))

    @property
    def graph(self) -> nx.MultiDiGraph[tuple[str, int]]:
        """Nodes are `("input", i)`, `("box", i)` and `("output", i)`; an edge is a wire's use."""
        return self.term.wiring.to_networkx()

    def kernel(self) -> Any:
        """The exact kernel that the diagram denotes."""
        from diagrammar.elaboration.values import kernel_of

        try:
            return kernel_of(self.term)
        except NoValue as cause:
            raise InputError(f"the diagram has no value: {cause}") from None

    def posterior(self, *wires: str, given: Mapping[str, object] | None = None) -> Table:
        """The exact table of these named finite wires, given the values of others."""
        from diagrammar.semantics.finite.functor import posterior

        try:
            return posterior(self.term.wiring, wires, given or {})
        except NoValue as cause:
            raise InputError(f"the posterior has no value: {cause}") from None

    def equals(self, other: Diagram) -> Verdict:
        from diagrammar.prover.equations.decide import decide_equal
        from diagrammar.prover.equations.problems import Conditions

        if (self.dom, self.cod) != (other.dom, other.cod):
            raise InputError(f"the sides do not match: {self._type()} against {other._type()}")
        try:
            guards = self._shared(other)
            return decide_equal(self.term, other.term, Conditions(nonzero=guards)).where(guards)
        except OutOfWork as stop:
            return unknown(str(stop))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Diagram):
            return NotImplemented
        return (self.dom, self.cod) == (other.dom, other.cod) and bool(self.equals(other))

    def figure(self, **options: Any) -> Figure:
        """The picture, with the options of `draw … with`. It has `.svg()` and `.save(path)`."""
        from diagrammar.topics.figures.figure import figure_of_value

        return figure_of_value(self.term, **options)

    def to_discopy(self) -> Any:
        from diagrammar.formats.discopy import to_discopy

        return to_discopy(self.term)

    @classmethod
    def from_discopy(cls, diagram: Any) -> Diagram:
        from diagrammar.formats.discopy import from_discopy

        return cls(from_discopy(diagram))

    def _type(self) -> str:
        return f"{product_text(self.dom)} -> {product_text(self.cod)}"

    def _repr_svg_(self) -> str:
        return self.figure().svg()

    def __str__(self) -> str:
        return str(self.term)

    def __repr__(self) -> str:
        return f"<Diagram {str(self)[:200]} : {self._type()}>"
