"""The wrong conclusions that a measurement invites, each named where it applies."""

from __future__ import annotations

import math
from collections.abc import Iterator

from diagrammar.semantics.measured.estimators import Estimates
from diagrammar.semantics.measured.probes import CANDIDATES, FEWEST_GROUPS, SIGNIFICANCE
from diagrammar.semantics.measured.quantities import Status
from diagrammar.semantics.measured.samples import COMPARED_VALUES


def cautions(estimates: Estimates) -> Iterator[str]:
    labels = estimates.labels
    found = {quantity.name: quantity for quantity in estimates.quantities}
    count, last = len(labels.codes), estimates.layers[-1]
    yield f"Exact means exact for these {count:,} equally likely contexts, not for the language."
    if repeated := count - int(labels.repeats.max()) - 1:
        yield (
            f"{repeated:,} of the rows repeat another's context or hidden state, exactly or "
            "nearly. Repeats stay together in every fold, shuffle and interval."
        )
    if found["I(S;H)"].trivial:
        largest = (
            "I(S;H) = H(S) and the representation divergence is as large as it can be"
            if math.isclose(found["I(S;H)"].value, found["H(S)"].value)
            else "I(S;H) and the representation divergence are as large as the repeats allow"
        )
        yield (
            f"The hidden states differ ({last.states:,} distinct among {count:,} contexts), so "
            f"{largest}. These values and the gap are trivial: an untrained model has the same "
            "I(S;H). Read the held-out figures instead."
        )
    if (step := found.get("I(H_t;H_t+1)")) and step.trivial:
        cause = (
            "no two hidden states had the same successor. Unless undrawn successors coincide, "
            "I(H_t;H_t+1) is its upper bound"
            if step.status is Status.UPPER_BOUND
            else "few hidden states had the same successor. So I(H_t;H_t+1) is near its upper bound"
        )
        yield (
            f"One next token was drawn for each context, and {cause} H(H_t), which is trivial too. "
            f"Its held-out figure picks the successor from at most {CANDIDATES} candidates, so it "
            f"cannot pass log {CANDIDATES}."
        )
    if last.p_value is None:
        yield f"There are no held-out figures: they need at least {FEWEST_GROUPS} groups."
    else:
        yield (
            "A held-out figure is what one linear probe recovers. A low one does not show that the "
            "information is absent, and a high one does not show that the model uses it. Figures "
            f"about S are 0 unless they beat shuffled labels at p ≤ {SIGNIFICANCE}"
            + ", corrected for the number of layers" * (len(estimates.layers) > 1)
            + "."
        )
        if labels.groups.max() == labels.repeats.max():
            yield "No contexts share a group. Put each minimal pair in one, or it may be split."
        if "I(S;W)" in found and found["I(S;H) held out"].value < found["I(S;W)"].value:
            yield (
                "The held-out I(S;H) is below I(S;W). That breaks no law: data processing orders "
                "true values, not a lower bound and a value, nor the probes of two layers."
            )
    if "I(S;W)" in found:
        yield (
            f"With shuffled labels I(S;W) is still {found['I(S;W) shuffled'].value:.3f} bits, "
            "because a finite set of contexts differs in more than S."
        )
    else:
        yield "The figures about W need `logits`, `probabilities` or `head` among the arrays."
    if step is None:
        yield "I(H_t;H_t+1) needs `next_hidden` among the arrays."
    if len(labels.values) > COMPARED_VALUES:
        yield f"Divergences are given between the {COMPARED_VALUES} commonest values only."
