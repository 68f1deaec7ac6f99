"""The rules that apply to theorems of every kind.

Whatever a search or a semantics computes without a certificate enters here, under its name.

>>> even = believe(Informal("1 + 1 is even"), True, Oracle("counting", Basis.EXACT_ARITHMETIC))
>>> print(resting_on(even, [Oracle("sympy", Basis.COMPUTER_ALGEBRA)]).basis)
computer algebra
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from diagrammar.basis import Basis, Oracle
from diagrammar.numbers.exact import Scalar
from diagrammar.trusted.core import NO_HYPOTHESES as NO_HYPOTHESES
from diagrammar.trusted.core import Axiom as Axiom
from diagrammar.trusted.core import Hypotheses as Hypotheses
from diagrammar.trusted.core import Statement as Statement
from diagrammar.trusted.core import Theorem as Theorem
from diagrammar.trusted.core import derive, require

_SIDE_CONDITIONS = Oracle("side conditions at the counterexample", Basis.EXACT_ARITHMETIC)


@dataclass(frozen=True)
class Informal(Statement):
    """A claim of a kind that no checker reads, in words."""

    text: str


@dataclass(frozen=True)
class Conjunction(Statement):
    parts: tuple[Statement, ...]


def believe(
    statement: Statement, holds: bool, oracle: Oracle, hypotheses: Hypotheses = NO_HYPOTHESES
) -> Theorem:
    """Take an oracle's word."""
    return derive(statement, holds, hypotheses=hypotheses, oracles=[oracle])


def reduced(
    statement: Statement, holds: bool, premises: Sequence[Theorem], oracle: Oracle
) -> Theorem:
    """Take an oracle's word that these theorems settle the statement."""
    return derive(statement, holds, premises, oracles=[oracle])


def resting_on(theorem: Theorem, oracles: Iterable[Oracle]) -> Theorem:
    """The theorem, about values that these oracles computed."""
    return derive(theorem.statement, theorem.holds, [theorem], oracles=oracles)


def where(theorem: Theorem, conditions: Iterable[Scalar]) -> Theorem:
    """The theorem, on fewer points. A proof stays one, but a counterexample must be among them."""
    known = set(theorem.hypotheses.conditions)
    added = Hypotheses(conditions=tuple(x for x in conditions if x not in known))
    oracles = [_SIDE_CONDITIONS] if added.conditions and not theorem.holds else []
    return derive(theorem.statement, theorem.holds, [theorem], hypotheses=added, oracles=oracles)


def conjunction(parts: Sequence[Theorem]) -> Theorem:
    require(parts and all(part.holds for part in parts), "a part of the claim is not proved")
    return derive(Conjunction(tuple(part.statement for part in parts)), True, parts)


def about(theorem: Theorem, statement: Statement) -> Theorem:
    """The theorem, if it is about this statement. A false part makes a conjunction false."""
    parts = statement.parts if isinstance(statement, Conjunction) and not theorem.holds else ()
    if theorem.statement in parts:
        return derive(statement, False, [theorem])
    require(theorem.statement == statement, "the theorem is about another claim")
    return theorem
