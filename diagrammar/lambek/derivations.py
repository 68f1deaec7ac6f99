"""A proof as numbered lines, which is how a `derivation` block writes it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from diagrammar.display import Display, Pictured, Step, tex_text
from diagrammar.grammar.spelling import spell
from diagrammar.lambek.proofs import Line, Proof
from diagrammar.lambek.types import Calculus


def lines_of(proof: Proof) -> list[Line]:
    labels: dict[Proof, str] = {}
    lines = []
    for number, step in enumerate(proof.steps(), 1):
        labels[step] = str(number)
        premises = tuple(labels[premise] for premise in step.premises)
        lines.append(Line(labels[step], step.antecedent, step.succedent, step.rule, premises))
    return lines


def steps_of(proof: Proof) -> Iterator[Step]:
    for line in lines_of(proof):
        left = r",\; ".join(part.latex for part in line.antecedent)
        latex = rf"{line.label}.\quad " + rf"{left} \vdash {line.succedent.latex}".lstrip()
        yield Step(f"{line.label}: {line.sequent}", latex, line.reason)


@dataclass(frozen=True, eq=False)
class Derivation(Pictured):
    """Its `str` is a `derivation` block that checks."""

    proof: Proof
    calculus: Calculus = Calculus.L
    name: str = "proof"

    sort = "a derivation"

    def __str__(self) -> str:
        lines = lines_of(self.proof)
        claims = [f"{line.label}: {line.sequent}" for line in lines]
        width = min(max(map(len, claims)), 60)
        body = "".join(
            f"  {claim:{width}}  by {line.reason}\n"
            for claim, line in zip(claims, lines, strict=True)
        )
        suffix = "" if self.calculus is Calculus.L else f" in {self.calculus}"
        return f"derivation {spell(self.name)}{suffix} {{\n{body}}}"

    def display(self) -> Display:
        rows = [f"{step.latex} & {tex_text(step.reason)}" for step in steps_of(self.proof)]
        return Display(str(self), r"\begin{array}{ll}" + r" \\ ".join(rows) + r"\end{array}")
