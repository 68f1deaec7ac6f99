"""`model(c)`: the Gaussian hierarchy that a circuit, or its update equations, came from."""

from __future__ import annotations

from diagrammar.basis import Basis, Oracle
from diagrammar.diagrams.terms import Term
from diagrammar.elaboration.arguments import split_arguments
from diagrammar.elaboration.context import Context
from diagrammar.errors import InputError
from diagrammar.grammar import syntax
from diagrammar.prover.dynamics import recovery
from diagrammar.semantics.dynamics.circuits import Circuit
from diagrammar.semantics.dynamics.equations import inner_wires
from diagrammar.topics.dynamics.settings import named_in
from diagrammar.topics.dynamics.values import subject


def model(ctx: Context, call: syntax.Call) -> Term:
    (node,), named = split_arguments(call, 1, 1, ("errors",))
    body = subject(ctx, node)
    if isinstance(body, Circuit):
        if named:
            raise InputError("a circuit knows its error units", named["errors"], "leave them out")
        return recovery.model_of(body)
    errors = None
    if listed := named.get("errors"):
        known = [*inner_wires(body), *(port.name for port in body.states)]
        items = listed.items if isinstance(listed, syntax.Bracket | syntax.Braces) else [listed]
        errors = [named_in(item, known, "wire or state") for item in items]
    ctx.oracles.append(Oracle("reading the update equations", Basis.COMPUTER_ALGEBRA))
    return recovery.hierarchy(body, errors, ctx.conditions)
