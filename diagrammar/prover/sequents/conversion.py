"""Equality of formulas as lambda terms: their βη-normal forms are the same up to α.

Every constant is a mere symbol, `and` and `forall` included, so this is not logical equivalence.
"""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

from diagrammar.basis import Basis, Oracle
from diagrammar.display import Display
from diagrammar.errors import InputError
from diagrammar.lambek.interpreter import normalised
from diagrammar.lambek.search import Deep, unwind
from diagrammar.lambek.terms import (
    Abstraction,
    Application,
    Constant,
    Lambda,
    Pair,
    Variable,
    Word,
    children,
    subterms,
)
from diagrammar.trusted.theorem import Informal, believe
from diagrammar.verdict import Verdict

_NORMALISATION = Oracle("βη-normalisation", Basis.COMPUTER_ALGEBRA)


@dataclass(frozen=True, eq=False, repr=False)
class LogicalForm:
    """A lambda term as a value to show or to compare."""

    term: Lambda

    sort = Lambda.sort

    def compare(self, ctx: object, left: object, operator: str, right: object) -> Verdict:
        return compare(left, operator, right)

    def display(self) -> Display:
        return self.term.display()

    def __str__(self) -> str:
        return str(self.term)

    def __repr__(self) -> str:
        return repr(self.term)


def compare(left: object, operator: str, right: object) -> Verdict:
    if not isinstance(left, LogicalForm) or not isinstance(right, LogicalForm):
        hint = 'write the other side as `formula(TERM)` or `formula("SENTENCE" |- TYPE)`'
        raise InputError("a formula can be compared only with a formula", hint=hint)
    if operator not in ("==", "!="):
        raise InputError(f"`{operator}` cannot compare formulas", hint="use `==` or `!=`")
    first, second = _normal_form(left.term), _normal_form(right.term)
    same = _shape(first) == _shape(second)
    reason = (
        f"both sides reduce to {first}"
        if same
        else f"they reduce to different terms, {first} and {second}; no law of logic is used"
    )
    claim = Informal(f"{left} {operator} {right}")
    return Verdict(believe(claim, same == (operator == "=="), _NORMALISATION), reason)


def _normal_form(term: Lambda) -> Lambda:
    beta = normalised(term)
    uses = Counter(part for part in subterms(beta) if isinstance(part, Variable))

    def reduced(part: Lambda) -> Deep[Lambda]:
        if isinstance(part, Application | Pair):
            first, second = children(part)
            return type(part)((yield reduced(first)), (yield reduced(second)))
        if not isinstance(part, Abstraction):
            return part
        body, variable = (yield reduced(part.body)), part.variable
        # The binder is one use.
        if isinstance(body, Application) and body.argument is variable and uses[variable] == 2:
            return body.function
        return Abstraction(variable, body)

    return unwind(reduced(beta))


def _shape(term: Lambda) -> list[object]:
    """In prefix order, with variables numbered as they are met."""
    numbers: dict[Lambda, int] = {}

    def symbol(part: Lambda) -> object:
        if isinstance(part, Variable):
            return numbers.setdefault(part, len(numbers))
        return part.name if isinstance(part, Constant | Word) else type(part)

    return [symbol(part) for part in subterms(term)]
