"""A language and checker for string diagrams.

>>> import diagrammar
>>> print(diagrammar.prove("a/b, b/c |- a/c").truth)
true
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from diagrammar.api.diagram import Diagram as Diagram
    from diagrammar.api.diagram import space as space
    from diagrammar.api.document import Document as Document
    from diagrammar.api.document import load as load
    from diagrammar.api.document import loads as loads
    from diagrammar.api.document import prove as prove
    from diagrammar.errors import InputError as InputError
    from diagrammar.teaching.measurement.run import measure as measure
    from diagrammar.verdict import Truth as Truth
    from diagrammar.verdict import Verdict as Verdict

# Imported on first use, so that a command pays only for the parts that it runs.
_HOMES = {
    "Diagram": "api.diagram",
    "space": "api.diagram",
    "Document": "api.document",
    "load": "api.document",
    "loads": "api.document",
    "prove": "api.document",
    "InputError": "errors",
    "measure": "teaching.measurement.run",
    "Truth": "verdict",
    "Verdict": "verdict",
    "load_ipython_extension": "api.magic",
}
__all__ = [
    "Diagram", "Document", "InputError", "Truth", "Verdict", "load", "loads", "measure", "prove",
    "space",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'diagrammar' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"diagrammar.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return __all__
