"""A kernel between finite spaces: one row for each input, one column for each output.

Rows and columns run through their wires' values with the last wire fastest.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import TYPE_CHECKING, Any, TypeAlias

from diagrammar import limits
from diagrammar.diagrams.spaces import FiniteSpace, Space, product_text
from diagrammar.display import Display
from diagrammar.errors import InputError, LimitError, NoValue
from diagrammar.numbers.exact import Scalar
from diagrammar.semantics.finite import polynomials
from diagrammar.semantics.finite.polynomials import Entry

if TYPE_CHECKING:
    from diagrammar.semantics.finite.conditionals import Conditional

FiniteSpaces: TypeAlias = tuple[FiniteSpace, ...]

ARBITRARY = (
    "the value depends on a row of a conditional whose evidence has probability 0, and such a row "
    "is arbitrary; `almost_equal` ignores those rows"
)


def finite(spaces: Iterable[Space]) -> FiniteSpaces:
    found = []
    for space in spaces:
        if not isinstance(space, FiniteSpace):
            raise NoValue(f"the space `{space.name}` has no list of values")
        found.append(space)
    return tuple(found)


def size(spaces: FiniteSpaces) -> int:
    return math.prod([len(space.values) for space in spaces])


def points(spaces: FiniteSpaces) -> Iterator[tuple[str, ...]]:
    """The values of a product, in the order of rows and columns."""
    return product(*[space.values for space in spaces])


def point_at(spaces: FiniteSpaces, index: int) -> tuple[str, ...]:
    values = []
    for space in reversed(spaces):
        index, position = divmod(index, len(space.values))
        values.append(space.values[position])
    return tuple(reversed(values))


def index_of(spaces: FiniteSpaces, point: Iterable[str]) -> int:
    index = 0
    for space, value in zip(spaces, point, strict=True):
        index = index * len(space.values) + space.position(value)
    return index


def check_entries(count: int, what: str = "the table") -> None:
    if count > limits.TABLE_ENTRIES:
        amount = f"{count:,}" if count < 10**15 else f"about 10^{round(math.log10(count))}"
        raise LimitError(
            f"{what} would have {amount} entries, past the limit of {limits.TABLE_ENTRIES:,}",
            hint="ask about fewer wires, or use smaller spaces",
        )


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """Row `i` is its stretch of `numerators` over `denominators[i]`; all are in one ring.

    The row 0/0 is arbitrary: it was conditioned on an impossible event. The table is defined
    only where none of `divisors` is 0; they come from evidence, never from its denominators.
    `headings` names the wires of `dom` and then of `cod`. `conditional` is what made it, if any.
    """

    dom: FiniteSpaces
    cod: FiniteSpaces
    numerators: Sequence[Entry]
    denominators: Sequence[Entry]
    divisors: tuple[Entry, ...] = ()
    headings: tuple[str, ...] = ()
    conditional: Conditional | None = None

    @classmethod
    def from_rows(
        cls, dom: Iterable[Space], cod: Iterable[Space], rows: Iterable[Iterable[Scalar]]
    ) -> Table:
        inputs, outputs = finite(dom), finite(cod)
        height, width = size(inputs), size(outputs)
        check_entries(height * width)
        listed = [list(row) for row in rows]
        if len(listed) != height or any(len(row) != width for row in listed):
            raise InputError(f"the table needs {height:,} rows of {width:,} entries")
        return cls.from_entries(inputs, outputs, [dict(enumerate(row)) for row in listed])

    @classmethod
    def from_entries(
        cls,
        dom: FiniteSpaces,
        cod: FiniteSpaces,
        rows: Sequence[Mapping[int, Scalar]],
        forms: Mapping[Any, Scalar] | None = None,
    ) -> Table:
        """Each row maps columns to entries, and the columns that it lacks are 0."""
        return cls(dom, cod, *polynomials.over_denominators(rows, size(cod), forms))

    @property
    def width(self) -> int:
        return len(self.numerators) // len(self.denominators)

    @cached_property
    def ring(self) -> Any:
        """The flint ring of the entries, or None if they are rational."""
        if {*map(type, self.numerators), *map(type, self.denominators)} == {int}:
            return None
        entries = (*self.numerators, *self.denominators)
        return next(entry.context() for entry in entries if not isinstance(entry, int))

    @cached_property
    def arbitrary(self) -> tuple[int, ...]:
        """The rows that any distribution could fill."""
        return tuple(row for row, bottom in enumerate(self.denominators) if bottom == 0)

    @cached_property
    def filled(self) -> Table:
        """The table with parameters in its arbitrary rows, unless they are too many."""
        if not self.arbitrary or self.conditional is None:
            return self
        return replace(self.conditional.filled, divisors=self.divisors, headings=self.headings)

    @cached_property
    def nonzero(self) -> tuple[Scalar, ...]:
        """The formulas that must not be 0 for the table to be defined."""
        return tuple(dict.fromkeys(map(polynomials.scalar, self.divisors)))

    def weights(self, row: int) -> Sequence[Entry]:
        """The numerators of one row."""
        width = self.width
        return self.numerators[row * width : (row + 1) * width]

    def entry(self, row: int, column: int) -> Scalar:
        if self.denominators[row] == 0:
            raise NoValue(ARBITRARY)
        top = self.numerators[row * self.width + column]
        return polynomials.scalar(top, self.denominators[row])

    def row(self, row: int) -> tuple[Scalar, ...]:
        return tuple([self.entry(row, column) for column in range(self.width)])

    @cached_property
    def rows(self) -> tuple[tuple[Scalar, ...], ...]:
        """Raises `NoValue` if a row is arbitrary."""
        return tuple([self.row(row) for row in range(len(self.denominators))])

    def differences(self, other: Table, skipped: Collection[int] = ()) -> Iterator[tuple[int, int]]:
        """Each (row, column) whose entries are not the same rational function, but in `skipped`.

        Much faster than reading `rows`. After the last, raises `NoValue` if a row is arbitrary.
        """
        ring = polynomials.joined((self.ring, other.ring))
        for row, bottoms in enumerate(zip(self.denominators, other.denominators, strict=True)):
            if row in skipped:
                continue
            mine, theirs = (polynomials.into(ring, bottom) for bottom in bottoms)
            if ring is None and mine == theirs and self.weights(row) == other.weights(row):
                continue
            for column, tops in enumerate(zip(self.weights(row), other.weights(row), strict=True)):
                left, right = (polynomials.into(ring, top) for top in tops)
                gap = polynomials.times(left, theirs) - polynomials.times(right, mine)
                if gap != 0 and polynomials.absorbed([gap], ring)[0] != 0:
                    yield row, column
        if any(row not in skipped for row in (*self.arbitrary, *other.arbitrary)):
            raise NoValue(ARBITRARY)

    def __getitem__(self, key: object) -> Any:
        """`table[inputs…, outputs…]` is an entry; `table[inputs…]` is a row, as a dict."""
        values = [str(value) for value in (key if isinstance(key, tuple) else (key,))]
        inputs, outputs = values[: len(self.dom)], values[len(self.dom) :]
        if len(inputs) < len(self.dom) or len(outputs) not in (0, len(self.cod)):
            raise InputError(
                f"the kernel needs a value of {product_text(self.dom + self.cod)}, "
                f"and was given {len(values)}"
            )
        row = index_of(self.dom, inputs)
        if len(outputs) == len(self.cod):
            return self.entry(row, index_of(self.cod, outputs))
        labels = (point[0] if len(point) == 1 else point for point in points(self.cod))
        return dict(zip(labels, self.row(row), strict=True))

    __iter__ = None  # Or Python would iterate by asking for the values 0, 1, 2, …

    def matrix(self) -> Any:
        """The rows as a sympy matrix."""
        import sympy

        from diagrammar.numbers.values import to_sympy

        return sympy.ImmutableMatrix([[to_sympy(entry) for entry in row] for row in self.rows])

    def display(self) -> Display:
        from diagrammar.semantics.finite.printing import display_table

        return display_table(self)

    def _repr_html_(self) -> str:
        from diagrammar.semantics.finite.printing import html_table

        return html_table(self)

    def __repr__(self) -> str:
        return self.display().text
