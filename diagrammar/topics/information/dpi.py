"""`dpi(m)`: `I(a; c) <= I(a; b)` wherever `c` depends on `a` only through `b`.

These order the pairs of a model's wires. Those that follow from the others are left out.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations_with_replacement, pairwise, permutations
from typing import TYPE_CHECKING

from diagrammar.display import Display, Step, tex_text
from diagrammar.elaboration.arguments import split_arguments
from diagrammar.elaboration.context import Context
from diagrammar.errors import InputError, LimitError, NoValue
from diagrammar.grammar import syntax
from diagrammar.numbers.exact import Scalar
from diagrammar.numbers.operations import add
from diagrammar.numbers.text import display
from diagrammar.numbers.values import Undefined, is_constant
from diagrammar.prover.information.explanation import Explanation
from diagrammar.prover.information.notation import LONG_NUMBER, Notation
from diagrammar.prover.information.problems import Problem
from diagrammar.prover.information.proofs import Effort, prove
from diagrammar.topics.information import arguments
from diagrammar.topics.information.reading import Reader
from diagrammar.trusted.information.claims import Condition, Form, Information, Measure
from diagrammar.trusted.information.separation import Shape

if TYPE_CHECKING:
    import networkx as nx

MOST_WIRES = 32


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


def dpi(ctx: Context, call: syntax.Call) -> Inequalities:
    (subject, *chosen), _ = split_arguments(call, 1, None)
    inner = Context(ctx.scope, {"in": [subject]})
    inner.locals, inner.conditions = ctx.locals, ctx.conditions
    model = inner.model
    arguments.wires_of(model, chosen)
    listed = [arguments.wire_name(item) for item in chosen] or model.names
    names = [
        *{model.names[name]: name for name in reversed([*listed]) if model.names[name]}.values()
    ]
    names.reverse()
    if not names:
        raise InputError("this diagram has no named wires", subject, "write it as a block")
    if len(names) > MOST_WIRES:
        message = f"`dpi` lists the inequalities of at most {MOST_WIRES} wires, not {len(names):,}"
        raise LimitError(message, call, "name the wires of interest: `dpi(m, x, y, z)`")
    calls = {pair: _call(call, *pair) for pair in combinations_with_replacement(names, 2)}
    reader = Reader(inner, calls.values())
    problem, notation = reader.finish([])
    pairs = {frozenset(pair): reader.measures[made] for pair, made in calls.items()}
    conditions = [*_conditions(problem.shape, names, pairs)]  # type: ignore[arg-type]
    values: dict[Measure, Scalar] = {}
    used = {measure for condition in conditions for _, measure in condition.difference.terms}
    for made, measure in reader.measures.items():
        with suppress(NoValue, InputError):
            value = inner.scalar(made) if measure in used else None
            if value is not None and (is_constant(value) or len(str(value)) <= LONG_NUMBER):
                values[measure] = value
    return Inequalities(problem, notation, conditions, values)


def _call(call: syntax.Call, first: str, second: str) -> syntax.Call:
    """`I(first; second)`, with the divergence that `call` has."""
    place = call.source, call.start, call.end
    function: syntax.Expr = syntax.Name(*place, "I")
    if isinstance(call.function, syntax.Index):
        function = syntax.Index(*place, function, call.function.items)
    sides: list[syntax.Expr] = [syntax.Name(*place, first), syntax.Name(*place, second)]
    return syntax.Call(*place, function, [syntax.Chain(*place, sides, [";"])])


def _conditions(
    shape: Shape, names: Sequence[str], pairs: dict[frozenset[str], Information]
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
