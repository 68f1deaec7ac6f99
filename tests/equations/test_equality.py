import random
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

import diagrammar
from diagrammar.diagrams.isomorphism import fingerprint, isomorphism
from diagrammar.diagrams.layers import term_of
from diagrammar.diagrams.normal_form import normal_form
from diagrammar.diagrams.terms import Wired
from diagrammar.diagrams.wiring import WiringBuilder
from diagrammar.prover.equations.decide import decide_equal
from diagrammar.trusted.evaluation import distribution
from diagrammar.verdict import Truth
from tests.equations.oracle import BOXES, X, apply, disguised, matrix, random_tables, wirings

DECLARATIONS = "space X, Y\n" + "".join(
    f"{box.kind} {box.name} : {' * '.join(map(str, box.dom)) or 1} -> "
    f"{' * '.join(map(str, box.cod)) or 1}\n"
    for box in BOXES
)
P, E = BOXES[0], BOXES[8]


def two(_):
    return 2


@given(st.data())
def test_a_diagram_equals_its_disguises(data):
    wiring = data.draw(wirings(most=9))
    other = data.draw(disguised(wiring))
    assert decide_equal(Wired(wiring), term_of(other)).truth is Truth.TRUE
    assert fingerprint(normal_form(wiring)) == fingerprint(normal_form(other))


@given(wirings(), st.randoms(use_true_random=True))
def test_the_evaluator_agrees_with_matrices(wiring, chance):
    rows = random_tables(chance, two)
    for value in (0, 1):
        assert distribution(wiring, rows, (value,)) == apply(term_of(wiring), rows, (value,))


@given(wirings(most=4), wirings(most=4), st.integers())
def test_verdicts_agree_with_brute_force(left, right, seed):
    left, right = term_of(left), term_of(right)
    verdict = decide_equal(left, right)
    if verdict:
        rows = random_tables(random.Random(seed), two)
        assert matrix(left, rows, two) == matrix(right, rows, two)
    else:
        example = verdict.certificate
        rows = example.interpretation.row
        assert apply(left, rows, example.inputs) != apply(right, rows, example.inputs)


@given(st.data())
def test_moving_one_wire_is_always_decided(data):
    wiring = data.draw(wirings(most=10))
    builder, moved = WiringBuilder((X,)), data.draw(st.integers(0, 9))
    for index, (box, read, _) in enumerate(wiring.nodes):
        if index == moved and read:
            same = [w for w, space in enumerate(builder.spaces) if space is box.dom[0]]
            read = (data.draw(st.sampled_from(same)), *read[1:])
        builder.add(box, read)
    verdict = decide_equal(Wired(wiring), Wired(builder.finish(wiring.outputs)))
    assert verdict.truth is not Truth.UNKNOWN


@given(wirings(most=4), wirings(most=4))
def test_a_counterexample_is_source_that_refutes_the_equation(left, right):
    claim = f"{term_of(left)} == {term_of(right)}"
    verdict = diagrammar.loads(DECLARATIONS).prove(claim)
    if not verdict:
        source = "\n".join(step.text for step in verdict.steps[:-1])
        concrete = diagrammar.loads(source).prove(claim)
        assert concrete.truth is Truth.FALSE
        assert "with `" not in concrete.reason


def graph(edges, size):
    """A closed diagram: a state for each vertex, and an effect for each edge."""
    builder = WiringBuilder()
    vertices = [builder.add(P, ())[0] for _ in range(size)]
    for source, target in edges:
        builder.add(E, (vertices[source], vertices[target]))
    return builder.finish(())


@given(st.permutations(range(5)), st.permutations(range(5)), st.data())
def test_closed_parts_are_equal_exactly_when_their_graphs_are(first, second, data):
    ours = [*enumerate(first), *enumerate(second)]
    theirs = [*enumerate(data.draw(st.permutations(range(5)))), *enumerate(first)]
    same = any(
        sorted((name[a], name[b]) for a, b in ours) == sorted(theirs)
        for name in permutations(range(5))
    )
    assert (isomorphism(graph(ours, 5), graph(theirs, 5)) is not None) == same
    renamed = [(second[a], second[b]) for a, b in reversed(ours)]
    assert decide_equal(Wired(graph(ours, 5)), Wired(graph(renamed, 5)))


def cycles(*lengths):
    edges, start = [], 0
    for length in lengths:
        edges += [(start + i, start + (i + 1) % length) for i in range(length)]
        start += length
    return Wired(graph(edges, start))


def test_colours_alone_do_not_decide_closed_parts():
    assert decide_equal(cycles(3, 3, 6), cycles(6, 3, 3)).truth is Truth.TRUE
    assert decide_equal(cycles(3, 3), cycles(6)).truth is Truth.FALSE
    assert decide_equal(cycles(20, 20), cycles(40)).truth is Truth.FALSE


@pytest.mark.parametrize("kind", ["kernel", "function", "partial kernel", "box"])
@pytest.mark.parametrize("space", ["X", "X = {a, b, c}"])
def test_long_chains_that_differ_deep_inside(kind, space):
    half = " ; ".join(f"f{i % 50}" for i in range(500))
    names = ", ".join(f"f{i}" for i in range(50))
    document = diagrammar.loads(f"space {space}\n{kind} {names} : X -> X\ndiagram d = {half}")
    assert document.prove("d ; f1 ; f2 ; d == d ; f2 ; f1 ; d").truth is Truth.FALSE
    assert document.prove("f1^1000 == f1^999").truth is Truth.FALSE


def test_powers_that_agree_on_every_small_space():
    document = diagrammar.loads("space X\nfunction f : X -> X")
    assert document.prove("f^900 == f^60").truth is Truth.FALSE


def test_one_kernel_repeated_and_then_copied():
    document = diagrammar.loads("space X\nkernel k : X -> X")
    assert document.prove("k^1000 ; k ; copy == k^1000 ; copy ; k * k").truth is Truth.FALSE


def test_a_wide_diagram_that_shares_one_draw_deep_inside():
    document = diagrammar.loads("""
        space X
        kernel k : X -> X
        kernel b : X * X -> X * X
        diagram wall = (b * b * b * b * b * b ; id * b * b * b * b * b * id)^25
        diagram rest = id[X * X * X * X * X * X * X * X * X * X] * discard[X]
    """)
    claim = "wall ; (k ; copy) * rest ; wall == wall ; (copy ; k * k) * rest ; wall"
    assert document.prove(claim).truth is Truth.FALSE


def test_acceptance_files_and_their_mirror_images(shared):
    names = ["acceptance/markov", "acceptance/channels", "acceptance/language-model"]
    for name in [*names, "cases/pitfalls"]:
        lines = (shared / f"{name}.diag").read_text().splitlines()
        asks = [line for line in lines if line.startswith(("check", "refute", "show", "draw"))]
        document = diagrammar.loads("\n".join(line for line in lines if line not in asks))
        for keyword, _, claim in (line.partition(" ") for line in asks):
            if keyword in ("check", "refute") and not any(s in claim for s in ("|-", "I(", "I[")):
                assert bool(document.prove(claim)) == (keyword == "check"), claim
