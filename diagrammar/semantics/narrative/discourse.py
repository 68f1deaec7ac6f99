"""Reads a text one sentence at a time. Nothing is guessed: a sentence has an update only if all
its readings, and all the nouns that fit its pronouns, give the same one.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import product

from diagrammar.errors import InputError
from diagrammar.lambek.types import ANY, is_variable
from diagrammar.limits import Budget
from diagrammar.semantics.narrative.circuits import Noun, Update
from diagrammar.semantics.narrative.clauses import Clause, Mention
from diagrammar.semantics.narrative.updates import update_of

CHOICES = 10_000

Referents = dict[Mention, Noun]


class Discourse:
    """The nouns so far, with the features of the words that named them."""

    def __init__(self, same: Callable[[Update, Update], bool]) -> None:
        self._same = same
        self._features: dict[Noun, set[tuple[str, ...]]] = {}
        self._settled: dict[tuple[Clause, ...], Update] = {}

    def read(self, clauses: tuple[Clause, ...]) -> Update:
        """The update of the next sentence, which has a clause for each of its readings."""
        if clauses in self._settled:
            return self._settled[clauses]
        clause, self._settled[clauses] = chosen = self._choose(clauses)
        for mention in clause.mentions:
            if mention.noun and mention.features not in self._features.get(mention.noun, ()):
                self._features.setdefault(mention.noun, set()).add(mention.features)
                # A new noun, or a new name for one, can change what the same words mean.
                self._settled.clear()
        return chosen[1]

    def _choose(self, clauses: Sequence[Clause]) -> tuple[Clause, Update]:
        budget = Budget(CHOICES, "trying nouns for the pronouns")
        found: list[tuple[Clause, Referents, Update]] = []
        faults: list[InputError] = []
        for clause in clauses:
            pronouns = [mention for mention in clause.mentions if not mention.noun]
            candidates = [[*self._candidates(clause, pronoun)] for pronoun in pronouns]
            for pronoun, nouns in zip(pronouns, candidates, strict=True):
                if not nouns:
                    message = f"no earlier noun agrees with `{pronoun.word}`"
                    faults.append(InputError(message, hint="name the noun"))
            for choice in product(*candidates):
                budget.spend()
                referents = dict(zip(pronouns, choice, strict=True))
                try:
                    update = update_of(clause, referents, self._features)
                except InputError as fault:
                    faults.append(_misfit(fault, referents))
                    continue
                if found and not self._same(found[0][2], update):
                    raise _ambiguous(found[0][1], referents)
                found.append((clause, referents, update))
        if not found:
            raise faults[0]
        return found[0][0], found[0][2]

    def _candidates(self, clause: Clause, pronoun: Mention) -> Iterator[Noun]:
        names = [(noun, features) for noun, sets in self._features.items() for features in sets]
        names += [
            (m.noun, m.features)
            for m in clause.mentions
            if m.noun and m.position < pronoun.position
        ]
        yield from dict.fromkeys(noun for noun, given in names if _agree(given, pronoun.features))


def _agree(first: Sequence[str], second: Sequence[str]) -> bool:
    pairs = zip(first, second, strict=False)
    return all(a == b or ANY in (a, b) or is_variable(a) or is_variable(b) for a, b in pairs)


def _misfit(fault: InputError, referents: Referents) -> InputError:
    if not referents:
        return fault
    words = " and ".join(f"`{pronoun.word}`" for pronoun in referents)
    nouns = " and ".join(f"`{noun.name}`" for noun in referents.values())
    return InputError(f"no noun fits {words}: with {nouns}, {fault.message}", hint=fault.hint)


def _ambiguous(first: Referents, second: Referents) -> InputError:
    for (pronoun, one), other in zip(first.items(), second.values(), strict=False):
        if one is not other:
            message = f"`{pronoun.word}` could be `{one.name}` or `{other.name}`"
            return InputError(message, hint="name the noun")
    hint = "reword it, or end the text with `in AB`; `show readings(SENTENCE |- s)` lists them"
    return InputError("its readings differ in meaning", hint=hint)
