"""Divergences between laws, `∫ q f(p/q)`, and the information between wires, in bits.

A part of one law that is singular to the other counts as an outcome that only one side can give.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import product

import sympy

from diagrammar.diagrams.spaces import Scalar, Spaces
from diagrammar.diagrams.wiring import Wiring
from diagrammar.errors import NoValue
from diagrammar.semantics.continuous import functor
from diagrammar.semantics.continuous.densities import aligned, densities, free_in, outcome
from diagrammar.semantics.continuous.gaussian_divergences import (
    APART,
    BIT,
    given_first,
    of_gaussians,
    order_of,
    regular,
)
from diagrammar.semantics.continuous.integration import integrate
from diagrammar.semantics.continuous.kernel import Kernel
from diagrammar.semantics.continuous.laws import (
    Branch,
    Independent,
    Law,
    Normal,
    Vector,
    Weighted,
    as_normal,
    total,
)
from diagrammar.semantics.continuous.measures import interleaved
from diagrammar.semantics.continuous.pieces import Condition, Piece
from diagrammar.semantics.continuous.simplifying import logarithm, tidy
from diagrammar.semantics.continuous.variables import (
    ONE,
    ZERO,
    Expr,
    ends,
    oo,
    positive,
    signs,
    width,
)
from diagrammar.semantics.divergences import KL, TV, Divergence, between
from diagrammar.semantics.finite.table import points
from diagrammar.semantics.scalars import operations
from diagrammar.semantics.scalars.substitution import substitute
from diagrammar.semantics.scalars.values import from_sympy, source_text, to_sympy

CORNER_INPUTS = 8


def of_kernels(kind: Divergence, p: Kernel, q: Kernel) -> Scalar:
    """At the worst input."""
    values = []
    for ours, theirs in zip(p.cases, q.laws_in(p.inputs), strict=True):
        value = to_sympy(of_laws(kind, ours, theirs, p.cod, p.inputs))
        read = [x for x in p.inputs if value.has(x)]
        if not read:
            values.append(from_sympy(value))
            continue
        if p.affine is None or q.affine is None:
            raise NoValue(f"the worst input was not found for {source_text(value)}")
        # The divergence rises with a convex quadratic in the inputs, so a corner is the worst.
        unbounded = any(end.is_infinite for x in read for end in ends(x.range))
        if unbounded and value.free_symbols <= set(read):
            return between(kind, APART)
        if unbounded or len(read) > CORNER_INPUTS:
            raise NoValue(f"the worst input was not found for {source_text(value)}")
        corners = product(*(ends(x.range) for x in read))
        values += [substitute(value, dict(zip(read, corner, strict=True))) for corner in corners]
    return operations.maximum(values)


def information(
    kind: Divergence, wiring: Wiring, xs: Sequence[int], ys: Sequence[int], given: Sequence[int]
) -> tuple[Scalar, Vector]:
    """`D(p(z, x, y) || p(z) p(x|z) p(y|z))`, and what must not be 0 for it to be defined."""

    def kernel(outputs: Sequence[int], conditions: Sequence[int] = ()) -> Kernel:
        return functor.posterior(functor.plan_of(wiring, outputs, given=conditions)).kernel

    joint = kernel([*given, *xs, *ys])
    if joint.affine is not None and joint.normal is not None:
        sizes = [sum(map(width, wiring.spaces_of(wires))) for wires in (given, xs)]
        both = given_first(joint.normal.covariance, sizes[0])
        cut, centre = sizes[1], (ZERO,) * len(both)
        apart = tuple(
            tuple(c if (i < cut) == (j < cut) else ZERO for j, c in enumerate(row))
            for i, row in enumerate(both)
        )
        cod = wiring.spaces_of([*xs, *ys])
        return of_laws(kind, Normal(centre, both), Normal(centre, apart), cod), joint.nonzero
    first, *others = kernel(given), kernel(xs, given), kernel(ys, given)
    cases = []
    for case in points(joint.finite_inputs):
        point = interleaved(joint.dom, case, joint.inputs)
        parts = (
            part for branch in first.law(point).branches() for part in _drawn(branch, point, others)
        )
        cases.append(Weighted(tuple(parts), joint.cases[0].size))
    independent = Kernel(joint.dom, joint.cod, joint.inputs, tuple(cases))
    return of_kernels(kind, joint, independent), joint.nonzero


def _drawn(branch: Branch, inputs: Vector, kernels: Sequence[Kernel]) -> Iterator[Branch]:
    """The branch, followed by a separate draw from each kernel at its point."""
    for draw in Independent(tuple(k.law(inputs + branch.point) for k in kernels)).branches():
        yield from branch.then(draw, {})


def of_laws(kind: Divergence, p: Law, q: Law, cod: Spaces, inputs: Vector = ()) -> Scalar:
    ours, theirs = as_normal(p), as_normal(q)
    if ours and theirs and (value := of_gaussians(kind, ours, theirs, inputs)) is not None:
        return value
    if order_of(kind) == oo:
        raise NoValue("on real spaces, `renyi` needs a finite order")
    symbols = outcome(cod)
    these, those = densities(p, symbols), densities(q, symbols)
    _distinct_supports([*{**these, **those}], symbols)
    regions = [
        (free_in(key, symbols), Piece(ONE, where), tidy(a), tidy(b))
        for key, where, a, b in aligned(these, those, symbols)
    ]

    alpha = order_of(kind)
    if kind.generator or (alpha is not None and not positive(alpha * (1 - alpha))):
        for free, region, *weights in regions:
            scales = (weight.as_independent(*free, as_Add=False)[0] for weight in weights)
            regular(
                *(scale for scale in scales if scale != 0 and region.where(Condition(scale, "==")))
            )

    def integral(integrand: Callable[[Piece, Expr, Expr], list[Piece]]) -> Scalar:
        parts = (
            part
            for free, *region in regions
            for piece in integrand(*region)
            for part in integrate(piece, free)
        )
        return functor.determined(total(list(parts)))

    shared = integral(lambda region, a, b: _integrand(kind, a, b, region) if a * b != 0 else [])
    only_p, only_q = integral(lambda region, a, b: region.times(a) if b == 0 else []), Fraction(0)
    if (kind == TV or kind.generator) and any(a == 0 for _, _, a, _ in regions):
        only_q = 1 - integral(lambda region, a, b: region.times(b) if a != 0 else [])
    singular = [(only_p, Fraction(0)), (Fraction(0), only_q)]
    if alpha is not None:
        return _from_affinity(kind, shared, singular)
    return operations.add([shared, between(kind, singular)])


def _from_affinity(
    kind: Divergence, affinity: Scalar, singular: Sequence[tuple[Scalar, Scalar]] = ()
) -> Scalar:
    """An outcome with p = q = s adds s to `Σ p^α q^(1-α)`."""
    return oo if affinity == oo else between(kind, [(affinity, affinity), *singular])


def _integrand(kind: Divergence, p: Expr, q: Expr, region: Piece) -> list[Piece]:
    alpha = order_of(kind)
    if alpha is not None:
        return region.times(tidy(p**alpha * q ** (1 - alpha)))
    if kind.generator is not None:
        formula, t, *_ = kind.generator
        return region.times(tidy(q * formula.xreplace({t: tidy(p / q)})))
    if p == q:
        return []
    gain = tidy(logarithm(p) - logarithm(q))
    if kind == KL:
        return region.times(p * gain / BIT)
    assert kind == TV
    test = gain if (p * q).has(sympy.exp) and not (p.is_Add or q.is_Add) else p - q
    return [
        piece
        for side in (1, -1)
        for part in region.where(Condition(side * test, ">"))
        for piece in part.times(side * (p - q) / 2)
    ]


def _distinct_supports(keys: Sequence[Vector], symbols: Vector) -> None:
    """Raises unless any two of the supports surely share no mass."""

    def dimension(key: Vector) -> int:
        return len(free_in(key, symbols))

    def differ(a: Expr | str, b: Expr | str) -> bool:
        return a != b if isinstance(a, str) else 0 not in signs(a - b)

    for place, one in enumerate(keys):
        for other in keys[:place]:
            if dimension(one) == dimension(other) and not any(map(differ, one, other)):
                raise NoValue("it could not be decided whether two atoms or curves coincide")
