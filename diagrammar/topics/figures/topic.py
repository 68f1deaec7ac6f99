"""The statements and built-ins about figures."""

from __future__ import annotations

from typing import TYPE_CHECKING

from diagrammar.elaboration.catalogue import Builtin, Keyword, Topic

if TYPE_CHECKING:
    from diagrammar.elaboration.context import Context
    from diagrammar.grammar.syntax import Call, Declaration


def _plot(ctx: Context, call: Call) -> object:
    from diagrammar.topics.figures.numbers import plot

    return plot(ctx, call)


def _style(ctx: Context, statement: Declaration) -> None:
    from diagrammar.topics.figures.settings import declare_style

    declare_style(ctx, statement)


TOPIC = Topic(
    builtins=[
        Builtin(
            "plot",
            "plot(QUANTITY, …, a in [LOW, HIGH], b = VALUE)",
            "Quantities against a parameter, for `draw`. Other parameters are given values.",
            _plot,
        )
    ],
    keywords=[
        Keyword("style", "style OPTION = VALUE", "Sets an option for every later figure.", _style)
    ],
)
