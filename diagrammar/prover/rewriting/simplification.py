"""Rewriting with directed rules until none applies. Every step is replayed."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from diagrammar.diagrams.normal_form import trimmed
from diagrammar.errors import CertificateError
from diagrammar.prover.rewriting.matches import Host, contexts
from diagrammar.prover.rewriting.rules import Rule
from diagrammar.prover.rewriting.steps import Move, matching_budget, replay

REWRITES = 255

Directed = tuple[Rule, bool]
"""A rule, and whether it is used from left to right."""


class Reduction(NamedTuple):
    rule: Rule
    move: Move
    result: Host


def rewrite_once(host: Host, rule: Rule, forwards: bool, *, linear: bool) -> Reduction | None:
    """At the first match."""
    pattern = rule.pattern(forwards)
    for context in contexts(pattern, host, matching_budget(host), linear=linear):
        result = Host(trimmed(context.fill(pattern.new)))
        move = replay(host, result, rule, forwards, context)
        if move is None:
            raise CertificateError("a rewrite does not give its own result")
        return Reduction(rule, move, result)
    return None


def simplify(host: Host, rules: Sequence[Directed], *, linear: bool) -> list[Reduction]:
    """Uses each rule in turn for as long as it applies, and goes round again, up to a limit."""
    trail: list[Reduction] = []
    done = -1
    while done < len(trail) < REWRITES:
        done = len(trail)
        for rule, forwards in rules:
            while len(trail) < REWRITES and (
                reduction := rewrite_once(host, rule, forwards, linear=linear)
            ):
                trail.append(reduction)
                host = reduction.result
    return trail
