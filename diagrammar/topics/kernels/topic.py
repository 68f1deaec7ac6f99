"""The importer of Bayesian networks."""

from __future__ import annotations

from diagrammar.elaboration.catalogue import Importer, Topic
from diagrammar.topics.lazy import lazy

TOPIC = Topic(
    importers=[
        Importer(".bif", "A Bayesian network, as a model.", lazy("kernels.networks", "import_bif")),
    ],
)
