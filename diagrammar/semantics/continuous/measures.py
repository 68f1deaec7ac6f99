"""The functor to measures in general: run the boxes on branches, and leave the integrals for later.

Observing a real wire solves for one latent symbol, and divides by the Jacobian. Where a value can
be both an atom and a point of a density, the atom takes all of the conditional's mass.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

import sympy
from flint import ctx

from diagrammar.diagrams.spaces import FiniteSpace, Spaces
from diagrammar.diagrams.wiring import Node
from diagrammar.errors import NoValue
from diagrammar.limits import Budget
from diagrammar.semantics.continuous.gaussian import Impossible, Posterior
from diagrammar.semantics.continuous.integration import bounds_at, by_table, eliminate, membership
from diagrammar.semantics.continuous.kernel import Kernel, finite_among
from diagrammar.semantics.continuous.laws import ARBITRARY, Branch, Law, Vector, Weighted, total
from diagrammar.semantics.continuous.pieces import Condition, Piece, cells, substituted
from diagrammar.semantics.continuous.plan import Plan
from diagrammar.semantics.continuous.points import sample_points
from diagrammar.semantics.continuous.simplifying import tidy
from diagrammar.semantics.continuous.solving import Stuck, solve
from diagrammar.semantics.continuous.variables import (
    ONE,
    ZERO,
    Expr,
    real_coordinates,
    signs,
    width,
)
from diagrammar.semantics.finite.table import check_entries, points, size
from diagrammar.semantics.scalars.enclosures import Enclosed
from diagrammar.semantics.scalars.intervals import enclose

BRANCH_STEPS = 100_000
WRITTEN_TERMS = 24


def kernel(plan: Plan) -> Kernel:
    """Not normalised."""
    inputs = real_coordinates("y" if plan.given else "x", plan.dom)
    check_entries(size(finite_among(plan.dom)))
    budget = Budget(BRANCH_STEPS, "following the cases of a model with real wires")
    cases = tuple(
        Weighted(
            tuple(_Run(plan, interleaved(plan.dom, values, inputs), budget).finish()),
            sum(map(width, plan.cod)),
        )
        for values in points(finite_among(plan.dom))
    )
    one_version = any(body.one_version for body in plan.bodies.values())
    return Kernel(plan.dom, plan.cod, inputs, cases, plan.nonzero, one_version)


def interleaved(spaces: Spaces, finite: Iterable[str], reals: Iterable[Expr]) -> Vector:
    """A point, from its finite values and its real coordinates."""
    sources = iter(reals), iter(finite)
    return tuple(x for s in spaces for x in islice(sources[isinstance(s, FiniteSpace)], width(s)))


def normalised(whole: Kernel) -> Posterior:
    """Raises `Impossible` if no input leaves any mass."""
    found = [_divided(law, whole) for law in whole.cases]
    masses = tuple(mass for _, mass in found)
    if all(mass == 0 for mass in masses):
        raise Impossible
    divisors = [m for m in masses if m != 0 and not m.has(*whole.inputs) and 0 in signs(m)]
    cases, nonzero = tuple(law for law, _ in found), (*whole.nonzero, *divisors)
    result = Kernel(whole.dom, whole.cod, whole.inputs, cases, nonzero, whole.one_version)
    return Posterior(result, lambda: masses)


def _divided(law: Law, whole: Kernel) -> tuple[Law, Expr]:
    branches = law.branches()
    orders = sorted({branch.order for branch in branches})
    groups = [[branch for branch in branches if branch.order == order] for order in orders]
    masses = [[piece for branch in group for piece in branch.integrated()] for group in groups]
    parts: list[Branch] = []
    divisors: list[Piece] = []
    for conditions, values in cells(masses):
        weighed = [(tidy(value), group) for value, group in zip(values, groups, strict=True)]
        mass, group = next(((m, group) for m, group in weighed if m != 0), (ZERO, []))
        if group:
            divisors.append(Piece(mass, conditions))
            scale = Branch((), Piece(1 / mass, conditions))
            parts += [b._replace(order=0) for branch in group for b in scale.then(branch, {})]
        elif whole.dom:
            anywhere = (s.values[0] for s in finite_among(whole.cod))
            (reals,) = sample_points(symbols := real_coordinates("x", whole.cod), 1)
            point = interleaved(whole.cod, anywhere, substituted(symbols, reals))
            parts.append(Branch(point, Piece(ARBITRARY, conditions)))
    return Weighted(tuple(parts), law.size), total(divisors)


class _Run:
    """Each branch's point lists the coordinates of the live wires."""

    def __init__(self, plan: Plan, point: Vector, budget: Budget) -> None:
        self.plan, self.budget, self.spaces = plan, budget, plan.wiring.spaces
        self.live = [wire for wire in plan.wiring.inputs for _ in range(width(self.spaces[wire]))]
        rest = iter(point[len(self.live) :])
        self.given = {wire: tuple(islice(rest, width(self.spaces[wire]))) for wire in plan.given}
        self.branches = [Branch(point[: len(self.live)])]

    def finish(self) -> list[Branch]:
        for node, observed, forgotten in self.plan.steps:
            if node:
                self._apply(node)
            for wire, value in observed:
                for place, wanted in zip(
                    self._places([wire]), value or self.given[wire], strict=True
                ):
                    self.branches = [
                        b for old in self.branches for b in observe(old, place, wanted)
                    ]
            if forgotten:
                self._keep([place for place, wire in enumerate(self.live) if wire not in forgotten])
        self._keep(self._places(self.plan.outputs))
        return self.branches

    def _places(self, wires: Sequence[int]) -> list[int]:
        return [self.live.index(w) + k for w in wires for k in range(width(self.spaces[w]))]

    def _apply(self, node: Node) -> None:
        body, places = self.plan.bodies[node.box], self._places(node.inputs)
        opened: dict[int, list[Branch]] = {}
        before, self.branches = self.branches, []
        for branch in before:
            case, values = body.split(tuple(branch.point[place] for place in places))
            if case not in opened:
                opened[case] = body.cases[case].branches()
            self.budget.spend(len(opened[case]))
            self.branches += [both for new in opened[case] for both in branch.then(new, values)]
        self.live += [wire for wire in node.outputs for _ in range(width(self.spaces[wire]))]

    def _keep(self, places: Sequence[int]) -> None:
        self.live = [self.live[place] for place in places]
        groups: dict[Branch, list[Expr]] = {}
        for old in self.branches:
            for branch in _reduced(old._replace(point=tuple(old.point[place] for place in places))):
                weight, conditions = branch.piece
                groups.setdefault(branch._replace(piece=Piece(ONE, conditions)), []).append(weight)
        self.branches = [
            key._replace(piece=Piece(_summed(weights), key.piece.conditions))
            for key, weights in groups.items()
        ]


