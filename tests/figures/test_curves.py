"""A plot breaks at each jump and pole, and nowhere else."""

import math
from itertools import groupby

import pytest

import diagrammar
from diagrammar.render import labels
from diagrammar.render.plots import line_plot
from diagrammar.topics.figures import curves, plots

PRELUDE = """
param a in [0, 1]
space Bit = {0, 1}
kernel coin : Bit = [1 - a, a]
kernel noise : Bit -> Bit = [[1 - a, a], [1/4, 3/4]]
"""


@pytest.fixture
def stretches(monkeypatch):
    """The runs of points that the plot of a formula joins."""
    drawn = []

    def spy(series, *rest, **options):
        drawn[:] = series
        return line_plot(series, *rest, **options)

    def of(formula):
        assert diagrammar.loads(PRELUDE).draw(f"plot({formula})").svg()
        runs = groupby(zip(*drawn[0][:2], strict=True), lambda point: math.isfinite(point[1]))
        return [list(run) for finite, run in runs if finite]

    monkeypatch.setattr(plots, "line_plot", spy)
    return of


@pytest.mark.parametrize(
    ("formula", "places"),
    [
        ("1/(a - 1/7)", [1 / 7]),
        ("1/(a - 1/2)", [1 / 2]),
        ("1/(a - 1/7)^2", [1 / 7]),
        ("1/(a - 101/240)^2", [101 / 240]),
        ("1/(2*a^2 - 1)", [0.5**0.5]),
        ("a + 0.000001/(a - 1/7)", [1 / 7]),
        ("log(abs(a - 1/7))", [1 / 7]),
        ("exp(1/(100*a - 100/7))", [1 / 7]),
        ("sin(3*a)/cos(3*a)", [math.pi / 6]),
        ("if(a < 1/7, 0, 1)", [1 / 7]),
        ("if(a < 1/2, a, a + 1/50)", [1 / 2]),
        ("abs(a - 1/7)/(a - 1/7)", [1 / 7]),
        ("floor(3.5*a)", [2 / 7, 4 / 7, 6 / 7]),
        ("if(abs(a - 1/7) < 0.0001, 1, 0)", [1 / 7, 1 / 7]),
        ("H(coin)", []),
        ("sqrt(a)", []),
        ("sqrt(abs(a - 1/7))", []),
        ("if(a < 1/7, a, 2*a - 1/7)", []),
        ("1/(1 + exp(-2000*(a - 1/7)))", []),
        ("1/(a^2 - 2*a/7 + 1/49 + 0.00001)", []),
        ("a^200", []),
        ("if(a < 1/7, I(coin ; copy ; id * noise), 1)", [1 / 7]),
    ],
)
def test_a_plot_breaks_at_its_jumps_and_poles(stretches, formula, places):
    ends = [run[-1][0] for run in stretches(formula)[:-1]]
    assert ends == pytest.approx(places, abs=1 / 100)


def test_a_jump_is_drawn_where_it_is_and_a_pole_leaves_the_scale_alone(stretches):
    left, right = stretches("if(a < 1/7, 0, 1)")
    assert [*left[-1], *right[0]] == pytest.approx([1 / 7, 0, 1 / 7, 1])
    assert max(abs(y) for run in stretches("1/(a - 1/7)") for _, y in run) < 1000


def test_a_peak_between_the_points_is_found(stretches):
    (run,) = stretches("1/(1 + 10^10*(a - 1/7)^2)")
    assert max(y for _, y in run) > 0.85


def test_a_smooth_curve_costs_less_than_a_second_grid(stretches, monkeypatch):
    evaluated, rounded = [], curves.rounded
    monkeypatch.setattr(curves, "rounded", lambda x: evaluated.append(x) or rounded(x))
    (run,) = stretches("I(coin ; copy ; id * noise)")
    assert 125 <= len(run) < len(evaluated) < 2 * 125


def test_large_terms_that_cancel_leave_the_right_value(stretches):
    (run,) = stretches("sqrt(10^100 + 2*10^50*a) - 10^50")
    assert [y for _, y in run] == pytest.approx([x for x, _ in run])


def test_a_cells_number_is_not_rounded_through_binary():
    assert [labels.decimal(x) for x in (0.1235, 0.2675, -0.3125)] == ["0.124", "0.268", "-0.313"]
