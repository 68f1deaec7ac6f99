"""`bounds(EXPR)`: the least and greatest values that a model and the givens leave."""

from __future__ import annotations

from diagrammar.elaboration.arguments import positional
from diagrammar.elaboration.context import Context
from diagrammar.errors import InputError
from diagrammar.grammar import syntax
from diagrammar.prover.information import bounds as ranges
from diagrammar.topics.information import forms
from diagrammar.topics.information.reading import Reader


def bounds(ctx: Context, call: syntax.Call) -> ranges.Range:
    (node,) = positional(call, 1)
    reader = Reader(ctx, [node])
    form = forms.form(reader, node)
    question = reader.question(forms.premises(reader, ctx.given))
    if question.stand_ins:
        raise InputError("`bounds` needs sums of `I`, `H` and `D` with rational weights", node)
    return ranges.bounds(question, form)
