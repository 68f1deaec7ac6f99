"""Random claims on random models, against a naive sum over all runs."""

import itertools
import math
import random
from collections import defaultdict
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import diagrammar
from diagrammar import Truth
from diagrammar.prover.information import strategy
from diagrammar.prover.information.roots import Root
from diagrammar.prover.information.tuning import tuned
from diagrammar.trusted.evaluation import Interpretation
from diagrammar.trusted.information.claims import Condition, Form, Information

DECLARED = {"Bit": 2, "One": 1}
KINDS = ["kernel"] * 5 + ["function"] * 2 + ["partial kernel"]


@st.composite
def models(draw):
    """Boxes, by name, and the lines that use them. A box is often used twice."""
    boxes, lines, spaces = {}, [], []
    while len(spaces) < draw(st.integers(3, 5)):
        read = draw(st.lists(st.integers(0, len(spaces) - 1), max_size=2)) if spaces else []
        dom = tuple(spaces[wire] for wire in read)
        fitting = [name for name, box in boxes.items() if box[1] == dom]
        if fitting and draw(st.booleans()):
            name = draw(st.sampled_from(fitting))
        else:
            name = f"k{len(boxes)}"
            cod = draw(
                st.lists(
                    st.sampled_from(["X", "X", "Y", "Bit", "X", "One"]), min_size=1, max_size=2
                )
            )
            boxes[name] = draw(st.sampled_from(KINDS)), dom, tuple(cod)
        cod = boxes[name][2]
        lines.append((name, read, list(range(len(spaces), len(spaces) + len(cod)))))
        spaces += cod
    return boxes, lines, len(spaces)


def source(boxes, lines):
    text = ["space X, Y", "space Bit = {0, 1}", "space One = {0}"]
    for name, (kind, dom, cod) in boxes.items():
        text.append(f"{kind} {name} : {' * '.join(dom) or 1} -> {' * '.join(cod)}")
    text.append("diagram m {")
    for name, read, written in lines:
        call = f"{name}({names(read)})" if read else name
        text.append(f"{names(written)} {'=' if boxes[name][0] == 'function' else '~'} {call}")
    return "\n".join([*text, "}"])


def names(wires):
    return ", ".join(f"w{wire}" for wire in wires)


def random_tables(boxes, chance):
    sizes = DECLARED | {"X": chance.choice((2, 2, 3)), "Y": 2}
    tables = {}
    for name, (kind, dom, cod) in boxes.items():
        outcomes = list(itertools.product(*(range(sizes[space]) for space in cod)))
        for inputs in itertools.product(*(range(sizes[space]) for space in dom)):
            support = chance.sample(
                outcomes, 1 if kind == "function" else chance.randint(1, len(outcomes))
            )
            weights = [chance.random() ** 2 + 0.01 for _ in support]
            total = sum(weights) / (chance.random() if kind == "partial kernel" else 1)
            tables[name, inputs] = {out: w / total for out, w in zip(support, weights, strict=True)}
    return lambda name, inputs: tables[name, inputs]


def joint(lines, row):
    runs = {(): 1.0}
    for name, read, _ in lines:
        runs = {
            run + outcome: weight * float(share)
            for run, weight in runs.items()
            for outcome, share in row(name, tuple(run[wire] for wire in read)).items()
        }
    return {run: weight / sum(runs.values()) for run, weight in runs.items()}


def divergence(kind, pairs):
    if kind == "tv":
        return sum(abs(p - q) for p, q in pairs) / 2
    if kind == "hellinger":
        return sum((math.sqrt(p) - math.sqrt(q)) ** 2 for p, q in pairs) / 2
    if any(p and not q for p, q in pairs):
        return math.inf
    if kind == "kl":
        return sum(p * math.log2(p / q) for p, q in pairs if p)
    squares = sum(p * p / q for p, q in pairs if p)
    return squares - 1 if kind == "chi2" else math.log2(squares)


def information(law, kind, left, right, known):
    abc, ac, bc, c = (defaultdict(float) for _ in range(4))
    for run, weight in law.items():
        x, y, z = (tuple(run[wire] for wire in part) for part in (left, right, known))
        abc[x, y, z] += weight
        ac[x, z] += weight
        bc[y, z] += weight
        c[z] += weight
    cells = [(x, y, z) for x, z in ac for y, other in bc if other == z]
    return divergence(kind, [(abc[x, y, z], ac[x, z] * bc[y, z] / c[z]) for x, y, z in cells])


DIVERGENCES = st.sampled_from(["kl"] * 4 + ["tv", "chi2", "hellinger", "renyi(2)"])


@st.composite
def sums(draw, count, kind):
    wires = st.lists(st.integers(0, count - 1), min_size=1, max_size=2, unique=True)
    terms = []
    for _ in range(draw(st.sampled_from([0, 1, 1, 1, 2]))):
        left = draw(wires)
        right = left if draw(st.integers(0, 3)) == 0 else draw(wires)
        terms.append((kind, left, right, draw(st.just([]) | wires)))
    return terms


def written(terms):
    parts = [
        f"I[{kind}]({names(left)}; {names(right)}{f' | {names(known)}' * bool(known)})"
        for kind, left, right, known in terms
    ]
    return " + ".join(parts) or "0 * H(w0)"


def decide(text, claim):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(strategy, "THOROUGH", strategy.THOROUGH[:2])
        return diagrammar.loads(text).prove(claim)


