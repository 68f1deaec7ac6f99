"""Families of Shannon's inequalities and of a model's independences, from small to complete.

The elemental inequalities `H(i | rest) >= 0` and `I(i; j | K) >= 0` imply all of Shannon's, but
there are `n + C(n, 2) 2^(n-2)` of them. The chain rule and symmetry often need far fewer.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from fractions import Fraction
from functools import partial
from itertools import combinations, permutations, product
from math import prod
from typing import TYPE_CHECKING

from diagrammar.diagrams.spaces import FiniteSpace
from diagrammar.limits import Budget
from diagrammar.numbers.logarithms import LogSum
from diagrammar.numbers.powers import from_log_sum
from diagrammar.prover.information.programs import Row, Steps, fact_rows
from diagrammar.prover.information.twins import Twins
from diagrammar.prover.information.variables import Variables, bits_of, expansion, subsets
from diagrammar.trusted.information.order import Law, Nonnegative
from diagrammar.trusted.information.replay import Proof
from diagrammar.trusted.information.shannon import Copy, CopyIndependence, CopyLaw, Size

if TYPE_CHECKING:
    from diagrammar.prover.linear import Linear

SEPARATION_STEPS = 400_000
"""Tests of independence times the size of the model, before only some are made."""
CHAIN_STEPS = 20_000_000
SYMMETRIC_VARIABLES = 14
_FAMILY = 24
_PAIRED = 2_000


def elemental(variables: Variables) -> Iterator[tuple[int, int, int]]:
    everything = variables.everything
    for bit in bits_of(everything):
        yield bit, bit, everything ^ bit
    for one, other in combinations(bits_of(everything), 2):
        for given in subsets(everything ^ one ^ other):
            yield one, other, given


def elemental_rows(variables: Variables) -> list[Row]:
    rows = [variables.nonnegative(*triple) for triple in elemental(variables)]
    if len(variables) <= 4:
        # These follow from the others, and make proofs shorter.
        for bit in bits_of(variables.everything):
            others = subsets(variables.everything ^ bit)
            rows += [variables.nonnegative(bit, bit, given) for given in [*others][:-1]]
    return rows


def model_rows(variables: Variables) -> list[Row]:
    """What the model says of these variables: independences, functions, sizes and twins."""
    shape, count = variables.shape, len(variables)
    rows = [*size_rows(variables)]
    if count > 7 or count**2 * 2**count * len(shape.form.nodes) > 8 * SEPARATION_STEPS:
        return [*rows, *_ordered_rows(variables)]
    pairs = (triple for triple in elemental(variables) if triple[0] != triple[1])
    rows += filter(None, (variables.vanishing(*triple) for triple in pairs))
    for bit in bits_of(variables.everything) if shape.functions or shape.constants else ():
        least: list[int] = []
        for given in subsets(variables.everything ^ bit):
            minimal = not any(given & known == known for known in least)
            if minimal and (row := variables.vanishing(bit, bit, given)):
                least.append(given)
                rows.append(row)
    sets = map(variables.wires, range(1, variables.everything + 1))
    return [*rows, *fact_rows(shape, Twins(shape).among(sets), variables.translate, True)]


def size_rows(variables: Variables) -> Iterator[Row]:
    shape, laws = variables.shape, []
    for group in variables.groups:
        spaces = shape.model.spaces_of(shape.canonical(group))
        sizes = [len(space.values) for space in spaces if isinstance(space, FiniteSpace)]
        if len(sizes) == len(spaces):
            # The logarithm of a long product would not be written out, for the checker to read.
            factors = [prod(sizes)] if prod(sizes) < 2**64 else sizes
            laws.append(Size(group, from_log_sum(LogSum.of((1, n) for n in factors))))
    return fact_rows(shape, laws, variables.translate, True)


def _ordered_rows(variables: Variables) -> Iterator[Row]:
    """Each variable against the earlier ones, given as few of them as screen it off."""
    for bit in bits_of(variables.everything):
        earlier = given = bit - 1
        found = variables.vanishing(bit, bit, earlier)
        determined = found is not None
        for other in bits_of(earlier):
            fewer = given ^ other
            if row := variables.vanishing(bit, bit if determined else earlier ^ fewer, fewer):
                given, found = fewer, row
        if found:
            yield found


def chain_rows(variables: Variables, masks: Iterable[int], backwards: bool) -> list[Row]:
    """Split each joint entropy by the chain rule, and compare the parts `H(i | K)` for each `i`."""
    budget = Budget(CHAIN_STEPS, "the search by the chain rule")
    families: dict[int, set[int]] = defaultdict(set)
    for mask in {*masks, variables.everything}:
        budget.spend(20 * mask.bit_count())
        for bit in bits_of(mask):
            families[bit].add(mask & (-2 * bit if backwards else bit - 1))
    size, rows = len(variables.shape.form.nodes) + len(variables), []
    for bit, family in sorted(families.items()):
        whole = max(family)
        if len(family) <= 6:
            family |= {one & other for one, other in combinations(family, 2)}
        family.add(0)
        pairs = [(0, given) for given in family] + [(given, whole) for given in family]
        if len(family) <= _FAMILY:
            pairs = [*permutations(sorted(family), 2)]
        triples = [(bit, more ^ less, less) for less, more in pairs if less & more == less != more]
        dependent: list[tuple[int, int]] = []
        for triple in [*sorted(set(triples)), *((bit, bit, given) for given in family)]:
            _, right, given = triple
            # What depends on some variables depends on any more.
            known = any(same == given and right & part == part for part, same in dependent)
            budget.spend(size)
            if known or not (row := variables.vanishing(*triple)):
                dependent += [] if known else [(right, given)]
                row = variables.nonnegative(*triple)
            rows.append(row)
    return rows


def by_conditioning(variables: Variables, goal: Linear) -> Proof | None:
    """Han's and Shearer's argument, which needs no program: conditioning reduces entropy.

    Each `H(i | K)` that the goal takes away is paid for by one that it adds with a smaller `K`.
    """
    parts: dict[int, dict[int, Fraction | int]] = defaultdict(lambda: defaultdict(int))
    for mask, coefficient in goal.items():
        for bit in bits_of(mask):
            parts[bit][mask & (bit - 1)] += coefficient
    steps = []
    for bit, weights in sorted(parts.items()):
        if len(weights) > _PAIRED:
            return None
        ordered = sorted(weights, key=int.bit_count)
        for more in (given for given in ordered if weights[given] < 0):
            for less in (given for given in reversed(ordered) if given & more == given):
                if (paid := min(weights[less], -weights[more])) > 0:
                    weights[less], weights[more] = weights[less] - paid, weights[more] + paid
                    steps.append((paid, (bit, more ^ less, less)))
            if weights[more]:
                return None
        steps += [(weight, (bit, bit, given)) for given, weight in weights.items() if weight]
    facts = ((Fraction(w), Nonnegative(variables.information(*triple))) for w, triple in steps)
    return Proof(tuple(facts), True)


def symmetric_program(variables: Variables, goal: Linear) -> tuple[Linear, list[Row]] | None:
    """The goal and the elemental inequalities, up to exchanges of variables that fix the goal."""
    if len(variables) > SYMMETRIC_VARIABLES or not all(isinstance(name, int) for name in goal):
        return None
    classes: list[list[int]] = []
    for bit in bits_of(variables.everything):
        alike = next((bits for bits in classes if _exchangeable(goal, bits[0] | bit)), None)
        if alike:
            alike.append(bit)
        else:
            classes.append([bit])
    if prod(len(bits) + 1 for bits in classes) > min(400, variables.everything // 2):
        return None
    masks = [sum(bits) for bits in classes]

    def orbit(mask: int) -> tuple[int, ...]:
        return tuple([(mask & members).bit_count() for members in masks])

    def reduced(form: Linear) -> Linear:
        total: dict[Hashable, Fraction | int] = defaultdict(int)
        for mask, coefficient in form.items():
            total[orbit(mask)] += coefficient
        return total

    def averaged(triples: list[tuple[int, int, int]]) -> Steps:
        share = Fraction(1, len(triples))
        return [(share, Nonnegative(variables.information(*triple))) for triple in triples]

    orbits: dict[Hashable, list[tuple[int, int, int]]] = defaultdict(list)
    shapes = [orbit(mask) for mask in range(variables.everything + 1)]
    for one, other, given in elemental(variables):
        orbits[shapes[one | other], shapes[given]].append((one, other, given))
    return reduced(goal), [
        Row(reduced(expansion(*triples[0])), ">=", partial(averaged, triples))
        for triples in orbits.values()
    ]


def _exchangeable(goal: Linear, pair: int) -> bool:
    return all(mask & pair in (0, pair) or goal.get(mask ^ pair) == a for mask, a in goal.items())


def copies(variables: Variables, whole: bool) -> Iterator[tuple[Variables, list[Row]]]:
    """Ways to add a copy of one variable, or of the `whole` rest, given two or three others."""
    first = max(len(variables.shape.model.spaces), max(variables.bits) + 1)
    bits = [*bits_of(variables.everything)]
    for chosen in (*combinations(bits, 2), *combinations(bits, 3)):
        over = sum(chosen)
        rest = variables.everything ^ over
        for originals in [rest] * (rest.bit_count() == 2) if whole else bits_of(rest):
            copy = Copy(variables.wires(originals), variables.wires(over), first)
            image = copy.image
            fresh = [frozenset(image[w] for w in variables.wires(b)) for b in bits_of(originals)]
            wider = Variables(variables.shape, [*variables.groups, *fresh])
            facts: list[Law] = [CopyIndependence(copy, variables.wires(rest))]
            facts += [
                CopyLaw(copy, variables.wires(some | beside))
                for some, beside in product([*subsets(originals)][1:], subsets(over))
            ]
            yield wider, [*fact_rows(variables.shape, facts, wider.translate, True)]
