"""Exact finite inference, against pyAgrum's floats and sympy's `expand`."""

from __future__ import annotations

import random
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import geometric_mean

import pyagrum
import sympy

import diagrammar
from benchmarks.harness import COMMAND, SHARED, Row, process, seconds
from diagrammar.files import read_source
from diagrammar.formats.bif import read_bif
from diagrammar.semantics.finite.sampling import sample

QUERIES = 12
Query = tuple[str, dict[str, int]]


def rows() -> Iterator[Row]:
    yield from _networks()
    yield from _channels(14, against_sympy=True)
    yield from _channels(200, against_sympy=False)
    yield from _hidden_markov()


def _queries(path: Path) -> list[Query]:
    """Posteriors given 0 to 3 wires of a sampled run, or up to 8 in a network of over 100."""
    wiring, chance = read_bif(read_source(path)), random.Random(path.stem)
    names, runs = list(wiring.names), sample(wiring, QUERIES, seed=1)
    queries = []
    for run in range(QUERIES):
        count = run % 4 if len(names) < 100 else 2 * (run % 4) + 2
        target, *seen = chance.sample(range(len(names)), count + 1)
        queries.append((names[target], {names[at]: int(runs[at][run]) for at in seen}))
    return queries


def _after(load: Callable[[], object], ask: Callable[..., object]) -> float:
    """The best time of the questions, each time on a network that has just been loaded."""
    times = []
    for _ in range(5):
        network = load()
        start = time.process_time()
        ask(network)
        times.append(time.process_time() - start)
    return min(times)


def _network(path: Path) -> tuple[Row, Row, Row]:
    queries = _queries(path)

    def ours(document) -> list[float]:
        network = document["net"]
        return [float(network.posterior(x, given=seen).entry(0, 0)) for x, seen in spelt]

    def theirs(network) -> list[float]:
        answers = []
        for target, seen in queries:
            inference = pyagrum.LazyPropagation(network)
            inference.setEvidence(seen)
            inference.addTarget(target)
            answers.append(inference.posterior(target)[0])
        return answers

    def load():
        return diagrammar.loads(f'import "{path}" as net')

    wiring = read_bif(read_source(path))
    values = {name: wiring.spaces[wire].values for name, (wire,) in wiring.names.items()}
    spelt = [(x, {name: values[name][at] for name, at in seen.items()}) for x, seen in queries]
    texts = [
        f'P("{target}" = "{values[target][0]}"{" | " * bool(seen)}'
        + ", ".join(f'"{name}" = "{value}"' for name, value in seen.items())
        + ") in net"
        for target, seen in spelt
    ]
    with tempfile.TemporaryDirectory() as folder:
        theirs_path = Path(folder, path.name)
        theirs_path.write_text(_plainly_named(path, wiring))
        their_load = seconds(lambda: pyagrum.loadBN(str(theirs_path)))
        network = pyagrum.loadBN(str(theirs_path))
    pairs = zip(ours(load()), theirs(network), strict=True)
    assert all(abs(exact - near) < 1e-5 for exact, near in pairs), path
    their_time = _after(lambda: network, theirs)
    whole = _after(load, lambda document: [document.evaluate(text) for text in texts])
    return (
        Row(f"{path.stem}: load", seconds(load), "pyAgrum", their_load, 1 / 10),
        Row(f"{path.stem}: {QUERIES} queries", _after(load, ours), "pyAgrum", their_time, 1 / 5),
        Row(path.stem, whole, "pyAgrum", their_time),
    )


def _plainly_named(path: Path, wiring) -> str:
    """pyAgrum refuses values such as `<5`, which one network has."""
    text = path.read_text()
    odd = {v for space in wiring.spaces for v in space.values if not v.replace("_", "").isalnum()}
    for number, value in enumerate(sorted(odd, key=lambda value: (-len(value), value))):
        text = text.replace(value, f"value{number}")
    return text


def _networks() -> Iterator[Row]:
    pyagrum.setNumberOfThreads(1)
    paths = sorted((SHARED / "cases" / "networks").glob("*.bif"))
    measured = [_network(path) for path in paths if path.stem != "dialects"]
    if not measured:
        return
    loads, queries, texts = zip(*measured, strict=True)
    yield from loads
    yield from queries
    for job, found in (("queries", queries), ("the same queries, parsed from text", texts)):
        ours, theirs = (
            geometric_mean(x) for x in zip(*((r.ours, r.theirs) for r in found), strict=True)
        )
        yield Row(f"{job}, geometric mean of {len(found)} networks", ours, "pyAgrum", theirs, 1)


def _channels(count: int, against_sympy: bool) -> Iterator[Row]:
    names = [f"a{index}" for index in range(count)]
    bias = " * ".join(f"(1 - 2*{a})" for a in names)
    lines = [
        "space Bit = {0, 1}",
        f"param {', '.join(names)} in [0, 1]",
        *(f"kernel k{a} : Bit -> Bit = [[1 - {a}, {a}], [{a}, 1 - {a}]]" for a in names),
        f"let same = (1 + {bias}) / 2",
        "kernel closed : Bit -> Bit = [[same, 1 - same], [1 - same, same]]",
        f"check {' ; '.join(f'k{a}' for a in names)} == closed",
    ]

    def ours() -> None:
        sympy.core.cache.clear_cache()
        assert diagrammar.loads("\n".join(lines)).ok

    def theirs() -> None:
        sympy.core.cache.clear_cache()
        symbols, chain = sympy.symbols(names), sympy.eye(2)
        for a in symbols:
            chain *= sympy.Matrix([[1 - a, a], [a, 1 - a]])
        same = (1 + sympy.prod(1 - 2 * a for a in symbols)) / 2
        assert (chain - sympy.Matrix([[same, 1 - same], [1 - same, same]])).expand().is_zero_matrix

    job = f"{count} symbolic channels against their closed form"
    if against_sympy:
        yield Row(job, seconds(ours), "sympy expand", seconds(theirs, cap=30, runs=1), 100)
    else:
        yield Row(job, seconds(ours))


def hidden_markov_text(steps: int) -> str:
    chance = random.Random(steps)
    lines = [
        "space S = 0..2",
        "kernel start : S = [1/2, 1/4, 1/4]",
        "kernel move : S -> S = [[0.8, 0.15, 0.05], [0.1, 0.7, 0.2], [0.25, 0.15, 0.6]]",
        "kernel emit : S -> S = [[0.7, 0.2, 0.1], [0.1, 0.6, 0.3], [0.2, 0.2, 0.6]]",
        "diagram chain {",
        "x0 ~ start",
    ]
    for t in range(1, steps + 1):
        lines += [f"x{t} ~ move(x{t - 1})", f"y{t} ~ emit(x{t})"]
        lines.append(f"observe y{t} = {chance.randrange(3)}")
    return "\n".join([*lines, "}", ""])


def _hidden_markov() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "chain.diag")
        for steps, every in ((1000, 500), (1000, 1), (10_000, 5000)):
            asked = range(every, steps + 1, every)
            queries = "".join(f"show P(x{t} = 0) in chain\n" for t in asked)
            path.write_text(hidden_markov_text(steps) + queries)
            cpu, megabytes = process([COMMAND, "check", str(path)], runs=1)
            job = f"hidden Markov model of {steps:,} steps, {len(asked):,} exact posteriors"
            yield Row(job, cpu, note=f"{megabytes:.0f} MB; target under 1 GB", met=megabytes < 1000)
