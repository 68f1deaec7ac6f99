"""Decides a claim in `I`, `H` and `D`: by its values, by a proof, or by a counterexample.

>>> from diagrammar.diagrams.spaces import Space
>>> from diagrammar.trusted.information.claims import entropy
>>> free = Wiring([Space("X"), Space("Y")], [], (0, 1), (), {"x": (0,), "y": (1,)})
>>> x, y = frozenset(free.named("x")), frozenset(free.named("y"))
>>> print(decide(free, [(Form.of(entropy(x, y)), "<=", Form.of(entropy(x)))]).basis)
a replayed certificate
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cache
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from diagrammar.diagrams.wiring import Wiring
from diagrammar.errors import LimitError, NoValue, Source, Span
from diagrammar.numbers.exact import Scalar
from diagrammar.prover.information import tables
from diagrammar.prover.information.questions import Question
from diagrammar.trusted.information.claims import Condition, Form, is_shannon, measures_of
from diagrammar.verdict import Truth, Verdict

if TYPE_CHECKING:
    from diagrammar.prover.information.strategy import Strategy

Inequality: TypeAlias = tuple[Form, str, Form]
"""With any of `==`, `!=`, `<`, `<=`, `>` and `>=`."""


class Evaluation(NamedTuple):
    """For a model whose boxes all have bodies. Either function may raise `NoValue`.

    `verdict` compares the measures' values. `conditions` gives the scalars that are 0 where the
    evidence is impossible, and raises an `InputError` if it always is.
    """

    verdict: Callable[[], Verdict]
    conditions: Callable[[], Sequence[Scalar]]


def decide(
    model: Wiring,
    claim: Sequence[Inequality],
    givens: Sequence[Inequality] = (),
    nonzero: Sequence[Scalar] = (),
) -> Verdict:
    """Whether all of `claim` holds wherever the givens do, and no scalar of `nonzero` is 0.

    The measures name the model's wires by number. Its inputs may have any joint law.
    """
    clauses = [(oriented(*inequality),) for inequality in claim]
    premises = [oriented(*given, figure) for figure, given in enumerate(givens)]
    measures = [*measures_of([*(condition for (condition,) in clauses), *premises])]
    question = Question(model, measures, clauses, premises, nonzero=nonzero, drawn=model)
    if givens:
        texts = [question.notation.condition(premise).text for premise in premises]
        question = replace(question, figures=[Span(Source("<given>", t), 0, len(t)) for t in texts])
    evaluation = Evaluation(
        lambda: tables.compare_values(question), lambda: tables.evidence(question)
    )
    return answer(question, evaluation)


def oriented(left: Form, sign: str, right: Form, figure: int = 0) -> Condition:
    if "<" in sign:
        return Condition(right, sign.replace("<", ">"), left, figure)
    return Condition(left, sign, right, figure)


def answer(question: Question, evaluation: Evaluation | None, continuous: bool = True) -> Verdict:
    """`continuous` says that the claim's formulas are so in the measures: there is no `if`."""
    problem, measures = question.problem, question.measures
    problem.check_restrictions()

    @cache
    def strategy() -> Strategy:
        """Made on demand, since a claim that its values settle should not load the searches."""
        from diagrammar.prover.information.strategy import Strategy

        return Strategy(question)

    evaluation = evaluation if tables.is_concrete(question) else None
    # A proof cannot tell that a concrete claim is defined nowhere, which is an error.
    defined = problem.shape.total and all(map(is_shannon, measures)) and not problem.shape.real
    # Nor is it of use against a figure, which only the value can match.
    figures = any(c.difference.constant != 0 for clause in question.clauses for c in clause)
    proof_first = (not evaluation or (defined and not figures)) and not problem.premises
    if proof_first and (verdict := strategy().by_order()) is not None:
        return verdict
    if evaluation and (tables.is_numeric(question) or problem.stand_ins):
        try:
            if (verdict := _by_values(evaluation)) is not None:
                return verdict
        except LimitError:
            if (verdict := strategy().quickly(with_tables=False)) is None:
                raise
            return verdict
        evaluation = None
    nonzero = evaluation.conditions() if evaluation else ()
    if nonzero and problem.restrictions:
        from diagrammar.prover.numbers.compare import compare

        # An error if the evidence is impossible at all the parameters that are given.
        compare(Fraction(0), "==", Fraction(0), nonzero=nonzero, given=problem.restrictions)
    if not {*nonzero} <= {*question.nonzero}:
        # A counterexample must lie where the evidence is possible.
        question = replace(question, nonzero=[*dict.fromkeys([*question.nonzero, *nonzero])])
        strategy.cache_clear()
    if (verdict := strategy().quickly(with_tables=True)) is not None:
        return verdict
    with suppress(LimitError):
        if evaluation and (verdict := _by_values(evaluation)) is not None:
            return verdict
    return strategy().thoroughly(continuous)


def _by_values(evaluation: Evaluation) -> Verdict | None:
    with suppress(NoValue):
        verdict = evaluation.verdict()
        if verdict.truth is not Truth.UNKNOWN:
            return verdict
    return None
