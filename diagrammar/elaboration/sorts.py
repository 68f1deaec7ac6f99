"""What to call a value in a message."""

from __future__ import annotations

from diagrammar.diagrams.terms import Term
from diagrammar.errors import InputError, Span
from diagrammar.numbers.values import is_scalar
from diagrammar.verdict import Verdict


def sort_of(value: object) -> str:
    """What to call a value in a message. A topic's own value may have a `sort` attribute."""
    if is_scalar(value):
        return "a number"
    if isinstance(own := getattr(value, "sort", None), str):
        return own
    sorts = {Term: "a diagram", Verdict: "a claim", str: "a value"}
    sorts |= {tuple: "a tuple", list: "a list"}
    return next(
        (words for kind, words in sorts.items() if isinstance(value, kind)), "something else"
    )


def wrong_sort(at: Span, value: object, wanted: str, hint: str = "") -> InputError:
    text = at.text if len(at.text) <= 40 else at.text[:40] + "…"
    return InputError(f"expected {wanted}, but `{text}` is {sort_of(value)}", at, hint)
