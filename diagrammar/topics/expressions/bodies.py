"""Sends a box's body to the elaborator for its wires."""

from __future__ import annotations

from diagrammar.diagrams.boxes import Kind
from diagrammar.diagrams.spaces import Spaces
from diagrammar.elaboration.context import Context
from diagrammar.grammar import syntax
from diagrammar.prover.declarations.tables import is_tabular
from diagrammar.topics.kernels.bodies import elaborate_body as finite_body
from diagrammar.topics.lazy import lazy

_real_body = lazy("continuous.bodies", "elaborate_body")


def body_of(
    ctx: Context, node: syntax.Expr, name: str, dom: Spaces, cod: Spaces, kind: Kind
) -> object:
    elaborate = finite_body if is_tabular(dom + cod, node) else _real_body
    return elaborate(ctx, node, name, dom, cod, kind)
