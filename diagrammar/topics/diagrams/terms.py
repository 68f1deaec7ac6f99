"""Elaborates `;`, `∘`, `*` and `^` on diagrams, and infers the spaces of bare `id` and `copy`.

A bare generator's space is a hole. Composing unifies holes with their neighbours, and the term is
built once the whole expression has been seen.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import count, pairwise
from typing import TYPE_CHECKING, Any

from diagrammar import limits
from diagrammar.diagrams.spaces import Space, Spaces, product_text
from diagrammar.diagrams.terms import (
    Copy,
    Discard,
    Identity,
    Mismatch,
    Parallel,
    Sequential,
    Swap,
    Term,
    mismatch_words,
)
from diagrammar.elaboration.values import is_concrete_and_finite, is_scalar, wrong_sort
from diagrammar.errors import InputError, LimitError, NoValue
from diagrammar.grammar import syntax

if TYPE_CHECKING:
    from diagrammar.elaboration.context import Context

STRUCTURAL: dict[str, Callable[..., Term]] = {
    "id": Identity, "copy": Copy, "discard": Discard, "swap": Swap,
}  # fmt: skip

# Past this, a concrete kernel's power is found by squaring rather than written out.
_LONGEST_UNROLLED_POWER = 16
_LARGEST_SQUARED = 200_000


class _Hole(Space):
    """A space not yet known. `known` holds what it has been unified with."""

    def __init__(self) -> None:
        super().__init__("?")
        self.known: list[Space] = []

    def __setattr__(self, name: str, value: object) -> None:
        object.__setattr__(self, name, value)


def _resolved(space: Space) -> Space:
    root = space
    while isinstance(root, _Hole) and root.known:
        root = root.known[0]
    while isinstance(space, _Hole) and space is not root:
        space.known[0], space = root, space.known[0]
    return root


def _unify(these: Spaces, those: Spaces) -> bool:
    if these is those:
        return True
    if len(these) != len(those):
        return False
    for this, that in zip(these, those, strict=True):
        this, that = _resolved(this), _resolved(that)
        if this is that:
            continue
        if isinstance(this, _Hole):
            this.known.append(that)
        elif isinstance(that, _Hole):
            that.known.append(this)
        else:
            return False
    return True


Fill = Callable[[Space, syntax.Name], Space]


class Sketch:
    """A diagram with holes. `build` makes the term, given a way to fill them."""

    sort = "a diagram"

    def __init__(self, dom: Spaces, cod: Spaces, build: Callable[[Fill], Term]) -> None:
        self.dom, self.cod, self.build = dom, cod, build

    def finish(self, generalise: bool) -> Term:
        return self.build(_filler(generalise))


def _filler(generalise: bool) -> Fill:
    numbers = count(1)

    def fill(hole: Space, at: syntax.Name) -> Space:
        space = _resolved(hole)
        if not isinstance(space, _Hole):
            return space
        if not generalise:
            example = "swap[X, Y]" if at.name == "swap" else f"{at.name}[X]"
            raise InputError(f"nothing fixes the space of `{at.name}`", at, f"write `{example}`")
        space.known.append(Space(f"Any{next(numbers)}"))
        return space.known[0]

    return fill


def _built(part: Term | Sketch, fill: Fill) -> Term:
    return part.build(fill) if isinstance(part, Sketch) else part


def bare(node: syntax.Name) -> Sketch:
    make = STRUCTURAL[node.name]
    holes = [_Hole() for _ in range(2 if make is Swap else 1)]
    shape = make(*[(hole,) for hole in holes])
    return Sketch(shape.dom, shape.cod, lambda fill: make(*[(fill(h, node),) for h in holes]))


def structural(ctx: Context, name: str, items: Sequence[syntax.Expr]) -> Term:
    products = [ctx.spaces(item) for item in items]
    if name != "swap":
        return STRUCTURAL[name](tuple(space for product in products for space in product))
    if len(products) != 2:
        raise InputError("`swap` takes two spaces", hint="write `swap[X, Y]`")
    return Swap(*products)


def compose(ctx: Context, node: syntax.Chain, operands: Sequence[Any]) -> Term | Sketch:
    operators = set(node.operators)
    if operators == {"^"}:
        return _power(ctx, node, *operands)
    for operand, written in zip(operands, node.operands, strict=True):
        if not isinstance(operand, Term | Sketch):
            raise wrong_sort(written, operand, "a diagram", "a space's wire is `id[X]`")
    if operators == {"*"}:
        return _beside(operands)
    if operators == {";"}:
        return _in_sequence(node.operands, operands)
    if operators == {"∘"}:
        return _in_sequence(node.operands[::-1], operands[::-1])
    if operators == {";", "∘"}:
        raise InputError("`;` and `∘` run in opposite directions", hint="add brackets")
    odd = min(operators - {"*"})
    raise InputError(f"diagrams have no `{odd}`", hint="they compose with `;`, `∘`, `*` and `^`")


def _beside(parts: Sequence[Any]) -> Term | Sketch:
    if not any(isinstance(part, Sketch) for part in parts):
        return Parallel(parts)
    dom = tuple([space for part in parts for space in part.dom])
    cod = tuple([space for part in parts for space in part.cod])
    return Sketch(dom, cod, lambda fill: Parallel([_built(part, fill) for part in parts]))


def _in_sequence(nodes: Sequence[syntax.Expr], parts: Sequence[Any]) -> Term | Sketch:
    for index, (before, after) in enumerate(pairwise(parts)):
        if before.cod != after.dom and not _unify(before.cod, after.dom):
            error: InputError
            if len(before.cod) == len(after.dom):
                fill = _filler(generalise=True)
                error = Mismatch(_built(before, fill), _built(after, fill))
            else:
                gives, takes = map(_resolved, before.cod), map(_resolved, after.dom)
                first, second = nodes[index].text, nodes[index + 1].text
                message, _, hint = mismatch_words(first, [*gives], second, [*takes])
                if second in STRUCTURAL and second != "swap" and len(before.cod) > 1:
                    spaces = product_text(tuple(map(_resolved, before.cod)))
                    hint = f"a bare `{second}` takes one wire: write `{second}[{spaces}]`"
                error = InputError(message, hint=hint)
            error.at = nodes[index + 1]
            raise error
    if not any(isinstance(part, Sketch) for part in parts):
        return Sequential(parts)
    return Sketch(
        parts[0].dom, parts[-1].cod, lambda fill: Sequential([_built(p, fill) for p in parts])
    )


def _power(ctx: Context, node: syntax.Chain, base: Term | Sketch, times: object) -> Term | Sketch:
    if not is_scalar(times):
        raise wrong_sort(node.operands[1], times, "a whole number")
    if not _unify(base.cod, base.dom):
        hint = "a power needs the same spaces in and out"
        raise InputError(f"`{node.operands[0].text}` is {_arrow(base)}", hint=hint)
    if isinstance(base, Sketch):
        return Sketch(base.dom, base.cod, lambda fill: _repeat(ctx, node, base.build(fill), times))
    return _repeat(ctx, node, base, times)


def _repeat(ctx: Context, node: syntax.Chain, base: Term, times: object) -> Term:
    if isinstance(times, Fraction) and (times.denominator != 1 or times < 0):
        raise InputError("a diagram's power is a whole number, 0 or more", node.operands[1])
    worth_squaring = base.size <= _LARGEST_SQUARED
    if not isinstance(times, Fraction) or (times > _LONGEST_UNROLLED_POWER and worth_squaring):
        if is_concrete_and_finite(base):
            from diagrammar.topics.kernels import operations

            return operations.power(ctx, base, times)
        if all(part.box.body is not None for part in base.wiring.nodes):
            from diagrammar.topics.continuous import queries

            with suppress(NoValue):  # Only a linear-Gaussian kernel can be squared.
                return queries.power(ctx, base, times)
        if not isinstance(times, Fraction):
            raise InputError("a symbolic power needs a finite or linear-Gaussian kernel", node)
    if times * base.size > limits.DIAGRAM_SIZE:
        raise LimitError(f"the power passes the limit of {limits.DIAGRAM_SIZE:,} boxes", node)
    return Sequential([base] * times.numerator) if times else Identity(base.dom)


def _arrow(part: Term | Sketch) -> str:
    dom, cod = (product_text(tuple(map(_resolved, side))) for side in (part.dom, part.cod))
    return f"{dom} -> {cod}"


def parallel_arrows(
    nodes: Sequence[syntax.Expr], sides: Sequence[Any], generalise: bool
) -> list[Term]:
    """The terms of diagrams that must have one boundary, such as the sides of an equation."""
    for node, side in zip(nodes, sides, strict=True):
        if not isinstance(side, Term | Sketch):
            raise wrong_sort(node, side, "a diagram")
        if not (_unify(sides[0].dom, side.dom) and _unify(sides[0].cod, side.cod)):
            first, this = (written.text[:60] for written in (nodes[0], node))
            message = (
                f"the sides do not match: `{first}` is {_arrow(sides[0])}, "
                f"but `{this}` is {_arrow(side)}"
            )
            raise InputError(message, node, "both need the same inputs and outputs")
    fill = _filler(generalise)
    return [_built(side, fill) for side in sides]
