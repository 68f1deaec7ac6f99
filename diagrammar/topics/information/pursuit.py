"""The stages in which the prover takes up a claim, each of which may end in a verdict."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from diagrammar.grammar import syntax
from diagrammar.prover.information.decide import QUICK, THOROUGH, Inconsistent, Inquiry
from diagrammar.prover.information.notation import Notation
from diagrammar.prover.information.problems import Problem
from diagrammar.prover.information.proofs import MOST_VARIABLES, Effort
from diagrammar.topics.information import tables, verdicts
from diagrammar.topics.information.reading import Reader
from diagrammar.trusted.information.claims import Condition, is_shannon
from diagrammar.verdict import Truth, Verdict, unknown

_CONTINUOUS = ("sqrt", "exp", "ln", "log", "log2")


class Pursuit:
    def __init__(
        self, reader: Reader, notation: Notation, problem: Problem, claim: Sequence[list[Condition]]
    ) -> None:
        self.reader, self.notation = reader, notation
        self.inquiry = Inquiry(problem, claim)

    def by_order(self) -> Verdict | None:
        with self._possible():
            self.inquiry.advance([Effort.ORDER])
        return self._verdict()

    def quickly(self, with_tables: bool) -> Verdict | None:
        if with_tables:
            self.inquiry.problem = tables.with_known_values(self.reader, self.inquiry.problem)
        with self._possible():
            self.inquiry.advance(QUICK)
        return self._verdict()

    def thoroughly(self, node: syntax.Comparison) -> Verdict:
        inquiry, problem = self.inquiry, self.inquiry.problem
        if problem.needs_algebra(self.reader.measures.values()):
            from diagrammar.topics.information import formulas

            verdict = formulas.proved(
                problem, self.notation, inquiry.open, self._is_arithmetic(node)
            )
            if verdict is not None:
                return verdict
        with self._possible():
            if richer := tables.with_channels(self.reader, problem):
                inquiry.attempt(richer)
            inquiry.advance(THOROUGH)
        verdict = self._verdict()
        return unknown(what_was_tried(self.reader, problem)) if verdict is None else verdict

    def _is_arithmetic(self, node: syntax.Expr) -> bool:
        """A formula is read as if its measures were finite, which would settle an `if` wrongly."""
        if isinstance(node, syntax.Call):
            if node in self.reader.measures:
                return True
            name = syntax.callee(node) or ""
            if name not in _CONTINUOUS or self.reader.ctx.scope.get(name) is not None:
                return False
        return all(map(self._is_arithmetic, syntax.children(node)))

    @contextmanager
    def _possible(self) -> Iterator[None]:
        try:
            yield
        except Inconsistent as error:
            raise verdicts.impossible(self.reader, self.notation, error.conflict) from None

    def _verdict(self) -> Verdict | None:
        if found := self.inquiry.counterexample:
            return verdicts.witnessed(self.reader, self.notation, found, Truth.FALSE)
        if self.inquiry.settled:
            return verdicts.proved(self.reader, self.notation, self.inquiry.proofs)
        return None


def what_was_tried(reader: Reader, problem: Problem) -> str:
    measures = reader.measures.values()
    wires = {wire for measure in measures for wire in measure.wires}
    advice = "a `given` claim or a table may settle it"
    if problem.stand_ins:
        advice = "a claim that is not linear needs few measures, all of them finite"
    elif wires & problem.shape.real:
        advice = "a real wire may have infinite entropy, which no step may subtract"
    elif not all(map(is_shannon, measures)):
        advice = "only data processing and its kin apply to these measures"
    elif len(wires) > MOST_VARIABLES:
        advice = f"all of Shannon's inequalities are tried on at most {MOST_VARIABLES} variables"
    return f"no proof was found, and no distribution among small tables; {advice}"
