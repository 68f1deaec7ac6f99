"""Equality of large diagrams, chyp's example proofs, and one rewrite in a large diagram."""

from __future__ import annotations

import operator
import sys
from collections.abc import Callable, Iterator
from functools import cache, partial, reduce
from importlib import import_module
from pathlib import Path
from typing import Any

import diagrammar
from benchmarks.harness import SHARED, Row, process, seconds
from diagrammar import Diagram
from diagrammar.prover.rewriting.matches import Host
from diagrammar.prover.rewriting.rules import Rule
from diagrammar.prover.rewriting.steps import find_move

WIDTH = 10
CHYP_FILES = ("hopf", "interacting_s_hopf", "frobenius", "ssfa", "quasi_tri", "smc", "qt_modules")
SHAPES = ("chain", "brick wall")


def sides(shape: str, size: int, box: Callable[[str, int], Any], wire: Any) -> tuple[Any, Any]:
    """Two ways to write one diagram of `size` boxes, for any library with `>>` and `@`."""
    if shape == "chain":
        boxes = [box(f"f{i % 7}", 1) for i in range(size)]
        pairs = [boxes[i] >> boxes[i + 1] for i in range(0, size, 2)]
        return reduce(operator.rshift, boxes), reduce(operator.rshift, pairs)
    bricks = [box(f"b{i}", 2) for i in range(7)]
    whole, halved, placed = [], [], 0
    while placed < size:
        shift = len(whole) % 2
        count = min(WIDTH // 2 - shift, size - placed)
        row = [bricks[(placed + i) % 7] for i in range(count)]
        before, after = [wire] * shift, [wire] * (WIDTH - shift - 2 * count)
        whole.append([*before, *row, *after])
        halved.append([*before, wire, wire, *row[1:], *after])
        halved.append([*before, row[0], *[wire] * (WIDTH - shift - 2)])
        placed += count
    left, right = ([reduce(operator.matmul, row) for row in rows] for rows in (whole, halved))
    return reduce(operator.rshift, left), reduce(operator.rshift, right)


def ours_by_api(shape: str, size: int) -> None:
    space, made = diagrammar.space("X"), dict[str, Diagram]()

    def box(name: str, width: int) -> Diagram:
        if name not in made:
            made[name] = Diagram.box(name, [space] * width, [space] * width)
        return made[name]

    left, right = sides(shape, size, box, Diagram.id(space))
    assert left == right


class Text:
    """Source for `sides` to build. Rows and series need no brackets there."""

    def __init__(self, words: list[str]) -> None:
        self.words = words

    def __rshift__(self, then: Text) -> Text:
        return Text([*self.words, ";", *then.words])

    def __matmul__(self, beside: Text) -> Text:
        return Text([*self.words, "*", *beside.words])

    def __str__(self) -> str:
        return " ".join(self.words)


def texts(shape: str, size: int) -> tuple[str, str]:
    if shape == "chain":
        pairs = [f"f{i % 7} ; f{(i + 1) % 7}" for i in range(0, size, 2)]
        return " ; ".join(pairs), " ; ".join(f"({pair})" for pair in pairs)
    left, right = sides(shape, size, lambda name, _: Text([name]), Text(["id"]))
    return str(left), str(right)


def diag_source(left: str, right: str, more: str = "", by: str = "") -> str:
    return (
        "space X\nbox f0, f1, f2, f3, f4, f5, f6, g : X -> X\n"
        f"box b0, b1, b2, b3, b4, b5, b6 : X * X -> X * X\n{more}check {left} == {right} {by}\n"
    )


def chyp_source(left: str, right: str, more: str = "", by: str = "") -> str:
    gens = "".join(f"gen f{i} : 1 -> 1\ngen b{i} : 2 -> 2\n" for i in range(7))
    return f"{gens}gen g : 1 -> 1\n{more}rewrite r : {left} = {right} {by}\n"


def ours_by_text(source: str) -> None:
    assert diagrammar.loads(source).ok


class ChypGraph:
    """chyp's `>>` and `*` copy their left side. This composes in place, which is its fast way."""

    def __init__(self, graph: Any, fresh: bool = False) -> None:
        self.graph, self.fresh = graph, fresh

    def _joined(self, method: str, other: ChypGraph) -> ChypGraph:
        graph = self.graph if self.fresh else self.graph.copy()
        getattr(graph, method)(other.graph)
        return ChypGraph(graph, fresh=True)

    def __rshift__(self, then: ChypGraph) -> ChypGraph:
        return self._joined("compose", then)

    def __matmul__(self, beside: ChypGraph) -> ChypGraph:
        return self._joined("tensor", beside)


def chyp_box(name: str, width: int) -> ChypGraph:
    from chyp.graph import gen

    return ChypGraph(gen(name, width, width))


def chyp_by_api(shape: str, size: int) -> None:
    from chyp.graph import identity
    from chyp.matcher import find_iso

    left, right = sides(shape, size, chyp_box, ChypGraph(identity()))
    assert find_iso(left.graph, right.graph)


def one_step(box: Callable[[str, int], Any]) -> list[Any]:
    """A 1,000-box chain, the chain after `p ; q` has become `r`, and the rule's two sides."""
    boxes = [box(f"f{i % 7}", 1) for i in range(998)]
    old, new = [box("p", 1), box("q", 1)], [box("r", 1)]
    lists = [*([*boxes[:500], *part, *boxes[500:]] for part in (old, new)), old, new]
    return [reduce(operator.rshift, listed) for listed in lists]


def step_row() -> Row:
    from chyp.matcher import find_iso, match_rule
    from chyp.rewrite import rewrite
    from chyp.rule import Rule as ChypRule

    space = diagrammar.space("X")
    ours = one_step(cache(lambda name, _: Diagram.box(name, space, space, "box")))
    before, after, old, new = (diagram.term.wiring for diagram in ours)
    start, end, *rule_sides = (built.graph for built in one_step(chyp_box))
    rule = ChypRule(*rule_sides)

    def our_step() -> None:
        assert find_move(Host(before), Host(after), Rule.assumed("a", old, new))

    def their_step() -> None:
        assert any(find_iso(rewrite(rule, match), end) for match in match_rule(rule, start))

    job = "a rewrite in a 1,000-box chain, already built"
    return Row(job, seconds(our_step), "chyp", seconds(their_step), 20, "matched, done and checked")


def chyp_by_text(source: str = "", path: Path | None = None) -> None:
    """As its editor does: parse, then check the steps that are in the file itself."""
    from chyp import parser

    parser.parse_cache.clear()
    state = parser.parse(path.read_text() if path else source, str(path or ""))
    for _, _, kind, name in state.parts:
        if kind == "rewrite":
            state.rewrites[name].check()
            assert state.rewrites[name].status == state.rewrites[name].VALID


def discopy_by_api(shape: str, size: int) -> None:
    from discopy.symmetric import Box, Id, Ty

    x = Ty("x")
    left, right = sides(shape, size, lambda name, n: Box(name, x**n, x**n), Id(x))
    assert left.to_hypergraph() == right.to_hypergraph()


def equality_rows() -> Iterator[Row]:
    for peer in ("chyp.parser", "discopy.symmetric"):
        import_module(peer)
    for shape in SHAPES:
        job, written = f"1,000-box {shape}, built and compared", texts(shape, 1000)
        by_api = seconds(partial(ours_by_api, shape, 1000))
        by_text = seconds(partial(ours_by_text, diag_source(*written)))
        theirs = seconds(partial(discopy_by_api, shape, 1000), cap=max(8.0, 120 * by_text))
        yield Row(f"{job}, API", by_api, "chyp", seconds(partial(chyp_by_api, shape, 1000)), 20)
        yield Row(f"{job}, API", by_api, "DisCoPy", theirs, 100)
        chyp_time = seconds(partial(chyp_by_text, chyp_source(*written)), cap=5)
        yield Row(f"{job}, text", by_text, "chyp", chyp_time, 20)
        yield Row(f"{job}, text", by_text, "DisCoPy", theirs, 100, "DisCoPy has no text form")


def growth_rows() -> Iterator[Row]:
    for shape in SHAPES:
        small, large = (seconds(partial(ours_by_api, shape, n), runs=3) for n in (10_000, 100_000))
        program = f"from benchmarks.equations import *; ours_by_api({shape!r}, 100_000)"
        _, megabytes = process([sys.executable, "-c", program], runs=1)
        note = f"{large / small:.1f} times the time of 10,000 boxes; {megabytes:,.0f} MB at peak"
        met = large < 20 * small and megabytes < 1000
        yield Row(f"100,000-box {shape}, built and compared, API", large, note=note, met=met)
    small, large = (
        seconds(partial(ours_by_text, diag_source(*texts("chain", n))), runs=3)
        for n in (10_000, 100_000)
    )
    note = f"{large / small:.1f} times the time of 10,000 boxes"
    yield Row(
        "100,000-box chain, built and compared, text", large, note=note, met=large < 20 * small
    )
    left, _ = texts("brick wall", 1000)
    middle = left.index("b3", len(left) // 2)
    source = diag_source(left, f"{left[:middle]}b4{left[middle + 2 :]}").replace("check", "refute")
    yield Row(
        "1,000-box brick walls that differ in one box, refuted",
        seconds(partial(ours_by_text, source)),
    )


def rewriting_rows() -> Iterator[Row]:
    paths = [SHARED / "cases" / "chyp" / f"{name}.chyp" for name in CHYP_FILES]
    if all(path.is_file() for path in paths):
        assert all(diagrammar.load(path).ok for path in paths)
        ours = seconds(lambda: [diagrammar.load(path) for path in paths])
        theirs = seconds(lambda: [chyp_by_text(path=path) for path in paths])
        note = "diagrammar also checks the imported lemmas that are cited"
        yield Row("chyp's seven example files, 340 steps", ours, "chyp", theirs, 2, note)
    before, _ = texts("brick wall", 1000)
    middle = before.index("b3", len(before) // 2)
    after = f"{before[:middle]}(b4 ; b5){before[middle + 2 :]}"
    ours = seconds(
        partial(ours_by_text, diag_source(before, after, "axiom a : b3 == b4 ; b5\n", "by a"))
    )
    source = chyp_source(before, after, "rule a : b3 = b4 ; b5\n", "by a")
    theirs = seconds(partial(chyp_by_text, source), cap=5)
    note = "the rule matches in 143 places"
    yield Row("a rewrite in a 1,000-box brick wall, text", ours, "chyp", theirs, 20, note)


def rows() -> Iterator[Row]:
    sys.setrecursionlimit(20_000)  # chyp's parser recurses once for each `;`.
    yield from equality_rows()
    yield from growth_rows()
    yield from rewriting_rows()
    yield step_row()
