"""Replays certificates about convex regions `{x : ∃h. A·(x, h) >= b}`.

Farkas multipliers add constraints up to a consequence, which for an empty region is `0 >= 1`.
A convex region holds a polytope if it holds the polytope's vertices.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from diagrammar.errors import CertificateError
from diagrammar.semantics.convex.regions import Region
from diagrammar.semantics.convex.rows import Point, Row, variables_of
from diagrammar.trusted.vertices import vertices

Multipliers: TypeAlias = Mapping[Row, Fraction]
Assignment: TypeAlias = Mapping[int, Fraction]


class Implied(NamedTuple):
    """Each half of these rows of the outer region is a sum of rows of the inner one.

    `choice` gives each of their hidden variables the value of a variable of the inner region.
    """

    rows: Sequence[Row]
    sums: Mapping[Row, Multipliers]
    choice: Mapping[int, int]


class Enclosed(NamedTuple):
    """The inner region lies in a polytope, and these rows of the outer one hold at its vertices.

    `sums` proves the `polytope`'s rows. `witnesses` has the hidden variables at each vertex.
    """

    rows: Sequence[Row]
    polytope: Sequence[Row]
    sums: Mapping[Row, Multipliers]
    witnesses: Mapping[Point, Assignment]


class Outside(NamedTuple):
    """A point of the inner region, and a sum of the outer one's rows that it breaks."""

    point: Assignment
    multipliers: Multipliers


def consequence(
    rows: Collection[Row], multipliers: Multipliers
) -> tuple[dict[int, Fraction], Fraction]:
    """The coefficients and the bound of the inequality that the multipliers prove."""
    sums: dict[int, Fraction] = {}
    bound = Fraction(0)
    for row, weight in multipliers.items():
        _require(row in rows, "a constraint is not the region's")
        _require(weight >= 0 or row.equality, "an inequality has a negative multiplier")
        bound += weight * row.bound
        for variable, coefficient in row.terms:
            sums[variable] = sums.get(variable, 0) + weight * coefficient
    return {variable: total for variable, total in sums.items() if total}, bound


def check_empty(region: Region, multipliers: Multipliers) -> None:
    coefficients, bound = consequence(set(region.rows), multipliers)
    _require(not coefficients and bound > 0, "the sum is no contradiction")


def check_point(rows: Sequence[Row], point: Assignment) -> None:
    _require(point.keys() >= set(variables_of(rows)), "the point lacks a coordinate")
    _require(all(row.holds(point) for row in rows), "the point breaks a constraint")


def check_outside(inner: Region, outer: Region, certificate: Outside) -> None:
    point, multipliers = certificate
    check_point(inner.rows, point)
    coefficients, bound = consequence(set(outer.rows), multipliers)
    _require(all(v < outer.width and v in point for v in coefficients), "a hidden variable is left")
    _require(sum(a * point[v] for v, a in coefficients.items()) < bound, "the point is not cut off")


def check_inclusion(inner: Region, outer: Region, parts: Sequence[Implied | Enclosed]) -> None:
    known, hidden = set(inner.rows), set[int]()
    _require({row for part in parts for row in part.rows} >= set(outer.rows), "a row is left out")
    for part in parts:
        own = {variable for variable in variables_of(part.rows) if variable >= outer.width}
        _require(hidden.isdisjoint(own), "two parts choose the same hidden variable")
        hidden |= own
        visible = [variable for variable in variables_of(part.rows) if variable not in own]
        if isinstance(part, Implied):
            _require(part.choice.keys() == own, "the choice is not of the hidden variables")
            names = {**{v: v for v in visible}, **part.choice}
            _check_implied(known, [row.renamed(names) for row in part.rows], part.sums)
            continue
        _check_implied(known, part.polytope, part.sums)
        _require(set(visible) <= set(variables_of(part.polytope)), "a coordinate is free")
        for corner in {tuple(vertex[v] for v in visible) for vertex in vertices(part.polytope)}:
            _require(corner in part.witnesses, "a vertex has no witness")
            place = dict(zip(visible, corner, strict=True))
            check_point(part.rows, {**part.witnesses[corner], **place})


def _check_implied(known: set[Row], rows: Sequence[Row], sums: Mapping[Row, Multipliers]) -> None:
    for half in (half for row in rows if row not in known for half in row.halves):
        coefficients, bound = consequence(known, sums.get(half, {}))
        _require(coefficients == dict(half.terms) and bound >= half.bound, "a sum is not its row")


def _require(condition: bool, complaint: str) -> None:
    if not condition:
        raise CertificateError(complaint)
