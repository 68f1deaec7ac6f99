"""Emptiness, inclusion and equality of convex regions, with certificates that are replayed.

A constraint on coordinates alone is implied, or broken at a point, by one linear program. Hidden
variables of the outer region must be chosen, and by convexity it is enough to do so at vertices.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction

from diagrammar.basis import Basis
from diagrammar.display import Step
from diagrammar.errors import CertificateError
from diagrammar.limits import OutOfWork
from diagrammar.prover.convex.printing import Names
from diagrammar.prover.convex.programs import Program, blocks, program_of, solve
from diagrammar.prover.convex.shapes import shadow
from diagrammar.semantics.convex.regions import Region, singleton
from diagrammar.semantics.convex.rows import Point, Row, variables_of
from diagrammar.trusted import convex as trusted
from diagrammar.trusted.convex import Enclosed, Implied, Multipliers, Outside
from diagrammar.trusted.vertices import vertices
from diagrammar.verdict import Truth, Verdict, all_of, unconverted
from diagrammar.watchdog import time_limit

SECONDS = 12
"""One inclusion may need thousands of linear programs, each within its own limit."""

_QUICK_STEPS = 500_000
"""Listing the vertices above a shadow is tried for this long, before finding the shadow's own."""


def is_empty(region: Region, name: str = "the region") -> Verdict:
    names, (point, multipliers, _) = Names(region), program_of(region).sample
    if point is not None:
        trusted.check_point(region.rows, point)
        reason = f"{name} has the point {names.point(point)}"
        reason = reason if region.width else "the constraints can all be met"
        return unconverted(Truth.FALSE, reason, Basis.COUNTEREXAMPLE, certificate=point)
    trusted.check_empty(region, multipliers)
    return unconverted(
        Truth.TRUE,
        f"{name} is empty: its constraints add up to a contradiction",
        Basis.CERTIFICATE,
        lambda: names.addition(multipliers),
        multipliers,
    )


def contains(region: Region, point: Point, name: str = "the region") -> Verdict:
    names, place = Names(region), dict(enumerate(point))
    witness, multipliers, _ = solve(region.rows, {}, place)
    if witness is None:
        alone = singleton(region.dom, region.cod, point)
        return _counterexample(alone, region, Outside(place, multipliers), ("", name))
    whole = {**witness, **place}
    trusted.check_point(region.rows, whole)
    reason = f"the point {names.point(place)} meets every constraint of {name}"
    return unconverted(Truth.TRUE, reason, Basis.CERTIFICATE, certificate=whole)


def compare(left: Region, operator: str, right: Region, titles: tuple[str, str]) -> Verdict:
    """The regions have the same coordinates. `<=` is inclusion, and `titles` names the sides."""
    if operator in (">=", ">"):
        return compare(right, operator.replace(">", "<"), left, titles[::-1])
    if operator == "!=":
        return _negated(compare(left, "==", right, titles))
    forward = includes(left, right, titles)
    if operator == "<=" or not forward:
        return forward
    backward = includes(right, left, titles[::-1])
    return all_of([forward, backward if operator == "==" else _negated(backward)])


def _negated(verdict: Verdict) -> Verdict:
    return unconverted(
        Truth.FALSE if verdict else Truth.TRUE,
        verdict.reason,
        verdict.basis,
        verdict.explain,
        verdict.certificate,
    )


def includes(inner: Region, outer: Region, titles: tuple[str, str]) -> Verdict:
    program, names = program_of(inner), Names(outer)
    if program.empty:
        return is_empty(inner, titles[0])
    parts: list[Implied | Enclosed] = []
    for rows in sorted(blocks(outer), key=len):
        with time_limit(SECONDS):
            found = _settle(program, inner, rows)
        if isinstance(found, Outside):
            return _counterexample(inner, outer, found, titles)
        parts.append(found)
    trusted.check_inclusion(inner, outer, parts)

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
    return unconverted(Truth.TRUE, reason, Basis.CERTIFICATE, steps, parts)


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
    inner: Region, outer: Region, found: Outside, titles: tuple[str, str]
) -> Verdict:
    trusted.check_outside(inner, outer, found)
    names = Names(outer)
    broken = names.total(found.multipliers)
    point = f"the point {names.point(found.point)}" if outer.width else "a solution"
    point += f" of {titles[0]}" if titles[0] else ""
    always = trusted.consequence(found.multipliers, found.multipliers)[0]
    reason = f"{point} is not in {titles[1]}, " + (
        f"where {broken}" if always else "which is empty"
    )
    return unconverted(
        Truth.FALSE, reason, Basis.COUNTEREXAMPLE, lambda: names.addition(found.multipliers), found
    )
