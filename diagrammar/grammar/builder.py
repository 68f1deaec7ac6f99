"""Builds the syntax tree as the parser reduces: one method for each rule of `diag.lark`."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

from diagrammar import limits
from diagrammar.errors import InputError, LimitError
from diagrammar.grammar import syntax as s
from diagrammar.grammar.spelling import is_name
from diagrammar.grammar.tokens import Token

Parts = list[Any]
Suffixes = list[tuple[Token, list[s.Expr]]]


def _name(token: Token) -> s.Name:
    word = token.word
    if token.kind == "STRING":
        return s.Name(token.source, token.start, token.end, word[1:-1].replace('""', '"'), True)
    if not word.isascii() and not is_name(word):
        odd = next((sign for sign in word if not is_name("x" + sign)), word[0])
        hint = "write powers with `^`" if odd in "²³⁻¹" else 'put any other name in "quotes"'
        raise InputError(f"{odd!r} (U+{ord(odd):04X}) cannot be part of a name", token, hint)
    return s.Name(token.source, token.start, token.end, word)


def _suffixes(written: Suffixes) -> dict[str, list[s.Expr]]:
    suffixes: dict[str, list[s.Expr]] = {}
    for keyword, items in written:
        if keyword.word in suffixes:
            raise InputError(f"`{keyword.word}` is written twice", keyword, "keep one")
        suffixes[keyword.word] = items
    return suffixes


def _single(items: list[s.Expr]) -> s.Expr:
    if len(items) == 1:
        return items[0]
    return s.Bracket(items[0].source, items[0].start, items[-1].end, "()", items)


class SyntaxBuilder:
    """A statement's `end` is left to the parser, which knows its last token."""

    def request(self, parts: Parts) -> s.Request:
        first, subject, suffixes = parts
        return s.Request(first.source, first.start, 0, _name(first), _suffixes(suffixes), subject)

    def declaration(self, parts: Parts) -> s.Declaration:
        first, names, _, left, _, right, _, body, suffixes = parts
        dom, cod = (left, right) if right else (None, left)
        suffixes = _suffixes(suffixes)
        return s.Declaration(first.source, first.start, 0, first, suffixes, names, dom, cod, body)

    def block(self, parts: Parts) -> s.Block:
        first, name, _, inputs, _, _, lines, _, suffixes = parts
        suffixes = _suffixes(suffixes)
        return s.Block(
            first.source, first.start, 0, first, suffixes, name, inputs or [], lines or []
        )

    def derivation(self, parts: Parts) -> s.Derivation:
        first, name, before, _, lines, _, after = parts
        suffixes = _suffixes(before + after)
        return s.Derivation(first.source, first.start, 0, _name(first), suffixes, name, lines or [])

    def keyword(self, parts: Parts) -> s.Name:
        words = " ".join(part.word for part in parts)
        return s.Name(parts[0].source, parts[0].start, parts[-1].end, words)

    def suffixes(self, parts: Parts) -> Suffixes:
        return parts

    def suffix(self, parts: Parts) -> tuple[Token, list[s.Expr]]:
        keyword, items = parts
        return keyword, items if isinstance(items, list) else [items]

    def input(self, parts: Parts) -> tuple[s.Name, s.Expr]:
        return parts[0], parts[2]

    def assignment(self, parts: Parts) -> s.Assignment:
        names, _, space, sign, value = parts
        return s.Assignment(sign.source, names[0].start, value.end, names, space, sign.word, value)

    def directive(self, parts: Parts) -> s.Directive:
        first, items = parts
        end = items[-1].end if items else first.end
        return s.Directive(first.source, first.start, end, first.word, items or [])

    def inference(self, parts: Parts) -> s.Inference:
        label, _, sequent, _, rule, premises = parts
        end = (premises[-1] if premises else rule).end
        return s.Inference(label.source, label.start, end, label, sequent, rule, premises)

    def rule(self, parts: Parts) -> s.Name:
        written = [part for part in parts if part]
        word = "".join(part.word for part in written)
        return s.Name(written[0].source, written[0].start, written[-1].end, word)

    def premises(self, parts: Parts) -> list[s.Name]:
        return [part for part in parts if isinstance(part, s.Name)]

    def sequent(self, parts: Parts) -> s.Sequent:
        antecedent, turnstile, succedent = parts
        start = (antecedent[0] if antecedent else turnstile).start
        return s.Sequent(turnstile.source, start, succedent.end, antecedent or [], succedent)

    def comparison(self, parts: Parts) -> s.Comparison:
        first = parts[0]
        node = s.Comparison(first.source, first.start, parts[-1].end, [first], [], [])
        for sign, operand in zip(parts[1::2], parts[2::2], strict=True):
            if sign.word == "by":
                node.reasons[-1] = operand
            else:
                node.operators.append(sign.word)
                node.operands.append(operand)
                node.reasons.append(None)
        return node

    def disjunction(self, parts: Parts) -> s.Connective:
        first, word = parts[:2]
        return s.Connective(first.source, first.start, parts[-1].end, word.word, parts[::2])

    conjunction = disjunction

    def complement(self, parts: Parts) -> s.Connective:
        word, operand = parts
        return s.Connective(word.source, word.start, operand.end, "not", [operand])

    def function(self, parts: Parts) -> s.Lambda:
        first, *parameters, _, body = parts
        names = [_name(token) for token in parameters if token.kind == "NAME"]
        return s.Lambda(first.source, first.start, body.end, names, body)

    def chain(self, parts: Parts) -> s.Chain:
        first, operators = parts[0], [sign.word for sign in parts[1::2]]
        return s.Chain(first.source, first.start, parts[-1].end, parts[::2], operators)

    sequence = sum = product = chain

    def negation(self, parts: Parts) -> s.Negation:
        sign, operand = parts
        return s.Negation(sign.source, sign.start, operand.end, operand)

    def name(self, parts: Parts) -> s.Name:
        return _name(parts[0])

    def number(self, parts: Parts) -> s.Number:
        token = parts[0]
        digits, _, exponent = token.word.lower().partition("e")
        if len(exponent) > 9 or len(digits) + abs(int(exponent or 0)) > limits.NUMBER_DIGITS:
            message = f"the number passes the limit of {limits.NUMBER_DIGITS:,} digits"
            raise LimitError(message, token)
        value = Fraction(int(token.word)) if token.word.isdigit() else Fraction(token.word)
        return s.Number(token.source, token.start, token.end, value, token.word)

    def bracket(self, parts: Parts) -> s.Expr:
        opener, items, closer = parts[0], parts[1] or [], parts[-1]
        brackets = opener.word + closer.word
        if brackets == "()" and len(items) == 1:
            inner: s.Expr = items[0]
            inner.start, inner.end = opener.start, closer.end
            return inner
        if brackets in ("(]", "[)") and len(items) != 2:
            hint = "only an interval, such as (0, 1], may mix them"
            raise InputError(f"`{closer.word}` does not match `{opener.word}`", closer, hint)
        return s.Bracket(opener.source, opener.start, closer.end, brackets, items)

    def braces(self, parts: Parts) -> s.Braces:
        opener, items, closer = parts
        return s.Braces(opener.source, opener.start, closer.end, items or [])

    def call(self, parts: Parts) -> s.Call:
        function, _, arguments, closer = parts
        return s.Call(closer.source, function.start, closer.end, function, arguments or [])

    def index(self, parts: Parts) -> s.Index:
        base, _, items, closer = parts
        return s.Index(base.source, base.start, closer.end, base, items)

    def attribute(self, parts: Parts) -> s.Attribute:
        base, _, name = parts
        return s.Attribute(base.source, base.start, name.end, base, _name(name))

    def versus(self, parts: Parts) -> list[s.Expr]:
        left, right = _single(parts[0]), _single(parts[2])
        return [s.Versus(left.source, left.start, right.end, left, right)]

    def sequent_arguments(self, parts: Parts) -> list[s.Expr]:
        return [self.sequent(parts[:3]), *(parts[-1] or [])]

    def side(self, parts: Parts) -> list[s.Expr]:
        subjects: list[s.Expr] = parts[0]
        conditions = parts[-1]
        if conditions is None:
            return subjects
        first = subjects[0]
        return [s.Conditional(first.source, first.start, conditions[-1].end, subjects, conditions)]

    def pair(self, parts: Parts) -> s.Pair:
        key, sign, value = parts
        return s.Pair(key.source, key.start, value.end, key, sign.word, value)

    def separated(self, parts: Parts) -> Parts:
        return parts[::2]

    def listed(self, parts: Parts) -> Parts:
        return parts

    def appended(self, parts: Parts) -> Parts:
        items: Parts = parts[0]
        items.append(parts[2])
        return items
