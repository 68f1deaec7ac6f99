"""Checks the steps of a `rewrite` chain or of a theorem's proof, with one result for each."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from diagrammar.diagrams.wiring import Wiring
from diagrammar.document.results import Result, Status
from diagrammar.document.session import Outcome
from diagrammar.elaboration.guard import guarded
from diagrammar.errors import CertificateError, InputError, Span
from diagrammar.formats.chyp import syntax, tactics
from diagrammar.formats.chyp.facts import View
from diagrammar.limits import OutOfWork
from diagrammar.prover.equations.free import free_verdict
from diagrammar.prover.rewriting.matches import Host
from diagrammar.prover.rewriting.proofs import Derived, flawed
from diagrammar.prover.rewriting.rules import Rule
from diagrammar.verdict import Truth, unconverted, unknown


class Proof:
    """A goal whose sides are rewritten. It stays `sound` while every step holds.

    A side is None after a step whose term is missing or faulty.
    """

    def __init__(self, view: View, left: Wiring, right: Wiring | None, two_way: bool) -> None:
        self.view, self.two_way = view, two_way
        self.first = left
        self.sides = [Host(left), Host(right) if right else None]
        self.premises: dict[Rule, None] = {}
        self.sound, self.finished = True, False

    def chain(self, parts: Sequence[syntax.Part]) -> Iterator[Outcome]:
        yield from (self._outcome(part, partial(self._part, 0, part)) for part in parts)
        self.finished = True

    def theorem(self, statement: syntax.Equation) -> Iterator[Outcome]:
        for step in statement.proof:
            if isinstance(step, syntax.SideRewrite):
                for part in step.parts:
                    yield self._outcome(part, partial(self._part, step.side, part))
            else:
                yield self._outcome(step, partial(self._apply, step.tactic))
        left, right = self.sides
        if left and right:
            self.finished = free_verdict(left.wiring, right.wiring) is not None
        if not self.finished:
            reason = "the sides are still different diagrams at the end of the proof"
            if not statement.proof:
                yield Result.of_verdict(statement, unknown("it has no proof; add `proof … qed`"))
            else:
                yield Result(statement, Status.FAILS, reason)

    def _outcome(self, at: Span, step: Callable[[], Derived]) -> Outcome:
        try:
            with guarded(at):
                try:
                    verdict, premises = step()
                except tactics.Unusable as refusal:
                    verdict, premises = refusal.args[0], ()
                except CertificateError as cause:
                    verdict, premises = unknown(f"the checker rejected the rewrite: {cause}"), ()
        except OutOfWork as stop:
            verdict, premises = unknown(str(stop)), ()
        except InputError as error:
            self.sound = False
            return error
        self.sound &= verdict.truth is Truth.TRUE
        self.premises.update(dict.fromkeys(premises))
        return Result.of_verdict(at, verdict)

    def _part(self, side: int, part: syntax.Part) -> Derived:
        view, term, sides = self.view, part.term, [*self.sides]
        before, self.sides[side] = sides[side], None
        if term is None:
            hint = ""
            if before and part.tactic.name == "rule":
                cited = tactics.cited(view, part.tactic.rules[0], part.two_way)
                hint = ": " + tactics.suggestion(view, before, *cited).rpartition("; ")[2]
            return Derived(unknown(f"the term is still `?`{hint}"))
        if sides[1] and isinstance(term, syntax.Word) and term.name in ("LHS", "RHS"):
            after = sides[term.name == "RHS"]
        else:
            after = Host(view.theory.types.settled(view.wiring(term, part), self.first))
        self.sides[side] = after
        if before is None or after is None:
            return Derived(unknown("the term before this one is missing or faulty"))
        two_way = part.two_way or self.two_way or side == 1
        return tactics.check_step(view, before, after, part.tactic, two_way)

    def _apply(self, tactic: syntax.Tactic) -> Derived:
        """Closes the goal if it can, and otherwise leaves it as the tactic has rewritten it."""
        left, right = self.sides
        if left is None or right is None:
            return Derived(unknown("a term before this step is missing or faulty"))
        closing = tactics.check_step(self.view, left, right, tactic, self.two_way)
        if closing.verdict.truth is Truth.TRUE:
            self.sides[0] = right
            return closing
        ours, theirs = tactics.reductions(self.view, left, right, tactic, self.two_way)
        if not ours and not theirs:
            return Derived(flawed("this changes nothing"))
        self.sides = [ours[-1].result if ours else left, theirs[-1].result if theirs else right]
        verdict, premises = tactics.as_chain(left, ours, right, theirs)
        reason = f"this rewrites the goal {len(ours) + len(theirs)} times"
        return Derived(
            unconverted(Truth.TRUE, reason, verdict.basis, axioms=verdict.axioms), premises
        )
