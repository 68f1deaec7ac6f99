"""The four metrics of one step of a language model, from its activations."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from diagrammar.semantics.measured.divergences import Divergence
from diagrammar.semantics.measured.head import Token, measure_head
from diagrammar.semantics.measured.probes import FEWEST_GROUPS, Probe
from diagrammar.semantics.measured.quantities import Metric, Quantity
from diagrammar.semantics.measured.samples import Activations, Labels, Progress
from diagrammar.semantics.measured.states import property_quantities, states_of, step_quantities


@dataclass(frozen=True)
class Layer:
    """`states` counts the distinct vectors. Without a probe, there are no held-out quantities."""

    states: int
    quantities: tuple[Quantity, ...] = ()
    p_value: float | None = None


@dataclass(frozen=True)
class Estimates:
    quantities: tuple[Quantity, ...]
    layers: tuple[Layer, ...]
    tokens: tuple[Token, ...]


def estimate(
    activations: Activations,
    labels: Labels,
    divergences: Sequence[Divergence],
    seed: int,
    progress: Progress,
) -> Estimates:
    for_head, for_step, for_probe = np.random.default_rng(seed).spawn(3)
    states = states_of(activations.layers[-1])
    found = list(property_quantities(states, labels, divergences))
    tokens: list[Token] = []
    if activations.head is not None:
        of_head, tokens = measure_head(
            activations.head, states, labels, divergences, for_head, progress
        )
        found += of_head
        found += list(_gaps(found))
    if activations.successors is not None:
        found += step_quantities(states, states_of(activations.successors), divergences, for_step)

    probe = None
    if labels.groups.max() + 1 >= FEWEST_GROUPS:
        probe = Probe(labels, activations.successors, divergences, for_probe)
    layers = []
    for index in progress(range(len(activations.layers)), "Probing layers"):
        vectors = activations.layers[index]
        count = int(states_of(vectors).max()) + 1
        layers.append(Layer(count, *probe(vectors)) if probe else Layer(count))
    found += layers[-1].quantities
    found.sort(key=lambda quantity: list(Metric).index(quantity.metric))
    return Estimates(tuple(found), tuple(layers), tuple(tokens))


def _gaps(found: Sequence[Quantity]) -> Iterator[Quantity]:
    """I(S; H) − I(S; W), which under KL is I(S; H | W)."""
    in_token = {q.divergence: q.value for q in found if q.formula == "I(S;W)"}
    for q in found:
        if q.formula == "I(S;H)":
            gap = max(0.0, q.value - in_token[q.divergence])
            yield Quantity(Metric.PROPERTY, "gap", q.divergence, gap, trivial=q.trivial)
