"""The statements and built-ins about figures."""

from __future__ import annotations

from diagrammar.elaboration.catalogue import Builtin, Keyword, Topic
from diagrammar.topics.lazy import lazy

TOPIC = Topic(
    builtins=[
        Builtin(
            "plot",
            "plot(QUANTITY, …, a in [LOW, HIGH], b = VALUE)",
            "Quantities against a parameter, for `draw`. Other parameters are given values.",
            lazy("figures.plots", "plot"),
        )
    ],
    keywords=[
        Keyword(
            "style",
            "style OPTION = VALUE",
            "Sets an option for every later figure.",
            lazy("figures.settings", "declare_style"),
        )
    ],
)
