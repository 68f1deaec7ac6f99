"""BIF in and out, and samples."""

import csv
import io
import re
from fractions import Fraction
from pathlib import Path

import pytest
from click.testing import CliRunner

import diagrammar
from diagrammar.cli import main
from diagrammar.errors import InputError
from diagrammar.files import source_of
from diagrammar.formats.bif import read_bif
from diagrammar.formats.bif_writer import bif_text
from diagrammar.semantics.finite.functor import kernel_of

GARDEN = Path(__file__).resolve().parents[2] / "examples" / "garden.bif"
TEXT = GARDEN.read_text()
RAIN = "  (summer) 0.2, 0.8;\n  (winter) 0.7, 0.3;\n"


def joint(text):
    return kernel_of(read_bif(source_of(text, "test.bif"))).rows


def changed(old, new):
    assert old in TEXT
    return TEXT.replace(old, new)


@pytest.mark.parametrize(
    "text",
    [
        changed(RAIN, "(winter) 0.7, 0.3; (summer) 0.2, 0.8;"),
        changed(RAIN, "default 7e-1 .3; (summer) 2E-1 +0.80;"),
        changed(RAIN, "table 0.2 0.7\n 0.8 0.3;"),
        changed(RAIN, "/* } */ property url = http://a.b/c;" + RAIN.replace("0.3;", "3/10 // (x")),
        changed("0.5, 0.5", "0.4998, 0.4998"),
        changed(", ", " ").replace("|", ""),
        changed("summer", '"high, // summer"').replace("rain", '"it rains"'),
        changed("summer", "high summer").replace("rain", "it rains"),
        changed(RAIN, 'property at = {1, 2} 5";\n(summer) 0.2, 0.8// dry\n(\nwinter) 0.7, 0.3'),
        changed("variable", "VARIABLE").replace("table", "Table"),
        "\ufeff" + changed("\n", "\r\n").replace(" ", "\t"),
        changed(" ", "\u00a0"),
        TEXT[TEXT.index("probability") :] + TEXT[: TEXT.index("probability")],
    ],
)
def test_dialects_give_the_same_network(text):
    assert joint(text) == joint(TEXT)


@pytest.mark.parametrize(
    ("old", "new", "message", "line"),
    [
        ("0.2, 0.8", "-0.2, 1.2", "row (summer) of `rain` has the negative entry", 23),
        ("0.2, 0.8", "0.2, 0.7", "row (summer) of `rain` sums to 0.9", 23),
        ("0.2, 0.8", "0.2, nan", "`nan`, which is not a number", 23),
        ("0.2, 0.8", "0,2 0,8", "row (summer) of `rain` has 4 entries", 23),
        ("  (summer) 0.2, 0.8;\n", "", "row (summer) of `rain` is missing", 22),
        ("(winter) 0.7", "(summer) 0.7", "row (summer) of `rain` is repeated", 24),
        ("(winter) 0.7", "(wintr) 0.7", "did you mean `winter`", 24),
        ("(yes, on)", "(yes)", "row (yes) of `grass` names 1 values", 31),
        ("rain | season", "rain | seasons", "unknown variable `seasons`", 22),
        ("rain | season", "rain, grass | season", "one variable stands before the bar", 22),
        ("( season ) {\n  table", "( season | slugs ) {\n  default", "cycle", None),
        ("sprinkler | season", "rain | season", "already has probabilities", 26),
        ("[ 3 ]", "[ 4 ]", "lists 3 values", 17),
        ("on, off", "on, on", "`on` twice", 11),
        ("variable rain", "variable season", "already declared", 7),
        ("probability ( season ) {\n  table 0.5, 0.5;\n}", "", "no probabilities", 4),
        ("0.25, 0.0;\n}", "0.25, 0.0;", "the file ends", 38),
        ("// A", "<?xml", "XML", 1),
    ],
)
def test_faults_are_named_and_located(old, new, message, line):
    with pytest.raises(InputError, match=re.escape(message)) as caught:
        joint(changed(old, new))
    assert line in (None, caught.value.at.line)


@pytest.mark.parametrize("name", ["dialects", "queries"])
def test_queries_on_public_networks(shared, name):
    assert diagrammar.load(shared / "cases" / "networks" / f"{name}.diag").ok


def test_export_keeps_a_network_as_it_was():
    assert joint(bif_text(read_bif(source_of(TEXT, "test.bif")), "garden")) == joint(TEXT)


def test_export_splits_a_box_with_several_outputs():
    model = diagrammar.loads("""
        space S = {"a b", "=1+1"}
        kernel p : S * S = [1/4, 1/4, 1/2, 0]
        kernel k : S * S -> S = [[1, 0], [1, 0], [1, 0], [1/8, 7/8]]
        diagram m {
          x, y ~ p
          z ~ k(y, y)
        }
    """).scope.get("m")
    assert joint(bif_text(model.wiring, "m")) == kernel_of(model.wiring).rows


def invoke(*arguments):
    return CliRunner().invoke(main, [str(argument) for argument in arguments])


def test_a_seed_fixes_the_samples():
    first, again, other = (invoke("sample", GARDEN, "--seed", seed).output for seed in (1, 1, 2))
    assert first == again != other


def test_samples_are_conditioned(tmp_path):
    path = tmp_path / "runs.csv"
    model = "condition(garden, grass = wet)"
    assert invoke("sample", GARDEN, model, "-n", 20_000, "-o", path).exit_code == 0
    runs = list(csv.DictReader(io.StringIO(path.read_text())))
    assert {run["grass"] for run in runs} == {"wet"}
    rainy = Fraction(sum(run["rain"] == "yes" for run in runs), len(runs))
    assert abs(rainy - Fraction(829, 1237)) < 0.015


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["sample", GARDEN.with_name("channels.diag")], "needs a value"),
        (["sample", GARDEN, "garden.rain"], "no inputs"),
        (["sample", GARDEN, "gardn"], "did you mean `garden`"),
        (["sample", GARDEN, 'condition(garden, grass = dry, slugs = "10+")'], "impossible"),
        (["sample", GARDEN, "-n", 10**9], "limit"),
        (["export", GARDEN, "condition(garden, grass = dry)"], "can fail"),
        (["export", GARDEN, "-o", "garden.csv"], ".bif"),
    ],
)
def test_the_commands_refuse_bad_input(arguments, message):
    result = invoke(*arguments)
    assert result.exit_code == 2
    assert message in result.output


def test_output_never_replaces_its_input(tmp_path):
    path = tmp_path / "garden.bif"
    path.write_text(TEXT)
    assert invoke("export", path, "-o", path).exit_code == 2
    assert path.read_text() == TEXT
