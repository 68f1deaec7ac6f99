"""A distribution for people to read: tables as a `.diag` file that checks, or layers in words."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from diagrammar.diagrams.boxes import Box, Constant, Observation
from diagrammar.diagrams.printing import block_text, wire_names
from diagrammar.diagrams.spaces import FiniteSpace, Space
from diagrammar.display import Step
from diagrammar.grammar.spelling import spell
from diagrammar.prover.equations.source import declarations
from diagrammar.prover.information.layers import bias
from diagrammar.prover.information.notation import Notation, Written, joined, number, operator
from diagrammar.prover.information.problems import DEFINED
from diagrammar.prover.information.witnesses import Witness, wirings_of
from diagrammar.prover.trusted.evaluation import Interpretation
from diagrammar.prover.trusted.information.claims import Condition, Form, Measure
from diagrammar.prover.trusted.information.layers import Layer
from diagrammar.prover.trusted.information.witness import divergence_at, scalar_at
from diagrammar.semantics.scalars.values import display, source_text

TABLE_ROWS = 2_000


def steps(witness: Witness, notation: Notation) -> Iterator[Step]:
    if isinstance(witness.source, Interpretation):
        yield from map(Step, source_lines(witness, witness.source))
    else:
        yield from _layers(witness.source, notation)
    for measure, value in witness.values.items():
        shown = number(value) if isinstance(value, Fraction) else display(value)
        written = joined(
            [notation.measure(measure), Written(shown.text, shown.latex)], operator("==")
        )
        # As a comment, so that the steps together are still a file.
        yield notation.step(written._replace(text=f"# {written.text}"), "", [Form.of(measure)])


def source_lines(witness: Witness, tables: Interpretation) -> Iterator[str]:
    """A whole file, in which every line passes and no kernel is abstract."""
    model, *sides = dict.fromkeys(wirings_of(witness.problem))
    boxes = [*dict.fromkeys(node.box for wiring in (model, *sides) for node in wiring.nodes)]
    ends = [wiring.spaces[wire] for wiring in sides for wire in wiring.inputs]
    spaces = [*dict.fromkeys(ends + [space for box in boxes for space in box.dom + box.cod])]
    for space in spaces:
        if isinstance(space, FiniteSpace):
            yield f"space {spell(space.name)} = {{{', '.join(map(spell, space.values))}}}"
    yield from _tables(tables, spaces, boxes)
    for divergence in dict.fromkeys(measure.divergence for measure in witness.values):
        if f := divergence_at(divergence, tables.point).generator:
            formula = f"fun {f.variable.name}. {source_text(f.formula)}"
            yield f"divergence {spell(divergence.name)} = {formula}"
    taken = {*(box.name for box in boxes), *map(str, (*spaces, *tables.point))}
    names = (name for n in range(len(taken) + len(sides) + 1) if (name := f"d{n + 1}") not in taken)
    diagrams = dict(zip(sides, names, strict=False))
    suffix = ""
    if model.nodes:
        name = next(names) if "model" in taken else "model"
        model = replace(model, names={n: (w,) for w, n in enumerate(wire_names(model))})
        suffix = f" in {name}"
        lines = f"diagram {name} {block_text(model)}".splitlines()
        yield from (line for line in lines if line.strip() != "return")
    for side, name in diagrams.items():
        yield from f"diagram {name} {block_text(side)}".splitlines()
    notation = Notation(model, {m: m for m in witness.values}, diagrams=diagrams, exactly=True)
    for symbol, measure in witness.problem.stand_ins.items():
        yield f"let {symbol.name} = {notation.measure(_at(measure, tables)).text}{suffix}"

    def at_point(form: Form) -> Form:
        terms = tuple((c, _at(measure, tables)) for c, measure in form.terms)
        return Form(terms, scalar_at(form.constant, tables.point))

    for premise in witness.problem.premises:
        left, sign, right, figure = premise
        if figure != DEFINED and not witness.problem.is_restriction(premise):
            shown = notation.condition(Condition(at_point(left), sign, at_point(right)))
            yield f"check {shown.text}{suffix}"


def _at(measure: Measure, tables: Interpretation) -> Measure:
    return replace(measure, divergence=divergence_at(measure.divergence, tables.point))


def _tables(tables: Interpretation, spaces: Sequence[Space], boxes: Sequence[Box]) -> list[str]:
    """Kernels that have a body are written out too, as the tables that they are at this point."""
    listed, written, omitted = [], dict(tables.tables), []
    for box in boxes:
        if box.body is None:
            listed.append(box)
        elif not isinstance(box.body, Constant | Observation):
            rows = [*zip(range(TABLE_ROWS + 1), tables.values(box.dom), strict=False)]
            if len(rows) > TABLE_ROWS:
                omitted.append(f"# `{box.name}` is as it was declared.")
                continue
            listed.append(replace(box, body=None))
            written[listed[-1]] = {
                inputs: {out: weight for out, weight in tables.row(box, inputs).items() if weight}
                for _, inputs in rows
            }
    return declarations(replace(tables, tables=written), spaces, listed) + omitted


def _layers(layers: Sequence[Layer], notation: Notation) -> Iterator[Step]:
    yield Step("Each wire holds its values from these independent layers, and nothing else.")
    nodes = notation.model.nodes
    for layer in layers:
        bits = [f"u{place}" for place in range(1, len(layer.origins))]
        whole, part = divmod(layer.coins, 1)
        coins = [_fair(int(whole))] * (whole > 0)
        coins += [f"a coin with heads ≈ {bias(part):.6g}"] * (part > 0)
        amount = f"exactly {number(layer.coins).text} bits ({' and '.join(coins) or 'a constant'})"
        drawn = [f"`{nodes[layer.origins[0]].box.name}` draws c, with {amount}"]
        drawn += [
            f"`{nodes[origin].box.name}` draws {bit}, {_fair(layer.times)}"
            for bit, origin in zip(bits, layer.origins[1:], strict=True)
        ]
        held = [
            f"{notation.wire(wire)} = "
            + " xor ".join(bit for place, bit in enumerate(["c", *bits]) if mask >> place & 1)
            for wire, mask in sorted(layer.masks.items())
            if mask
        ]
        yield Step(f"{'; '.join(drawn)}; {', '.join(held[:20])}{', …' * (len(held) > 20)}")


def _fair(count: int) -> str:
    return f"{count} fair bits" if count > 1 else "a fair bit"


def values_text(witness: Witness, notation: Notation, most: int = 4) -> str:
    """The parameters and the first few measures, for a one-line reason."""
    parts = [f"{symbol.name} = {source_text(value)}" for symbol, value in witness.point.items()]
    for measure, value in [*witness.values.items()][:most]:
        decimals = display(value).text.partition(" ≈ ")[2]
        shown = f"≈ {decimals}" if decimals else f"= {number(value).text}"
        parts.append(f"{notation.measure(measure).text} {shown}")
    return ", ".join(parts) + ", …" * (len(witness.values) > most)
