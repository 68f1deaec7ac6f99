"""The shadow, or projection, of a region on some coordinates: its vertices, facets and volume.

The convex hull method: grow a hull of points of the region until a linear program confirms each
of its facets. The work depends on the shadow, and not on the vertices of the region above it.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from flint import fmpz_mat

from diagrammar.limits import Budget, OutOfWork
from diagrammar.prover.convex.programs import Program, program_of
from diagrammar.semantics.convex.domains import Domains, placed, width
from diagrammar.semantics.convex.regions import HULL, Region, hull
from diagrammar.trusted.convex import Assignment, Multipliers
from diagrammar.trusted.rows import Point, Row, variables_of
from diagrammar.trusted.vertices import STEPS, generators

PROGRAMS = 3_000
SIMPLICES = 500_000
_QUICK_STEPS = 5_000_000


class Shadow(NamedTuple):
    """`faces` has the corners on each facet, as bits. `sums` proves each half of each row."""

    corners: list[Point]
    faces: list[int]
    rows: list[Row]
    sums: dict[Row, Multipliers]

    @property
    def edges(self) -> Iterator[tuple[int, int]]:
        for second in range(len(self.corners)):
            for first in range(second):
                pair = 1 << first | 1 << second
                if _least_face(pair, self.faces, len(self.corners)) == pair:
                    yield first, second


def shadow(program: Program, variables: Sequence[int]) -> Shadow:
    """Of a region that is not empty."""
    budget = Budget(PROGRAMS, "finding the facets of a region")
    start = program.lowest([])[0]
    points = [tuple(start[v] for v in variables)]
    sums: dict[Row, Multipliers] = {}
    while True:
        rows, beyond = _facets(points, variables), list[Assignment]()
        faces = _faces(points, variables, rows)
        points = [
            p for k, p in enumerate(points) if _least_face(1 << k, faces, len(points)) == 1 << k
        ]
        for half in (half for row in rows for half in row.halves if half not in sums):
            # Most facets of an unfinished hull are already broken by a point found in this round.
            if all(map(half.holds, beyond)):
                budget.spend()
                point, multipliers, value = program.lowest(half.terms)
                if value >= half.bound:
                    sums[half] = multipliers
                else:
                    beyond.append(point)
        if not beyond:
            sums = {half: sums[half] for row in rows for half in row.halves}
            return Shadow(points, _faces(points, variables, rows), rows, sums)
        points = sorted({*points, *(tuple(point[v] for v in variables) for point in beyond)})


def hull_of_points(dom: Domains, cod: Domains, points: Sequence[Point]) -> Region:
    """By its facets if they are few and quickly found, which spares a weight for each point."""
    distinct = [*dict.fromkeys(points)]
    with suppress(OutOfWork):
        rows = _facets(distinct, range(width(dom + cod)), _QUICK_STEPS)
        if len(rows) <= 3 * len(distinct):
            return Region(dom, cod, tuple(row for row in rows if row.terms), (HULL,))
    return hull(dom, cod, [], distinct)


def _homogeneous(point: Point) -> tuple[int, ...]:
    scale = math.lcm(*(x.denominator for x in point))
    return scale, *(int(x * scale) for x in point)


def _facets(points: Sequence[Point], variables: Sequence[int], steps: int = STEPS) -> list[Row]:
    """By duality, the generators of the cone of the inequalities that hold at every point."""
    rays, lines = generators([(_homogeneous(p), False) for p in points], len(variables) + 1, steps)
    return [
        Row.of(zip(variables, normal, strict=True), -constant, found is lines)
        for found in (lines, rays)
        for constant, *normal in found
    ]


def _faces(points: Sequence[Point], variables: Sequence[int], rows: Sequence[Row]) -> list[int]:
    whole = [dict(zip((-1, *variables), _homogeneous(p), strict=True)) for p in points]
    planes = [Row(((-1, -row.bound), *row.terms), 0, True) for row in rows if not row.equality]
    return [sum(plane.holds(p) << at for at, p in enumerate(whole)) for plane in planes]


def _least_face(corners: int, faces: Sequence[int], count: int) -> int:
    least = (1 << count) - 1
    for face in faces:
        if face & corners == corners:
            least &= face
    return least


def volume(region: Region, only: int | None = None) -> Fraction:
    """Of the region, or of its shadow on one of its domains. A whole simplex has volume 1."""
    program = program_of(region)
    if program.empty:
        return Fraction(0)
    total, free = Fraction(1), set[int]()
    for number, (domain, places) in enumerate(placed(region.domains)):
        if only in (None, number):
            free.update(places[:-1] if domain.simplex else places)
            total *= math.factorial(len(places) - 1) if domain.simplex else 1
    for part in program.parts:
        if total and (variables := [v for v in variables_of(part) if v in free]):
            total *= _volume(shadow(program, variables), len(variables))
    return total


def _volume(shape: Shadow, dimension: int) -> Fraction:
    """A face is the cones from its first corner over those of its facets that miss that corner."""
    if any(row.equality for row in shape.rows):
        return Fraction(0)
    budget = Budget(SIMPLICES, "cutting a region into simplices")

    @cache
    def simplices(face: int) -> list[tuple[int, ...]]:
        apex = face.bit_length() - 1
        if face == 1 << apex:
            return [(apex,)]
        cuts = {face & other for other in shape.faces} - {face}
        facets = [a for a in cuts if not a >> apex and not any(a & b == a != b for b in cuts)]
        found = [(apex, *simplex) for facet in facets for simplex in simplices(facet)]
        budget.spend(len(found))
        return found

    corners = [_homogeneous(corner) for corner in shape.corners]
    total = Fraction(0)
    for simplex in simplices((1 << len(corners)) - 1):
        matrix = [corners[at] for at in simplex]
        total += Fraction(abs(int(fmpz_mat(matrix).det())), math.prod(row[0] for row in matrix))
    return total / math.factorial(dimension)
