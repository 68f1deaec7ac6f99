"""Equations to rewrite with, each knowing the assumptions that it rests on."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from diagrammar.diagrams.wiring import Wiring
from diagrammar.prover.equations.problems import NO_CONDITIONS, Conditions, is_abstract
from diagrammar.prover.rewriting.matches import Pattern
from diagrammar.trusted.evaluation import needed


@dataclass(frozen=True, eq=False)
class Rule:
    """`left = right`. It is `assumed`, or else proved from the assumed rules in `premises`.

    It holds only at the parameters that meet its `conditions`.
    """

    name: str
    left: Wiring
    right: Wiring
    assumed: bool = True
    premises: tuple[Rule, ...] = ()
    conditions: Conditions = NO_CONDITIONS

    def sides(self, forwards: bool) -> tuple[Wiring, Wiring]:
        return (self.left, self.right) if forwards else (self.right, self.left)

    def pattern(self, forwards: bool) -> Pattern:
        return self._forwards if forwards else self._backwards

    @cached_property
    def hides_inputs(self) -> bool:
        """Whether each side ignores an input that the other reads, so neither shows a whole use."""
        ours, theirs = map(_ports_read, (self.left, self.right))
        return bool(ours - theirs and theirs - ours)

    @cached_property
    def _forwards(self) -> Pattern:
        return Pattern(self.left, self.right)

    @cached_property
    def _backwards(self) -> Pattern:
        return Pattern(self.right, self.left)


def _ports_read(side: Wiring) -> set[int]:
    read = {*side.outputs, *(wire for node in needed(side, side.outputs) for wire in node.inputs)}
    return {port for port, wire in enumerate(side.inputs) if wire in read}


def axioms_of(rules: Iterable[Rule]) -> tuple[Rule, ...]:
    """The assumed rules beneath these."""
    beneath = (axiom for rule in rules for axiom in ((rule,) if rule.assumed else rule.premises))
    return tuple(dict.fromkeys(beneath))


def is_factual(left: Wiring, right: Wiring) -> bool:
    """Whether bodies and declared spaces settle the equation, so that it cannot be assumed."""
    bodies = [node.box.body for side in (left, right) for node in needed(side, side.outputs)]
    if bodies:
        return all(body is not None for body in bodies)
    return not any(map(is_abstract, left.spaces_of(left.inputs)))
