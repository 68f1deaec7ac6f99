"""Regions against naive geometry."""

from fractions import Fraction
from itertools import combinations, permutations, product
from unittest import mock

import pytest
import sympy
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.spatial import ConvexHull

import diagrammar
from diagrammar.prover.convex import decide, shapes
from diagrammar.trusted.rows import Row
from diagrammar.trusted.vertices import vertices
from tests.concepts import polygons


@given(polygons.files(), st.sampled_from([0, decide._QUICK_STEPS]))
def test_inclusion_is_that_of_corners_and_a_counterexample_is_one(file, steps):
    with mock.patch.object(decide, "_QUICK_STEPS", steps):
        _check_inclusions(file)


def _check_inclusions(file):
    text, corners = file
    document = diagrammar.loads(text)
    for i, j in permutations(range(len(corners))[-3:], 2):
        verdict = document.prove(f"c{i} <= c{j}")
        assert bool(verdict) == all(polygons.inside(p, corners[j]) for p in corners[i])
        assert bool(document.prove(f"c{i} == c{j}")) == (corners[i] == corners[j])
        assert verdict.steps or not corners[j]
        if not verdict:
            point = verdict.certificate.point[0], verdict.certificate.point[1]
            assert polygons.inside(point, corners[i]) and not polygons.inside(point, corners[j])


@given(polygons.files(), polygons.points)
def test_emptiness_membership_ranges_and_area(file, point):
    text, corners = file
    document = diagrammar.loads(text)
    for i, shape in enumerate(corners):
        assert bool(document.prove(f"empty(c{i})")) == (not shape)
        member = document.prove(f"contains(c{i}, ({point[0]}, {point[1]}))")
        assert bool(member) == polygons.inside(point, shape)
        assert document.prove(f"volume(c{i}) == {polygons.area(shape)}")
        if ys := [y for _, y in shape]:
            assert document.prove(f"c{i}.y == [{min(ys)}, {max(ys)}]")


@given(
    st.lists(
        st.tuples(st.tuples(*[st.integers(-2, 2)] * 3), st.integers(-3, 1), st.booleans()),
        max_size=3,
    )
)
def test_vertices_are_the_feasible_solutions_of_square_systems(cuts):
    box = [(tuple(s * (i == j) for i in range(3)), -1, False) for j in range(3) for s in (1, -1)]
    rows = [Row.of(enumerate(a), b, equality) for a, b, equality in cuts + box]
    expected = set()
    for triple in combinations(cuts + box, 3):
        matrix = [a for a, _, _ in triple]
        if determinant := _determinant(matrix):
            point = tuple(
                Fraction(
                    _determinant([(*a[:k], b, *a[k + 1 :]) for a, b, _ in triple]), determinant
                )
                for k in range(3)
            )
            if all(row.holds(dict(enumerate(point))) for row in rows):
                expected.add(point)
    assert sorted(tuple(vertex.values()) for vertex in vertices(rows)) == sorted(expected)


def _determinant(m):
    return sum(m[0][k] * (m[1][k - 2] * m[2][k - 1] - m[1][k - 1] * m[2][k - 2]) for k in range(3))


def _space(size):
    return "domain D = {" + ", ".join(f"x{k}: [0, 3]" for k in range(size)) + "}\n"


def _hull(points):
    return f"hull({', '.join(map(str, points))})"


@given(
    st.integers(3, 5).flatmap(
        lambda n: st.lists(st.tuples(*[st.integers(0, 3)] * n), min_size=6, max_size=9, unique=True)
    )
)
def test_volume_is_qhulls(points):
    size = len(points[0])
    volume = diagrammar.loads(f"{_space(size)}concept c : D = {_hull(points)}").evaluate(
        "volume(c)"
    )
    flat = sympy.Matrix([(1, *point) for point in points]).rank() <= size
    assert float(volume) == pytest.approx(0 if flat else ConvexHull(points).volume)


@given(
    st.lists(st.tuples(*[st.integers(0, 3)] * 5), min_size=7, max_size=9, unique=True), st.data()
)
def test_a_hull_in_five_dimensions_holds_what_qhull_says(points, data):
    assume(sympy.Matrix([(1, *point) for point in points]).rank() == 6)
    # Midpoints are inside, and often on a face; a nudge may take one out.
    pairs = data.draw(st.lists(st.tuples(*[st.sampled_from(points)] * 2), min_size=1, max_size=7))
    inner = [[Fraction(a + b, 2) for a, b in zip(*pair, strict=True)] for pair in pairs]
    inner[0][0] = data.draw(st.sampled_from([inner[0][0], Fraction(3, 2)]))
    written = [f"({', '.join(map(str, point))})" for point in inner]
    text = f"{_space(5)}concept outer : D = {_hull(points)}\nconcept inner : D = {_hull(written)}"
    planes = ConvexHull(points).equations
    expected = all(plane @ [*map(float, p), 1] < 1e-9 for plane, p in product(planes, inner))
    for steps in (0, shapes._QUICK_STEPS):  # With a weight for each point, and by facets.
        with mock.patch.object(shapes, "_QUICK_STEPS", steps):
            assert bool(diagrammar.loads(text).prove("inner <= outer")) == expected
