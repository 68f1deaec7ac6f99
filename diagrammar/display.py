"""How a value or a step of a proof is shown to people."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, Protocol, runtime_checkable

_TEX_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
)


def tex_escape(text: str) -> str:
    """A user's text, safe in TeX's text mode."""
    return text.translate(_TEX_ESCAPES)


def tex_text(text: str) -> str:
    """A user's text, safe in TeX's mathematics."""
    return rf"\text{{{tex_escape(text)}}}"


@dataclass(frozen=True)
class Step:
    """One line of an explanation. `latex` is mathematics without `$`, or "" for plain prose."""

    text: str
    latex: str = ""
    reason: str = ""

    def __str__(self) -> str:
        return f"{self.text}    ({self.reason})" if self.reason else self.text


@dataclass(frozen=True)
class Display:
    """What `show` prints. `table` has a header row first, for values that read best as one."""

    text: str
    latex: str
    number: float | None = None
    table: tuple[tuple[str, ...], ...] = ()


@runtime_checkable
class Displayable(Protocol):
    def display(self) -> Display: ...


class Pictured:
    """Shows itself in a notebook. Figures are made above this layer, which sets `as_html`."""

    __slots__ = ()
    as_html: ClassVar[Callable[[object], object] | None] = None

    def _repr_html_(self) -> str | None:
        return None if Pictured.as_html is None else str(Pictured.as_html(self))
