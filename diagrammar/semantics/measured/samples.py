"""What the estimators read: equally likely contexts C, with a property S and a hidden state H.

S and H are functions of C, and the next token W is drawn from the head at H.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from diagrammar.errors import InputError, LimitError
from diagrammar.groups import connected
from diagrammar.semantics.measured.divergences import Array, Codes, Floats

PROPERTY_VALUES = 256
COMPARED_VALUES = 4

# Wraps the steps of a stage, given the stage's name, to show how far it has got.
Progress = Callable[[range, str], Iterable[int]]


def silently(steps: range, _stage: str) -> Iterable[int]:
    return steps


def codes_of(items: Iterable[Hashable]) -> Codes:
    """Equal items get equal codes, from 0 in order of appearance."""
    seen: dict[Hashable, int] = {}
    return np.array([seen.setdefault(item, len(seen)) for item in items], dtype=np.int64)


def joined(first: Codes, second: Codes) -> Codes:
    """The finest codes under which rows that share either of these codes are equal."""
    pairs = list(zip(first.tolist(), second.tolist(), strict=True))
    codes = np.empty(len(pairs), dtype=np.int64)
    for code, rows in enumerate(connected(range(len(pairs)), lambda row: enumerate(pairs[row]))):
        codes[rows] = code
    return codes


def commonest(x: Codes, y: Codes) -> Codes:
    """For each code of x, the y that goes with it most often."""
    width = y.max() + 1
    pairs, counts = np.unique(x * width + y, return_counts=True)
    pairs = pairs[np.argsort(-counts, kind="stable")]
    return np.asarray(pairs[np.unique(pairs // width, return_index=True)[1]] % width)


@dataclass(frozen=True)
class Labels:
    """Each context's value of the property, as an index into `values`, and its group.

    Rows with one code in `repeats` are one observation, given several times. They share a group.
    """

    values: tuple[str, ...]
    codes: Codes
    groups: Codes
    repeats: Codes

    @staticmethod
    def of(properties: Sequence[str], groups: Iterable[Hashable] | None = None) -> Labels:
        values = tuple(dict.fromkeys(properties))
        if not values:
            raise InputError("there are no contexts to measure")
        if len(values) == 1:
            raise InputError(
                f"the property has a single value, `{values[0]}`",
                hint="add contexts with another value to compare it with",
            )
        if len(values) > PROPERTY_VALUES:
            raise LimitError(
                f"the property has {len(values):,} values, and the limit is {PROPERTY_VALUES}"
            )
        alone = np.arange(len(properties))
        grouped = alone if groups is None else codes_of(groups)
        return Labels(values, codes_of(properties), grouped, alone)

    @property
    def prior(self) -> Floats:
        return np.bincount(self.codes) / len(self.codes)

    @property
    def pairs(self) -> list[tuple[int, int]]:
        """The ordered pairs of the commonest values."""
        commonest = np.argsort(-self.prior, kind="stable")[:COMPARED_VALUES]
        return list(permutations(commonest.tolist(), 2))

    def comparison(self, wire: str, pair: tuple[int, int]) -> str:
        return f"D({wire}|{self.values[pair[0]]} || {wire}|{self.values[pair[1]]})"

    def joining(self, repeats: Codes) -> Labels:
        """With the rows that share a code as repeats, and so in one group."""
        return replace(
            self, groups=joined(self.groups, repeats), repeats=joined(self.repeats, repeats)
        )

    def shuffled(self, times: int, rng: np.random.Generator) -> NDArray[np.int16]:
        """Codes as they might be if S were independent of H, one row for each shuffle.

        They move within each group that has several values, and between the other groups whole.
        Repeats move as one, with their commonest value. A row among them that has another keeps
        it, or exchanges it if that is the one that they are given.
        """
        own = commonest(self.repeats, self.codes)
        groups = self.groups[np.unique(self.repeats, return_index=True)[1]]
        by_group = np.argsort(groups, kind="stable")
        first = own[np.unique(groups, return_index=True)[1]]
        uniform = np.bincount(groups, own != first[groups]) == 0
        before, given = own[self.repeats], own.copy()
        result = np.empty((times, len(self.codes)), dtype=np.int16)
        for row in result:
            given[by_group] = own[np.lexsort((rng.random(len(own)), groups))]
            moved = first.copy()
            moved[uniform] = rng.permutation(first[uniform])
            after = np.where(uniform[groups], moved[groups], given)[self.repeats]
            exchanged = np.where(self.codes == after, before, self.codes)
            row[:] = np.where(self.codes == before, after, exchanged)
        return result


@dataclass(frozen=True)
class Head:
    """`logits(rows)` is the head's output for a slice of the contexts, made on demand."""

    logits: Callable[[slice], Array]
    vocabulary: int
    token: Callable[[int], str]


@dataclass(frozen=True)
class Activations:
    """One row for each context. The last of the `layers` is H.

    `successors` holds one draw of the next hidden state for each context.
    """

    layers: Sequence[Array]
    head: Head | None = None
    successors: Array | None = None
