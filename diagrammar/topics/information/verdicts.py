"""Proofs, conflicts and distributions as verdicts."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from diagrammar.basis import Basis
from diagrammar.diagrams.wiring import Wiring
from diagrammar.display import Step
from diagrammar.errors import InputError
from diagrammar.prover.information.explanation import Explanation, broken_law
from diagrammar.prover.information.notation import Notation
from diagrammar.prover.information.problems import COMPUTED
from diagrammar.prover.information.proofs import Proved
from diagrammar.topics.information.reading import Reader
from diagrammar.trusted.information.claims import NONE, Condition
from diagrammar.verdict import Truth, Verdict, unconverted

if TYPE_CHECKING:
    from diagrammar.prover.information.witnesses import Witness


@dataclass(frozen=True)
class Evidence:
    """`found` is the proofs or the distribution. A figure of `wiring` should mark `wires`."""

    found: object
    wiring: Wiring | None
    wires: tuple[int, ...]


def _evidence(reader: Reader, found: object) -> Evidence:
    if not reader.on_model:
        return Evidence(found, None, ())
    model = reader.ctx.model
    wires = NONE.union(*(measure.wires for measure in reader.measures.values()))
    return Evidence(found, model, tuple(w for w in sorted(wires) if w < len(model.spaces)))


def proved(
    reader: Reader, notation: Notation, proofs: Sequence[tuple[Condition, Proved]]
) -> Verdict:
    parts = [(claim, Explanation(proof, notation)) for claim, proof in proofs]
    for claim, explanation in [*parts]:
        converse = claim._replace(left=claim.right, right=claim.left)
        # An identity proves both directions at once.
        if {claim, converse} <= {other for other, _ in parts} and explanation.is_identity:
            parts = [part for part in parts if part[0] not in (claim, converse)]
            parts.append((claim._replace(operator="=="), explanation))
    return unconverted(
        Truth.TRUE,
        "; ".join(dict.fromkeys(explanation.summary for _, explanation in parts)),
        Basis.CERTIFICATE,
        lambda: [step for claim, explanation in parts for step in explanation.steps(claim)],
        _evidence(reader, tuple(proof for _, proof in proofs)),
    )


def witnessed(reader: Reader, notation: Notation, witness: Witness, truth: Truth) -> Verdict:
    from diagrammar.prover.information import source

    head = "a counterexample" if truth is Truth.FALSE else "a distribution"
    values = source.values_text(witness, notation)
    return unconverted(
        truth,
        f"{head} has {values}" if values else f"the comparison is {truth}",
        Basis.COUNTEREXAMPLE if truth is Truth.FALSE else Basis.CERTIFICATE,
        lambda: source.steps(witness, notation),
        _evidence(reader, witness),
    )


def cannot_hold(reader: Reader, figures: Sequence[int]) -> str:
    *others, last = [f"`{reader.figures[figure].text}`" for figure in figures] or ["this"]
    listed = f"{', '.join(others)} and {last}" if others else last
    return f"{listed} cannot {'all ' * (len(others) > 1)}{'both ' * (len(others) == 1)}hold"


def conflicting(reader: Reader, notation: Notation, conflict: Proved) -> Verdict:
    """The figures that conflict, and the inequality that they break."""
    law, proof = broken_law(conflict)
    reason = cannot_hold(reader, conflict.figures)
    if law.difference.terms:
        reason += f", since {notation.condition(law).text}"

    def steps() -> Iterator[Step]:
        if law.difference.terms:
            yield from Explanation(proof, notation).steps(law)
        for premise in conflict.problem.premises:
            if premise.figure in conflict.figures:
                yield notation.step(notation.condition(premise), "reported", [premise.difference])

    return unconverted(Truth.FALSE, reason, Basis.CERTIFICATE, steps, _evidence(reader, conflict))


def impossible(reader: Reader, notation: Notation, conflict: Proved) -> InputError:
    """A claim that is made of no distribution is an error, as one given impossible evidence is."""
    at = next((reader.figures[figure] for figure in conflict.figures), None)
    message = f"nothing meets the `given` claims: {conflicting(reader, notation, conflict).reason}"
    hint = "`consistent(…)` tests figures"
    if any(premise.figure == COMPUTED for premise in conflict.problem.premises):
        hint = "the model's tables count here; write `in shape(MODEL)` to forget them"
    return InputError(message, at, hint)
