"""A text as a circuit: a straight wire for each noun, and a box beside each sentence."""

from __future__ import annotations

from diagrammar.render import labels
from diagrammar.render.figure import Figure
from diagrammar.render.options import Options
from diagrammar.render.scene import (
    ACCENT,
    INK,
    MARKED,
    OUTLINED,
    PALETTE,
    PAPER,
    SOLID,
    Item,
    Scene,
    Style,
    centred,
    fitted,
    polygon,
    polyline,
    rectangle,
)
from diagrammar.semantics.narrative.circuits import Circuit

_PITCH, _HEIGHT, _REACH = 25.0, 15.0, 12.0


def text_figure(circuit: Circuit, impossible_at: int | None, options: Options) -> Figure:
    """It runs down the page, as the text does. A wire that a box does not touch passes over it."""

    def layout() -> Scene:
        names = {noun: labels.text(name) for name, noun in circuit.nouns.items()}
        lanes, right = {}, 0.0
        for noun, label in names.items():
            half = max(label.width / 2, _REACH) + 5
            lanes[noun], right = right + half, right + 2 * half
        colours = {
            noun: PALETTE[number % len(PALETTE)] if options.colour else INK
            for number, noun in enumerate(names)
        }
        wires: list[Item] = []
        marks: list[Item] = []
        bottom, started = (len(circuit.updates) + 0.8) * _PITCH, set()
        for number, update in enumerate(circuit.updates, 1):
            y, top = number * _PITCH, number * _PITCH - _HEIGHT / 2
            for noun in update.writes:
                if noun not in started:
                    started.add(noun)
                    x, start = lanes[noun], 0.2 * _PITCH if noun.prior else y
                    wires.append(polyline([(x, start), (x, bottom)], Style(colours[noun]), "wire"))
                    wires.append(centred(names[noun], x, bottom + 8, colour=colours[noun]))
                    if noun.prior:
                        wires.append(polygon([(x - 7, start), (x + 7, start), (x, start - 9)]))
            touched = [lanes[noun] for noun in update.writes]
            left, end = min(touched) - _REACH, max(touched) + _REACH
            style = Style(ACCENT, MARKED) if number == impossible_at else OUTLINED
            marks.append(rectangle(left, top, end - left, _HEIGHT, style))
            if not all(node.box.kind.total for node in update.wiring.nodes):
                marks.append(polygon([(end - 4.5, top), (end, top), (end, top + 4.5)], SOLID))
            marks.append(centred(labels.text(str(number)).scaled(0.85), min(touched), y))
            for noun in names if len(touched) > 1 else ():
                if noun in started and noun not in update.writes and left < lanes[noun] < end:
                    ends = [(lanes[noun], top - 2), (lanes[noun], top + _HEIGHT + 2)]
                    marks += (
                        polyline(ends, Style(PAPER, None, 5)),
                        polyline(ends, Style(colours[noun])),
                    )
            words = labels.text(circuit.sentences[number - 1])
            marks.append(centred(words, right + 8, y, align=0))
            if number == impossible_at:
                note = labels.text("impossible").scaled(0.85)
                marks.append(centred(note, right + 16 + words.width, y, 0, ACCENT))
        return fitted(wires + marks)

    count, nouns = len(circuit.sentences), ", ".join([*circuit.nouns][:20])
    description = f"Text circuit: {count:,} sentences on the wires {nouns}"
    return Figure(layout, description, options)
