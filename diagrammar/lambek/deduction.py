"""The Curry-Howard reading of a proof: as a lambda term, and as a natural deduction.

Both are one walk from the conclusion upwards, with a value for each type of the antecedent. A left
rule applies a function there, so a cut-free proof gives a β-normal result.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol, TypeVar

from diagrammar.lambek import terms
from diagrammar.lambek.inference import axiom, exchange_blocks, infer
from diagrammar.lambek.proofs import Proof, Rule
from diagrammar.lambek.search import Deep, unwind
from diagrammar.lambek.terms import Lambda
from diagrammar.lambek.types import Type

Value = TypeVar("Value")


class _Algebra(Protocol[Value]):
    def hypothesis(self, type_: Type) -> Value: ...
    def apply(self, function: Value, argument: Value, rightward: bool) -> Value: ...
    def abstract(self, hypothesis: Value, body: Value, rightward: bool) -> Value: ...
    def pair(self, left: Value, right: Value) -> Value: ...
    def unpair(
        self, pair: Value, parts: list[Value], body: Value, before: list[Value]
    ) -> Value: ...
    def exchange(self, body: Value, order: Sequence[int], context: list[Value]) -> Value: ...


def term_of(proof: Proof, antecedent: Sequence[Lambda]) -> Lambda:
    return unwind(_fold(proof, list(antecedent), _Terms()))


def natural_deduction(proof: Proof, leaves: Sequence[Proof] | None = None) -> Proof:
    """The same proof with introductions and eliminations. `leaves` are its antecedent's axioms."""
    return unwind(_fold(proof, list(leaves or map(axiom, proof.antecedent)), _Deductions()))


def _fold(proof: Proof, context: list[Value], algebra: _Algebra[Value]) -> Deep[Value]:
    if proof.rule is Rule.AXIOM:
        return context[0]
    rule, at, first, last = proof.rule, proof.position, proof.premises[0], proof.premises[-1]
    width, rightward = len(first.antecedent), rule[0] == "/"
    result: Value
    if rule is Rule.EXCHANGE:
        context = [context[i] for i in sorted(range(width), key=proof.order.__getitem__)]
        return algebra.exchange((yield _fold(first, context, algebra)), proof.order, context)
    if rule in ("/R", "/I", "\\R", "\\I"):
        new = algebra.hypothesis(first.antecedent[-1 if rightward else 0])
        body = yield _fold(first, [*context, new] if rightward else [new, *context], algebra)
        return algebra.abstract(new, body, rightward)
    if rule in ("*R", "*I", "/E", "\\E"):
        left = yield _fold(first, context[:width], algebra)
        right = yield _fold(last, context[width:], algebra)
        if rule[0] == "*":
            return algebra.pair(left, right)
        return algebra.apply(*((left, right) if rightward else (right, left)), rightward)
    if rule is Rule.PRODUCT_LEFT:
        result, end = context[at], at + 1
    else:
        end = proof.minor_start + width
        result = yield _fold(first, context[proof.minor_start : end], algebra)
        if rule in ("/L", "\\L"):
            result, end = algebra.apply(context[proof.principal], result, rightward), at + width + 1
    if rule[0] == "*":
        parts = [algebra.hypothesis(type_) for type_ in last.antecedent[at : at + 2]]
        body = yield _fold(last, [*context[:at], *parts, *context[end:]], algebra)
        return algebra.unpair(result, parts, body, context[:at])
    result = yield _fold(last, [*context[:at], result, *context[end:]], algebra)
    return result


class _Terms:
    def hypothesis(self, type_: Type) -> Lambda:
        return terms.Variable(type_)

    def apply(self, function: Lambda, argument: Lambda, rightward: bool) -> Lambda:
        return terms.Application(function, argument)

    def abstract(self, hypothesis: Lambda, body: Lambda, rightward: bool) -> Lambda:
        assert isinstance(hypothesis, terms.Variable)
        return terms.Abstraction(hypothesis, body)

    def pair(self, left: Lambda, right: Lambda) -> Lambda:
        return terms.Pair(left, right)

    def unpair(self, pair: Lambda, parts: list[Lambda], body: Lambda, before: object) -> Lambda:
        left, right = (part for part in parts if isinstance(part, terms.Variable))
        return terms.Unpair(left, right, pair, body)

    def exchange(self, body: Lambda, order: object, context: object) -> Lambda:
        return body


class _Deductions:
    def hypothesis(self, type_: Type) -> Proof:
        return axiom(type_)

    def apply(self, function: Proof, argument: Proof, rightward: bool) -> Proof:
        if rightward:
            return infer(Rule.OVER_ELIMINATION, function, argument)
        return infer(Rule.UNDER_ELIMINATION, argument, function)

    def abstract(self, hypothesis: Proof, body: Proof, rightward: bool) -> Proof:
        return infer(Rule.OVER_INTRODUCTION if rightward else Rule.UNDER_INTRODUCTION, body)

    def pair(self, left: Proof, right: Proof) -> Proof:
        return infer(Rule.PRODUCT_INTRODUCTION, left, right)

    def unpair(self, pair: Proof, parts: object, body: Proof, before: list[Proof]) -> Proof:
        position = sum(len(part.antecedent) for part in before)
        return infer(Rule.PRODUCT_ELIMINATION, pair, body, position=position)

    def exchange(self, body: Proof, order: Sequence[int], context: list[Proof]) -> Proof:
        return exchange_blocks(body, order, [len(part.antecedent) for part in context])
