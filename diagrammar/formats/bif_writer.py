"""Writes a finite model as BIF. A box with several outputs is split by the chain rule."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import product

from diagrammar.diagrams.boxes import Box, Kind
from diagrammar.diagrams.printing import wire_names
from diagrammar.diagrams.wiring import Node, Wiring, WiringBuilder
from diagrammar.errors import InputError
from diagrammar.formats.bif_names import value_names, variable_names
from diagrammar.numbers.decimals import decimal_text
from diagrammar.semantics.finite.inference import conditional
from diagrammar.semantics.finite.interventions import Alias, own_names, wire_key
from diagrammar.semantics.finite.network import table_of
from diagrammar.semantics.finite.parameters import numerical
from diagrammar.semantics.finite.table import Table, finite, size

DIGITS = 17

_PADDING = "never"


def bif_text(wiring: Wiring, name: str, report: Callable[[str], None] = lambda _: None) -> str:
    """Every wire becomes a variable. An entry is rounded only if it needs more than 17 digits.

    `report` is told of each change that was made so that other tools can read the file.
    """
    if wiring.inputs:
        hint = "feed it a state: `p ; model`"
        raise InputError("a Bayesian network has no inputs, but the model has", hint=hint)
    wiring = numerical(_with_relays(wiring))
    families = [family for node in wiring.nodes for family in _families(node)]
    spaces, own_wire_names = finite(wiring.spaces), wire_names(wiring)
    names = variable_names(own_wire_names)
    (title,) = variable_names([name if name.isidentifier() else "model"])
    lines = [f"network {title} {{", "}"]
    values: dict[int, list[str]] = {}
    for wire in dict.fromkeys([*sum(wiring.names.values(), ()), *range(len(spaces))]):
        own = own_wire_names[wire]
        if names[wire] != own:
            report(f"the variable `{own}` is written as `{names[wire]}`")
        values[wire] = _values(own, spaces[wire].values, report)
        kind = f"  type discrete [ {len(values[wire])} ] {{ {', '.join(values[wire])} }};"
        lines += [f"variable {names[wire]} {{", kind, "}"]
    for wire, parents, table in families:
        given = " | " * bool(parents) + ", ".join(names[parent] for parent in parents)
        rows = _rows(table, [values[parent] for parent in parents])
        lines += [f"probability ( {names[wire]}{given} ) {{", *rows, "}"]
    return "\n".join(lines) + "\n"


def _values(variable: str, own: Sequence[str], report: Callable[[str], None]) -> list[str]:
    """pyAgrum refuses a variable with one value, so that gains a second."""
    written = value_names([*own, _PADDING] if len(own) == 1 else own)
    for old, new in zip(own, written, strict=False):
        if old != new:
            report(f"the value `{old}` of `{variable}` is written as `{new}`")
    if len(own) == 1:
        report(f"`{variable}` gains a second value, `{written[1]}`, with probability 0")
    return written


def _with_relays(wiring: Wiring) -> Wiring:
    """A finite model in which each named alias is a wire of its own, written by an identity."""
    name_of, builder = own_names(wiring), WiringBuilder(wiring.spaces_of(wiring.inputs))
    here = dict(zip(wiring.inputs, builder.inputs, strict=True))

    def moved(wires: Sequence[int]) -> tuple[int, ...]:
        for wire in wires:
            if isinstance(wire, Alias) and wire_key(wire) not in here:
                source = moved([wire.of])
                if name := name_of(wire):
                    spaces = finite(wiring.spaces_of([wire]))
                    table = Table.from_entries(
                        spaces, spaces, [{x: Fraction(1)} for x in range(size(spaces))]
                    )
                    source = builder.add(Box(name, spaces, spaces, Kind.FUNCTION, table), source)
                (here[wire_key(wire)],) = source
        return tuple([here[wire_key(wire)] for wire in wires])

    for box, read, written in wiring.nodes:
        here.update(zip(written, builder.add(box, moved(read)), strict=True))
    names = {name: moved(wires) for name, wires in wiring.names.items()}
    return builder.finish(moved(wiring.outputs), names)


def _families(node: Node) -> Iterator[tuple[int, list[int], Table]]:
    box, inputs, outputs = node
    if not box.kind.total:
        hint = "export the model without it, and give the evidence to the other tool"
        raise InputError(f"BIF cannot hold `{box.name}`, which can fail", hint=hint)
    if table_of(box).arbitrary:
        hint = "its evidence has probability 0; choose the row with `replace`"
        raise InputError(f"`{box.name}` has an arbitrary row", hint=hint)
    parents = list(dict.fromkeys(inputs))
    builder = WiringBuilder(tuple(box.dom[inputs.index(wire)] for wire in parents))
    drawn = builder.add(box, tuple(parents.index(wire) for wire in inputs))
    alone = builder.finish(drawn)
    for port, wire in enumerate(outputs):
        table = conditional(alone, alone.inputs + drawn[:port], [drawn[port]])
        yield wire, [*parents, *outputs[:port]], table


def _rows(table: Table, parents: Sequence[Sequence[str]]) -> Iterator[str]:
    """`parents` has each parent's values as written. A padding value repeats the other's row."""
    sizes = [len(space.values) for space in table.dom]
    for point in product(*map(enumerate, parents)):
        row = 0
        for (position, _), count in zip(point, sizes, strict=True):
            row = row * count + position % count
        # The rows that are arbitrary here are never reached.
        even = [Fraction(1, table.width)] * table.width
        entries = table.row(row) if table.denominators[row] else even
        numbers = [decimal_text(x, DIGITS) for x in entries if isinstance(x, Fraction)]
        assert len(numbers) == table.width, "the model's entries were made numerical"
        numbers += ["0"] * (table.width == 1)
        label = f"({', '.join(value for _, value in point)})" if point else "table"
        yield f"  {label} {', '.join(numbers)};"
