"""`plot`: quantities against a parameter.

Each point is computed exactly or enclosed in an interval, and only then rounded for the page.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from diagrammar.display import Display, tex_text
from diagrammar.elaboration.arguments import usage
from diagrammar.elaboration.context import Context
from diagrammar.errors import InputError
from diagrammar.grammar import syntax
from diagrammar.numbers.exact import Scalar, Symbol
from diagrammar.numbers.parameters import ranges_of
from diagrammar.numbers.signs import order
from diagrammar.numbers.substitution import substitute
from diagrammar.render import labels
from diagrammar.render.figure import Figure
from diagrammar.render.options import Options
from diagrammar.render.plots import Series, line_plot
from diagrammar.topics.figures.curves import Curve
from diagrammar.topics.figures.tables import rounded

SAMPLES = 120


@dataclass(frozen=True)
class Plot:
    """Formulas in one parameter, each undefined where one of its guards is zero."""

    curves: Sequence[tuple[str, Scalar, Sequence[Scalar]]]
    parameter: Symbol
    grid: Sequence[Fraction]

    sort = "a plot"

    def figure(self, options: Options) -> Figure:
        options.view_of("a plot", "auto")
        titles = [labels.expression(title) for title, _, _ in self.curves]
        axis, single = labels.name(self.parameter.name), len(titles) == 1

        def plotted() -> Figure:
            series = []
            for title, (_, formula, guards) in zip(titles, self.curves, strict=True):
                found = Curve(formula, guards, self.parameter).points(self.grid)
                xs, ys = zip(*found, strict=True)
                series.append(Series(xs, ys, "" if single else title))
            return line_plot(series, axis, titles[0] if single else "", options=options)

        return Figure(lambda: plotted().scene, f"Plot: {self.display().text}", options)

    def display(self) -> Display:
        text = f"{', '.join(title for title, _, _ in self.curves)} against {self.parameter.name}"
        return Display(text, tex_text(text))


def plot(ctx: Context, call: syntax.Call) -> Plot:
    quantities = [item for item in call.arguments if not isinstance(item, syntax.Pair)]
    pairs = [item for item in call.arguments if isinstance(item, syntax.Pair)]
    ranges = [pair for pair in pairs if pair.separator != "="]
    if not quantities or len(ranges) > 1:
        raise InputError("a plot needs a quantity, and has one horizontal axis", call, usage(call))
    fixed = {}
    for pair in pairs:
        if pair.separator == "=":
            symbol = _parameter(ctx, pair.key)
            fixed[symbol] = _allowed_value(ctx, symbol, pair.value, closure=False)
    axis = _parameter(ctx, ranges[0].key) if ranges else None
    if (
        axis is None
        and len(quantities) > 1
        and isinstance(quantities[-1], syntax.Name)
        and getattr(ctx.scalar(quantities[-1]), "is_Symbol", False)
    ):
        axis = _parameter(ctx, quantities.pop())
    curves = []
    for quantity in quantities:
        part = ctx.apart(partial(Context.scalar, node=quantity))
        guards = [substitute(guard, fixed) for guard in part.conditions]
        curves.append((quantity.text, substitute(part.value, fixed, guards), guards))
    free = [symbol for symbol in ranges_of([formula for _, formula, _ in curves]) if symbol != axis]
    if axis is None and free:
        axis = free.pop(0)
    if axis is None or axis in fixed:
        raise InputError("there is no parameter to plot against", call, usage(call))
    if free:
        hint = f"give it a value, as in `plot(…, {axis} in [0, 1], {free[0]} = 1/2)`"
        raise InputError(f"the plot depends on `{free[0]}` as well as `{axis}`", call, hint)
    return Plot(curves, axis, _grid(ctx, axis, ranges[0].value if ranges else None))


def _grid(ctx: Context, axis: Symbol, written: syntax.Expr | None) -> list[Fraction]:
    """Points over the range asked for, or else the declared one. They are denser near its ends."""
    match written:
        case None:
            ends = [axis.range.low, axis.range.high]
        case syntax.Bracket(items=[_, _] as items) | syntax.Chain(operands=items, operators=[".."]):
            ends = [_allowed_value(ctx, axis, item, closure=True) for item in items]
        case _:
            raise InputError("expected a range", written, f"write `{axis} in [0, 1]`")
    if not all(end is not None and math.isfinite(rounded(end)) for end in ends):
        raise InputError(f"the range of `{axis}` has no end", written, f"add `{axis} in [1, 10]`")
    low, high = (end if isinstance(end, Fraction) else Fraction(rounded(end)) for end in ends)
    if low >= high:
        raise InputError("the range is empty", written, "put the smaller end first")
    if axis.is_integer:
        first, last = math.ceil(low), math.floor(high)
        if first > last:
            raise InputError(f"the range has no value of `{axis}`, which is whole", written)
        return [Fraction(n) for n in range(first, last + 1, (last - first) // SAMPLES + 1)]
    parts = {Fraction(n, SAMPLES) for n in range(SAMPLES + 1)}
    parts |= {abs(end - Fraction(1, SAMPLES * 2**n)) for end in (0, 1) for n in (1, 2)}
    return [low + (high - low) * part for part in sorted(parts)]


def _parameter(ctx: Context, node: syntax.Expr) -> Symbol:
    symbol = ctx.scalar(node)
    if isinstance(symbol, Fraction) or not symbol.is_Symbol:
        raise InputError(f"`{node.text}` is not a parameter", node, "declare it with `param`")
    return symbol


def _allowed_value(ctx: Context, symbol: Symbol, node: syntax.Expr, closure: bool) -> Scalar:
    """With `closure`, the ends of an open range are allowed too."""
    value, within = ctx.scalar(node), symbol.range
    if ranges_of([value]):
        raise InputError("expected a number with no parameter in it", node)
    for end, side, closed in (
        (within.low, 1, within.low_closed),
        (within.high, -1, within.high_closed),
    ):
        if end is not None and side * order(value, end) < (0 if closed or closure else 1):
            raise InputError(f"`{symbol}` lies in {within}, and {node.text} does not", node)
    return value
