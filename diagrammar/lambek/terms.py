"""Lambda terms with pairs: the Curry-Howard terms of proofs, and the meanings of words."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from diagrammar.display import Display
from diagrammar.errors import Span
from diagrammar.lambek.types import Type
from diagrammar.verdict import Verdict


class Lambda:
    """A term. It may be thousands of levels deep, and `str` is the same for terms equal up to α."""

    sort = "a lambda term"

    @property
    def key(self) -> tuple[object, ...]:
        """The same for terms that are equal up to α and whose constants have the same values."""
        return str(self), *(id(part.value) for part in subterms(self) if isinstance(part, Constant))

    def display(self) -> Display:
        from diagrammar.lambek.formulas import latex, text

        return Display(text(self), latex(self))

    def compare(self, ctx: object, left: object, operator: str, right: object) -> Verdict:
        from diagrammar.lambek.conversion import compare

        return compare(left, operator, right)

    def __str__(self) -> str:
        from diagrammar.lambek.formulas import text

        return text(self)

    def __repr__(self) -> str:
        return f"<term {self}>"


@dataclass(frozen=True, eq=False, repr=False)
class Variable(Lambda):
    """Two variables are the same only if they are one object. Those of a proof have types."""

    type: Type | None = None


@dataclass(frozen=True, eq=False, repr=False)
class Word(Lambda):
    """The meaning, left open, of a reading's entry number `index`."""

    name: str
    index: int


@dataclass(frozen=True, eq=False, repr=False)
class Constant(Lambda):
    """A free name in a word's meaning. `value` is what the file declares it to be, if anything."""

    name: str
    value: object | None = None
    at: Span | None = None


@dataclass(frozen=True, eq=False, repr=False)
class Application(Lambda):
    function: Lambda
    argument: Lambda


@dataclass(frozen=True, eq=False, repr=False)
class Abstraction(Lambda):
    variable: Variable
    body: Lambda


@dataclass(frozen=True, eq=False, repr=False)
class Pair(Lambda):
    left: Lambda
    right: Lambda


@dataclass(frozen=True, eq=False, repr=False)
class Unpair(Lambda):
    """`let (left, right) = pair in body`."""

    left: Variable
    right: Variable
    pair: Lambda
    body: Lambda


def apply(function: Lambda, *arguments: Lambda) -> Lambda:
    for argument in arguments:
        function = Application(function, argument)
    return function


def abstract(variables: list[Variable], body: Lambda) -> Lambda:
    for variable in reversed(variables):
        body = Abstraction(variable, body)
    return body


def binders(term: Lambda) -> tuple[list[Variable], Lambda]:
    """The variables of its leading λs, and the body under them."""
    variables = []
    while isinstance(term, Abstraction):
        variables.append(term.variable)
        term = term.body
    return variables, term


def spine(term: Lambda) -> tuple[Lambda, list[Lambda]]:
    """A head that is no application, and its arguments."""
    arguments = []
    while isinstance(term, Application):
        arguments.append(term.argument)
        term = term.function
    return term, arguments[::-1]


def subterms(whole: Lambda) -> Iterator[Lambda]:
    pending = [whole]
    while pending:
        term = pending.pop()
        yield term
        pending += children(term)


def children(term: Lambda) -> list[Lambda]:
    return [part for part in vars(term).values() if isinstance(part, Lambda)]
