"""Data-processing inequalities: `I(a; c) <= I(a; b)` if `c` depends on `a` only through `b`.

These order the pairs of a model's wires. Those that follow from the others are left out.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise, permutations

from diagrammar.display import Display, Step, tex_text
from diagrammar.numbers.exact import Scalar
from diagrammar.numbers.operations import add
from diagrammar.numbers.text import display
from diagrammar.numbers.values import Undefined
from diagrammar.prover.information.explanation import Explanation
from diagrammar.prover.information.notation import Notation
from diagrammar.prover.information.problems import Problem
from diagrammar.prover.information.proofs import Effort, prove
from diagrammar.trusted.information.claims import Condition, Form, Information, Measure
from diagrammar.trusted.information.separation import Shape


@dataclass(frozen=True)
class Inequalities:
    """`values` has the measures that the model's tables fix."""

    problem: Problem
    notation: Notation
    conditions: Sequence[Condition]
    values: dict[Measure, Scalar]

    sort = "a list of inequalities"

    def display(self) -> Display:
        if not self.conditions:
            words = "the model's shape gives no data-processing inequality"
            return Display(words, tex_text(words))
        written = [self.notation.condition(condition) for condition in self.conditions]
        text = "\n".join(line.text for line in written)
        latex = r"\begin{array}{l}" + r" \\ ".join(line.latex for line in written) + r"\end{array}"
        if not self.values:
            return Display(text, latex)
        rows = [(w.text, *self._figures(c)) for w, c in zip(written, self.conditions, strict=True)]
        text = "\n".join(f"{row[0]}    ({row[1]} against {row[2]}, gap {row[3]})" for row in rows)
        return Display(text, latex, table=(("inequality", "left", "right", "gap"), *rows))

    def _figures(self, condition: Condition) -> list[str]:
        sides = [
            self.values.get(side.terms[0][1]) if side.terms else Fraction(0)
            for side in (condition.left, condition.right)
        ]
        left, right = sides
        try:
            sides.append(None if left is None or right is None else add([left, -right]))
        except Undefined:
            sides.append(None)
        return ["?" if x is None else display(x).text.rpartition("≈ ")[2] for x in sides]

    def explain(self) -> Iterator[Step]:
        for condition in self.conditions:
            claim = condition.difference * (1 if condition.right.terms else -1)
            if proof := prove(self.problem, claim, False, Effort.ORDER):
                yield from Explanation(proof, self.notation).steps(condition)


def data_processing(
    shape: Shape, names: Sequence[str], pairs: Mapping[frozenset[str], Information]
) -> Iterator[Condition]:
    import networkx as nx

    wires = {name: pairs[frozenset([name])].left for name in names}
    zero = {pair for pair, m in pairs.items() if shape.separated(m.left, m.right, m.given)}
    order: nx.DiGraph[frozenset[str]] = nx.DiGraph()
    order.add_nodes_from(pairs)
    for (b, c), a in ((ends, a) for ends in permutations(names, 2) for a in names):
        # That H(a) >= I(a; c) holds of any wires is no news, but its converse is.
        if a != b and shape.separated(wires[c], wires[a], wires[b]):
            order.add_edge(frozenset((a, b)), frozenset((a, c)))
    position = {pair: place for place, pair in enumerate(pairs)}
    for pair in sorted(zero, key=position.__getitem__):
        above = (other for other in nx.ancestors(order, pair) if other in zero)
        if not any(not nx.has_path(order, pair, o) or position[o] < position[pair] for o in above):
            yield Condition(Form.of(pairs[pair]), "==", Form())
    order.remove_nodes_from(zero)
    classes = nx.condensation(order)
    members = {c: sorted(classes.nodes[c]["members"], key=position.__getitem__) for c in classes}
    links = [(a, "==", b) for alike in members.values() for a, b in pairwise(alike)]
    links += [
        (members[a][0], ">=", members[b][0]) for a, b in nx.transitive_reduction(classes).edges
    ]
    for first, sign, second in sorted(
        links, key=lambda link: (position[link[0]], position[link[2]])
    ):
        yield Condition(Form.of(pairs[first]), sign, Form.of(pairs[second]))
