"""Elaborates `{…}`: linear comparisons of coordinates, and regions that some of them lie in."""

from __future__ import annotations

from collections.abc import Sequence

from diagrammar.elaboration.context import Context
from diagrammar.errors import InputError, did_you_mean
from diagrammar.grammar import syntax
from diagrammar.semantics.convex.domains import Domains, Part
from diagrammar.semantics.convex.forms import (
    LINEAR,
    Form,
    combined,
    constant_form,
    coordinate_form,
    extreme,
    folded,
    paired,
    rows_of,
)
from diagrammar.semantics.convex.regions import Region, System
from diagrammar.topics.concepts.values import as_region, rational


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
                    for pair in paired(left, right):
                        self.system.add(rows_of(*pair, operator))
            case syntax.Pair(key=key, separator=":", value=value):
                part = self._part(key)
                if part is None:
                    hint = did_you_mean(key.text, [*self.points, *self._parts]) or LINEAR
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

    def _vector(self, node: syntax.Expr) -> list[Form]:
        try:
            forms = self._forms(node)
        except InputError as error:
            error.at = error.at or node
            raise
        return [*map(folded, forms)]

    def _forms(self, node: syntax.Expr) -> list[Form]:
        if part := self._part(node):
            return [*map(coordinate_form, part.places)]
        match node:
            case syntax.Negation():
                return [form.times(-1) for form in self._vector(node.operand)]
            case syntax.Bracket(brackets="()"):
                return [form for item in node.items for form in self._vector(item)]
            case syntax.Chain(operators=operators) if {*operators} <= {"+", "-", "*", "/"}:
                total = self._vector(node.operands[0])
                for operator, operand in zip(operators, node.operands[1:], strict=True):
                    total = [
                        combined(a, operator, b) for a, b in paired(total, self._vector(operand))
                    ]
                return total
            case syntax.Call(function=syntax.Name(name="abs"), arguments=[argument]):
                return [extreme([x, x.times(-1)], False) for x in self._vector(argument)]
            case syntax.Call(function=syntax.Name(name="max" | "min" as name), arguments=[_, *_]):
                forms = [form for argument in node.arguments for form in self._vector(argument)]
                return [extreme(forms, name == "min")]
            case syntax.Name(name=name) if self.ctx.scope.get(name) is None:
                if hint := did_you_mean(name, [*self.points, *self._parts]):
                    raise InputError(f"unknown coordinate `{name}`", node, hint)
        if self._varies(node):
            raise InputError("this is not linear", node, LINEAR)
        value = self.ctx.evaluate(node)
        return [
            constant_form(rational(x)) for x in (value if isinstance(value, tuple) else [value])
        ]

    def _varies(self, node: syntax.Expr) -> bool:
        match node:
            case syntax.Name():
                return self._part(node) is not None
            case syntax.Attribute(base=inner) | syntax.Pair(value=inner):
                return self._varies(inner)
            case syntax.Call(arguments=arguments):
                return any(map(self._varies, arguments))
        return any(map(self._varies, syntax.children(node)))
