import pytest

import diagrammar
from diagrammar.render.scene import Disc, Path, Text, bounds
from diagrammar.topics.figures.figure import figure_of_value

MORE = """
domain size = {height: [0, 30], width: [-1, 5]}
domain mix = simplex(p, q, u)
domain many = cube(a1, a2, a3, a4)
concept odd : size * mix * many = {height >= 5*width, mix: (1, 0, 0), a1 + a2 <= 1/2}
relation drifts : texture -> texture = {abs(texture' - texture) <= 0.1}
"""


@pytest.fixture(scope="module")
def marks(preamble):
    document = diagrammar.loads(preamble + MORE)

    def drawn(source, kind, **options):
        figure = figure_of_value(document.evaluate(source), **options)
        assert figure.svg() and figure.tikz()
        return [mark for mark, _, _ in figure.scene.flat() if isinstance(mark, kind)]

    return drawn


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("overlay(banana, apple)", {"colour", "taste", "texture", "salt", "banana", "apple"}),
        ("overlay(banana, typical, journey)", {"raw", "spoiled", "1", "5", "journey"}),
        ("meet(apple, soft)", {"meet(apple, soft) (empty)"}),
        ("odd", {"height", "30", "u", "a4"}),
        ("story", {"banana", "It looks yellow."}),
        ("absurd", {"impossible"}),
        ("smooth(story, banana)", {"raw", "after sentence"}),
    ],
)
def test_labels(marks, source, words):
    assert words <= {mark.label.text for mark in marks(source, Text)}


def test_a_phrase_has_a_string_diagram(marks):
    labels = marks('region("fruit which tastes bitter" |- n)', Text, view="diagram")
    assert {"fruit", "tastes", "bitter"} <= {mark.label.text for mark in labels}


def test_a_range_is_drawn_to_scale(marks):
    ruler, *_ = paths = marks("banana.texture", Path)
    bar = next(path for path in paths if path.style.fill)
    length, drawn = (bounds(path)[3] - bounds(path)[1] for path in (ruler, bar))
    assert drawn / length == pytest.approx(0.3)


def test_a_relation_between_intervals_is_a_polygon(marks):
    band = next(path for path in marks("drifts", Path) if path.style.fill)
    assert [command[0] for command in band.commands] == [*"MLLLLLZ"]


def test_the_path_starts_at_the_raw_prototype(marks):
    raw, _, _, start, *_ = marks("overlay(typical, journey)", Disc)
    assert (raw.x, raw.y) == (start.x, start.y)
