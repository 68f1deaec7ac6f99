"""A figure's options, from `style` statements, then its own `with`, then the command line."""

from __future__ import annotations

from fractions import Fraction

from diagrammar.elaboration.arguments import definition
from diagrammar.elaboration.context import Context
from diagrammar.errors import InputError, Span
from diagrammar.grammar import syntax
from diagrammar.render.options import RANGES, SWITCHES, Options

_OF_ONE_FIGURE = ("view", "reading", "step", "highlight", "nodes", "notes", "closed")


class Styles:
    """A scope's options so far. `overrides` win over everything that the file says."""

    def __init__(self) -> None:
        self.options = Options()
        self.overrides: dict[str, object] = {}


def declare_style(ctx: Context, statement: syntax.Declaration) -> None:
    name, body = definition(statement)
    styles = ctx.scope.state(Styles)
    options = _set(ctx, styles.options, name, body)
    if name.name in _OF_ONE_FIGURE or (name.name == "open" and {*options.open} - {"all"}):
        hint = f"write `draw … with {name.name} = {body.text}`"
        raise InputError(f"`{name.name} = {body.text}` is about one figure", name, hint)
    styles.options = options


def options_of(ctx: Context) -> Options:
    styles = ctx.scope.state(Styles)
    options = styles.options
    for setting in ctx.suffix("with"):
        match setting:
            case syntax.Pair(key=syntax.Name() as name, value=value):
                options = _set(ctx, options, name, value)
            case syntax.Name(name=word) if word in (*SWITCHES, "color"):
                options = options.updated(**{word: True})
            case _:
                raise InputError("expected an option", setting, "write `with direction = right`")
    return options.updated(**styles.overrides)


def _set(ctx: Context, options: Options, name: syntax.Name, node: syntax.Expr) -> Options:
    numeric = name.name in RANGES and not isinstance(node, syntax.Name)
    value = ctx.scalar(node) if numeric else _plain(node)
    try:
        return options.updated(**{name.name: value})
    except InputError as error:
        error.at = Span(name.source, name.start, node.end)
        raise


def _plain(node: syntax.Expr) -> object:
    """Names in options are the options' own words, so nothing is looked up."""
    match node:
        case syntax.Name():
            return node.name
        case syntax.Number(value=Fraction(denominator=1) as whole):
            return whole.numerator
        case syntax.Braces(items=[syntax.Pair(), *_] as items):
            pairs = [item for item in items if isinstance(item, syntax.Pair)]
            if len(pairs) == len(items):
                return {str(_plain(pair.key)): _plain(pair.value) for pair in pairs}
        case syntax.Bracket(items=items) | syntax.Braces(items=items):
            return [_plain(item) for item in items]
    return node.text
