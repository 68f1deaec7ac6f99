"""What a reading says: a graph of names and their arguments, in which each node is one draw.

A word is distributed over coordinated arguments before its meaning is evaluated, so in "Ann and Bo
toss" the verb is evaluated twice, and there are two coins.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace

from diagrammar.diagrams.terms import Term
from diagrammar.errors import InputError
from diagrammar.lambek.interpreter import Both
from diagrammar.lambek.lattice import Entry
from diagrammar.lambek.readings import Reading
from diagrammar.lambek.sampling import Sampler, saturated
from diagrammar.lambek.search import Deep, unwind
from diagrammar.lambek.structure import sentence_order, skeleton, uncurried
from diagrammar.lambek.terms import Constant, Lambda, Variable, subterms
from diagrammar.lambek.types import Atom, Slash, Type
from diagrammar.semantics.narrative.circuits import Noun

PRONOUN = "pronoun"


@dataclass(frozen=True, eq=False)
class Mention:
    """A noun, or with none a pronoun, as word number `position` of its sentence."""

    noun: Noun | None
    word: str
    position: int = -1
    features: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Use:
    """A name and its arguments. One object is one draw, however often a meaning uses it."""

    name: str
    value: object
    arguments: tuple[object, ...] = ()


@dataclass(frozen=True, eq=False)
class _Predicate:
    """A word and the arguments that it has so far.

    One that makes a sentence `acts`. It stays unevaluated with all its arguments, since something
    that is done twice draws twice.
    """

    meaning: Lambda
    slashes: tuple[Slash, ...]
    acts: bool
    distributes: bool
    arguments: tuple[object, ...] = ()

    @property
    def is_complete(self) -> bool:
        return len(self.arguments) == len(self.slashes)


class Clause(Sampler):
    """What a reading says, before its pronouns are resolved. `declared` looks a name up."""

    def __init__(
        self, reading: Reading, nouns: Mapping[str, Noun], declared: Callable[[str], object]
    ) -> None:
        super().__init__(reading.term)
        self._nouns, self._declared = nouns, declared
        self._outcomes: dict[object, object] = {}
        for index, entry in enumerate(reading.entries):
            meaning = entry.meaning or Constant(entry.text)
            name = meaning.name if isinstance(meaning, Constant) else ""
            if isinstance(entry.type, Atom) and (name == PRONOUN or name in nouns):
                features = tuple(entry.type.features)
                self.words[index] = Mention(nouns.get(name), entry.text, index, features)
            else:
                self.words[index] = unwind(self._fed(_predicate(entry, meaning, reading.goal)))
        self.action = unwind(self._performed(unwind(self.evaluate(reading.term, {}))))
        mentions = (part for part in _parts(self.action) if isinstance(part, Mention))
        self.mentions = sorted(mentions, key=lambda mention: mention.position)

    def constant(self, name: Constant) -> object:
        if name.name in self._nouns and not (isinstance(name.value, Term) and name.value.dom):
            return Mention(self._nouns[name.name], name.name)
        return Use(name.name, self._declared(name.name) if name.value is None else name.value)

    def apply(self, function: object, argument: object) -> Deep[object]:
        if isinstance(function, _Predicate) and not function.is_complete:
            return (yield self._fed(replace(function, arguments=(*function.arguments, argument))))
        if isinstance(function, _Predicate):
            function = yield self._outcome(function)
        if isinstance(function, Use) and (function.name, function.value) != ("and", None):
            argument = yield self._outcome(argument)
        return (yield super().apply(function, argument))

    def call(self, function: object, argument: object) -> object:
        if not isinstance(function, Use):
            what = f"the noun `{function.word}`" if isinstance(function, Mention) else "a pair"
            raise InputError(f"a meaning applies {what} as if it were a function")
        return Use(function.name, function.value, (*function.arguments, argument))

    def split(self, pair: object, left: Variable) -> Both:
        raise InputError("a word of a product type needs a pair as its meaning")

    def _fed(self, word: _Predicate) -> Deep[object]:
        return (yield self._value(word)) if word.is_complete and not word.acts else word

    def _value(self, word: _Predicate) -> Deep[object]:
        """Once for each conjunct of each argument. The leftmost argument changes most slowly."""
        given = word.arguments
        for at in sentence_order(word.slashes) if word.distributes else ():
            if not (conjuncts := _conjuncts(given[at])) or _is_complement(word, at):
                continue
            halves = []
            for conjunct in conjuncts:
                arguments = (*given[:at], conjunct, *given[at + 1 :])
                halves.append((yield self._value(replace(word, arguments=arguments))))
            return Use("and", None, tuple(halves))
        value = yield self.evaluate(word.meaning, {})
        for argument in given:
            value = yield self.apply(value, argument)
        return value

    def _performed(self, value: object) -> Deep[object]:
        """With each sentence in it evaluated anew."""
        self.budget.spend()
        if isinstance(value, _Predicate) and value.is_complete:
            return (yield self._performed((yield self._value(value))))
        if isinstance(value, Both):
            return Both((yield self._outcome(value.left)), (yield self._outcome(value.right)))
        if halves := _halves(value):
            done = (yield self._performed(halves[0])), (yield self._performed(halves[1]))
            return value if done == halves else Use("and", None, done)
        return value

    def _outcome(self, value: object) -> Deep[object]:
        """A sentence that a kernel reads is a phrase like any other, and is drawn once."""
        if not isinstance(value, _Predicate | Use):
            return (yield self._performed(value))
        if value not in self._outcomes:
            self._outcomes[value] = yield self._performed(value)
        return self._outcomes[value]


def _predicate(entry: Entry, meaning: Lambda, goal: Type) -> _Predicate:
    slashes, result = uncurried(entry.type)
    acts = skeleton(result) is skeleton(goal)
    distributes = isinstance(result, Atom) and not _coordinates(meaning, acts)
    return _Predicate(saturated(entry, meaning), tuple(slashes), acts, distributes)


def _coordinates(meaning: Lambda, acts: bool) -> bool:
    """Whether it conjoins nouns, or only hands its arguments on to the verbs among them."""
    parts = [*subterms(meaning)]
    names = {part.name for part in parts if isinstance(part, Constant)}
    if not acts:
        return "and" in names
    # A variable's binder is one of its occurrences.
    occurrences = Counter(part for part in parts if isinstance(part, Variable))
    return names <= {"and"} and 1 not in occurrences.values()


def _is_complement(word: _Predicate, at: int) -> bool:
    """Whether that argument is bare values that are not of the subject's type. They describe one
    draw, as in "looks green and yellow"."""
    if skeleton(word.slashes[at].argument) is skeleton(word.slashes[-1].argument):
        return False
    leaves = (part for part in _parts(word.arguments[at]) if not _halves(part))
    return all(isinstance(leaf, Use) and not isinstance(leaf.value, Term) for leaf in leaves)


def _conjuncts(argument: object) -> tuple[object, ...]:
    """Its two versions if it is a coordination, or a pair with one."""
    if not isinstance(argument, Both):
        return _halves(argument)
    left, right = argument
    lefts = tuple(Both(half, right) for half in _conjuncts(left))
    return lefts or tuple(Both(left, half) for half in _conjuncts(right))


def _halves(value: object) -> tuple[object, ...]:
    match value:
        case Use(name="and", value=None, arguments=[_, _]):
            return value.arguments
    return ()


def _parts(action: object) -> Iterator[object]:
    seen, pending = set(), [action]
    while pending:
        value = pending.pop()
        if id(value) not in seen:
            seen.add(id(value))
            yield value
            if isinstance(value, Use | Both):
                pending += value if isinstance(value, Both) else value.arguments


def conjunction_in(action: object) -> Use | None:
    return next((part for part in _parts(action) if isinstance(part, Use) and _halves(part)), None)
