"""Convex matches modulo the Markov laws: the ways to write a diagram as `C[l]`.

The host may copy what `l` reads, discard what it gives (and so lack the kernels that only fed those
outputs), share its functions with other parts, and choose for each reader which copy it takes.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import combinations, product
from typing import NamedTuple

from diagrammar.diagrams.boxes import Box, Kind
from diagrammar.diagrams.matching import Incidence, embeddings
from diagrammar.diagrams.normal_form import NormalForm, normal_form
from diagrammar.diagrams.spaces import Space
from diagrammar.diagrams.wiring import Node, Wiring
from diagrammar.limits import Budget
from diagrammar.trusted.evaluation import needed
from diagrammar.trusted.rewriting import Context

_ALL_SUBSETS_UP_TO = 8


class Host(Incidence):
    """A diagram's normal form, indexed for matching."""

    def __init__(self, wiring: Wiring) -> None:
        self.wiring = wiring
        self.form: NormalForm = normal_form(wiring)
        super().__init__(self.form.nodes)

    @cached_property
    def wires_of(self) -> Mapping[Space, list[int]]:
        found = defaultdict(list)
        for wire in (*self.form.inputs, *self.writer):
            found[self.form.spaces[wire]].append(wire)
        return found


class _Remnant(NamedTuple):
    """What is left of a pattern when some outputs are discarded.

    No node reads the `loose` inputs. Those that are `idle` matter to neither side of the rule.
    """

    nodes: list[Node]
    loose: list[int]
    idle: set[int]


class Pattern:
    """The side of a rule that is looked for, and the side that replaces it."""

    def __init__(self, old: Wiring, new: Wiring) -> None:
        self.form, self.new = normal_form(old), new
        self.hole = Box("hole", old.spaces_of(old.inputs), old.spaces_of(old.outputs), Kind.BOX)

    @cached_property
    def remnants(self) -> list[_Remnant]:
        form, ports = self.form, range(len(self.form.outputs))
        lists = {frozenset(form.nodes): form.nodes}
        if any(node.box.kind.total for node in form.nodes):
            few = len(ports) <= _ALL_SUBSETS_UP_TO
            for count in reversed(ports) if few else (len(ports) - 1, 1, 0):
                for kept in combinations(form.outputs, count):
                    nodes = needed(form, kept)
                    if nodes or self._changes_bare_wires:
                        lists.setdefault(frozenset(nodes), nodes)
        return [self._remnant(nodes) for nodes in lists.values()]

    @cached_property
    def _changes_bare_wires(self) -> bool:
        """Whether the rule still does something when all of the pattern's nodes are discarded."""
        new = self.new
        passed = dict(zip(self.form.inputs, new.inputs, strict=True))
        ends = zip(self.form.outputs, new.outputs, strict=True)
        return bool(needed(new, ())) or any(passed.get(old, wire) != wire for old, wire in ends)

    def _remnant(self, nodes: Sequence[Node]) -> _Remnant:
        form, new, graph = self.form, self.new, Incidence(nodes)
        ordered = [nodes[i] for part in graph.components(range(len(nodes))) for i in part]
        loose = [wire for wire in form.inputs if not graph.readers[wire]]
        idle = set()
        if unseen := set(loose).difference(form.outputs):
            present = {*form.inputs, *graph.writer}
            results = [
                w for w, old in zip(new.outputs, form.outputs, strict=True) if old in present
            ]
            used = {*results, *(wire for node in needed(new, results) for wire in node.inputs)}
            pairs = zip(form.inputs, new.inputs, strict=True)
            idle = {old for old, wire in pairs if old in unseen and wire not in used}
        return _Remnant(ordered, loose, idle)

    @cached_property
    def change(self) -> Counter[Box]:
        """How many more uses of each box the new side has."""
        return surplus(normal_form(self.new), self.form)

    @cached_property
    def counted(self) -> set[Kind]:
        """The kinds of box whose numbers any use of the rule changes by exactly `change`.

        Functions merge. Kernels vanish, unless both sides need all their inputs for one output.
        """

        def tight(side: Wiring) -> bool:
            read = {*side.outputs, *(wire for node in side.nodes for wire in node.inputs)}
            total = all(node.box.kind.total for node in side.nodes)
            return total and len(side.outputs) == 1 and read.issuperset(side.inputs)

        kinds = {Kind.BOX, Kind.PARTIAL}
        return kinds | {Kind.KERNEL} if tight(self.form) and tight(normal_form(self.new)) else kinds

    def shortfall(self, wanted: Counter[Box]) -> dict[Box, int]:
        """What is left of a wanted change in the numbers of boxes, after one use of the rule."""
        gaps = {box: wanted[box] - self.change[box] for box in (*wanted, *self.change)}
        return {box: gap for box, gap in gaps.items() if gap}

    @property
    def looseness(self) -> tuple[int, int]:
        """Smaller for a pattern that is likely to have fewer matches."""
        return len(self.remnants[0].loose), -len(self.form.nodes)


