"""`diagrammar measure` on saved activations, which needs no torch."""

import json
import re
import sys

import numpy as np
import pytest
from click.testing import CliRunner

import diagrammar
from diagrammar.cli import main

TABLE = "context,property\n" + "".join(f"c{i},{'<b>' if i % 2 else 'a'}\n" for i in range(20))
HIDDEN = np.random.default_rng(0).normal(size=(3, 20, 4)) + 3 * (np.arange(20) % 2)[:, None]
HEAD = np.random.default_rng(1).normal(size=(6, 4))


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*options, table=TABLE, model="a.npz", **arrays):
        np.savez("a.npz", **arrays or {"hidden": HIDDEN, "head": HEAD, "tokens": ["<script>"] * 6})
        (tmp_path / "c.csv").write_text(table, encoding="utf-8")
        return CliRunner().invoke(main, ["measure", model, "c.csv", *options])

    return run


def test_every_way_of_saving_gives_the_same_figures(run):
    def metrics(**given):
        return json.loads(run("--json", **given).stdout)["metrics"]

    expected = pytest.approx(metrics())
    assert metrics(hidden=HIDDEN.swapaxes(0, 1), logits=HIDDEN[-1] @ HEAD.T) == expected
    assert metrics(layer10=HIDDEN[2], layer9=HIDDEN[1], head=HEAD) == expected
    saved = "\ufeffStudy;\r\n" + TABLE.replace(",", ";").replace("4;a", "4;Ａ.").replace(
        "\n", "\r\n"
    )
    assert metrics(table=saved.replace("context", "Context") + ";\r\n") == expected


def test_the_report_stands_alone_and_its_claims_check(run, tmp_path):
    assert run("-o", "r.html").exit_code == run("-o", "r.html").exit_code == 0
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert page.count("<svg") == 3 and "&lt;script&gt;" in page
    assert not re.search("<script|<b>|src=|<link", page)
    claims = diagrammar.load(tmp_path / "r.diag")
    assert claims.ok and len(claims.results) == 3


def test_a_users_file_is_not_replaced_by_the_claims(run, tmp_path):
    (tmp_path / "r.diag").write_text("space X")
    assert "would replace r.diag" in run("-o", "r.html").output
    assert (tmp_path / "r.diag").read_text() == "space X"


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"table": "context\nx\n"}, "no column `property`"),
        ({"table": "context,property\nx,a\ny,a\n"}, "a single value, `a`"),
        ({"table": "context,property\nx,a\n ,b\n", "model": "m"}, "row 3 has an empty `context`"),
        ({"table": "property,group\na,1\nb,\n"}, "row 3 has an empty `group`"),
        ({"hidden": np.array([{}] * 20)}, "never unpickled"),
        ({"hidden": HIDDEN[0, :5]}, "5 rows, and there are 20 contexts"),
        ({"hidden": np.full((20, 2), np.nan)}, "row 1 of `hidden` has a NaN"),
        ({"hidden": HIDDEN, "logit": HIDDEN[0]}, "did you mean `logits`"),
        ({"hidden": HIDDEN, "probabilities": HIDDEN[0]}, "does not sum to 1"),
        ({"hidden": np.ones((20, 2)), "logits": HIDDEN[0]}, "same hidden state but different"),
        ({"model": "absent.npy"}, "cannot read absent.npy"),
        ({"model": "m"}, 'pip install "diagrammar[lm]"'),
    ],
)
def test_bad_input_names_its_cause(run, monkeypatch, given, message):
    monkeypatch.setitem(sys.modules, "torch", None)
    result = run(**given)
    assert result.exit_code == 2 and message in result.output


def test_activations_may_be_a_list_of_layers():
    labels = [row % 2 for row in range(20)]
    expected = diagrammar.measure(HIDDEN, labels).metrics
    assert diagrammar.measure(list(HIDDEN), labels).metrics == expected
    with pytest.raises(diagrammar.InputError, match="`hidden` cannot be read as an array"):
        diagrammar.measure([[1, 2], [3]], ["a", "b"])


def test_the_table_may_be_an_array():
    rows = [("", row % 2, row // 2) for row in range(20)]
    from_array = diagrammar.measure(HIDDEN, np.array(rows))
    assert from_array.metrics == diagrammar.measure(HIDDEN, rows).metrics
