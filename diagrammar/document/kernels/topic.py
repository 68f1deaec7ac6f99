"""The built-ins of finite kernels, and the importer of Bayesian networks."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any

from diagrammar.document.catalogue import Builtin, Importer, Topic


def _lazy(module: str, name: str) -> Callable[..., Any]:
    """The function, imported when it is first called."""
    load = cache(lambda: getattr(import_module(f"{__package__}.{module}"), name))
    return lambda *arguments: load()(*arguments)


TOPIC = Topic(
    builtins=[
        Builtin(
            "P",
            "P(x = 1 | y = 0, do(z = 1)) in MODEL",
            "A probability in a model. With wires that have no value, their conditional table.",
            _lazy("queries", "probability"),
        ),
    ],
    importers=[
        Importer(".bif", "A Bayesian network, as a model.", _lazy("networks", "import_bif")),
    ],
)
