"""The built-ins about what a model's shape allows."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING

from diagrammar.document.catalogue import Builtin, Topic

if TYPE_CHECKING:
    from diagrammar.document.context import Context
    from diagrammar.grammar.syntax import Call


def _lazy(name: str) -> Callable[[Context, Call], object]:
    return lambda ctx, call: getattr(import_module(f"{__package__}.{name}"), name)(ctx, call)


TOPIC = Topic(
    builtins=[
        Builtin(
            "consistent",
            "consistent(CLAIM, …) in MODEL",
            "Some distribution with the model's shape meets all the claims.",
            _lazy("consistent"),
        ),
        Builtin(
            "bounds",
            "bounds(EXPR) given CLAIM, … in MODEL",
            "The range of a sum of I, H and D that the model and the givens leave.",
            _lazy("bounds"),
        ),
        Builtin(
            "dpi",
            "dpi[div](MODEL, WIRE, …)",
            "A model's data-processing inequalities, between all its named wires or those listed.",
            _lazy("dpi"),
        ),
    ]
)
