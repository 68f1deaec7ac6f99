"""Comparisons and points, in words for a verdict."""

from __future__ import annotations

from collections.abc import Mapping

from diagrammar.display import Step
from diagrammar.numbers.exact import Scalar, Symbol
from diagrammar.numbers.text import brief, display

TEX = {"==": "=", "!=": r"\ne", "<": "<", "<=": r"\le", ">": ">", ">=": r"\ge"}
SIGN_OF_A_CONSTANT = "the sign of a constant"


def sides_text(left: Scalar, right: Scalar) -> str:
    return f"the left side is {brief(left)} and the right side is {brief(right)}"


def point_text(point: Mapping[Symbol, Scalar]) -> str:
    return ", ".join(f"{x.name} = {brief(value, decimals=False)}" for x, value in point.items())


def comparison_step(left: Scalar, operator: str, right: Scalar, reason: str) -> Step:
    a, b = display(left, decimals=False), display(right, decimals=False)
    return Step(f"{a.text} {operator} {b.text}", f"{a.latex} {TEX[operator]} {b.latex}", reason)
