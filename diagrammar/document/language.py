"""The topics that make up the language, in the order in which a name is looked for."""

from __future__ import annotations

from collections.abc import Iterator
from importlib import import_module

from diagrammar.elaboration import catalogue

TOPICS = (
    "expressions", "diagrams", "lambek", "numbers", "kernels", "information", "equations",
    "continuous", "figures", "concepts", "dynamics", "exercises",
)  # fmt: skip


def _topics() -> Iterator[catalogue.Topic]:
    """Each is imported only when no earlier one has the name."""
    return (import_module(f"diagrammar.topics.{name}.topic").TOPIC for name in TOPICS)


catalogue.install(_topics)
