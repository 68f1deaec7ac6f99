"""The forms of expression, which every other topic's statements are made of."""

from __future__ import annotations

from diagrammar.elaboration.catalogue import Form, Topic
from diagrammar.topics.diagrams.spaces import spaces_of
from diagrammar.topics.expressions.evaluation import evaluate

TOPIC = Topic(forms=[Form("expression", evaluate), Form("spaces", spaces_of)])