def rows_of(tables: Interpretation, boxes):
    by_name = {box.name: table for box, table in tables.tables.items()}
    return lambda name, inputs: by_name.get(name, {}).get(inputs, {(0,) * len(boxes[name][2]): 1})


@given(models(), DIVERGENCES, st.data())
def test_verdicts_on_wires_agree_with_random_distributions(model, kind, data):
    boxes, lines, count = model
    larger, smaller = data.draw(sums(count, kind)), data.draw(sums(count, kind))
    verdict = decide(source(boxes, lines), f"{written(larger)} >= {written(smaller)} in m")

    def excess(row):
        law = joint(lines, row)
        above, below = (sum(information(law, *term) for term in side) for side in (larger, smaller))
        return above - below

    if verdict.truth is Truth.TRUE:
        chance = random.Random(0)
        assert all(excess(random_tables(boxes, chance)) > -1e-9 for _ in range(6))
    elif verdict.truth is Truth.FALSE:
        tables = verdict.certificate.found.source
        tables = tables.tables if isinstance(tables, Root) else tables
        if isinstance(tables, Interpretation):
            assert excess(rows_of(tables, boxes)) < 0


@given(models(), st.data())
def test_tuned_tables_have_the_figures_that_were_asked_for(model, data):
    boxes, lines, count = model
    terms = data.draw(sums(count, "kl")) + data.draw(sums(count, "kl")) or [("kl", [0], [0], [])]
    law = joint(lines, random_tables(boxes, random.Random(data.draw(st.integers(0, 99)))))
    figures = [round(abs(information(law, *term)), 6) for term in terms]
    wiring = diagrammar.loads(source(boxes, lines)).scope.get("m").wiring
    conditions = [
        Condition(
            Form.of(Information(*map(frozenset, term[1:]))), "==", Form((), Fraction(f"{x:f}"))
        )
        for term, x in zip(terms, figures, strict=True)
    ]
    if found := tuned(wiring, conditions, [], False):
        law = joint(lines, rows_of(found[0].tables, boxes))
        assert [information(law, *term) for term in terms] == pytest.approx(figures, abs=1e-9)


PARTS = {
    "k": ("kernel", ("X",), ("X",)),
    "l": ("kernel", ("X",), ("X",)),
    "f": ("function", ("X",), ("X",)),
    "p": ("kernel", (), ("X",)),
    "q": ("kernel", (), ("X",)),
    "two": ("kernel", ("X", "X"), ("X",)),
}
HOLE = "□"


def diagrams(leaves):
    """Terms from X to X."""
    return st.recursive(
        st.sampled_from(leaves),
        lambda inner: st.tuples(st.sampled_from([";", ";", "two"]), inner, inner),
        max_leaves=3,
    )


def filled(term, part):
    if isinstance(term, tuple):
        return term[0], filled(term[1], part), filled(term[2], part)
    return part if term == HOLE else term


def term_text(term):
    if not isinstance(term, tuple):
        return {"p": "(discard[X] ; p)", "q": "(discard[X] ; q)", "id": "id[X]"}.get(term, term)
    first, second = term_text(term[1]), term_text(term[2])
    return f"({first} ; {second})" if term[0] == ";" else f"(copy[X] ; {first} * {second} ; two)"


def law_of(term, row, value):
    if term == "id":
        return {value: 1.0}
    if not isinstance(term, tuple):
        return {y: float(w) for (y,), w in row(term, (value,) * len(PARTS[term][1])).items()}
    law = defaultdict(float)
    for x, weight in law_of(term[1], row, value).items():
        for y, share in law_of(term[2], row, x if term[0] == ";" else value).items():
            for (z,), last in ({(y,): 1} if term[0] == ";" else row("two", (x, y))).items():
                law[z] += weight * share * float(last)
    return law


PLAIN = diagrams(["k", "l", "f", "p", "q", "id"])


@given(
    PLAIN,
    PLAIN,
    diagrams([HOLE, HOLE, "k", "f", "p"]),
    DIVERGENCES,
    st.integers(1, 2),
    st.booleans(),
)
def test_verdicts_on_diagrams_agree_with_random_tables(one, other, context, kind, times, backwards):
    sides = [(one, other), (filled(context, one), filled(context, other))]
    larger, smaller = sides[::-1] if backwards else sides
    measures = [f"D[{kind}]({term_text(p)} || {term_text(q)})" for p, q in (larger, smaller)]
    text = source(PARTS, []).removesuffix("diagram m {\n}")
    verdict = decide(text, f"{times} * {measures[0]} >= {measures[1]}")
    if str(context).count(HOLE) <= 1 and not backwards:
        assert verdict.truth is Truth.TRUE

    def broken(row, size, margin):
        def worst(p, q):
            laws = ((law_of(p, row, x), law_of(q, row, x)) for x in range(size))
            return max(
                divergence(kind, [(a.get(y, 0), b.get(y, 0)) for y in {*a, *b}]) for a, b in laws
            )

        return times * worst(*larger) + margin < worst(*smaller)

    if verdict.truth is Truth.TRUE:
        chance = random.Random(0)
        for row in (random_tables(PARTS, chance) for _ in range(8)):
            try:
                size = 3 if row("k", (2,)) else 2
            except KeyError:
                size = 2
            assert not broken(row, size, 1e-9)
    elif verdict.truth is Truth.FALSE:
        tables = verdict.certificate.found.source
        assert broken(rows_of(tables, PARTS), *tables.sizes.values(), 0)