def surplus(ours: Wiring, theirs: Wiring) -> Counter[Box]:
    """How many more uses of each box we have, where the numbers differ."""
    counts = Counter([node[0] for node in ours.nodes])
    counts.subtract(Counter([node[0] for node in theirs.nodes]))
    return Counter({box: count for box, count in counts.items() if count})


def contexts(
    pattern: Pattern, host: Host, budget: Budget, *, linear: bool = False, near: int = 0
) -> Iterator[Context]:
    """Each `C` for which the host is `C[pattern]`, those close to the node `near` first.

    If `linear`, only those that neither copy nor discard.
    """
    form = pattern.form
    for nodes, loose, idle in pattern.remnants:
        if not all(host.uses[node.box] for node in nodes):
            continue

        def roots(index: int, nodes: Sequence[Node] = nodes) -> Sequence[int]:
            uses = host.uses[nodes[index].box]
            return sorted(uses, key=lambda place: abs(place - near)) if near else uses

        candidates = [host.wires_of[form.spaces[w]][: 1 if w in idle else None] for w in loose]
        wires: dict[int, int] = {}
        for places in embeddings(nodes, host, wires, budget, roots):
            for chosen in product(*candidates):
                budget.spend()
                images = wires | dict(zip(loose, chosen, strict=True))
                yield from _cut(pattern, host, set(places), images, budget, linear)


def _cut(
    pattern: Pattern,
    host: Host,
    matched: set[int],
    images: Mapping[int, int],
    budget: Budget,
    linear: bool,
) -> Iterator[Context]:
    """The contexts that one placing of the pattern leaves."""
    form, nodes = host.form, host.nodes
    first = len(form.spaces)
    results = tuple(range(first, first + len(pattern.form.outputs)))
    offers: dict[int, list[int]] = {}
    for wire, result in zip(pattern.form.outputs, results, strict=True):
        if wire in images:
            offers.setdefault(images[wire], []).append(result)

    # A matched function stays if the host reads a wire of it that the pattern does not give out.
    dropped: set[int] = set()
    given_out = set(form.outputs)
    for index in sorted(matched, reverse=True):
        box, _, written = nodes[index]
        if all(
            wire in offers or (dropped.issuperset(host.readers[wire]) and wire not in given_out)
            for wire in written
        ):
            dropped.add(index)
        elif box.kind is not Kind.FUNCTION:
            return
    hole = Node(pattern.hole, tuple([images[wire] for wire in pattern.form.inputs]), results)
    above = set(host.form.ancestors(hole.inputs))
    budget.spend(len(above) // 4)
    functions = {index for index in dropped if nodes[index].box.kind is Kind.FUNCTION}
    if not above.isdisjoint(dropped - functions):
        return  # A path leaves the match and comes back: it is not convex.
    dropped -= above

    # Or it may stay to serve some of its readers, while the rule serves the others.
    fewest = dropped - functions
    lost = {wire for index in fewest for wire in nodes[index].outputs}.difference(offers)
    for index in sorted(dropped & functions):
        if not lost.isdisjoint(nodes[index].inputs):
            fewest.add(index)
            lost.update(wire for wire in nodes[index].outputs if wire not in offers)
    for gone in (dropped, fewest) if fewest != dropped else (dropped,):
        options = {
            wire: ports if linear or host.writer.get(wire) in gone else [*ports, wire]
            for wire, ports in offers.items()
        }
        yield from _rewired(host, hole, above, gone, options, budget, linear)


def _rewired(
    host: Host,
    hole: Node,
    above: set[int],
    gone: set[int],
    options: Mapping[int, Sequence[int]],
    budget: Budget,
    linear: bool,
) -> Iterator[Context]:
    """Each way for the readers below the hole to choose among the wires that carry one value."""
    form, nodes = host.form, host.nodes
    readers = sorted({i for wire in options for i in host.readers[wire]} - above - gone)
    reads = [*(nodes[index].inputs for index in readers), form.outputs]
    slots = [options[wire] for read in reads for wire in read if wire in options]
    if linear and len(slots) != len(hole.outputs):
        return
    upper = [nodes[index] for index in sorted(above)]
    lower = [index for index in range(len(nodes)) if index not in above and index not in gone]
    spaces = [*form.spaces, *hole.box.cod]
    for chosen in product(*slots):
        budget.spend(4 + len(nodes))
        choice = iter(chosen)
        *moved, outputs = [
            tuple([next(choice) if wire in options else wire for wire in read]) for read in reads
        ]
        changed = [*nodes]
        for index, read in zip(readers, moved, strict=True):
            changed[index] = Node(nodes[index].box, read, nodes[index].outputs)
        listed = [*upper, hole, *[changed[index] for index in lower]]
        yield Context(Wiring(spaces, listed, form.inputs, outputs), len(upper))
