"""Emptiness, inclusion and equality of convex regions, with certificates that are replayed.

A constraint on coordinates alone is implied, or broken at a point, by one linear program. Hidden
variables of the outer region must be chosen, and by convexity it is enough to do so at vertices.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from diagrammar.display import Step
from diagrammar.errors import CertificateError
from diagrammar.limits import OutOfWork
from diagrammar.prover.convex.printing import Names
from diagrammar.prover.convex.programs import Program, blocks, program_of, solve
from diagrammar.prover.convex.shapes import shadow
from diagrammar.semantics.convex.regions import Region, singleton
from diagrammar.trusted import convex as trusted
from diagrammar.trusted.convex import Converse, Enclosed, Implied, Inclusion, Multipliers, Outside
from diagrammar.trusted.rows import Point, Row, variables_of
from diagrammar.trusted.vertices import vertices
from diagrammar.verdict import Verdict
from diagrammar.watchdog import time_limit

SECONDS = 12
"""One inclusion may need thousands of linear programs, each within its own limit."""

_QUICK_STEPS = 500_000
"""The steps allowed for listing a region's vertices, hidden variables included. Past them, the
vertices of its projection to the coordinates are found instead."""


_FALSE = Row((), 1)
"""`0 >= 1`. A region is empty when it lies in the one with this constraint."""


def is_empty(region: Region, name: str = "the region") -> Verdict:
    claim = Inclusion(region.width, region.rows, (_FALSE,))
    point = program_of(region).sample.point
    if point is None:
        return _vacuous(claim, region, name).resting_on(region.oracles)
    theorem = trusted.check_outside(claim, Outside(point, {_FALSE: Fraction(1)}))
    reason = f"{name} has the point {Names(region).point(point)}"
    reason = reason if region.width else "the constraints can all be met"
    return Verdict(theorem, reason, certificate=point).resting_on(region.oracles)


def contains(region: Region, point: Point, name: str = "the region") -> Verdict:
    claim = _inclusion(singleton(region.dom, region.cod, point), region)
    names, place = Names(region), dict(enumerate(point))
    witness, multipliers, _ = solve(region.rows, {}, place)
    if witness is None:
        verdict = _counterexample(claim, names, Outside(place, multipliers), ("", name))
    else:
        whole = {**witness, **place}
        reason = f"the point {names.point(place)} meets every constraint of {name}"
        verdict = Verdict(trusted.check_member(claim, whole), reason, certificate=whole)
    return verdict.resting_on(region.oracles)


def compare(left: Region, operator: str, right: Region, titles: tuple[str, str]) -> Verdict:
    """The regions have the same coordinates. `<=` is inclusion, and `titles` names the sides."""
    if operator in (">=", ">"):
        return compare(right, operator.replace(">", "<"), left, titles[::-1])
    forward = verdict = _includes(left, right, titles)
    if operator != "<=":
        backward = _includes(right, left, titles[::-1]) if forward else None
        claim = Converse(_inclusion(left, right), operator)
        assert forward.theorem is not None
        converse = None if backward is None else backward.theorem
        theorem = trusted.check_converse(claim, forward.theorem, converse)
        verdict = replace(_evidence(forward, operator, backward), theorem=theorem)
    return verdict.resting_on(left.oracles + right.oracles)


def _evidence(forward: Verdict, operator: str, backward: Verdict | None) -> Verdict:
    """What a reader is shown: the one inclusion that settles the claim, or else both."""
    if backward is None:
        return forward
    if bool(backward) == (operator == "<"):
        return backward
    reason = "; ".join(dict.fromkeys([forward.reason, backward.reason]))
    certificates = forward.certificate, backward.certificate
    return Verdict(None, reason, lambda: forward.steps + backward.steps, certificates)


def _inclusion(inner: Region, outer: Region) -> Inclusion:
    return Inclusion(outer.width, inner.rows, outer.rows)


def _vacuous(claim: Inclusion, inner: Region, name: str) -> Verdict:
    multipliers = program_of(inner).sample.multipliers
    reason = f"{name} is empty: its constraints add up to a contradiction"
    theorem = trusted.check_empty(claim, multipliers)
    return Verdict(theorem, reason, lambda: Names(inner).addition(multipliers), multipliers)


def _includes(inner: Region, outer: Region, titles: tuple[str, str]) -> Verdict:
    claim, program, names = _inclusion(inner, outer), program_of(inner), Names(outer)
    if program.empty:
        return _vacuous(claim, inner, titles[0])
    parts: list[Implied | Enclosed] = []
    for rows in sorted(blocks(outer), key=len):
        with time_limit(SECONDS):
            found = _settle(program, inner, rows)
        if isinstance(found, Outside):
            return _counterexample(claim, names, found, titles)
        parts.append(found)
    theorem = trusted.check_inclusion(claim, parts)

    def steps() -> Iterator[Step]:
        own = Names(inner)
        for part in parts:
            if isinstance(part, Enclosed):
                where = ", ".join(names[v] for v in variables_of(part.rows) if v < outer.width)
                count = len(part.witnesses)
                text = f"on {where}, all {count:,} vertices of {titles[0]} lie in {titles[1]}"
                yield from [Step(text, reason="convexity")] if where else ()
            elif part.choice:
                yield Step(
                    f"{len(part.rows):,} constraints with hidden variables", reason="in both"
                )
            elif not part.sums:
                yield Step(names.row(part.rows[0]), reason="in both")
            else:
                yield from (Step(names.row(r), reason=own.sum(y)) for r, y in part.sums.items())

    reason = f"every point of {titles[0]} is in {titles[1]}"
    return Verdict(theorem, reason, steps, parts)


def _settle(program: Program, inner: Region, rows: Sequence[Row]) -> Implied | Enclosed | Outside:
    variables = variables_of(rows)
    visible = [variable for variable in variables if variable < inner.width]
    if visible != variables:
        return _shared(program, rows, visible) or _at_vertices(program, rows, visible)
    [row] = rows
    if row in program.rows:
        return Implied(rows, {}, {})
    sums: dict[Row, Multipliers] = {}
    for half, sign in zip(row.halves, (1, -1), strict=False):
        point, sums[half], value = program.lowest(half.terms)
        if value < half.bound:
            return Outside(point, {row: Fraction(sign)})
    return Implied(rows, sums, {})


def _shared(program: Program, rows: Sequence[Row], visible: list[int]) -> Implied | None:
    """Where the inner region was built from these same rows, it has their hidden variables too."""
    hidden = variables_of(rows)[len(visible) :]
    for theirs in program.hidden:
        if len(theirs) == len(hidden):
            choice = dict(zip(hidden, theirs, strict=True))
            names = {**{v: v for v in visible}, **choice}
            if all(row.renamed(names) in program.rows for row in rows):
                return Implied(rows, {}, choice)
    return None


def _at_vertices(program: Program, rows: Sequence[Row], visible: list[int]) -> Enclosed | Outside:
    # An extreme point often refutes the claim, at far less cost than listing them all.
    for terms in ([(variable, sign)] for variable in visible for sign in (1, -1)):
        point = program.lowest(terms)[0]
        witness, multipliers, _ = solve(rows, {}, {v: point[v] for v in visible})
        if witness is None:
            return Outside(point, multipliers)
    polytope, sums = program.around(visible), dict[Row, Multipliers]()
    try:
        corners = _corners(polytope, visible)
    except OutOfWork:
        if found := _from_one_block(program, rows, visible):
            return found
        corners, _, polytope, sums = shadow(program, visible)
    witnesses = {}
    for corner in corners:
        place = dict(zip(visible, corner, strict=True))
        witness, multipliers, _ = solve(rows, {}, place)
        if witness is None:
            above = solve(program.around(visible), {}, place).point or {}
            return Outside({**program.lowest([])[0], **above, **place}, multipliers)
        witnesses[corner] = witness
    return Enclosed(rows, polytope, sums, witnesses)


def _corners(polytope: Sequence[Row], visible: list[int]) -> list[Point]:
    return [*{tuple(x[v] for v in visible): None for x in vertices(polytope, _QUICK_STEPS)}]


def _from_one_block(program: Program, rows: Sequence[Row], visible: list[int]) -> Enclosed | None:
    """An intersection has far more vertices than its parts, and one of those may be enough."""
    for block in blocks(program.region):
        if not {*visible} <= {*variables_of(block)}:
            continue
        try:
            corners = _corners(block, visible)
        except (OutOfWork, CertificateError):  # A block alone need not be bounded.
            continue
        witnesses = {}
        for corner in corners:
            witness = solve(rows, {}, dict(zip(visible, corner, strict=True))).point
            if witness is None:
                break
            witnesses[corner] = witness
        else:
            return Enclosed(rows, block, {}, witnesses)
    return None


def _counterexample(
    claim: Inclusion, names: Names, found: Outside, titles: tuple[str, str]
) -> Verdict:
    theorem = trusted.check_outside(claim, found)
    point = f"the point {names.point(found.point)}" if claim.width else "a solution"
    point += f" of {titles[0]}" if titles[0] else ""
    has_variables = trusted.consequence(found.multipliers, found.multipliers)[0]
    why = f"where {names.total(found.multipliers)}" if has_variables else "which is empty"
    reason = f"{point} is not in {titles[1]}, {why}"
    return Verdict(theorem, reason, lambda: names.addition(found.multipliers), found)
