"""Texts of up to 1,000 sentences, from the source to every belief, and claims on regions."""

from __future__ import annotations

import random
from collections.abc import Iterator
from functools import partial
from itertools import product

import diagrammar
from benchmarks.harness import COMMAND, ROOT, Row, process, seconds

LENGTHS = (125, 250, 500, 1000)
SLACK = 1.5
"""How much more a sentence may cost in the longest text than in the shortest."""
VALUES = 4
LEXICON = r"""
word it : np = pronoun
word v0, v1, v2, v3 : adj
word looks : (np\s)/adj = fun look x. observe(looks(x), look)
word meets : (np\s)/np
"""


def table(chance: random.Random, height: int, width: int) -> list[list[int]]:
    return [[chance.randint(1, 9) for _ in range(width)] for _ in range(height)]


def matrix(weights: list[list[int]]) -> str:
    return str([[f"{x}/{sum(row)}" for x in row] for row in weights]).replace("'", "")


def story(length: int, nouns: list[str], verbs: int) -> str:
    """With as many verbs as sentences, few sentences are said twice."""
    chance, sentences = random.Random(length), [f"{noun} looks v0." for noun in nouns]
    while len(sentences) < length:
        subject, *others = chance.sample(nouns, len(nouns))
        subject = subject if others else "It"
        rest = [f"w{chance.randrange(verbs)}", f"looks v{chance.randrange(VALUES)}"]
        sentences.append(f"{subject} {chance.choice(rest + [f'meets {o}' for o in others[:1]])}.")
    lines = [
        "space V = {v0, v1, v2, v3}",
        f"kernel looks : V -> V = {matrix(table(chance, VALUES, VALUES))}",
        f"kernel meets : V * V -> V * V = {matrix(table(chance, VALUES**2, VALUES**2))}",
        f"noun {', '.join(nouns)} : V = v0\nword {', '.join(nouns)} : np",
        LEXICON,
    ]
    for verb in range(verbs):
        lines.append(f"kernel w{verb} : V -> V = {matrix(table(chance, VALUES, VALUES))}")
        lines.append(rf"word w{verb} : np\s")
    return "\n".join([*lines, f'text t = "{" ".join(sentences)}"'])


def follow(source: str) -> None:
    document = diagrammar.loads(f"{source}\ncheck possible(t)")
    for query in ("filter(t, a)", "smooth(t, a)"):
        document.evaluate(query).display()


def exactly(source: str) -> None:
    diagrammar.loads(source).evaluate("t.probability")


def rows() -> Iterator[Row]:
    kinds = [
        ("one noun and a pronoun", ["a"], lambda length: 5),
        ("one noun, and a verb for each sentence", ["a"], lambda length: length),
        ("three nouns that interact", ["a", "b", "c"], lambda length: 5),
    ]
    jobs = {"filter and smooth each of": follow, "find the exact probability of": exactly}
    for (job, work), (kind, nouns, verbs) in product(jobs.items(), kinds):
        times = [seconds(partial(work, story(n, nouns, verbs(n)))) for n in LENGTHS]
        each = [time / length for time, length in zip(times, LENGTHS, strict=True)]
        costs = ", ".join(f"{1000 * x:.2f} at {n:,}" for x, n in zip(each, LENGTHS, strict=True))
        note = f"ms a sentence: {costs}; at most {SLACK} times the first is wanted"
        met = each[-1] <= SLACK * each[0]
        yield Row(f"parse and {job} 1,000 sentences: {kind}", times[-1], note=note, met=met)
    example = ROOT / "examples" / "banana.diag"
    whole, megabytes = process([COMMAND, "check", str(example)])
    yield Row("`check examples/banana.diag`", whole, note=f"whole process; {megabytes:.0f} MB")
    document = diagrammar.load(example)
    for claim in (
        'empty(region("bitter apple" |- n))',
        "banana <= hull(banana, apple)",
        "hull(banana, apple) == hull(apple, banana)",
    ):
        yield Row(f"regions in 8 coordinates: `{claim}`", seconds(partial(document.prove, claim)))
