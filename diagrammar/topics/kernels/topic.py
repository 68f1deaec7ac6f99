"""The built-ins of finite kernels, and the importer of Bayesian networks."""

from __future__ import annotations

from diagrammar.elaboration.catalogue import Builtin, Importer, Topic
from diagrammar.topics.lazy import lazy

_CONDITIONING = {
    "invert(k, prior)": "The Bayesian inverse. Its rows for impossible evidence are arbitrary.",
    "disintegrate(joint, n)": "The kernel from a state's first n wires, or first, to its others.",
    "normalise(t)": "A partial kernel with each row divided by its sum.",
    "stationary(k)": "The one distribution p with `p ; k == p`; an error if there are several.",
    "do(model, x = 1)": "The model with a wire cut from its causes, and set to a value or a state.",
    "condition(model, x = 1)": "The model with more observations.",
}

TOPIC = Topic(
    builtins=[
        Builtin(
            "P",
            "P(x = 1 | y = 0, do(z = 1)) in MODEL",
            "A probability in a model. With wires that have no value, their conditional table.",
            lazy("kernels.queries", "probability"),
        ),
        *(
            Builtin(
                name := signature.split("(")[0], signature, doc, lazy("kernels.conditioning", name)
            )
            for signature, doc in _CONDITIONING.items()
        ),
        Builtin(
            "replace",
            "replace(model, P(x = yes | y = no) = a)",
            "The model with a new entry in a table, or with `P(x | y = no) = {…}` a new row.",
            lazy("kernels.sensitivity", "replace"),
        ),
    ],
    importers=[
        Importer(".bif", "A Bayesian network, as a model.", lazy("kernels.networks", "import_bif")),
    ],
)
