"""The one place where a topic's code is loaded, so that a file pays only for what it uses."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from importlib import import_module


def lazy(module: str, name: str) -> Callable[..., object]:
    """A function of a module under `topics`, which is imported when it is first called."""
    load = cache(lambda: getattr(import_module(f"diagrammar.topics.{module}"), name))
    return lambda *arguments: load()(*arguments)
