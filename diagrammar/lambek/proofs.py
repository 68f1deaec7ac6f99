r"""Proof trees, in the sequent calculus and in natural deduction.

A step's conclusion is a function of its rule, its premises and one position, so `infer` makes it.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import accumulate

from diagrammar.display import Pictured
from diagrammar.lambek.types import Over, Product, Slash, Type, Under, sequent_latex, sequent_text


class Rule(StrEnum):
    AXIOM = "Ax"
    CUT = "Cut"
    EXCHANGE = "Exchange"
    OVER_LEFT = "/L"
    OVER_RIGHT = "/R"
    UNDER_LEFT = "\\L"
    UNDER_RIGHT = "\\R"
    PRODUCT_LEFT = "*L"
    PRODUCT_RIGHT = "*R"
    OVER_ELIMINATION = "/E"
    OVER_INTRODUCTION = "/I"
    UNDER_ELIMINATION = "\\E"
    UNDER_INTRODUCTION = "\\I"
    PRODUCT_ELIMINATION = "*E"
    PRODUCT_INTRODUCTION = "*I"

    @property
    def latex(self) -> str:
        symbol = {"/": "/", "\\": r"\backslash ", "*": r"\otimes "}.get(self.value[0], "")
        return rf"{symbol}\mathrm{{{self.value[1:] if symbol else self.value}}}"


@dataclass(frozen=True, eq=False, slots=True, repr=False)
class Proof(Pictured):
    """A sequent and the step that gave it. A tree may be thousands of steps deep.

    The left rules, `Cut` and `*E` rewrite the antecedent of their last premise at `position`.
    After `Exchange`, type `i` is the premise's type `order[i]`.
    """

    rule: Rule
    antecedent: tuple[Type, ...]
    succedent: Type
    premises: tuple[Proof, ...] = ()
    position: int = 0
    order: tuple[int, ...] = ()

    def __str__(self) -> str:
        return sequent_text(self.antecedent, self.succedent)

    def __repr__(self) -> str:
        return f"<proof of {self}>"

    @property
    def latex(self) -> str:
        """Of the conclusion."""
        return sequent_latex(self.antecedent, self.succedent)

    @property
    def minor_start(self) -> int:
        """Where the first premise's antecedent starts in the conclusion's."""
        return self.position + (self.rule is Rule.OVER_LEFT)

    @property
    def principal(self) -> int:
        """Where the type that a left rule makes is in the conclusion's antecedent."""
        minor = self.premises[0].antecedent if self.rule is Rule.UNDER_LEFT else ()
        return self.position + len(minor)

    def steps(self) -> Iterator[Proof]:
        """Each subproof once, after its premises."""
        seen: set[Proof] = set()
        pending = [(self, False)]
        while pending:
            proof, opened = pending.pop()
            if opened:
                yield proof
            elif proof not in seen:
                seen.add(proof)
                pending.append((proof, True))
                pending += [(premise, False) for premise in reversed(proof.premises)]


def axiom(type_: Type) -> Proof:
    return Proof(Rule.AXIOM, (type_,), type_)


def exchange(premise: Proof, order: Sequence[int]) -> Proof:
    """The premise with its antecedent in this order. Adjacent exchanges become one, or none."""
    if premise.rule is Rule.EXCHANGE:
        premise, order = premise.premises[0], [premise.order[index] for index in order]
    if list(order) == sorted(order):
        return premise
    antecedent = tuple([premise.antecedent[index] for index in order])
    return Proof(Rule.EXCHANGE, antecedent, premise.succedent, (premise,), order=tuple(order))


def exchange_blocks(premise: Proof, order: Sequence[int], widths: Sequence[int]) -> Proof:
    """Exchange stretches of the antecedent, which have these widths in the premise."""
    starts = [0, *accumulate(widths)]
    return exchange(premise, [i for block in order for i in range(*starts[block : block + 2])])


def infer(rule: Rule, *premises: Proof, position: int = 0) -> Proof:
    """One step from premises that have the shapes that the rule needs."""
    first, last = premises[0], premises[-1]
    context, goal = last.antecedent, last.succedent
    before, after = context[:position], context[position + 1 :]
    match rule:
        case Rule.OVER_LEFT:
            context = (*before, Over(context[position], first.succedent), *first.antecedent, *after)
        case Rule.UNDER_LEFT:
            functor = Under(first.succedent, context[position])
            context = (*before, *first.antecedent, functor, *after)
        case Rule.PRODUCT_LEFT:
            context = (*before, Product(context[position], after[0]), *after[1:])
        case Rule.CUT:
            context = before + first.antecedent + after
        case Rule.PRODUCT_ELIMINATION:
            context = before + first.antecedent + after[1:]
        case Rule.OVER_RIGHT | Rule.OVER_INTRODUCTION:
            context, goal = context[:-1], Over(goal, context[-1])
        case Rule.UNDER_RIGHT | Rule.UNDER_INTRODUCTION:
            context, goal = context[1:], Under(context[0], goal)
        case Rule.PRODUCT_RIGHT | Rule.PRODUCT_INTRODUCTION:
            context, goal = first.antecedent + context, Product(first.succedent, goal)
        case _:
            function = first.succedent if rule is Rule.OVER_ELIMINATION else goal
            assert isinstance(function, Slash)
            context, goal = first.antecedent + context, function.result
    return Proof(rule, context, goal, premises, position)
