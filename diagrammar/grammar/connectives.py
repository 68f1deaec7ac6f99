"""Reads events and conditions that are joined by `and`, `or` and `not`.

A file may declare `not`, so the parser leaves `not(…)` as a call. Where an event must stand, the
functions here read it as a negation.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from diagrammar.errors import InputError, Span
from diagrammar.grammar import syntax as s


def _joined(at: Span, operator: str, operands: list[s.Expr]) -> s.Expr:
    if len(operands) == 1 and operator != "not":
        return operands[0]
    return s.Connective(at.source, at.start, at.end, operator, operands)


def _is_event(node: s.Expr) -> bool:
    match node:
        case s.Call(function=s.Name(name="not", quoted=False), arguments=items):
            return any(map(_is_event, items))
        case s.Bracket(brackets="()", items=items):
            return any(map(_is_event, items))
    return isinstance(node, s.Connective | s.Comparison | s.Pair)


def as_event(node: s.Expr, not_is_declared: bool = True) -> s.Expr:
    """The node, with `not(EVENT)` and `(EVENT, EVENT)` as `Connective`s at every depth.

    Unless `not` is declared, `not (x + y) > 3` is the negation of `(x + y) > 3`.
    """

    def read(items: list[s.Expr]) -> list[s.Expr]:
        return [as_event(item, not_is_declared) for item in items]

    match node:
        case s.Connective():
            return replace(node, operands=read(node.operands))
        case s.Call(arguments=items) if _is_event(node):
            return _joined(node, "not", [_joined(node, "and", read(items))])
        case s.Bracket(items=items) if _is_event(node):
            return _joined(node, "and", read(items))
        case s.Comparison() | s.Pair() if not not_is_declared and (rest := _after_not(node)):
            return _joined(node, "not", read([rest]))
    return node


def _after_not(node: s.Expr) -> s.Expr | None:
    """What is left of an expression that starts with `not (`, without the `not`."""
    match node:
        case s.Call(function=s.Name(name="not", quoted=False), arguments=[first, *others]):
            return (
                s.Bracket(node.source, node.start, node.end, "()", [first, *others])
                if others
                else first
            )
        case s.Pair(key=key) if rest := _after_not(key):
            return replace(node, key=rest)
        case s.Comparison() | s.Chain():
            first, *others = node.operands
            if first.text.startswith("not") and (rest := _after_not(first)):
                return replace(node, operands=[rest, *others])
    return None


def conjuncts(items: Iterable[s.Expr], not_is_declared: bool = True) -> list[s.Expr]:
    """The items as events, with `a and b` opened into `a, b`."""
    found: list[s.Expr] = []
    for item in items:
        event = as_event(item, not_is_declared)
        if isinstance(event, s.Connective) and event.operator == "and":
            for operand in event.operands:
                if isinstance(operand, s.Name | s.Bracket):
                    raise not_an_event(operand)
            found += conjuncts(event.operands)
        else:
            found.append(event)
    return found


def not_an_event(node: s.Expr) -> InputError:
    hint = "write each one out, as in `x = 1 or x = 2`"
    return InputError("`and`, `or` and `not` take events, and this is not one", node, hint)


def as_comparisons(node: s.Expr) -> s.Expr:
    """`x = v`, `x in {a, b}`, `x in 1..3` or `x in [1, 3)` by comparisons. Others stay."""

    def compared(operands: list[s.Expr], signs: list[str]) -> s.Expr:
        return s.Comparison(node.source, node.start, node.end, operands, signs, [None] * len(signs))

    if not isinstance(node, s.Pair):
        return node
    match node.separator, node.value:
        case "=", value:
            return compared([node.key, value], ["=="])
        case "in", s.Braces(items=[_, *_] as values):
            return _joined(node, "or", [compared([node.key, value], ["=="]) for value in values])
        case "in", s.Chain(operators=[".."], operands=[low, high]):
            return compared([low, node.key, high], ["<=", "<="])
        case "in", s.Bracket(brackets=ends, items=[low, high]):
            return compared([low, node.key, high], ["<=" if end in "[]" else "<" for end in ends])
    return node


def plain_if(call: s.Call, not_is_declared: bool) -> s.Call:
    """The same `if`, with no connective in its condition.

    `if(a or b, t, e)` is `if(a, t, if(b, t, e))`, so `b` is only asked where `a` fails.
    """
    if len(call.arguments) != 3:
        return call
    condition, then, otherwise = call.arguments
    while isinstance(test := as_comparisons(as_event(condition, not_is_declared)), s.Connective):
        if test.operator == "not":
            condition, then, otherwise = test.operands[0], otherwise, then
            continue
        half = len(test.operands) // 2  # Halving keeps a long run shallow.
        condition = _joined(test, test.operator, test.operands[:half])
        rest = _joined(test, test.operator, test.operands[half:])
        inner = replace(call, arguments=[rest, then, otherwise])
        then, otherwise = (inner, otherwise) if test.operator == "and" else (then, inner)
    return replace(call, arguments=[test, then, otherwise])
