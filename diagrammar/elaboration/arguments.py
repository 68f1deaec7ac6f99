"""Matches a built-in's arguments, and a declaration's parts, to its signature."""

from __future__ import annotations

from diagrammar.elaboration import catalogue
from diagrammar.errors import InputError, did_you_mean
from diagrammar.grammar import syntax


def usage(call: syntax.Call) -> str:
    entry = catalogue.builtin(syntax.callee(call) or "")
    return f"write {entry.signature}" if entry else ""


def split_arguments(
    call: syntax.Call, least: int, most: int | None, names: tuple[str, ...] | None = ()
) -> tuple[list[syntax.Expr], dict[str, syntax.Expr]]:
    """The positional arguments and the `name = value` ones. None allows any count, or any name."""
    positional: list[syntax.Expr] = []
    named: dict[str, syntax.Expr] = {}
    for argument in call.arguments:
        match argument:
            case syntax.Pair(key=syntax.Name(name=name) as key, separator="="):
                if name in named:
                    raise InputError(f"`{name}` is given twice", key, "keep one")
                if names is not None and name not in names:
                    hint = did_you_mean(name, names) or usage(call)
                    raise InputError(f"`{syntax.callee(call)}` takes no `{name} =`", key, hint)
                named[name] = argument.value
            case _:
                positional.append(argument)
    if len(positional) < least or (most is not None and len(positional) > most):
        amount = "few" if len(positional) < least else "many"
        raise InputError(f"too {amount} arguments for `{syntax.callee(call)}`", call, usage(call))
    return positional, named


def positional(call: syntax.Call, count: int) -> list[syntax.Expr]:
    return split_arguments(call, count, count)[0]


def misshapen(statement: syntax.Statement) -> InputError:
    """The error for a declaration that lacks a part, or has one too many."""
    word = statement.keyword.name
    entry = catalogue.keyword(word)
    hint = f"write {entry.signature}" if entry else ""
    return InputError(f"this is not how `{word}` is written", statement, hint)


def definition(statement: syntax.Declaration) -> tuple[syntax.Name, syntax.Expr]:
    """The parts of `KEYWORD name = body`."""
    if len(statement.names) != 1 or statement.type or statement.body is None:
        raise misshapen(statement)
    return statement.names[0], statement.body
