"""Rows that repeat one another, exactly or up to rounding.

One context that is run in two batches gives two vectors that differ a little. Such rows are known
by a gap: they are close together, and every other row is many times as far away.
"""

from __future__ import annotations

from collections.abc import Iterator
from hashlib import blake2b

import numpy as np

from diagrammar.semantics.measured.divergences import Array, Codes, Floats
from diagrammar.semantics.measured.samples import codes_of, joined

# Against the typical distance between rows. The first allows for arithmetic in bfloat16.
_TOLERANCES = (3e-2, 3e-3, 3e-4)
_GAP = 5
_DIMENSIONS = 24
_BLOCK = 256
_NEIGHBOURS = 1024


def states_of(vectors: Array) -> Codes:
    """A code for each row, shared by equal rows. Adding 0 makes −0.0 equal to 0.0."""
    return codes_of(blake2b((row + 0).tobytes(), digest_size=16).digest() for row in vectors)


def repeats_of(vectors: Array, few: int) -> Codes:
    """A code for each row, shared by its repeats.

    Rows that gather in only a `few` tight clusters show a strong signal, not rounding, so then
    a finer tolerance decides.
    """
    states = states_of(vectors)
    distinct = vectors[np.unique(states, return_index=True)[1]]
    if len(distinct) <= 2:
        return states
    for clusters in _clusters(_sketch(distinct)):
        if clusters.max() + 1 > few:
            break
    return clusters[states]


def _sketch(vectors: Array) -> Floats:
    """The rows in a few dimensions, with a mean square distance of about 1 between them."""
    x = np.array(vectors, dtype=np.float64)
    x /= max(np.abs(x).max(), 1e-300)
    x -= x.mean(0)
    spread = x.std(0)
    # No column may drown the others, and one that holds only rounding must stay small.
    x /= np.maximum(spread, max(spread.mean() / 10, 1e-300))
    x = x @ np.random.default_rng(0).normal(size=(x.shape[1], _DIMENSIONS))
    return np.asarray(x / max(np.sqrt(2 * x.var(0).sum()), 1e-300))


def _clusters(points: Floats) -> Iterator[Codes]:
    """For each tolerance. A row is compared with those that are near it along one axis."""
    order = np.argsort(points[:, 0], kind="stable")
    points, count = points[order], len(points)
    sizes = np.vecdot(points, points)
    leaders = np.tile(np.arange(count), (len(_TOLERANCES), 1))
    for start in range(0, count, _BLOCK):
        rows, first = slice(start, start + _BLOCK), max(0, start - _NEIGHBOURS)
        others = slice(first, start + _BLOCK + _NEIGHBOURS)
        squares = sizes[rows, None] + sizes[others] - 2 * points[rows] @ points[others].T
        close = np.flatnonzero((squares <= _TOLERANCES[0] ** 2).sum(1) > 1)
        squares = np.maximum(squares[close], 1e-14)  # Smaller ones are lost in the subtraction.
        ranked = np.sort(squares, axis=1)
        gaps = ranked[:, 1:] >= _GAP**2 * ranked[:, :-1]
        for leader, tolerance in zip(leaders, _TOLERANCES, strict=True):
            reach = (ranked[:, :-1] * (gaps & (ranked[:, :-1] <= tolerance**2))).max(1)
            within = squares <= np.maximum(reach, 1e-13)[:, None]
            leader[start + close] = first + within.argmax(1)
    for leader in leaders:
        # Each row is listed twice, as itself and as its leader.
        links = joined(np.r_[np.arange(count), leader], np.tile(np.arange(count), 2))
        yield links[:count][np.argsort(order)]
