"""`diagrammar render`, `style` and `with`."""

import pytest
from click.testing import CliRunner

import diagrammar
from diagrammar import InputError
from diagrammar.cli import main

SOURCE = """
space X, Y
kernel k : X -> Y
diagram twice = copy ; k * k
word John : np
word walks : np\\s
check k ; copy == twice
draw twice
draw k ; discard == discard as natural
draw k ; copy
draw "John walks" |- s
"""


@pytest.fixture
def render(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "laws.diag").write_text(SOURCE)
    return lambda *words: CliRunner().invoke(main, ["render", *words], catch_exceptions=False)


def files(folder):
    return sorted(path.name for path in folder.iterdir())


@pytest.mark.parametrize(
    ("suffix", "start"),
    [
        ("svg", b"<svg"), ("PNG", b"\x89PNG"), ("pdf", b"%PDF"), ("tikz", b"% Needs"),
        ("tex", b"\\documentclass"), ("dot", b"digraph"),
    ],
)  # fmt: skip
def test_the_suffix_gives_the_format(render, tmp_path, suffix, start):
    assert render("laws.diag", "natural", "-o", f"out.{suffix}").exit_code == 0
    assert (tmp_path / f"out.{suffix}").read_bytes().startswith(start)


def test_a_folder_gets_every_figure(render, tmp_path):
    assert render("laws.diag", "-o", "a/b/").exit_code == 0
    assert files(tmp_path / "a/b") == ["John-walks.svg", "laws-3.svg", "natural.svg", "twice.svg"]


def test_names_cannot_collide_or_leave_the_folder(render, tmp_path):
    (tmp_path / "x.diag").write_text(
        'space X\ndraw id[X] as "../up"\ndraw id[X] as Up\ndraw copy[X] as up'
    )
    assert render("x.diag", "-o", "out", "-f", "tikz").exit_code == 0
    assert files(tmp_path / "out") == ["Up-2.tikz", "up-3.tikz", "up.tikz"]


def test_a_name_may_be_any_expression(render):
    assert "k ; copy[Y] ; swap" in render("laws.diag", "k ; copy ; swap", "-o", "-").output
    assert "prooftree" in render("laws.diag", "John-walks", "-o", "-", "-f", "bussproofs").output


def test_the_command_line_wins_over_with_and_with_over_style(render, tmp_path):
    def svg(style, setting, *flags):
        (tmp_path / "x.diag").write_text(f"space X\n{style}\ndraw copy[X] {setting}")
        return render("x.diag", "-o", "-", *flags).output

    right, down = svg("", "", "--direction", "right"), svg("style direction = down", "")
    assert len({right, down, svg("", "")}) == 3
    assert svg("style direction = down", "with direction = right") == right
    assert svg("", "with direction = right", "--direction", "down") == down
    assert svg("style colour = yes", "", "--no-colour") == svg("", "") != svg("", "with colour")


def test_a_network_file_draws_itself(render, shared):
    result = render(
        str(shared / "cases/networks/asia.bif"), "--view", "dag", "-o", "-", "-f", "dot"
    )
    assert result.output.count("->") == 8


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["twice", "-o", "out.jpg"], "unknown format `jpg`"),
        (["twice", "-o", "missing/out.svg"], "cannot write"),
        (["twice", "-o", "laws.diag/out/"], "cannot make the folder"),
        (["twice", "-o", "laws.diag"], "unknown format `diag`"),
        (["twice", "-o", "out.svg", "-f", "png"], "does not go in"),
        (["twice", "-o", "out.svg", "--scale", "0"], "`scale` must be"),
        (["twice", "-o", "out.svg", "--scale", "nan"], "`scale` must be"),
        (["twice", "-o", "out.svg", "--view", "net"], "no view `net`"),
        (["twice", "-o", "out.svg", "--view", "heatmap"], "no value"),
        (["-o", "out.svg"], "has 4 figures"),
        (["naturel", "-o", "out.svg"], "did you mean `natural`"),
        (["X", "-o", "out.svg"], "a space cannot be drawn"),
        (["John-walks", "-o", "out.dot"], "only diagrams"),
    ],
)
def test_bad_input_is_a_plain_error_that_leaves_no_file(render, tmp_path, words, message):
    result = render("laws.diag", *words)
    assert (result.exit_code, files(tmp_path)) == (2, ["laws.diag"])
    assert message in result.output


def test_a_bad_figure_does_not_hide_the_others(render, tmp_path):
    (tmp_path / "x.diag").write_text("space X\ndraw nothing\ndraw copy[X] as good")
    result = render("x.diag", "-o", "out/")
    assert (result.exit_code, files(tmp_path / "out")) == (2, ["good.svg"])
    assert "x.diag:2:6" in result.output


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("draw k with directon = up", "did you mean `direction`"),
        ("draw k with direction = left", "one of up, down, right"),
        ("draw k with scale = big", "must be a number"),
        ("draw k with colour = 7", "yes or no"),
        ("draw k with right", "expected an option"),
        ("draw k with highlight = kk", "did you mean `k`"),
        ('draw k with notes = {y: "1 bit"}', "no named wire `y`"),
        ("draw k with open = twice", "no named diagram"),
        ("draw k == k with step = 2", "no step 2"),
        ("draw k <= k", "cannot be drawn"),
        ("draw 1 + 1", "a number cannot be drawn"),
        ('draw "walks John" |- s', "no proof to draw"),
        ('draw "John walks" |- s with reading = 2', "reading"),
        ("draw k within 0.1", "does not apply"),
        ("style view = dag", "about one figure"),
        ("style direction", "style OPTION = VALUE"),
        ("kernel e : X -> X\ndraw e^1000000", "limit"),
    ],
)
def test_a_bad_statement_is_located(line, message):
    with pytest.raises(InputError) as raised:
        diagrammar.loads(SOURCE + line)
    assert message in str(raised.value)
    assert raised.value.at.line == (SOURCE + line).count("\n") + 1
