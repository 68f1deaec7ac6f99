"""The built-ins that ask about a model or a kernel, on finite wires and on real ones."""

from __future__ import annotations

from diagrammar.basis import Basis
from diagrammar.elaboration.catalogue import Builtin, Form, Topic
from diagrammar.topics.lazy import lazy


def _builtins(module: str, docs: dict[str, str], basis: Basis | None = None) -> list[Builtin]:
    """With no `basis`, each reports the oracle of the semantics that answered it."""
    return [
        Builtin(name := form.partition("(")[0], form, doc, lazy(f"queries.{module}", name), basis)
        for form, doc in docs.items()
    ]


_CONDITIONALS = {
    "invert(k, prior)": "The Bayesian inverse. Its rows for impossible evidence are arbitrary.",
    "disintegrate(joint, n)": "The kernel from a state's first n wires, or first, to its others.",
    "normalise(t)": "A partial kernel with each row divided by its sum.",
    "stationary(k)": "The one distribution p with `p ; k == p`; an error if there are several.",
}
_SURGERY = {
    "do(model, x = 1)": "The model with a wire cut from its causes, and set to a value or a state.",
    "condition(model, x = 1)": "The model with more observations.",
}
_MOMENTS = {
    "mean(x | …)": "The mean of a formula in a model's wires, or of a state or a distribution.",
    "variance(x | …)": "The variance of a number, with the arguments of `mean`.",
    "covariance(x, y | …)": "The covariance of two numbers, or the covariance matrix of a vector.",
}

ON_KERNELS = [
    Builtin(
        "P",
        "P(x = 1 | y = 0, do(z = 1)) in MODEL",
        "A probability in a model. With wires that have no value, their conditional table.",
        lazy("queries.probabilities", "probability"),
        basis=None,
    ),
    *_builtins("conditioning", _CONDITIONALS),
    *_builtins("conditioning", _SURGERY, Basis.EXACT_ARITHMETIC),
    Builtin(
        "replace",
        "replace(model, P(x = yes | y = no) = a)",
        "The model with a new entry in a table, or with `P(x | y = no) = {…}` a new row.",
        lazy("queries.sensitivity", "replace"),
    ),
]

TOPIC = Topic(
    builtins=[*ON_KERNELS, *_builtins("moments", _MOMENTS)],
    forms=[
        Form("observe", lazy("queries.events", "observe")),
        Form("power", lazy("queries.operations", "power")),
    ],
)
