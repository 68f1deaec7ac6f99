"""What was measured, as text, as JSON and as claims."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby

from diagrammar.semantics.measured.estimators import Layer
from diagrammar.semantics.measured.head import Token
from diagrammar.semantics.measured.quantities import Metric, Quantity
from diagrammar.tables import aligned
from diagrammar.teaching.measurement.claims import claims

Rows = list[list[str]]


@dataclass(frozen=True, repr=False)
class Findings:
    """`counts` is the number of contexts with each value of the property."""

    model: str
    counts: Mapping[str, int]
    figures: tuple[Quantity, ...]
    layers: tuple[Layer, ...]
    tokens: tuple[Token, ...]
    notes: tuple[str, ...]

    @property
    def metrics(self) -> dict[str, float]:
        return {figure.name: figure.value for figure in self.figures}

    def __getitem__(self, name: str) -> Quantity:
        return {figure.name: figure for figure in self.figures}[name]

    @property
    def summary(self) -> str:
        counts = ", ".join(f"{count:,} {value}" for value, count in self.counts.items())
        return f"{self.model} on {sum(self.counts.values()):,} contexts ({counts})"

    def tables(self) -> dict[Metric, Rows]:
        """For each metric, a header and then a row for each formula."""
        names = list(dict.fromkeys(figure.divergence.name for figure in self.figures))
        result = {}
        for metric, figures in groupby(self.figures, lambda figure: figure.metric):
            rows: dict[str, list[Quantity]] = {}
            for figure in figures:
                rows.setdefault(figure.formula, []).append(figure)
            result[metric] = [["", *names, "status"]] + [
                [formula, *(q.text for q in row), row[0].status + ", trivial" * row[0].trivial]
                for formula, row in rows.items()
            ]
        return result

    def layer_table(self) -> Rows:
        shown = ("I(S;H) held out", "I(H_t;H_t+1) held out")
        rows = [["layer", "states"]]
        if probed := self.layers[-1].quantities:
            rows[0] += ["p", *(q.name for q in probed if q.name in shown)]
        for index, layer in enumerate(self.layers):
            rows.append([str(index), str(layer.states)])
            if probed:
                rows[-1] += [f"{layer.p_value:.3f}"]
                rows[-1] += [q.text for q in layer.quantities if q.name in shown]
        return rows

    def __repr__(self) -> str:
        parts = [f"{self.summary}\nIn bits, except for tv. Brackets hold 95% intervals."]
        parts += [f"{metric}\n{_indented(rows)}" for metric, rows in self.tables().items()]
        parts.append(f"by layer\n{_indented(self.layer_table())}")
        if self.tokens:
            carriers = [[repr(t.text), f"{t.bits:.4f}", t.favours] for t in self.tokens[:6]]
            parts.append(f"tokens that carry I(S;W)\n{_indented(carriers)}")
        notes = (textwrap.fill(f"- {note}", 100, subsequent_indent="  ") for note in self.notes)
        return "\n\n".join([*parts, "\n".join(notes)])

    def to_json(self) -> dict[str, object]:
        """JSON has no infinity, so an infinite value is null."""
        return {
            "model": self.model,
            "contexts": sum(self.counts.values()),
            "counts": dict(self.counts),
            "metrics": {name: _finite(value) for name, value in self.metrics.items()},
            "figures": [_record(figure) for figure in self.figures],
            "layers": [
                {
                    "layer": index,
                    "states": layer.states,
                    "p_value": layer.p_value,
                    "figures": [_record(figure) for figure in layer.quantities],
                }
                for index, layer in enumerate(self.layers)
            ],
            "tokens": [
                {"token": t.text, "bits": t.bits, "probabilities": t.probabilities}
                for t in self.tokens
            ],
            "notes": list(self.notes),
        }

    def diag(self) -> str:
        """The figures as a `.diag` file of `consistent` claims."""
        return claims(self.metrics)


def _finite(value: float) -> float | None:
    return value if math.isfinite(value) else None


def _record(figure: Quantity) -> dict[str, object]:
    return {
        "name": figure.name,
        "metric": str(figure.metric),
        "divergence": figure.divergence.name,
        "value": _finite(figure.value),
        "text": figure.text,
        "status": str(figure.status),
        "interval": figure.interval and list(figure.interval),
        "trivial": figure.trivial,
    }


def _indented(rows: Rows) -> str:
    return textwrap.indent("\n".join(aligned(rows)), "  ")
