"""Piecewise affine forms in a region's coordinates, and the constraints that compare them.

`max` and `abs` are convex and `min` is concave, so on the right side of a sign each is a
conjunction of linear constraints. On the wrong side the region need not be convex, and is refused.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from diagrammar.errors import InputError, LimitError
from diagrammar.semantics.convex.regions import ROWS
from diagrammar.trusted.rows import Row

_CONSTANT = -1
LINEAR = "a region is cut out by linear constraints, such as `g <= 1.5*r`"


class Form(NamedTuple):
    """The largest of some affine forms, or the least if `concave`.

    A piece gives each variable its coefficient, and has its constant term at `_CONSTANT`.
    """

    pieces: Sequence[Mapping[int, Fraction]]
    concave: bool = False

    @property
    def constant(self) -> Fraction | None:
        if any(v != _CONSTANT and a for piece in self.pieces for v, a in piece.items()):
            return None
        return (min if self.concave else max)(p.get(_CONSTANT, Fraction(0)) for p in self.pieces)

    def has_curvature(self, concave: bool) -> bool:
        """Whether it is concave, or else convex. An affine form is both."""
        return len(self.pieces) == 1 or self.concave == concave

    def times(self, factor: Fraction | int) -> Form:
        pieces = [{v: a * factor for v, a in piece.items()} for piece in self.pieces]
        return Form(pieces, self.concave != (factor < 0))

    def plus(self, other: Form) -> Form:
        concave = self.concave if len(self.pieces) > 1 else other.concave
        if not other.has_curvature(concave):
            raise _not_convex()
        if len(self.pieces) * len(other.pieces) > ROWS:
            raise LimitError(f"this passes the limit of {ROWS:,} constraints")
        pairs = ((one, two) for one in self.pieces for two in other.pieces)
        return Form([{**a, **{v: a.get(v, 0) + b[v] for v in b}} for a, b in pairs], concave)


def _not_convex() -> InputError:
    hint = "`abs` and `max` belong on the smaller side of `<=`, and `min` on the larger"
    return InputError("this need not be convex", hint=hint)


def coordinate_form(variable: int) -> Form:
    return Form([{variable: Fraction(1)}])


def constant_form(value: Fraction) -> Form:
    return Form([{_CONSTANT: value}])


def paired(left: list[Form], right: list[Form]) -> Iterator[tuple[Form, Form]]:
    """One number goes with every coordinate of a point."""
    if (len(left) != len(right) and 1 not in (len(left), len(right))) or not (left and right):
        raise InputError(f"the sides have {len(left)} and {len(right)} coordinates")
    count = max(len(left), len(right))
    return zip(left * (count // len(left)), right * (count // len(right)), strict=True)


def folded(form: Form) -> Form:
    """A form with no variable, as one number."""
    return form if (value := form.constant) is None else constant_form(value)


def combined(left: Form, operator: str, right: Form) -> Form:
    if operator in "+-":
        return left.plus(right if operator == "+" else right.times(-1))
    if (factor := right.constant) is not None:
        if operator == "/" and not factor:
            raise InputError("this divides by zero")
        return left.times(factor if operator == "*" else 1 / factor)
    if operator == "/" or (factor := left.constant) is None:
        raise InputError("this is not linear", hint=LINEAR)
    return right.times(factor)


def extreme(forms: Sequence[Form], concave: bool) -> Form:
    if not all(form.has_curvature(concave) for form in forms):
        raise _not_convex()
    return Form([piece for form in forms for piece in form.pieces], concave)


def rows_of(left: Form, right: Form, operator: str) -> Iterator[Row]:
    if operator not in ("<=", ">=", "=="):
        hint = "write `<=`, `>=` or `==`"
        raise InputError(f"a region is closed and convex, so it cannot use `{operator}`", hint=hint)
    larger, smaller = (right, left) if operator == "<=" else (left, right)
    slack = larger.plus(smaller.times(-1))
    if not slack.has_curvature(concave=True) or (operator == "==" and len(slack.pieces) > 1):
        raise _not_convex()
    for piece in slack.pieces:
        terms = [(v, a) for v, a in piece.items() if v != _CONSTANT]
        yield Row.of(terms, -piece.get(_CONSTANT, 0), operator == "==")
