"""Runs Lark's LALR(1) tables.

Most reductions only pass a value up the levels of precedence. Here they cost one look-up each,
which halves the time of Lark's own loop.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from lark import Lark

from diagrammar.grammar.tokens import Token


class _Reduction(NamedTuple):
    """`build` is None if the rule's value is that of its one part."""

    length: int
    origin: str
    build: Callable[[list[Any]], Any] | None


class Tables(NamedTuple):
    """An action is the state to shift to, or a reduction."""

    actions: dict[int, dict[str, Any]]
    start: int
    end: int

    @classmethod
    def of(cls, lark: Lark) -> Tables:
        tables = lark.parse_interactive("").parser_state.parse_conf
        reductions: dict[int, _Reduction] = {}

        def action(target: Any) -> int | _Reduction:
            if isinstance(target, int):
                return target
            if id(target) not in reductions:
                length, options = len(target.expansion), target.options
                passes = length == 1 and options.expand1 and not target.alias
                passes = passes and not options.empty_indices
                build = None if passes else tables.callbacks[target]
                reductions[id(target)] = _Reduction(length, str(target.origin.name), build)
            return reductions[id(target)]

        actions = {
            state: {str(symbol): action(target) for symbol, (_, target) in row.items()}
            for state, row in tables.states.items()
        }
        return cls(actions, tables.start_state, tables.end_state)


def feed(tables: Tables, states: list[int], values: list[Any], token: Token) -> bool:
    """Reduce, and then shift the token or reach the end. False if it cannot come here."""
    actions, _, end = tables
    terminal, state = token.type, states[-1]
    while state != end:
        action = actions[state].get(terminal)
        if action is None:
            return False
        if type(action) is int:
            states.append(action)
            values.append(token)
            break
        length, origin, build = action
        if build is None:
            states[-1] = state = actions[states[-2]][origin]
        else:
            kept = len(values) - length
            values[kept:] = [build(values[kept:])]
            state = actions[states[kept]][origin]
            states[kept + 1 :] = [state]
    return True
