"""The statements and built-ins of conceptual spaces and of narratives."""

from __future__ import annotations

from diagrammar.elaboration.catalogue import Builtin, Form, Keyword, Topic
from diagrammar.topics.lazy import lazy

_BUILTINS = {
    "sentences": {
        'region("WORDS" |- TYPE, NUMBER)': "The concept or relation that a phrase means.",
    },
    "queries": {
        "hull(A, B, …)": "The least convex region that holds these concepts and points.",
        "meet(A, B, …)": "The intersection of concepts, or of relations.",
        "empty(A)": "The claim that a region has no point.",
        "contains(A, POINT)": "The claim that a point lies in a region.",
        "volume(A)": "The volume of a region. A whole simplex has volume 1.",
    },
    "locations": {
        "locate(PROTOTYPES, BELIEF)": "The mean of the prototypes under a belief, or under each.",
        "overlay(A, B, …)": "Concepts, prototypes and located beliefs in one figure, for `draw`.",
    },
    "beliefs": {
        "filter(TEXT, NOUN, N)": "A noun after sentence N, or after each, given the text so far.",
        "smooth(TEXT, NOUN, N)": "A noun after sentence N, or after each, given the whole text.",
        "possible(TEXT)": "The claim that a text has positive probability.",
    },
}

_KEYWORDS = {
    "declarations": {
        "domain NAME = [0, 1] | cube(r, g, b) | simplex(a, b) | {x: [0, 2], y: [1, 5]}": (
            "A domain of a conceptual space, with named coordinates."
        ),
        "concept NAME : SPACE = {r >= 0.3, taste: hull(…), …}": "A convex region.",
        "relation NAME : X -> Y = fun x y. {x.taste == y.taste, …}": "A convex relation.",
    },
    "locations": {
        "prototypes NAME : X -> SPACE = {VALUE -> POINT, …}": (
            "A point of a conceptual space for each value of a finite space."
        ),
    },
    "texts": {
        "noun NAME : SPACE [= STATE]": "A wire that lasts through a text, and its prior.",
        'text NAME = "A sentence. Another."': "Sentences as a circuit, and a state-space model.",
    },
}

# A region records the oracles that computed it, and a meet adds none.
_OWN_ORACLES = ("hull", "meet")


def _builtin(module: str, signature: str, doc: str) -> Builtin:
    name = signature.split("(")[0]
    entry = Builtin(name, signature, doc, lazy(f"concepts.{module}", name))
    return entry._replace(basis=None) if name in _OWN_ORACLES else entry


TOPIC = Topic(
    builtins=[
        _builtin(module, signature, doc)
        for module, entries in _BUILTINS.items()
        for signature, doc in entries.items()
    ],
    forms=[Form("region", lazy("concepts.sentences", "region"))],
    keywords=[
        Keyword(
            name := signature.split()[0],
            signature,
            doc,
            lazy(f"concepts.{module}", f"declare_{name}"),
            suffixes=("in",) if name == "text" else (),
        )
        for module, entries in _KEYWORDS.items()
        for signature, doc in entries.items()
    ],
)
