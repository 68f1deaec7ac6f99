"""Lambek grammars: against NLTK's CCG parser, and growth from 100 to 200 words."""

from __future__ import annotations

import random
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from math import comb
from pathlib import Path

import diagrammar
from benchmarks.harness import COMMAND, Capped, Row, process, seconds
from diagrammar.lambek import frames, profiles

LEXICON = {
    "John": ["np"],
    "man park dog": ["n"],
    "the": ["np/n"],
    "walks": [r"np\s"],
    "saw": [r"(np\s)/np"],
    "in": [r"(n\n)/np", r"((np\s)\(np\s))/np"],
    "who": [r"(n\n)/(np\s)"],
    "whom": [r"(n\n)/(s/np)"],
}
ENGLISH = "".join(
    f"word {', '.join(words.split())} : {type_}\n"
    for words, types in LEXICON.items()
    for type_ in types
)
NLTK_ENGLISH = r"""
:- s, np, n
John => np
man => n
park => n
the => np/n
saw => (s\np)/np
in => (n\n)/np
in => ((s\np)\(s\np))/np
"""


def phrases(words: int) -> str:
    return "John saw the man" + " in the park" * ((words - 4) // 3)


def _counted(grammar: str, sequent: str) -> str:
    return f"{grammar}show count({sequent})\n"


def prepositional(words: int) -> str:
    number = (words - 4) // 3 + 1
    catalan = comb(2 * number, number) // (number + 1)
    return f'{ENGLISH}check count("{phrases(words)}" |- s) == {catalan}\n'


def relatives(words: int) -> str:
    """Each level is a subject relative inside a centre-embedded object relative."""
    levels = (words - 3) // 8
    sentence = "the man" + " whom the dog who saw the man" * levels + " saw" * levels + " walks"
    return _counted(ENGLISH, f'"{sentence}" |- s')


def coordination(words: int) -> str:
    clause = "John and the man saw the dog and walks"
    sentence = " and ".join([clause] * (words // 10))
    return _counted(ENGLISH + "word and : (X\\X)/X\n", f'"{sentence}" |- s')


def composition(words: int) -> str:
    chain = ", ".join(f"a{n}/a{n + 1}" for n in range(words))
    return f"check {chain} |- a0/a{words}\ncheck count({chain} |- a0/a{words}) == 1\n"


def lifting(words: int) -> str:
    """A type with this many atoms on each side. The readings are a binomial coefficient."""
    lifted = "a"
    for _ in range(words // 2):
        lifted = rf"s/(({lifted})\s)"
    return f"check count({lifted} |- {lifted}) == {comb(words - 1, words // 2)}\n"


def non_theorem(words: int) -> str:
    """It is balanced, and true in a pregroup."""
    modifiers = ", ".join([r"a, a\(a/a)"] * (words // 2))
    return rf"refute {modifiers}, a/(b/b), a\a |- a" + "\n"


def _random_type(chance: random.Random, size: int, names: list[str]) -> str:
    if size == 1:
        return chance.choice(names)
    split = chance.randint(1, size - 1)
    left, right = (_random_type(chance, part, names) for part in (split, size - split))
    return "(" + left + chance.choice("/\\") + right + ")"


def _numbered_words(words: int) -> str:
    return '"' + " ".join(f"w{place}" for place in range(words)) + '" |- s'


def ambiguous(words: int) -> str:
    """A random tree of applications gives each word one type, and each gets two more at random."""
    chance = random.Random(1)

    def random_type(size: int) -> str:
        return _random_type(chance, size, ["s", "np", "n"])

    def leaves(type_: str, size: int) -> list[str]:
        if size == 1:
            return [type_]
        argument = random_type(chance.choice([1, 1, 2]))
        heads = 1 if type_.count("(") > 1 else chance.randint(1, size - 1)
        if chance.random() < 0.5:
            return leaves(f"({type_}/{argument})", heads) + leaves(argument, size - heads)
        return leaves(argument, size - heads) + leaves(f"({argument}\\{type_})", heads)

    grammar = "".join(
        f"word w{place} : {type_}\n"
        for place, planted in enumerate(leaves("s", words))
        for type_ in (planted, random_type(chance.randint(1, 4)), random_type(chance.randint(1, 4)))
    )
    return _counted(grammar, _numbered_words(words))


def dense(words: int) -> str:
    """Three random types for each word, all on one atom, so that nearly everything combines."""
    chance = random.Random(1)
    grammar = "".join(
        f"word w{place} : {_random_type(chance, chance.randint(1, 4), ['s'])}\n"
        for place in range(words)
        for _ in range(3)
    )
    return _counted(grammar + "word w0 : s\n", _numbered_words(words))


def stacked_hypotheses(words: int) -> str:
    """Each `q` offers one of two hypotheses, and `v` takes them in one order only."""
    chance = random.Random(words)
    verb = "s" + "".join(f"/{chance.choice('ab')}" for _ in range(words - 1))
    sequent = f'"{"q " * (words - 1)}v" |- s'
    grammar = f"word q : s/(s/a)\nword q : s/(s/b)\nword v : {verb}\n"
    return f"{grammar}check {sequent}\ncheck count({sequent}) == 1\n"


FAMILIES: dict[str, Callable[[int], str]] = {
    "prepositional phrases": prepositional,
    "nested relatives": relatives,
    "coordination with a polymorphic word": coordination,
    "composition chain": composition,
    "iterated lifting": lifting,
    "balanced non-theorem": non_theorem,
    "random ambiguous sentence": ambiguous,
    "random types on one atom": dense,
    "q … q v": stacked_hypotheses,
}


def run(source: str) -> None:
    """From the text, with no table left over from an earlier run."""
    for table in frames.unfold, profiles.empty, profiles.link, profiles.join:
        table.cache_clear()
    assert diagrammar.loads(source).ok


def _nltk(words: int) -> float | None:
    """None if it refuses the sentence."""
    from nltk.ccg import chart, lexicon

    def count() -> int:
        parser = chart.CCGChartParser(lexicon.fromstring(NLTK_ENGLISH), chart.ApplicationRuleSet)
        return sum(1 for _ in parser.parse(phrases(words).split()))

    try:
        return seconds(count, runs=1)
    except ValueError:
        return None


def rows() -> Iterator[Row]:
    ours, _ = process([COMMAND, "prove", "a/b, b/c |- a/c"], runs=9)
    theirs, _ = process([sys.executable, "-c", "import discopy"])
    yield Row("a Lambek `prove`, whole process", ours, "import discopy", theirs, 3)
    yield Row("`q … q v`, 40 words", seconds(lambda: run(stacked_hypotheses(40))), met=True)
    with tempfile.TemporaryDirectory() as folder:
        for name, family in FAMILIES.items():
            small, large = (seconds(partial(run, family(n)), runs=3) for n in (100, 200))
            path = Path(folder) / "grammar.diag"
            path.write_text(family(200), encoding="utf-8")
            _, megabytes = process([COMMAND, "check", str(path)], runs=1)
            growth = large / small
            note = f"{growth:.1f} times 100 words (at most 20); {megabytes:.0f} MB (at most 500)"
            yield Row(f"{name}, 200 words", large, note=note, met=growth <= 20 and megabytes <= 500)
    # Last, because a child process's peak memory starts at its parent's.
    finished = {}
    for words in range(31, 50, 3):
        if (time := _nltk(words)) is None or isinstance(time, Capped):
            break
        finished[words] = time
    for words in list(finished)[-2:]:
        ours = seconds(partial(run, prepositional(words)))
        note = "the longest that NLTK finishes" if words == max(finished) else ""
        job = f"count the readings of {words} words with prepositional phrases"
        yield Row(job, ours, "NLTK CCG", finished[words], 100, note)
