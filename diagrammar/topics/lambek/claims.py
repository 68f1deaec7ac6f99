"""Sequents and sentences as claims, and written derivations."""

from __future__ import annotations

import re
from dataclasses import replace

from diagrammar.elaboration.context import Context
from diagrammar.errors import InputError, Span, did_you_mean
from diagrammar.grammar import syntax
from diagrammar.lambek.analysis import Analysis, analysis_of
from diagrammar.lambek.derivations import Derivation, Line
from diagrammar.lambek.lexicon import UnknownWord
from diagrammar.lambek.proofs import Rule
from diagrammar.lambek.types import Type
from diagrammar.prover.sequents.decide import decide_sequent
from diagrammar.topics.lambek.grammar import calculus_of, grammar_of, type_of
from diagrammar.verdict import Truth, Verdict

_RULES = {rule.casefold(): rule for rule in Rule}


def decide(ctx: Context, node: syntax.Sequent) -> Verdict:
    analysis = analyse(ctx, node)
    verdict = decide_sequent(analysis)
    if verdict.truth is Truth.FALSE:
        ctx.remarks += analysis.provisos
        grammar = grammar_of(ctx)
        for part in node.antecedent:
            bare = part.name if isinstance(part, syntax.Name) and not part.quoted else ""
            if grammar.lexicon.has(bare) and bare not in {*grammar.atoms, *grammar.abbreviations}:
                note = f"without quotes `{bare}` is an atom, not the word"
                return replace(verdict, reason=f"{verdict.reason}; {note}")
    return verdict


def analyse(ctx: Context, node: syntax.Sequent) -> Analysis:
    """Only a polymorphic entry is searched for before the analysis is asked a question."""
    antecedent, goal = sides(ctx, node)
    try:
        words, edges = grammar_of(ctx).lexicon.edges(antecedent)
    except UnknownWord as error:
        error.at = _place_of(error.word, node)
        raise
    return analysis_of(words, edges, goal, calculus_of(ctx))


def sides(ctx: Context, node: syntax.Sequent) -> tuple[list[str | Type], Type]:
    antecedent = [
        _words(part) if _is_quoted(part) else type_of(ctx, part) for part in node.antecedent
    ]
    return antecedent, type_of(ctx, node.succedent)


def _is_quoted(node: syntax.Expr) -> bool:
    return isinstance(node, syntax.Name) and node.quoted


def _words(node: syntax.Expr) -> str:
    assert isinstance(node, syntax.Name)
    return node.name


def _place_of(word: str, node: syntax.Sequent) -> Span:
    for part in filter(_is_quoted, node.antecedent):
        if found := re.search(rf"(?<!\w){re.escape(word)}(?!\w)", part.text):
            return Span(part.source, part.start + found.start(), part.start + found.end())
    return node


def declare_derivation(ctx: Context, statement: syntax.Derivation) -> Verdict:
    from diagrammar.prover.sequents.written import check_derivation, verdict_of

    outcome = check_derivation(lines_in(ctx, statement), calculus_of(ctx), statement.name.name)
    if isinstance(outcome, Derivation):
        ctx.scope.define(statement.name, outcome)
    else:
        ctx.scope.failed[statement.name.name] = statement.lines[outcome.place]
    return verdict_of(outcome)


def lines_in(ctx: Context, statement: syntax.Derivation) -> list[Line]:
    labels: set[str] = set()
    for line in statement.lines:
        if line.label.name in labels:
            raise InputError(
                f"two lines are labelled `{line.label.name}`", line.label, "rename one"
            )
        labels.add(line.label.name)
    return [_line(ctx, line, labels) for line in statement.lines]


def _line(ctx: Context, line: syntax.Inference, labels: set[str]) -> Line:
    rule = _RULES.get(line.rule.name.casefold())
    if rule is None:
        hint = f"the rules are {' '.join(Rule)}"
        raise InputError(f"there is no rule `{line.rule.name}`", line.rule, hint)
    for cited in line.premises:
        if cited.name not in labels:
            hint = did_you_mean(cited.name, labels) or "cite earlier lines by their labels"
            raise InputError(f"there is no line `{cited.name}`", cited, hint)
    lexicon = grammar_of(ctx).lexicon
    for part in filter(_is_quoted, line.sequent.antecedent):
        if lexicon.has(_words(part).partition(" ")[0]):
            hint = "write the words' types, as `show proof(SENTENCE |- TYPE)` does"
            raise InputError("a derivation is about types, not words", part, hint)
    antecedent = tuple(type_of(ctx, part) for part in line.sequent.antecedent)
    cites = tuple(cited.name for cited in line.premises)
    return Line(line.label.name, antecedent, type_of(ctx, line.sequent.succedent), rule, cites)
