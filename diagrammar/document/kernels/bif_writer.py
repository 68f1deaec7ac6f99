"""Writes a finite model as BIF. A box with several outputs is split by the chain rule."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction

from diagrammar.diagrams.boxes import Box, Kind
from diagrammar.diagrams.printing import wire_names
from diagrammar.diagrams.wiring import Node, Wiring, WiringBuilder
from diagrammar.errors import InputError
from diagrammar.semantics.finite.inference import conditional
from diagrammar.semantics.finite.interventions import Alias, own_names, wire_key
from diagrammar.semantics.finite.network import table_of
from diagrammar.semantics.finite.parameters import numerical
from diagrammar.semantics.finite.table import Table, finite, points, size
from diagrammar.semantics.scalars.values import decimal_text

DIGITS = 17

_PLAIN = re.compile(r'[^\s,;|(){}"]+')


def bif_text(wiring: Wiring, name: str) -> str:
    """Every wire becomes a variable. An entry is rounded only if it needs more than 17 digits."""
    if wiring.inputs:
        hint = "feed it a state: `p ; model`"
        raise InputError("a Bayesian network has no inputs, but the model has", hint=hint)
    wiring = numerical(_with_relays(wiring))
    names = [_name(name) for name in wire_names(wiring)]
    lines = [f"network {name if name.isidentifier() else 'model'} {{", "}"]
    spaces = finite(wiring.spaces)
    for wire in dict.fromkeys([*sum(wiring.names.values(), ()), *range(len(spaces))]):
        values = ", ".join(map(_name, spaces[wire].values))
        kind = f"  type discrete [ {len(spaces[wire].values)} ] {{ {values} }};"
        lines += [f"variable {names[wire]} {{", kind, "}"]
    for node in wiring.nodes:
        for wire, parents, table in _families(node):
            given = " | " * bool(parents) + ", ".join(names[parent] for parent in parents)
            lines += [f"probability ( {names[wire]}{given} ) {{", *_rows(table), "}"]
    return "\n".join(lines) + "\n"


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
                        spaces, spaces, [{x: 1} for x in range(size(spaces))]
                    )
                    source = builder.add(Box(name, spaces, spaces, Kind.FUNCTION, table), source)
                (here[wire_key(wire)],) = source
        return tuple([here[wire_key(wire)] for wire in wires])

    for box, read, written in wiring.nodes:
        here.update(zip(written, builder.add(box, moved(read)), strict=True))
    names = {name: moved(wires) for name, wires in wiring.names.items()}
    return builder.finish(moved(wiring.outputs), names)


def _name(text: str) -> str:
    if '"' in text or "\n" in text:
        raise InputError(f"BIF cannot hold the name `{text}`", hint="remove its quotation marks")
    return text if _PLAIN.fullmatch(text) and "//" not in text and "/*" not in text else f'"{text}"'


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


def _rows(table: Table) -> Iterator[str]:
    for row, point in enumerate(points(table.dom)):
        # The rows that are arbitrary here are never reached.
        even = [Fraction(1, table.width)] * table.width
        entries = table.row(row) if table.denominators[row] else even
        label = f"({', '.join(map(_name, point))})" if point else "table"
        yield f"  {label} {', '.join(decimal_text(entry, DIGITS) for entry in entries)};"
