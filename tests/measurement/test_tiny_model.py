"""The exact example against the estimators: two ways to the same figures."""

from pathlib import Path

import numpy as np
import pytest

import diagrammar

EXAMPLE = Path(__file__).parents[2] / "examples" / "tiny-language-model.diag"


def test_the_closed_forms_are_what_measure_finds():
    document, temperature = diagrammar.load(EXAMPLE), 0.75
    scores = np.array([1, 1, 0, -1, -1, -1, 0, 1])
    arrays = {"hidden": scores, "logits": np.c_[scores / temperature, 0 * scores]}
    metrics = diagrammar.measure(arrays, list("sssspppp")).metrics
    for name, expression in {
        "H(W|H)": "H(W | H) in step",
        "I(H;W)": "I(H; W) in step",
        "gap": "I(S; H) - I(S; W) in step",
        "D(W|s || W|p)": "D(one ; write ; gen || many ; write ; gen)",
    }.items():
        formula = document.evaluate(expression)
        (parameter,) = formula.free_symbols
        assert float(formula.subs(parameter, temperature)) == pytest.approx(metrics[name])
