"""What the estimators read: equally likely contexts C, with a property S and a hidden state H.

S and H are functions of C, and the next token W is drawn from the head at H.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from diagrammar.errors import InputError, LimitError
from diagrammar.semantics.measured.divergences import Array

PROPERTY_VALUES = 256
COMPARED_VALUES = 4

# Wraps the steps of a stage, given the stage's name, to show how far it has got.
Progress = Callable[[range, str], Iterable[int]]


def silently(steps: range, _stage: str) -> Iterable[int]:
    return steps


def codes_of(items: Iterable[Hashable]) -> Array:
    """Equal items get equal codes, from 0 in order of appearance."""
    seen: dict[Hashable, int] = {}
    return np.array([seen.setdefault(item, len(seen)) for item in items], dtype=np.int64)


@dataclass(frozen=True)
class Labels:
    """Each context's value of the property, as an index into `values`, and its group."""

    values: tuple[str, ...]
    codes: Array
    groups: Array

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
        alone = range(len(properties))
        return Labels(values, codes_of(properties), codes_of(alone if groups is None else groups))

    @property
    def prior(self) -> Array:
        return np.bincount(self.codes) / len(self.codes)

    @property
    def pairs(self) -> list[tuple[int, int]]:
        """The ordered pairs of the commonest values."""
        commonest = np.argsort(-self.prior, kind="stable")[:COMPARED_VALUES]
        return list(permutations(commonest.tolist(), 2))

    def comparison(self, wire: str, pair: tuple[int, int]) -> str:
        return f"D({wire}|{self.values[pair[0]]} || {wire}|{self.values[pair[1]]})"

    def joining(self, contexts: Array) -> Labels:
        """With groups merged wherever they share a context, so that none is in two folds."""
        parent = list(range(int(self.groups.max()) + 1))

        def root(group: int) -> int:
            while parent[group] != group:
                parent[group] = parent[parent[group]]
                group = parent[group]
            return group

        first: dict[int, int] = {}
        for context, group in zip(contexts.tolist(), self.groups.tolist(), strict=True):
            parent[root(group)] = root(first.setdefault(context, group))
        return Labels(self.values, self.codes, codes_of(map(root, self.groups.tolist())))

    def shuffled(self, times: int, rng: np.random.Generator) -> Array:
        """Codes as they might be if S were independent of H, one row for each shuffle.

        They move within each group that has several values, and between the other groups whole.
        """
        by_group = np.argsort(self.groups, kind="stable")
        first = self.codes[np.unique(self.groups, return_index=True)[1]]
        uniform = np.bincount(self.groups, self.codes != first[self.groups]) == 0
        result = np.empty((times, len(self.codes)), dtype=np.int16)
        for row in result:
            row[by_group] = self.codes[np.lexsort((rng.random(len(row)), self.groups))]
            moved = first.copy()
            moved[uniform] = rng.permutation(first[uniform])
            np.copyto(row, moved[self.groups], where=uniform[self.groups], casting="unsafe")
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
