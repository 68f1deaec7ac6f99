"""Elaborates `{…}`: linear comparisons of coordinates, and regions that some of them lie in.

`max` and `abs` are convex and `min` is concave, so on the right side of a sign each is a
conjunction of linear constraints. On the wrong side the region need not be convex, and is refused.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from diagrammar.elaboration.context import Context
from diagrammar.errors import InputError, LimitError, did_you_mean
from diagrammar.grammar import syntax
from diagrammar.semantics.convex.domains import Domains
from diagrammar.semantics.convex.regions import ROWS, Region, System
from diagrammar.topics.concepts.values import Part, as_region, rational
from diagrammar.trusted.rows import Row

_CONSTANT = -1
_LINEAR = "a region is cut out by linear constraints, such as `g <= 1.5*r`"


class _Form(NamedTuple):
    """The largest of some affine forms, or the least if `concave`. Each has a `_CONSTANT` term."""

    pieces: Sequence[Mapping[int, Fraction]]
    concave: bool = False

    @property
    def constant(self) -> Fraction | None:
        if any(v != _CONSTANT and a for piece in self.pieces for v, a in piece.items()):
            return None
        return (min if self.concave else max)(p.get(_CONSTANT, Fraction(0)) for p in self.pieces)

    def is_(self, concave: bool) -> bool:
        return len(self.pieces) == 1 or self.concave == concave

    def times(self, factor: Fraction | int) -> _Form:
        pieces = [{v: a * factor for v, a in piece.items()} for piece in self.pieces]
        return _Form(pieces, self.concave != (factor < 0))

    def plus(self, other: _Form) -> _Form:
        concave = self.concave if len(self.pieces) > 1 else other.concave
        if not other.is_(concave):
            raise _not_convex()
        if len(self.pieces) * len(other.pieces) > ROWS:
            raise LimitError(f"this passes the limit of {ROWS:,} constraints")
        pairs = ((one, two) for one in self.pieces for two in other.pieces)
        return _Form([{**a, **{v: a.get(v, 0) + b[v] for v in b}} for a, b in pairs], concave)


def _not_convex() -> InputError:
    hint = "`abs` and `max` belong on the smaller side of `<=`, and `min` on the larger"
    return InputError("this need not be convex", hint=hint)


def _number(value: Fraction) -> _Form:
    return _Form([{_CONSTANT: value}])


class Constraints:
    """The region of one declaration. `points` are the parts that `fun` has named."""

    def __init__(self, ctx: Context, dom: Domains, cod: Domains) -> None:
        self.ctx, self.dom, self.cod, self.system = ctx, dom, cod, System()
        self.whole = Part(dom + cod, self.system.point_of(dom + cod))
        self.points: dict[str, Part] = {}
        self._parts = self.whole.parts()

    def region(self, items: Sequence[syntax.Expr]) -> Region:
        for item in items:
            try:
                self._add(item)
            except InputError as error:
                error.at = error.at or item
                raise
        return self.system.region(self.dom, self.cod, self.whole.places)

    def _add(self, item: syntax.Expr) -> None:
        match item:
            case syntax.Comparison(operands=operands, operators=operators):
                for reason in filter(None, item.reasons):
                    raise InputError("`by` has no meaning here", reason, "remove it")
                sides = [self._vector(operand) for operand in operands]
                for left, operator, right in zip(sides, operators, sides[1:], strict=False):
                    for pair in _paired(left, right):
                        self.system.add(_rows(*pair, operator))
            case syntax.Pair(key=key, separator=":", value=value):
                part = self._part(key)
                if part is None:
                    hint = did_you_mean(key.text, [*self.points, *self._parts]) or _LINEAR
                    raise InputError("expected a domain or a coordinate before `:`", key, hint)
                self.system.impose(
                    as_region(self.ctx.evaluate(value), (), part.domains), part.places
                )
            case _:
                region = as_region(self.ctx.evaluate(item), self.dom, self.cod)
                self.system.impose(region, self.whole.places)

    def _part(self, node: syntax.Expr) -> Part | None:
        match node:
            case syntax.Name(name=name) if name in self.points:
                return self.points[name]
            case syntax.Name(name=name) if name in self._parts or name.rstrip("'") in self._parts:
                if self.points and len(self._parts.get(name, ())) > 1:
                    hint = f"write `{next(iter(self.points))}.{name}`"
                    raise InputError(f"there is more than one `{name}`", node, hint)
                return self.whole.named(name)
            case syntax.Attribute(base=base) if part := self._part(base):
                return part.named(node.attribute.name)
        return None

    def _vector(self, node: syntax.Expr) -> list[_Form]:
        try:
            forms = self._forms(node)
        except InputError as error:
            error.at = error.at or node
            raise
        return [form if (value := form.constant) is None else _number(value) for form in forms]

    def _forms(self, node: syntax.Expr) -> list[_Form]:
        if part := self._part(node):
            return [_Form([{place: Fraction(1)}]) for place in part.places]
        match node:
            case syntax.Negation():
                return [form.times(-1) for form in self._vector(node.operand)]
            case syntax.Bracket(brackets="()"):
                return [form for item in node.items for form in self._vector(item)]
            case syntax.Chain(operators=operators) if {*operators} <= {"+", "-", "*", "/"}:
                total = self._vector(node.operands[0])
                for operator, operand in zip(operators, node.operands[1:], strict=True):
                    total = [
                        _combined(a, operator, b) for a, b in _paired(total, self._vector(operand))
                    ]
                return total
            case syntax.Call(function=syntax.Name(name="abs"), arguments=[argument]):
                return [_extreme([x, x.times(-1)], False) for x in self._vector(argument)]
            case syntax.Call(function=syntax.Name(name="max" | "min" as name), arguments=[_, *_]):
                forms = [form for argument in node.arguments for form in self._vector(argument)]
                return [_extreme(forms, name == "min")]
            case syntax.Name(name=name) if self.ctx.scope.get(name) is None:
                if hint := did_you_mean(name, [*self.points, *self._parts]):
                    raise InputError(f"unknown coordinate `{name}`", node, hint)
        if self._varies(node):
            raise InputError("this is not linear", node, _LINEAR)
        value = self.ctx.evaluate(node)
        return [_number(rational(x)) for x in (value if isinstance(value, tuple) else [value])]

    def _varies(self, node: syntax.Expr) -> bool:
        match node:
            case syntax.Name():
                return self._part(node) is not None
            case syntax.Attribute(base=inner) | syntax.Pair(value=inner):
                return self._varies(inner)
            case syntax.Call(arguments=arguments):
                return any(map(self._varies, arguments))
        return any(map(self._varies, syntax.children(node)))


def _paired(left: list[_Form], right: list[_Form]) -> Iterator[tuple[_Form, _Form]]:
    """One number goes with every coordinate of a point."""
    if (len(left) != len(right) and 1 not in (len(left), len(right))) or not (left and right):
        raise InputError(f"the sides have {len(left)} and {len(right)} coordinates")
    count = max(len(left), len(right))
    return zip(left * (count // len(left)), right * (count // len(right)), strict=True)


def _combined(left: _Form, operator: str, right: _Form) -> _Form:
    if operator in "+-":
        return left.plus(right if operator == "+" else right.times(-1))
    if (factor := right.constant) is not None:
        if operator == "/" and not factor:
            raise InputError("this divides by zero")
        return left.times(factor if operator == "*" else 1 / factor)
    if operator == "/" or (factor := left.constant) is None:
        raise InputError("this is not linear", hint=_LINEAR)
    return right.times(factor)


def _extreme(forms: Sequence[_Form], concave: bool) -> _Form:
    if not all(form.is_(concave) for form in forms):
        raise _not_convex()
    return _Form([piece for form in forms for piece in form.pieces], concave)


def _rows(left: _Form, right: _Form, operator: str) -> Iterator[Row]:
    if operator not in ("<=", ">=", "=="):
        hint = "write `<=`, `>=` or `==`"
        raise InputError(f"a region is closed and convex, so it cannot use `{operator}`", hint=hint)
    larger, smaller = (right, left) if operator == "<=" else (left, right)
    slack = larger.plus(smaller.times(-1))
    if not slack.is_(concave=True) or (operator == "==" and len(slack.pieces) > 1):
        raise _not_convex()
    for piece in slack.pieces:
        terms = [(v, a) for v, a in piece.items() if v != _CONSTANT]
        yield Row.of(terms, -piece.get(_CONSTANT, 0), operator == "==")
