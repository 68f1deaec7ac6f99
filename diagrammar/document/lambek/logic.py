r"""The meanings of an NLTK lexicon, such as `\P Q.all x.(P(x) -> Q(x))`, as lambda terms."""

from __future__ import annotations

import re
from collections.abc import Mapping

from diagrammar import limits
from diagrammar.errors import InputError, LimitError, Span
from diagrammar.lambek.terms import Abstraction, Constant, Lambda, Variable, apply

_TOKEN = re.compile(r"\w[\w']*|<[-=]>|[-=]>|[=!]=|\S")
# From loose to tight. A quantifier's scope takes in an equation, and a λ's does not.
_INFIX = (
    dict.fromkeys(("<->", "<=>", "iff"), "iff"),
    dict.fromkeys(("->", "=>", "implies"), "implies"),
    dict.fromkeys(("|", "or"), "or"),
    dict.fromkeys(("&", "^", "and"), "and"),
    {"=": "equals", "==": "equals", "!=": "differs"},
)
_QUANTIFIERS = {"all": "forall", "forall": "forall", "iota": "iota"} | dict.fromkeys(
    ("some", "exists", "exist"), "exists"
)


class Tokens:
    """The tokens of a span. `next` is "" at the end."""

    def __init__(self, span: Span, pattern: re.Pattern[str]) -> None:
        found = pattern.finditer(span.source.text, span.start, span.end)
        tokens = [Span(span.source, *token.span()) for token in found]
        if sum(token.text == "(" for token in tokens) > limits.NESTING:
            raise LimitError(f"the line passes the limit of {limits.NESTING} brackets", span)
        self._left = [Span(span.source, span.end, span.end), *reversed(tokens)]

    @property
    def next(self) -> str:
        return self._left[-1].text

    def take(self) -> Span:
        return self._left.pop()

    def accept(self, *texts: str) -> bool:
        return self.next in texts and bool(self.take())

    def expect(self, text: str) -> None:
        if not self.accept(text):
            raise self._unexpected(f"`{text}`" if text else "nothing more")

    def name(self, what: str) -> Span:
        if not re.match(r"\w", self.next):
            raise self._unexpected(what)
        return self.take()

    def _unexpected(self, what: str) -> InputError:
        found = f"`{self.next}`" if self.next else "the end"
        return InputError(f"expected {what}, but found {found}", self._left[-1])


def parse_term(span: Span) -> Lambda:
    tokens = Tokens(span, _TOKEN)
    term = _term(tokens, {}, 0)
    tokens.expect("")
    return term


def _term(tokens: Tokens, bound: Mapping[str, Variable], level: int) -> Lambda:
    if level == len(_INFIX):
        return _operand(tokens, bound)
    term = _term(tokens, bound, level + 1)
    while name := _INFIX[level].get(tokens.next):
        tokens.take()
        right = _term(tokens, bound, level + 1)
        if name == "differs":
            term = apply(Constant("not"), apply(Constant("equals"), term, right))
        else:
            term = apply(Constant(name), term, right)
    return term


def _operand(tokens: Tokens, bound: Mapping[str, Variable]) -> Lambda:
    if tokens.accept("-", "!", "not"):
        return apply(Constant("not"), _operand(tokens, bound))
    if tokens.next == "\\" or tokens.next in _QUANTIFIERS:
        return _binder(tokens, bound, _QUANTIFIERS.get(tokens.take().text))
    if tokens.accept("("):
        term = _term(tokens, bound, 0)
        tokens.expect(")")
    else:
        name = tokens.name("a term")
        term = bound.get(name.text) or Constant(name.text, None, name)
    while tokens.accept("("):
        term = apply(term, _term(tokens, bound, 0))
        while tokens.accept(","):
            term = apply(term, _term(tokens, bound, 0))
        tokens.expect(")")
    return term


def _binder(tokens: Tokens, bound: Mapping[str, Variable], quantifier: str | None) -> Lambda:
    variable = Variable()
    inner = {**bound, tokens.name("a variable").text: variable}
    if tokens.accept(".") or not re.match(r"\w", tokens.next):
        body = _term(tokens, inner, len(_INFIX) - bool(quantifier))
    else:
        body = _binder(tokens, inner, quantifier)
    function = Abstraction(variable, body)
    return apply(Constant(quantifier), function) if quantifier else function
