"""Decides claims and the consistency of figures, by turns of proof and of search.

Each turn costs more than the last, so an easy claim of either truth is settled quickly.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, islice
from typing import TYPE_CHECKING

from diagrammar.prover.information.problems import OTHERWISE, Problem
from diagrammar.prover.information.proofs import Effort, Proved, contradiction, prove
from diagrammar.trusted.information.claims import Condition

if TYPE_CHECKING:
    from diagrammar.prover.information.witnesses import Search, Witness

    Turn = Effort | Callable[[Search], Witness | None]

SUBSETS = 250

PROOFS: Sequence[Turn] = (Effort.ORDER, Effort.SMALL)
QUICK: Sequence[Turn] = (*PROOFS, lambda search: search.run(0))
THOROUGH: Sequence[Turn] = (
    lambda search: search.construct(0),
    Effort.WIDE,
    lambda search: search.construct(1),
    lambda search: search.run(1),
    lambda search: search.run(2),
    Effort.UTMOST,
)


class Inconsistent(Exception):
    """No distribution meets the premises."""

    def __init__(self, conflict: Proved) -> None:
        self.conflict = conflict


class Inquiry:
    """A claim's clauses must all hold, and a clause holds if one of its inequalities does."""

    def __init__(self, problem: Problem, claim: Sequence[list[Condition]]) -> None:
        self.problem = problem
        self.open = [clause for written in claim for clause in _inequalities(written)]
        self.proofs: list[tuple[Condition, Proved]] = []
        self.counterexample: Witness | None = None
        self._tried: set[tuple[Problem, Effort]] = set()
        self._searches: dict[int, Search] = {}

    @property
    def settled(self) -> bool:
        return self.counterexample is not None or not self.open

    def advance(self, turns: Sequence[Turn]) -> bool:
        """Whether these turns settle it. Raises `Inconsistent` if the premises conflict."""
        for turn in turns:
            if self.settled:
                break
            if isinstance(turn, Effort):
                self._prove(self.problem, turn)
            else:
                searches = map(self._search, self.open)
                self.counterexample = next(filter(None, map(turn, searches)), None)
        return self.settled

    def attempt(self, richer: Problem) -> None:
        """Try for short proofs with more premises, which must follow from the problem's own."""
        for effort in (Effort.ORDER, Effort.SMALL):
            self._prove(richer, effort)

    def _prove(self, problem: Problem, effort: Effort) -> None:
        if (problem, effort) in self._tried:
            return
        self._tried.add((problem, effort))
        if problem.has_figures and self.open:
            # Even an easy proof waits for this, since a vacuous truth helps nobody.
            efforts = {Effort.ORDER: (Effort.ORDER, Effort.SMALL), Effort.SMALL: ()}
            for level in efforts.get(effort, (effort,)):
                if conflict := contradiction(problem, level):
                    raise Inconsistent(smallest(conflict, level))
        for clause in [*self.open]:
            tries = [(condition, problem) for condition in clause]
            if len(clause) > 1:
                others = [other.negated()._replace(figure=OTHERWISE) for other in clause[1:]]
                tries.append((clause[0], problem.assuming([*problem.premises, *others])))
            for condition, setting in tries:
                if not condition.is_linear:
                    continue
                if proof := prove(setting, condition.difference, condition.operator == ">", effort):
                    self.proofs.append((condition, proof))
                    self.open = [other for other in self.open if other is not clause]
                    break

    def _search(self, clause: list[Condition]) -> Search:
        if id(clause) not in self._searches:
            broken = [condition.negated() for condition in clause]
            self._searches[id(clause)] = _search_for(self.problem, broken)
        return self._searches[id(clause)]


def _search_for(problem: Problem, extra: Sequence[Condition] = ()) -> Search:
    from diagrammar.prover.information.witnesses import Search

    return Search(problem.assuming([*problem.assumptions, *extra]))


def _inequalities(clause: list[Condition]) -> list[list[Condition]]:
    """`==` and `!=` stand alone in their clauses, and are written out."""
    left, operator, right, figure = clause[0]
    if operator == "==":
        return [[Condition(a, ">=", b, figure)] for a, b in ((left, right), (right, left))]
    if operator == "!=":
        return [[Condition(a, ">", b, figure) for a, b in ((left, right), (right, left))]]
    return [clause]


def satisfy(problem: Problem, turns: Sequence[Turn]) -> Witness | None:
    """A distribution that meets the premises. Raises `Inconsistent` if provably none does."""
    search = _search_for(problem)
    for turn in turns:
        if not isinstance(turn, Effort):
            if witness := turn(search):
                return witness
            continue
        if conflict := _conflict(problem, turn):
            raise Inconsistent(smallest(conflict, turn))
    return None


def _conflict(problem: Problem, effort: Effort) -> Proved | None:
    if effort is Effort.WIDE:
        # A few figures have few variables, where all of them together may have too many.
        parts = islice(_parts(problem, problem.figures, 4), SUBSETS)
        if conflict := next(filter(None, (contradiction(p, Effort.SMALL) for p in parts)), None):
            return conflict
    return contradiction(problem, effort)


def smallest(conflict: Proved, effort: Effort) -> Proved:
    """The conflict with the fewest figures, or else one from which none can be dropped."""
    problem = conflict.problem

    def among(part: Problem) -> Proved | None:
        efforts = [level for level in Effort if level <= max(effort, Effort.SMALL)]
        return next(filter(None, (contradiction(part, level) for level in efforts)), None)

    for figure in conflict.figures:
        if figure in conflict.figures:
            conflict = among(problem.keeping(set(conflict.figures) - {figure})) or conflict
    fewer = _parts(problem, problem.figures, len(conflict.figures) - 1)
    limit = SUBSETS if effort <= Effort.SMALL else 10
    return next(filter(None, map(among, islice(fewer, limit))), conflict)


def _parts(problem: Problem, figures: Sequence[int], most: int) -> Iterator[Problem]:
    for count in range(1, min(most, len(figures) - 1) + 1):
        yield from map(problem.keeping, combinations(figures, count))
