"""What the built-ins for kernels and information call when a wire that they need is real."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import sympy

from diagrammar.diagrams.boxes import Box, Kind, Observation
from diagrammar.diagrams.spaces import RealSpace, Spaces, product_text
from diagrammar.diagrams.terms import Copy, Generator, Identity, Term
from diagrammar.diagrams.wiring import Node, Wiring
from diagrammar.elaboration.context import Context
from diagrammar.elaboration.sketches import settled
from diagrammar.elaboration.sorts import sort_of
from diagrammar.errors import InputError
from diagrammar.grammar import syntax
from diagrammar.numbers.exact import Scalar
from diagrammar.numbers.poles import guards_of
from diagrammar.numbers.text import brief
from diagrammar.numbers.values import to_sympy
from diagrammar.prover.declarations import checks
from diagrammar.semantics.continuous import chains, divergences, functor, images
from diagrammar.semantics.continuous.kernel import Kernel
from diagrammar.semantics.continuous.laws import Normal, Point, Vector
from diagrammar.semantics.continuous.matrices import entries, identity, leading_minors
from diagrammar.semantics.continuous.variables import ONE, width
from diagrammar.semantics.finite.evidence import TableOfP
from diagrammar.semantics.finite.table import Table
from diagrammar.topics.continuous.distributions import Distribution
from diagrammar.topics.continuous.points import coordinates_in, values_at
from diagrammar.topics.continuous.questions import Setting, event, law_given, together
from diagrammar.topics.kernels.events import wires_named
from diagrammar.topics.kernels.queries import sides_of
from diagrammar.trusted.information.divergences import Divergence
from diagrammar.verdict import Verdict


def kernel_of(ctx: Context, term: Term) -> Kernel:
    """Not normalised, unless it observes a real wire."""
    plan = functor.plan_of(term.wiring, term.wiring.outputs)
    observes = functor.observes_reals(plan)
    kernel = functor.posterior(plan).kernel if observes else functor.unnormalised(plan)
    ctx.conditions += kernel.nonzero
    return kernel


def _boxed(ctx: Context, name: str, kernel: Kernel) -> Generator:
    ctx.conditions += kernel.nonzero
    return Generator(Box(name, kernel.dom, kernel.cod, Kind.KERNEL, functor.body(kernel)))


def probability(ctx: Context, call: syntax.Call) -> object:
    """A number for events, and a kernel for wires that have no value."""
    subjects, conditions = sides_of(call)
    if all(isinstance(subject, syntax.Name) for subject in subjects):
        return conditional(ctx, subjects, conditions)
    test = together([event(ctx, ctx.model, subject) for subject in subjects])
    law = law_given(ctx, subjects, test.formulas, Setting(ctx, conditions))
    return functor.determined(images.chance(law, test.operators))


def conditional(
    ctx: Context, subjects: Sequence[syntax.Expr], conditions: Sequence[syntax.Expr]
) -> Term:
    """The kernel `P(subjects | conditions)`, where the subjects are wires."""
    setting = Setting(ctx, conditions)
    wires = [wire for subject in subjects for wire in wires_named(setting.model, subject)]
    name = f"P({', '.join(subject.text for subject in subjects)}{' | …' * bool(conditions)})"
    if not setting.events:
        return _table_of_p(ctx, name, setting.posterior(ctx, wires), setting)
    cod = setting.model.spaces_of(wires)

    def point(at: Context) -> Vector:
        values = (at.evaluate(subject) for subject in subjects)
        flat = (x for value in values for x in (value if isinstance(value, tuple) else [value]))
        return tuple(x for pair in zip(flat, cod, strict=True) for x in coordinates_in(*pair))

    return _boxed(ctx, name, Kernel((), cod, (), (law_given(ctx, subjects, point, setting),)))


def _table_of_p(ctx: Context, name: str, kernel: Kernel, setting: Setting) -> Term:
    """As a whole side of `==`, it is compared only on the rows that have evidence."""
    term = _boxed(ctx, name, kernel)
    if not kernel.dom or kernel.origin is None:
        return term
    model, body = setting.model, term.box.body
    seen = [_observation(model, wire, point) for wire, point in setting.evidence]
    state = replace(model, nodes=[*model.nodes, *seen], outputs=tuple(setting.bare))
    # The test would also hide the choices of a conditional inside the model.
    inherits = any(isinstance(n.box.body, Kernel) and n.box.body.origin for n in model.nodes)
    table = body.conditional if isinstance(body, Table) else None
    if table is None and (inherits or isinstance(body, Table)):
        return term
    return TableOfP(term.box, table, state, lambda: _has_evidence(kernel))


def _has_evidence(kernel: Kernel) -> Term:
    test = functor.body(functor.evidence_test(kernel))
    return Generator(Box("evidence", kernel.dom, (), Kind.PARTIAL, test))


def _observation(model: Wiring, wire: int, point: Vector) -> Node:
    value = Observation(point[0] if len(point) == 1 else point)
    return Node(Box("observe", model.spaces_of([wire]), (), Kind.PARTIAL, value), (wire,), ())


def invert(ctx: Context, kernel: Term, prior: Term) -> Term:
    joint = prior >> Copy(prior.cod) >> kernel @ Identity(prior.cod)
    return disintegrate(ctx, f"invert({kernel}, {prior})", joint, len(kernel.cod))


def disintegrate(ctx: Context, name: str, joint: Term, count: int) -> Term:
    """From the inputs and the first `count` outputs, to the other outputs."""
    outputs = joint.wiring.outputs
    plan = functor.plan_of(joint.wiring, outputs[count:], given=outputs[:count])
    return _boxed(ctx, name, functor.posterior(plan, total=True).kernel)


def normalise(ctx: Context, term: Term) -> Term:
    return disintegrate(ctx, f"normalise({term})", term, 0)


def power(ctx: Context, term: Term, exponent: Scalar) -> Term:
    steps = to_sympy(exponent)
    checks.whole("the power", steps)
    checks.signed(ctx.conditions, "the power", steps, ">=")
    merged = chains.power(_total(ctx, term), steps)
    if steps.is_Integer:
        merged = replace(merged, steps=(term.wiring, int(steps)))
    return _boxed(ctx, f"({term})^{brief(steps)}", merged)


def _total(ctx: Context, term: Term) -> Kernel:
    if term.dom != term.cod or not all(node.box.kind.total for node in term.wiring.nodes):
        raise InputError(
            f"expected a kernel from a space to itself, with no observation, not `{term}`"
        )
    return kernel_of(ctx, term)


def stationary(ctx: Context, term: Term) -> Term:
    """The limit of every run, which exists just when `S = A S Aᵀ + 1` has a positive solution."""
    affine = chains.affine_of(_total(ctx, term), "`stationary`")
    fault = "the chain has no unique long run: its matrix has an eigenvalue of size 1 or more"
    witness = chains.lyapunov(affine.slope, identity(len(affine.offset)))
    if witness is None:
        raise InputError(fault)
    # At a pole of the solution an eigenvalue has size 1 or more, so that point is left out.
    poles = tuple(dict.fromkeys(to_sympy(x) for e in entries(witness) for x in guards_of(e)))
    ctx.conditions += poles
    for minor in leading_minors(witness):
        checks.demand(ctx.conditions, minor, ">", sympy.S.Zero, fault)
    mean, covariance = chains.fixed_mean(affine), chains.lyapunov(affine.slope, affine.covariance)
    assert mean is not None and covariance is not None
    return _boxed(
        ctx, f"stationary({term})", Kernel((), term.cod, (), (Normal(mean, covariance),), poles)
    )


def apply(ctx: Context, term: Term, arguments: Sequence[object]) -> object:
    """A function's value, or a kernel's distribution, at these inputs."""
    if len(arguments) != len(term.dom):
        raise InputError(
            f"`{term}` takes {product_text(term.dom)}, but is given {len(arguments)} arguments"
        )
    pairs = zip(arguments, term.dom, strict=True)
    point = tuple(x for value, space in pairs for x in coordinates_in(value, space))
    checks.support(ctx.conditions, Point(point), term.dom)
    law = kernel_of(ctx, term).law(point)
    if not all(node.box.kind is Kind.FUNCTION for node in term.wiring.nodes):
        return Distribution(law)
    branches = law.branches()
    if len(branches) > 1 and any(isinstance(x, str) for x in branches[0].point):
        return Distribution(law)
    columns = zip(*(branch.point for branch in branches), strict=True)
    tests = [sympy.And(*(c.as_relation() for c in b.piece.conditions)) for b in branches[:-1]]
    result = tuple(
        xs[0] if len(xs) == 1 else sympy.Piecewise(*zip(xs, [*tests, True], strict=True))
        for xs in columns
    )
    values = values_at(result, term.cod)
    return values[0] if len(values) == 1 else tuple(values)


def divergence(ctx: Context, kind: Divergence, p: Term, q: Term) -> Scalar:
    return divergences.of_kernels(kind, *(_normal(ctx, term) for term in (p, q)))


def _normal(ctx: Context, term: Term) -> Kernel:
    kernel = kernel_of(ctx, term)
    if not all(node.box.kind.total for node in term.wiring.nodes):
        for law in kernel.cases:
            checks.demand(
                ctx.conditions, law.mass(), "==", ONE, f"`{term}` can fail, so it needs `normalise`"
            )
    return kernel


def information(
    ctx: Context,
    kind: Divergence,
    wiring: Wiring,
    xs: Sequence[int],
    ys: Sequence[int],
    given: Sequence[int] = (),
) -> Scalar:
    value, nonzero = divergences.information(kind, wiring, xs, ys, given)
    ctx.conditions += nonzero
    return value


def entropy(
    ctx: Context, kind: Divergence, wiring: Wiring, wires: Sequence[int], given: Sequence[int] = ()
) -> Scalar:
    """`I(x; x | z)`, which for KL is infinite if `x` has a density."""
    return information(ctx, kind, wiring, wires, wires, given)


def as_states(ctx: Context, sides: Sequence[object]) -> list[Term]:
    """Each distribution as a state, on the spaces of a diagram beside it if there is one."""
    sides = [settled(side) for side in sides]
    terms = [side for side in sides if isinstance(side, Term)]
    laws = [side.law for side in sides if isinstance(side, Distribution)]
    if len(terms) + len(laws) != len(sides):
        raise InputError(f"cannot compare {' with '.join(map(sort_of, sides))}")
    counting = all(
        x.is_integer
        for law in laws
        if not isinstance(law, Normal)
        for b in law.branches()
        for x in b.point
        if not isinstance(x, str)
    )
    counting = counting and not any(isinstance(law, Normal) for law in laws)
    cod: Spaces = (
        terms[0].cod if terms else (RealSpace("real", dimension=laws[0].size, integer=counting),)
    )
    if any(term.dom for term in terms) or any(law.size != sum(map(width, cod)) for law in laws):
        raise InputError("the two sides are not states on the same space")

    def state(side: Distribution) -> Term:
        law = side.law_on(cod[0]) if len(cod) == 1 else side.law
        checks.support(ctx.conditions, law, cod)
        kind = Kind.KERNEL if law.mass() == 1 else Kind.PARTIAL
        return Generator(
            Box("the distribution", (), cod, kind, functor.body(Kernel((), cod, (), (law,))))
        )

    return [state(side) if isinstance(side, Distribution) else terms.pop(0) for side in sides]


def compare_laws(ctx: Context, left: object, operator: str, right: object) -> Verdict:
    from diagrammar.prover.continuous import equal

    if operator != "==":
        raise InputError(
            f"distributions compare with `==`, not `{operator}`", hint="or use `refute`"
        )
    ours, theirs = as_states(ctx, [left, right])
    return equal(ours.wiring, theirs.wiring, ctx.within)
