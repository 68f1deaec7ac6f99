"""A sequent is true with a replayed proof, and false when a complete search finds none."""

from __future__ import annotations

from collections.abc import Iterator

from diagrammar.basis import Basis
from diagrammar.display import Step
from diagrammar.lambek.analysis import Analysis
from diagrammar.lambek.derivations import steps_of
from diagrammar.lambek.readings import Reading
from diagrammar.limits import OutOfWork
from diagrammar.trusted.sequents import replay
from diagrammar.verdict import Truth, Verdict, unconverted, unknown


def decide_sequent(analysis: Analysis) -> Verdict:
    lattice, calculus = analysis.lattice, analysis.calculus
    try:
        reading = analysis.witness
    except OutOfWork as stop:
        return unknown(f"{stop}; fewer words, fewer entries or types of lower order would help")
    if reading is None:
        from diagrammar.lambek.diagnosis import why_not

        reasons = why_not(lattice, calculus)
        reason = f"there is no proof in {calculus}" + ": " * bool(reasons) + "; ".join(reasons)
        searched = Step(f"No choice of entries and axiom links makes a proof in {calculus}.")
        return unconverted(Truth.FALSE, reason, Basis.EXHAUSTED_SEARCH, lambda: [searched])
    replay(reading.proof, lattice, calculus)
    reason = f"it is derivable in {calculus}"
    return unconverted(
        Truth.TRUE, reason, Basis.CERTIFICATE, lambda: _explained(reading), reading.proof
    )


def _explained(reading: Reading) -> Iterator[Step]:
    for word, type_ in zip(reading.words, reading.types, strict=True):
        if word:
            yield Step(f"{word} : {type_}", reason="lexicon")
    yield from steps_of(reading.proof)
