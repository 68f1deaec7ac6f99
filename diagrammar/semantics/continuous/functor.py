"""The kernel that a diagram with real wires denotes: Gaussian where it can be, else in general."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from diagrammar.diagrams.spaces import FiniteSpace, RealSpace, Scalar
from diagrammar.diagrams.wiring import Wiring
from diagrammar.display import Display, Displayable
from diagrammar.errors import NoValue
from diagrammar.semantics.continuous import gaussian, measures
from diagrammar.semantics.continuous.densities import densities, outcome
from diagrammar.semantics.continuous.gaussian import Posterior
from diagrammar.semantics.continuous.kernel import Kernel
from diagrammar.semantics.continuous.laws import ARBITRARY, Vector, total
from diagrammar.semantics.continuous.plan import Plan
from diagrammar.semantics.continuous.variables import ONE, Expr
from diagrammar.semantics.finite import table
from diagrammar.semantics.scalars.values import from_sympy


@dataclass(frozen=True)
class Conditioned:
    """A diagram that observes a real wire: its posterior, weighed by the evidence's density."""

    posterior: Kernel
    evidence: Vector

    def display(self) -> Display:
        from diagrammar.semantics.continuous.printing import display_kernel

        return display_kernel(self.posterior, self.evidence)

    def __repr__(self) -> str:
        return self.display().text


def kernel_of(wiring: Wiring) -> Displayable:
    """A `Kernel`; a `Table` if the boundary is finite; `Conditioned` if a real wire is observed.

    Raises `NoValue` if it needs a box without a body, or an integral that cannot be bounded.
    """
    plan = plan_of(wiring, wiring.outputs)
    if observes_reals(plan):
        kernel, evidence = posterior(plan)
        return Conditioned(kernel, evidence())
    return body(unnormalised(plan))


def plan_of(
    wiring: Wiring,
    outputs: Sequence[int],
    evidence: Sequence[tuple[int, Vector]] = (),
    given: Sequence[int] = (),
) -> Plan:
    plan = Plan(wiring, outputs, evidence, given)
    for space in plan.dom + plan.cod:
        if not isinstance(space, FiniteSpace | RealSpace):
            raise NoValue(f"the space `{space.name}` is abstract")
    return plan


def observes_reals(plan: Plan) -> bool:
    spaces = plan.wiring.spaces_of(wire for wire, _ in plan.observed)
    return any(isinstance(space, RealSpace) and not space.integer for space in spaces)


def unnormalised(plan: Plan) -> Kernel:
    if len(plan.nodes) == 1 and not plan.observed:
        ((box, inputs, outputs),) = plan.nodes
        if (inputs, outputs) == (plan.wiring.inputs, plan.outputs):
            return plan.bodies[box]
    exact = gaussian.posterior(plan) if plan.total else None
    return exact.kernel if exact else measures.kernel(plan)


def posterior(plan: Plan) -> Posterior:
    """Raises `Impossible` if the evidence is."""
    if plan.total:
        kernel = unnormalised(plan)
        return Posterior(kernel, lambda: (ONE,) * len(kernel.cases))
    return gaussian.posterior(plan) or measures.normalised(measures.kernel(plan))


def body(kernel: Kernel) -> Kernel | table.Table:
    """The kernel, as a table if none of its wires is real."""
    if any(isinstance(space, RealSpace) for space in kernel.dom + kernel.cod):
        return kernel
    columns = list(table.points(table.finite(kernel.cod)))
    rows = [densities(law, outcome(kernel.cod)) for law in kernel.cases]
    entries = [[determined(total(row.get(point, []))) for point in columns] for row in rows]
    return table.Table.from_rows(kernel.dom, kernel.cod, entries)


def determined(formula: Expr) -> Scalar:
    if formula.has(ARBITRARY):
        raise NoValue(table.ARBITRARY)
    return from_sympy(formula)
