"""Evaluates a reading's term, call by value, and so normalises it.

`Interpreter` knows functions and pairs. A semantics says what words and constants are.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from diagrammar.errors import InputError
from diagrammar.lambek.lattice import Entry
from diagrammar.lambek.search import Deep, unwind
from diagrammar.lambek.structure import sentence_order, uncurried
from diagrammar.lambek.terms import (
    Abstraction,
    Application,
    Constant,
    Lambda,
    Pair,
    Unpair,
    Variable,
    Word,
    abstract,
    apply,
    binders,
)
from diagrammar.lambek.types import Atom
from diagrammar.limits import Budget

EVALUATION_STEPS = 300_000


@dataclass(frozen=True, eq=False, slots=True)
class Binding:
    """One binding of a variable. Binding it again, even to the same value, makes another."""

    value: object


Environment: TypeAlias = Mapping[Variable, Binding]


class Closure(NamedTuple):
    function: Abstraction
    environment: Environment


class Both(NamedTuple):
    left: object
    right: object


def denotation(entry: Entry, meaning: Lambda) -> Lambda:
    """A meaning as a term that takes the entry's arguments in the order of application.

    A bare name takes them in sentence order. A polymorphic entry's meaning is for the instances
    whose arguments it binds, and is lifted pointwise to those with more, after Partee and Rooth.
    """
    scheme = entry.scheme or entry
    slashes, result = uncurried(scheme.type)
    arguments = [Variable() for _ in slashes]
    if isinstance(meaning, Constant):
        meaning = abstract(
            arguments, apply(meaning, *[arguments[n] for n in sentence_order(slashes)])
        )
    if not isinstance(result, Atom) or result.name not in dict(scheme.variables):
        return meaning
    taken = max(len(slashes), len(binders(normalised(meaning))[0]))
    points = [Variable() for _ in uncurried(entry.type)[0][taken:]]
    if not points or not scheme.lifts:
        return meaning
    passed = [
        apply(argument, *points) if slash.argument is result else argument
        for argument, slash in zip(arguments, slashes, strict=True)
    ]
    return abstract(arguments + points, apply(meaning, *passed))


class Interpreter(ABC):
    def __init__(self) -> None:
        self.budget = Budget(EVALUATION_STEPS, "evaluating the meaning")
        self.words: dict[int, object] = {}

    @abstractmethod
    def constant(self, name: Constant) -> object: ...

    @abstractmethod
    def call(self, function: object, argument: object) -> object:
        """Apply a value that is no `Closure`."""

    @abstractmethod
    def split(self, pair: object, left: Variable) -> Both:
        """Take apart a value that is no `Both`."""

    def apply(self, function: object, argument: object) -> Deep[object]:
        if not isinstance(function, Closure):
            return self.call(function, argument)
        term, environment = function
        self.budget.spend(len(environment) // 50)
        return (yield self.evaluate(term.body, {**environment, term.variable: Binding(argument)}))

    def evaluate(self, term: Lambda, environment: Environment) -> Deep[object]:
        self.budget.spend()
        match term:
            case Variable():
                return environment[term].value
            case Application():
                function = yield self.evaluate(term.function, environment)
                argument = yield self.evaluate(term.argument, environment)
                return (yield self.apply(function, argument))
            case Abstraction():
                return Closure(term, environment)
            case Word():
                return self.words.get(term.index, _Stuck(term))
            case Pair():
                left = yield self.evaluate(term.left, environment)
                return Both(left, (yield self.evaluate(term.right, environment)))
            case Unpair():
                pair = yield self.evaluate(term.pair, environment)
                left, right = pair if isinstance(pair, Both) else self.split(pair, term.left)
                parts = {term.left: Binding(left), term.right: Binding(right)}
                return (yield self.evaluate(term.body, {**environment, **parts}))
        assert isinstance(term, Constant)
        return self.constant(term)


def formula(term: Lambda, words: Sequence[Word], entries: Sequence[Entry]) -> Lambda:
    """A reading's term with the lexicon's meanings put in for its words, β-normal."""
    meanings = [
        denotation(entry, entry.meaning or Constant(word.name))
        if entry.words
        else Constant(word.name)
        for word, entry in zip(words, entries, strict=True)
    ]
    return normalised(term, meanings)


def normalised(term: Lambda, meanings: Sequence[Lambda] = ()) -> Lambda:
    """With no meanings, words stay open. An unknown pair is split by `first` and `second`."""
    normaliser = _Normaliser()
    for index, meaning in enumerate(meanings):
        normaliser.words[index] = unwind(normaliser.evaluate(meaning, {}))
    return unwind(normaliser.read_back(unwind(normaliser.evaluate(term, {}))))


class _Stuck(NamedTuple):
    """A constant or a variable, or such a thing applied to a value."""

    head: Lambda | _Stuck
    argument: object = None


class _Normaliser(Interpreter):
    def constant(self, name: Constant) -> object:
        return _Stuck(name)

    def call(self, function: object, argument: object) -> object:
        if not isinstance(function, _Stuck):
            raise InputError("a meaning applies a pair as if it were a function")
        return _Stuck(function, argument)

    def split(self, pair: object, left: Variable) -> Both:
        return Both(*(_Stuck(_Stuck(Constant(name)), pair) for name in ("first", "second")))

    def read_back(self, value: object) -> Deep[Lambda]:
        self.budget.spend(2)
        if isinstance(value, Closure):
            variable = Variable()
            body = yield self.apply(value, _Stuck(variable))
            return Abstraction(variable, (yield self.read_back(body)))
        if isinstance(value, Both):
            return Pair((yield self.read_back(value.left)), (yield self.read_back(value.right)))
        assert isinstance(value, _Stuck)
        if isinstance(value.head, Lambda):
            return value.head
        return Application(
            (yield self.read_back(value.head)), (yield self.read_back(value.argument))
        )
