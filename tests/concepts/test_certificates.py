"""The checker accepts what the prover finds, and nothing that has been tampered with."""

from dataclasses import replace
from fractions import Fraction

import pytest

from diagrammar.errors import CertificateError
from diagrammar.semantics.convex.regions import Region
from diagrammar.trusted import convex
from diagrammar.trusted.convex import Enclosed, Implied
from diagrammar.trusted.rows import Row


def proved(banana, inner, outer):
    regions = [banana.evaluate(side).region for side in (inner, outer)]
    return *regions, banana.prove(f"{inner} <= {outer}").certificate


def within(inner, outer):
    return convex.Inclusion(outer.width, inner.rows, outer.rows)


def empty(region):
    return convex.Inclusion(region.width, region.rows, (Row((), 1),))


def rejected(check, *arguments):
    with pytest.raises(CertificateError):
        check(*arguments)


def test_a_contradiction_needs_each_multiplier_and_its_own_region(banana):
    region = banana.evaluate("meet(apple, bitter)").region
    multipliers = banana.prove("empty(meet(apple, bitter))").certificate
    convex.check_empty(empty(region), multipliers)
    for row, weight in multipliers.items():
        for wrong in (0, -weight, 2 * weight):
            rejected(convex.check_empty, empty(region), {**multipliers, row: wrong})
    rejected(convex.check_empty, empty(region), {})
    rejected(convex.check_empty, empty(banana["apple"].region), multipliers)


def test_an_inequality_cannot_be_subtracted():
    low, high = Row.of([(0, 1)], 0), Row.of([(0, -1)], -1)
    rejected(convex.check_empty, empty(Region((), (), (low, high))), {low: -1, high: -1})


def test_each_row_of_an_inclusion_needs_its_sum(banana):
    inner, outer, parts = proved(banana, "meet(banana, yellow)", "yellow")
    convex.check_inclusion(within(inner, outer), parts)
    rejected(convex.check_inclusion, within(banana["banana"].region, outer), parts)
    for at, part in enumerate(parts):
        others = parts[:at] + parts[at + 1 :]
        rejected(convex.check_inclusion, within(inner, outer), others)
        if part.sums:
            doubled = {h: {row: 2 * y for row, y in s.items()} for h, s in part.sums.items()}
            rejected(
                convex.check_inclusion, within(inner, outer), [*others, part._replace(sums=doubled)]
            )


@pytest.mark.parametrize("sides", [("banana", "fruit"), ("banana.colour", "fruit.colour")])
def test_each_vertex_needs_a_witness_that_works(banana, sides):
    inner, outer, parts = proved(banana, *sides)
    convex.check_inclusion(within(inner, outer), parts)
    part = max((p for p in parts if isinstance(p, Enclosed)), key=lambda p: len(p.witnesses))
    others = [other for other in parts if other is not part]
    corner, *rest = part.witnesses
    wrong = dict.fromkeys(part.witnesses[corner], Fraction(7))
    cut = Row.of([(0, 1)], Fraction(9, 10))
    for bad in (
        part._replace(witnesses={key: part.witnesses[key] for key in rest}),
        part._replace(witnesses={**part.witnesses, corner: wrong}),
        part._replace(witnesses={**part.witnesses, corner: {}}),
        part._replace(polytope=[*part.polytope, cut]),
        part._replace(polytope=part.polytope[:2]),
        part._replace(polytope=[]),
    ):
        rejected(convex.check_inclusion, within(inner, outer), [*others, bad])


def test_parts_cannot_choose_one_hidden_variable_differently():
    rows = Row.of([(0, 1)], 1), Row.of([(0, -1)], 0)
    parts = [Enclosed([row], [], {}, {(): {0: row.bound}}) for row in rows]
    anything = Region((), (), ())
    convex.check_inclusion(within(anything, replace(anything, rows=rows[:1])), parts[:1])
    rejected(convex.check_inclusion, within(anything, replace(anything, rows=rows)), parts)
    rejected(
        convex.check_inclusion,
        within(anything, replace(anything, rows=rows)),
        [Implied(rows, {}, {0: 0})],
    )


def test_a_counterexample_is_in_one_region_and_cut_off_from_the_other(banana):
    inner, outer, found = proved(banana, "yellow", "fruit")
    convex.check_outside(within(inner, outer), found)
    rejected(convex.check_outside, within(banana["banana"].region, outer), found)
    rejected(convex.check_outside, within(inner, inner), found)
    both = banana.prove("empty(meet(banana, yellow))").certificate
    rejected(convex.check_outside, within(inner, outer), found._replace(point=both))
    hidden = next(row for row in outer.rows if row.terms[-1][0] >= outer.width)
    point = {**dict.fromkeys(range(100), Fraction(-9)), **found.point}
    rejected(
        convex.check_outside, within(inner, outer), convex.Outside(point, {hidden: Fraction(1)})
    )


def test_shared_rows_need_the_right_choice_of_hidden_variables(banana):
    inner, outer, parts = proved(banana, "bitter_fruit", "fruit")
    *others, part = parts
    assert part.choice
    shifted = {own: theirs + 1 for own, theirs in part.choice.items()}
    for choice in ({}, shifted, {**part.choice, 0: 1}):
        rejected(
            convex.check_inclusion, within(inner, outer), [*others, part._replace(choice=choice)]
        )
