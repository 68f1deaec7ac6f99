"""The built-ins on texts: filtering, smoothing, and whether a text is possible."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING

from diagrammar.diagrams.boxes import Kind
from diagrammar.diagrams.spaces import Spaces
from diagrammar.diagrams.terms import Term
from diagrammar.display import Display, Pictured, Step
from diagrammar.document.arguments import positional, split_arguments
from diagrammar.document.claims import constraints
from diagrammar.document.concepts.tables import number, shown_positions, tabulated
from diagrammar.document.concepts.texts import Text
from diagrammar.document.context import Context
from diagrammar.document.kernels.operations import boxed
from diagrammar.document.values import wrong_sort
from diagrammar.errors import InputError, did_you_mean
from diagrammar.grammar import syntax
from diagrammar.semantics.finite.printing import SHOWN_COLUMNS, point_text
from diagrammar.semantics.finite.table import Table, finite, points
from diagrammar.semantics.narrative.circuits import Noun
from diagrammar.verdict import Basis, Truth, Verdict

if TYPE_CHECKING:
    from diagrammar.render.figure import Figure
    from diagrammar.render.options import Options


@dataclass(frozen=True, eq=False)
class Beliefs(Pictured):
    """A belief after each sentence. Sentence 0 is the prior."""

    sentences: Sequence[str]
    spaces: Spaces
    tables: Mapping[int, Table]

    sort = "a belief for each sentence"

    @property
    def _values(self) -> list[str]:
        return [point_text(point) for point in points(finite(self.spaces))]

    def display(self) -> Display:
        listed, values = [*self.tables.items()], self._values
        columns, more = (
            range(min(len(values), SHOWN_COLUMNS)),
            ["…"] * (len(values) > SHOWN_COLUMNS),
        )

        def row(sentence: int, table: Table) -> list[str]:
            words = self.sentences[sentence - 1] if sentence else "(the prior)"
            return [str(sentence), words, *(number(table.entry(0, at)) for at in columns), *more]

        rows = [None if at is None else row(*listed[at]) for at in shown_positions(len(listed))]
        return tabulated(["", "sentence", *values[:SHOWN_COLUMNS], *more], rows)

    def figure(self, options: Options) -> Figure:
        from diagrammar.render.plots import Series, line_plot

        options.view_of("a belief over time", "auto")
        tables = self.tables.values()
        if len(self._values) > SHOWN_COLUMNS or any(table.ring for table in tables):
            raise InputError(f"a plot needs numbers, for at most {SHOWN_COLUMNS} values")
        series = [
            Series([*self.tables], [t.numerators[at] / t.denominators[0] for t in tables], value)
            for at, value in enumerate(self._values)
        ]
        return line_plot(series, "after sentence", "probability", options=options)

    def __repr__(self) -> str:
        return self.display().text


def filter(ctx: Context, call: syntax.Call) -> Beliefs | Term:
    return _beliefs(ctx, call, smoothed=False)


def smooth(ctx: Context, call: syntax.Call) -> Beliefs | Term:
    return _beliefs(ctx, call, smoothed=True)


def _beliefs(ctx: Context, call: syntax.Call, smoothed: bool) -> Beliefs | Term:
    first, second, *moment = split_arguments(call, 2, 3)[0]
    text = _text(ctx, first)
    nouns, length = _nouns(text, second), len(text.sentences)
    sentence = ctx.whole_number(moment[0]) if moment else length
    if sentence > length:
        raise InputError(f"there is no sentence {sentence:,}", moment[0], f"the last is {length:,}")
    if reason := text.impossibility(length if smoothed else sentence):
        raise InputError(reason, call, "there is no belief given evidence of probability 0")
    if moment:
        table = text.model.belief(nouns, sentence, smoothed)
        if table is None:
            message = f"`{second.text}` has no state yet after sentence {sentence:,}"
            raise InputError(message, moment[0], "ask about a later one, or give it a prior")
        return boxed(ctx, call.text, table, Kind.KERNEL)
    found = ((at, text.model.belief(nouns, at, smoothed)) for at in range(length + 1))
    tables = {at: table for at, table in found if table is not None}
    return Beliefs(text.circuit.sentences, tables[length].cod, tables)


def _text(ctx: Context, node: syntax.Expr) -> Text:
    text = ctx.evaluate(node)
    if not isinstance(text, Text):
        raise wrong_sort(node, text, "a text", "declare one with `text`")
    return text


def _nouns(text: Text, node: syntax.Expr) -> tuple[Noun, ...]:
    known, nouns = text.circuit.nouns, []
    for item in node.items if isinstance(node, syntax.Bracket) and node.items else [node]:
        name = item.name if isinstance(item, syntax.Name) else item.text
        if name not in known:
            hint = did_you_mean(name, known) or f"its nouns are {', '.join([*known][:10])}"
            raise InputError(f"the text has no noun `{name[:60]}`", item, hint)
        nouns.append(known[name])
    return tuple(nouns)


def possible(ctx: Context, call: syntax.Call) -> Verdict:
    text = _text(ctx, positional(call, 1)[0])
    length = len(text.sentences)
    chance = text.probability(length)
    if not isinstance(chance, Fraction) or ctx.nonzero or ctx.suffixes.get("given"):
        from diagrammar.prover.numbers.compare import compare

        given = [*constraints(ctx)]
        verdict = compare(chance, ">", Fraction(0), nonzero=ctx.nonzero, given=given)
        if chance != 0 or verdict.truth is not Truth.FALSE:
            return verdict

    def steps() -> list[Step]:
        count = text.model.impossible_at or length
        return [
            Step("…")
            if at is None
            else Step(text.sentences[at].words, reason=_so_far(text, at + 1))
            for at in shown_positions(count)
        ]

    reason = text.impossibility(length) or f"its probability is {number(chance)}"
    return Verdict(Truth.TRUE if chance else Truth.FALSE, reason, Basis.EXACT_ARITHMETIC, steps)


def _so_far(text: Text, sentences: int) -> str:
    return f"probability so far {number(text.probability(sentences))}"
