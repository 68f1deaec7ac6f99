"""Pearl's `do`: a wire is cut from the box that wrote it, and is fed a constant or an input."""

from __future__ import annotations

from collections.abc import Mapping

from diagrammar.diagrams.boxes import Box
from diagrammar.diagrams.wiring import Wiring, WiringBuilder


def intervene(wiring: Wiring, sources: Mapping[int, Box | None]) -> Wiring:
    """Each of these wires comes from its state or, for None, from a new input after the others."""
    opened = [w for w, state in sources.items() if state is None and w not in wiring.inputs]
    inputs = [*wiring.inputs, *opened]
    builder = WiringBuilder(wiring.spaces_of(inputs))
    here = dict(zip(inputs, builder.inputs, strict=True))
    for wire, state in sources.items():
        if state is not None:
            (here[wire],) = builder.add(state, ())
    for box, read, written in wiring.nodes:
        if not written or not all(wire in sources for wire in written):
            outputs = builder.add(box, tuple([here[wire] for wire in read]))
            for wire, output in zip(written, outputs, strict=True):
                here.setdefault(wire, output)
    names = {name: tuple([here[wire] for wire in wires]) for name, wires in wiring.names.items()}
    return builder.finish([here[wire] for wire in wiring.outputs], names)
