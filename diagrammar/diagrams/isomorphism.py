"""Isomorphism of normal forms that keeps their ordered boundaries.

A wire has one source, so the outputs fix all that they depend on in one walk. Only nodes that reach
no output need a search: colour refinement, then backtracking within each connected part.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence

from diagrammar.diagrams.matching import Incidence, embeddings
from diagrammar.diagrams.wiring import Node, Wiring
from diagrammar.limits import Budget

SEARCH_STEPS = 5_000_000
_REFINEMENTS = 3


def isomorphism(left: Wiring, right: Wiring) -> dict[int, int] | None:
    """The right's wire for each of the left's, if the two are the same hypergraph."""
    shape = len(left.nodes), len(left.inputs), len(left.outputs)
    if shape != (len(right.nodes), len(right.inputs), len(right.outputs)):
        return None
    wires = dict(zip(left.inputs, right.inputs, strict=True))
    for wire, image in zip(left.outputs, right.outputs, strict=True):
        if wires.setdefault(wire, image) != image:
            return None
    writers = {wire: node for node in right.nodes for wire in node[2]}
    bind, rest = wires.setdefault, []
    for node in reversed(left.nodes):
        box, read, written = node
        for wire in written:
            if wire in wires:
                other = writers.get(wires[wire])
                if other is None or other[0] is not box:
                    return None
                if tuple(map(bind, read, other[1])) != other[1]:
                    return None
                if len(written) > 1 and tuple(map(bind, written, other[2])) != other[2]:
                    return None
                break
        else:
            rest.append(node)
    if rest:
        images = set(wires.values())
        others = [node for node in right.nodes if images.isdisjoint(node.outputs)]
        if len(others) != len(rest) or not _match_rest(rest[::-1], others, wires):
            return None
    return wires if len(set(wires.values())) == len(wires) else None


def fingerprint(form: Wiring) -> Hashable:
    """Equal for isomorphic normal forms. Others collide only in parts that reach no output."""
    order = [*form.inputs]
    numbers = {wire: number for number, wire in enumerate(order)}
    writers = {wire: node for node in form.nodes for wire in node[2]}
    listing: list[object] = []
    pending = [*form.outputs]
    for wire in pending:
        if wire not in numbers:
            box, read, written = writers[wire]
            for sibling in written:
                numbers[sibling] = len(numbers)
            listing.append(box)
            pending += read
        listing.append(numbers[wire])
    rest = [node for node in form.nodes if not node[2] or node[2][0] not in numbers]
    return tuple(listing), tuple(sorted(colours(rest, numbers)))


def colours(nodes: Sequence[Node], fixed: Mapping[int, int]) -> list[int]:
    """A hash of each node's surroundings. `fixed` names the wires that these nodes do not write."""
    tints = [id(node[0]) for node in nodes]
    for _ in range(_REFINEMENTS):
        from_above = ancestries(nodes, tints, fixed)
        from_below: dict[int, int] = defaultdict(int)
        for index in reversed(range(len(nodes))):
            _, read, written = nodes[index]
            tints[index] = tint = hash((from_above[index], *[from_below[w] for w in written]))
            for port, wire in enumerate(read):
                # Squared, because sums of Python's tuple hashes collide.
                from_below[wire] += hash((tint, port)) ** 2
        if len(set(tints)) == len(tints):
            break
    return tints


def ancestries(nodes: Sequence[Node], seeds: Iterable[int], fixed: Mapping[int, int]) -> list[int]:
    """A hash of each node's seed and of all that it depends on."""
    sources: dict[int, object] = {}
    hashes = []
    for (_, read, written), seed in zip(nodes, seeds, strict=True):
        tint = hash((seed, *[sources[wire] if wire in sources else fixed[wire] for wire in read]))
        hashes.append(tint)
        for port, wire in enumerate(written):
            sources[wire] = tint, port
    return hashes


def _match_rest(left: list[Node], right: list[Node], wires: dict[int, int]) -> bool:
    """Extend `wires` to the nodes that reach no output."""
    ours = colours(left, wires)
    theirs = colours(right, {image: image for image in wires.values()})
    counts = Counter(ours)
    if counts != Counter(theirs):
        return False
    # A node with a colour of its own can go to one place only, so its outputs separate the others.
    places = dict(zip(theirs, right, strict=True))
    for node, colour in zip(left, ours, strict=True):
        if counts[colour] == 1:
            if places[colour].box is not node.box:
                return False
            wires.update(zip(node.outputs, places[colour].outputs, strict=True))
    host = Incidence(right)
    unmatched = defaultdict(list)
    for part in host.components(range(len(right)), wires.values()):
        unmatched[tuple(sorted([theirs[index] for index in part]))].append(part)
    budget = Budget(SEARCH_STEPS, "the search for an isomorphism")
    rare_first = sorted(range(len(left)), key=lambda index: counts[ours[index]])
    for part in Incidence(left).components(rare_first, wires):
        pattern, wanted = [left[index] for index in part], [ours[index] for index in part]
        rivals = unmatched[tuple(sorted(wanted))]
        for position in reversed(range(len(rivals))):
            nodes, offered = zip(*[(right[i], theirs[i]) for i in rivals[position]], strict=True)
            if _place(pattern, wanted, nodes, offered, wires, budget):
                del rivals[position]
                break
        else:
            return False
    return True


def _place(
    pattern: Sequence[Node],
    wanted: Sequence[int],
    nodes: Sequence[Node],
    offered: Sequence[int],
    wires: dict[int, int],
    budget: Budget,
) -> bool:
    placings = embeddings(
        pattern,
        Incidence(nodes),
        wires,
        budget,
        lambda _: range(len(nodes)),
        lambda index, place: wanted[index] == offered[place],
    )
    return any(len(set(places)) == len(places) for places in placings)
