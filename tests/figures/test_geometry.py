"""String diagrams are faithful and tidy, whatever the term and the options."""

import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import diagrammar
from diagrammar.diagrams.boxes import Box
from diagrammar.diagrams.terms import Copy, Generator, Parallel, Sequential, Wired
from diagrammar.render.scene import ACCENT, MARKED, Path
from diagrammar.topics.figures.figure import figure_of_value
from tests.figures import strategies
from tests.figures.geometry import Picture, extent

diagrams = st.one_of(strategies.terms(), strategies.networks())
DECLARATIONS = """
space X, Y
kernel k : X -> Y
kernel h : Y -> Y
kernel "a long name" : X -> Y
kernel m : Y * Y -> Y
kernel p : X
diagram kh = k ; h
diagram joint {
  x ~ p
  y ~ k(x)
  z ~ h(y)
  return x, z
}
"""


def drawn(thing):
    return diagrammar.loads(DECLARATIONS).draw(thing)


def picture(thing):
    return Picture(drawn(thing).scene)


def picture_of(value, **options):
    return Picture(figure_of_value(value, **options).scene)


def connections(wiring):
    sources = {wire: ("in", port) for port, wire in enumerate(wiring.inputs)}
    for box, _, outputs in wiring.nodes:
        sources |= {wire: (box.name, port) for port, wire in enumerate(outputs)}
    reads = {box.name: [sources[wire] for wire in inputs] for box, inputs, _ in wiring.nodes}
    return reads | {"out": [sources[wire] for wire in wiring.outputs]}


@given(diagrams, strategies.options)
def test_nothing_overlaps_or_overflows(term, options):
    assert picture_of(term, **options).faults() == []


@given(diagrams)
def test_the_wiring_can_be_read_back_from_the_picture(term):
    seen = picture_of(term, open="all", outputs="ordered")
    assert seen.connections() == connections(term.wiring)


@given(strategies.terms(planar=True), strategies.options)
def test_nothing_crosses_without_a_swap_or_a_copy_of_a_product(term, options):
    assert picture_of(term, **options).crossings() == 0


@pytest.mark.parametrize(
    ("thing", "count"),
    [("copy[X] ; swap == copy[X]", 1), ("copy[X * Y]", 1), ("swap[X * X, Y * Y]", 4), ("joint", 0)],
)
def test_what_the_author_crossed_stays_crossed(thing, count):
    assert picture(thing).crossings() == count


def test_a_large_diagram_is_as_faithful_as_a_small_one():
    x = strategies.SPACES[0]
    layers = []
    for n in range(8):
        sides = [Generator(Box(f"{name}{n}", (x,), (x,))) for name in ("f", "long_g")]
        layers += [Copy((x,)), Parallel(sides), Generator(Box(f"m{n}", (x, x), (x,)))]
    term = Sequential(layers)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("diagrammar.render.strings.placement._BALANCED_TRACKS", 0)
        patch.setattr("diagrammar.render.strings.planner._STIFF_NODES", 0)
        for seen in picture_of(term), picture_of(Wired(term.wiring)):
            assert seen.faults() == []
            assert seen.connections() == connections(term.wiring)


def test_depth_needs_no_recursion():
    x = strategies.SPACES[0]
    step = term = Generator(Box("f", (x,), (x,)))
    for _ in range(3000):
        term >>= step
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(1000)
    try:
        scene = figure_of_value(term).scene
    finally:
        sys.setrecursionlimit(limit)
    assert len(Picture(scene).boxes) == 3001


def test_parallel_boxes_share_a_row_and_written_stairs_stay():
    tops = [
        {round(extent(box)[1], 2) for box in picture(t).boxes}
        for t in ("k * h", "k * id[Y] ; id * h")
    ]
    assert list(map(len, tops)) == [1, 2]


def test_a_copy_is_symmetric_and_other_wires_are_straight():
    seen = picture('copy ; k * "a long name" ; m')
    ((centre, _),) = seen.dots
    bent = [wire for wire in seen.wires if wire[0][0] != wire[-1][0]]
    assert len(bent) == 2
    assert sum(wire[-1][0] - centre for wire in bent) == pytest.approx(0, abs=0.01)


def test_the_sides_of_an_equation_end_level():
    seen = picture("k ; h ; h ; copy == k ; copy")
    for space in "XY":
        assert len({round(room[3], 2) for text, room in seen.labels if text == space}) == 1


@pytest.mark.parametrize(
    ("thing", "signs"),
    [
        ("k ; discard == discard", "="),
        ("k ; copy == copy ; k * k", "≠"),
        ("k ; discard != discard", "="),
        ("deterministic(k)", "≠"),
        ("kh == k ; h == k", "=≠"),
        ("k ; copy == copy ; k * k with decide = no", "="),
    ],
)
def test_signs_are_the_provers(thing, signs):
    assert "".join(text.strip() for text in picture(thing).texts if text.strip() in "=≠") == signs


def test_a_named_diagram_is_one_box_or_a_frame():
    closed, opened = picture("p ; kh"), picture("p ; kh with open = kh")
    assert (len(closed.boxes), len(closed.frames)) == (2, 0)
    assert (len(opened.boxes), len(opened.frames)) == (3, 1)
    assert len(picture("kh == k ; h with closed = kh").boxes) == 3


def test_marks_fall_on_what_was_named():
    def styles(figure, role):
        marks = [item for item, _, _ in figure.scene.flat() if isinstance(item, Path)]
        return [item.style for item in marks if item.role == role]

    figure = drawn('joint with highlight = [y, h], notes = {y: "2 bits"}')
    assert [style.fill == MARKED for style in styles(figure, "box")] == [False, False, True]
    assert sum(style.stroke == ACCENT for style in styles(figure, "wire")) == 1
    assert "y: 2 bits" in Picture(figure.scene).texts
    claim = drawn("I(x; z) <= I(x; z) + H(z) in joint")
    assert [style.stroke == ACCENT for style in styles(claim, "wire")].count(False) == 1


def test_a_chain_marks_what_each_step_rewrites():
    document = diagrammar.loads(DECLARATIONS + "axiom twice : h ; h == h")
    chain = "k ; h ; h ; h == k ; h ; h by twice == k ; h by twice"
    for figure in document.draw(chain), figure_of_value(document.prove(chain)):
        assert Picture(figure.scene).texts.count("twice") == 2
        assert figure.svg().count(MARKED) == 4
    assert len(Picture(document.draw(chain + " with step = 2").scene).boxes) == 5


@pytest.mark.parametrize(("name", "most"), [("asia", 1), ("alarm", 14), ("child", 12)])
def test_real_networks_have_few_crossings(shared, name, most):
    document = diagrammar.loads(f'import "{shared}/cases/networks/{name}.bif" as net')
    seen = Picture(document.draw("net").scene)
    assert seen.faults() == []
    assert seen.crossings() <= most


@pytest.mark.parametrize("direction", ["up", "down", "right"])
def test_a_marginal_is_taken_without_a_crossing(direction):
    document = diagrammar.loads("""
space A, X, Y
kernel psi : A -> X * Y
kernel conditional : X * A -> Y
diagram rebuilt(a: A) {
  x, unused ~ psi(a)
  y ~ conditional(x, a)
  return x, y
}""")
    seen = Picture(document.draw(f"rebuilt with direction = {direction}").scene)
    assert (seen.crossings(), seen.faults()) == (0, [])
