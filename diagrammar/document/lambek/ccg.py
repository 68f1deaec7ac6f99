r"""NLTK's CCG lexicons: `:- S, NP`, families `Det :: NP/N` and entries `sees => (S\NP)/NP {term}`.

CCG writes the result first, so backslashes are turned round. There a wanted category's features
must be among the given one's. Here each feature gets a position, and a result has `none` in the
positions that it does not fill, which comes to the same.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import NamedTuple

from diagrammar.document.context import Context
from diagrammar.document.lambek.grammar import grammar_of
from diagrammar.document.lambek.logic import Tokens, parse_term
from diagrammar.document.lambek.words import abbreviate
from diagrammar.errors import InputError, Source, Span, did_you_mean
from diagrammar.files import read_source
from diagrammar.lambek.lattice import Entry
from diagrammar.lambek.terms import Lambda
from diagrammar.lambek.types import (
    ANY,
    Atom,
    Over,
    Type,
    Under,
    atoms,
    replace_atoms,
    uncurried,
)

_DEFINITION = re.compile(r"(\S+?)\s*(::|[-=]{1,9}>)([^{]*)(?:\{(.*)\})?")
_CATEGORY_TOKEN = re.compile(r"\w+|[/\\][.,_]{0,2}|\S")
_VARIABLE = Atom("var")
_ABSENT = "none"


class _Definition(NamedTuple):
    name: str
    is_family: bool
    type: Type
    meaning: Lambda | None
    at: Span


def import_ccg(ctx: Context, path: Path) -> None:
    definitions = list(_definitions(read_source(path)))
    if all(definition.is_family for definition in definitions):
        raise InputError(f"{path.name} has no entries", hint="an entry is written `the => NP/N`")
    grammar, slots = grammar_of(ctx), _slots(definitions)
    families = {}
    for name, is_family, written, meaning, at in definitions:
        whole = _positional(written, slots, is_entry=not is_family)
        variables = ((_VARIABLE.name, ()),) if _VARIABLE in atoms(whole) else ()
        if not is_family:
            grammar.lexicon.add(Entry((name,), whole, meaning, variables))
        elif not variables and grammar.abbreviations.get(name) is not whole:
            families[name] = whole, at
    for name, (whole, at) in families.items():
        if Atom(name) not in atoms(whole):
            abbreviate(grammar, name, whole, at)


def _definitions(source: Source) -> Iterator[_Definition]:
    known: dict[str, Type] = {"var": _VARIABLE}
    for start, line in zip(source.line_starts, source.text.split("\n"), strict=True):
        code = line.partition("#")[0].rstrip()
        at = Span(source, start + len(code) - len(code.lstrip()), start + len(code))
        if at.text.startswith(":-"):
            known |= {name: Atom(name) for name in re.findall(r"\w+", at.text)}
        elif at.text:
            found = _DEFINITION.fullmatch(source.text, at.start, at.end)
            if not found:
                hint = "a line is `:- S, NP`, `Family :: CATEGORY` or `word => CATEGORY {term}`"
                raise InputError("this is not a line of an NLTK CCG lexicon", at, hint)
            tokens = Tokens(Span(source, *found.span(3)), _CATEGORY_TOKEN)
            whole = _category(tokens, known)
            tokens.expect("")
            if found[2] == "::":
                known[found[1]] = whole
            meaning = parse_term(Span(source, *found.span(4))) if found[4] else None
            yield _Definition(found[1], found[2] == "::", whole, meaning, at)


def _category(tokens: Tokens, known: dict[str, Type]) -> Type:
    whole = _primary(tokens, known)
    while tokens.next[:1] in ("/", "\\"):
        rightward = tokens.take().text[0] == "/"
        argument = _primary(tokens, known)
        whole = Over(whole, argument) if rightward else Under(argument, whole)
    return whole


def _primary(tokens: Tokens, known: dict[str, Type]) -> Type:
    if tokens.accept("("):
        whole = _category(tokens, known)
        tokens.expect(")")
        return whole
    name = tokens.name("a category")
    if name.text not in known:
        hint = did_you_mean(name.text, known) or f"list it in the first line: `:- S, {name.text}`"
        raise InputError(f"`{name.text}` is neither a primitive nor a family", name, hint)
    features = []
    if tokens.accept("["):
        features.append(tokens.name("a feature").text.lower())
        while tokens.accept(","):
            features.append(tokens.name("a feature").text.lower())
        tokens.expect("]")
    whole = known[name.text]
    if features and (not isinstance(whole, Atom) or whole is _VARIABLE):
        raise InputError(f"`{name.text}` is no primitive, so it takes no features", name)
    return Atom(whole.name, [*whole.features, *features]) if isinstance(whole, Atom) else whole


def _slots(definitions: list[_Definition]) -> dict[str, dict[str, int]]:
    """For each primitive, the first position for each feature that none of its companions has."""
    companions: dict[tuple[str, str], set[str]] = defaultdict(set)
    for definition in definitions:
        for atom in atoms(definition.type):
            for feature in atom.features:
                companions[atom.name, feature].update(atom.features)
    slots: dict[str, dict[str, int]] = defaultdict(dict)
    for (name, feature), others in companions.items():
        taken = {slots[name].get(other) for other in others}
        slots[name][feature] = next(slot for slot in count() if slot not in taken)
    return slots


def _positional(whole: Type, slots: dict[str, dict[str, int]], is_entry: bool) -> Type:
    def placed(atom: Atom, default: str = ANY) -> Atom:
        positions = slots[atom.name]
        features = [default] * (max(positions.values(), default=-1) + 1)
        for feature in atom.features:
            features[positions[feature]] = feature
        return Atom(atom.name, features)

    slashes, result = uncurried(whole)
    assert isinstance(result, Atom)
    rebuilt: Type = placed(result, _ABSENT if is_entry else ANY)
    for slash in reversed(slashes):
        argument = replace_atoms(slash.argument, placed)
        rebuilt = Over(rebuilt, argument) if isinstance(slash, Over) else Under(argument, rebuilt)
    return rebuilt
