"""The built-ins, statements and importers for equations."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from typing import Any

from diagrammar.document.catalogue import Builtin, Importer, Keyword, Topic


def _lazy(module: str, function: str) -> Callable[..., Any]:
    return lambda *arguments: getattr(import_module(f"diagrammar.document.{module}"), function)(
        *arguments
    )


TOPIC = Topic(
    builtins=[
        Builtin(
            "deterministic",
            "deterministic(d)",
            "The claim that a diagram commutes with copying.",
            _lazy("equations.properties", "deterministic"),
        ),
        Builtin(
            "almost_equal",
            "almost_equal(d, e, p)",
            "The claim that two diagrams are equal almost surely under the state `p`.",
            _lazy("equations.properties", "almost_equal"),
        ),
    ],
    keywords=[
        Keyword(
            "axiom",
            "axiom name : d == e",
            "An assumed equation, for `by` and `using`. One with nothing abstract is checked.",
            _lazy("equations.calculations", "declare_axiom"),
        ),
        Keyword(
            "lemma",
            "lemma name : d0 == d1 by rule == d2 by rule",
            "A checked equation or chain, which becomes the rule `d0 == d2`.",
            _lazy("equations.calculations", "declare_lemma"),
            suffixes=("using",),
        ),
    ],
    importers=[
        Importer(
            ".chyp",
            "The generators, terms and rules of a chyp file.",
            _lazy("chyp.run", "import_chyp"),
        )
    ],
)
