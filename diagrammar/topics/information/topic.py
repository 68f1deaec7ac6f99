"""The built-ins about what a model's shape allows."""

from diagrammar.elaboration.catalogue import Builtin, Topic
from diagrammar.topics.lazy import lazy

TOPIC = Topic(
    builtins=[
        Builtin(
            "consistent",
            "consistent(CLAIM, …, tables = no) in MODEL",
            "Some distribution with the model's shape meets all the claims; "
            "`tables = yes` also keeps its tables.",
            lazy("information.consistent", "consistent"),
            basis=None,
        ),
        Builtin(
            "shape",
            "shape(MODEL)",
            "The model with its bodies forgotten: the same graph, kinds and spaces.",
            lazy("information.shapes", "shape"),
            basis=None,
        ),
        Builtin(
            "bounds",
            "bounds(EXPR) given CLAIM, … in MODEL",
            "The range of a sum of I, H and D that the model and the givens leave.",
            lazy("information.bounds", "bounds"),
        ),
        Builtin(
            "dpi",
            "dpi[div](MODEL, WIRE, …)",
            "A model's data-processing inequalities, between all its named wires or those listed.",
            lazy("information.dpi", "dpi"),
        ),
    ]
)