def _summed(weights: Sequence[Expr]) -> Expr:
    """A long constant becomes one enclosed number, or a filter's would double with each step."""
    if len(weights) == 1:
        return weights[0]
    whole = sympy.Add(*weights)
    if whole.free_symbols or (
        len(whole.atoms(sympy.exp)) <= WRITTEN_TERMS and not whole.has(_Paths)
    ):
        return tidy(whole)
    name = "a sum over paths"
    return _Paths(f"({name})", rf"\text{{{name}}}", lambda bits: _ball(whole, bits), max_bits=512)


class _Paths(Enclosed):
    """The weight of many runs that meet in one value."""


def _ball(constant: Expr, bits: int) -> Any:
    with ctx.workprec(bits):
        return enclose(constant, bits).ball


def _reduced(branch: Branch) -> Iterator[Branch]:
    """Integrates the latent symbols that are out of sight, where the result is elementary."""
    formulas = [x for x in branch.point if not isinstance(x, str)]
    seen = sympy.Tuple(*formulas, *(c.formula for c in branch.piece.conditions)).free_symbols
    for x in branch.latents:
        if x not in seen:
            try:
                pieces = eliminate(branch.piece, x, by_table)
            except Stuck:
                continue
            if any(piece.weight.has(sympy.erf, sympy.lowergamma) for piece in pieces):
                continue
            rest = tuple(other for other in branch.latents if other != x)
            for weight, conditions in pieces:
                yield from _reduced(
                    branch._replace(piece=Piece(tidy(weight), conditions), latents=rest)
                )
            return
    yield branch


def observe(branch: Branch, place: int, value: Expr | str) -> Iterator[Branch]:
    """The branches on which a coordinate has this value."""
    if isinstance(value, str):
        yield from [branch] if branch.point[place] == value else []
        return
    if (k := branch.point[place]) in branch.latents and k.is_integer:
        rest = branch._replace(latents=tuple(x for x in branch.latents if x != k))
        for piece in Piece().where(*membership(value, k)):
            yield from Branch((), piece).then(rest, {k: value})
        return
    for part, dense in pin(branch, place, value):
        if dense:
            yield part._replace(order=part.order + 1)
            continue
        point = (*part.point[:place], value, *part.point[place + 1 :])
        for piece in part.piece.where(Condition(part.point[place] - value, "==")):
            yield part._replace(point=point, piece=piece)


def pin(branch: Branch, place: int, value: Expr) -> list[tuple[Branch, bool]]:
    """With True, the density of a coordinate at a value; with False, a part where it has none."""
    formula = branch.point[place]
    smooth = formula.replace(sympy.floor, lambda _: sympy.Dummy()).free_symbols
    moving = [x for x in reversed(branch.latents) if not x.is_integer and x in smooth]
    for x in moving:
        try:
            return list(_pinned(branch, place, value, x, moving))
        except Stuck:
            continue
    if moving:
        raise NoValue(f"the density of {formula} was not found, since it could not be inverted")
    return [(branch, False)]


def _pinned(
    branch: Branch, place: int, value: Expr, x: Expr, moving: Sequence[Expr]
) -> Iterator[tuple[Branch, bool]]:
    formula = branch.point[place]
    if formula.has(sympy.floor):
        raise Stuck
    slope = tidy(formula.diff(x).replace(sympy.tanh, lambda u: 1 - 2 / (sympy.exp(2 * u) + 1)))
    flat = Condition(slope.as_independent(*moving, as_Add=False)[0], "==")
    for piece in branch.piece.where(flat):
        (anywhere,) = sample_points([x], 1)
        point = (*branch.point[:place], formula.xreplace(anywhere), *branch.point[place + 1 :])
        yield from pin(branch._replace(point=point, piece=piece), place, value)
    others = tuple(other for other in branch.latents if other != x)
    scaled = Branch(
        (*branch.point[:place], value, *branch.point[place + 1 :]),
        branch.piece,
        others,
        branch.order,
    )
    for steep in (piece for failure in flat.failures() for piece in Piece().where(failure)):
        for solved in solve(Piece(ONE, (*steep.conditions, Condition(formula - value, "=="))), x):
            if not solved.roots:
                if any(
                    c.relation == "==" and c.formula.has(*moving) for c in solved.piece.conditions
                ):
                    continue
                raise Stuck
            root = {x: tidy(solved.roots[0])}
            for piece in solved.piece.where(*bounds_at(solved, root[x], x)):
                rate = tidy(slope.xreplace(root))
                for sign in signs(rate) - {0}:
                    for part in piece.where(Condition(sign * rate, ">")):
                        start = Branch((), Piece(sign / rate, part.conditions))
                        yield from ((found, True) for found in start.then(scaled, root))
