"""Output that cannot be written, and folders with more than their owners put there."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"
GARDEN, MARKOV = EXAMPLES / "garden.bif", EXAMPLES / "markov.diag"
SOLUTIONS = "question q1 : 1 + 1\nanswer q1 = 2\n"
APPLE_DOUBLE = b"\x00\x05\x16\x07\x00\x02\x00\x00Mac OS X\xff"

full_device = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="there is no /dev/full")


@full_device
@pytest.mark.parametrize(
    "words",
    [
        ["--help"],
        ["prove", "a |- a"],
        ["prove", "a |- a", "--json"],
        ["export", GARDEN],
        ["render", MARKOV, "k", "-o", "-"],
    ],
    ids=lambda words: words[0],
)
def test_a_full_standard_output_is_a_plain_error(words):
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONUNBUFFERED"}
    with open("/dev/full", "w") as full:
        command = [sys.executable, "-m", "diagrammar", *words]
        run = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, env=environment)
    lines = [line for line in run.stderr.decode().splitlines() if not line.startswith("warning")]
    assert lines == ["error: cannot write the output: no space left on device"]
    assert run.returncode == 2


@pytest.mark.parametrize("target", [pytest.param("/dev/full", marks=full_device), "loop"])
@pytest.mark.parametrize(
    ("words", "name"),
    [
        (["export", GARDEN], "a.bif"),
        (["sample", GARDEN], "a.csv"),
        (["render", MARKOV, "k"], "a.svg"),
        (["render", MARKOV, "k"], "folder"),
        (["build", "in.diag"], "a.html"),
        (["mark", "in.diag", "in.diag"], "a.csv"),
        (["exercises", "lambek", "--count", 1, "--seed", 1, "--no-pdf"], "folder"),
    ],
    ids=lambda value: value if isinstance(value, str) else value[0],
)
def test_output_that_cannot_be_written(command, tmp_path, monkeypatch, words, name, target):
    monkeypatch.chdir(tmp_path)
    Path("in.diag").write_text(SOLUTIONS)
    Path("loop").symlink_to(name)
    Path(name).symlink_to(target)
    result = command(*words, "-o", name)
    assert (result.exit_code, result.stderr.startswith("error: cannot ")) == (2, True)
    assert sorted(os.listdir()) == sorted(["in.diag", "loop", name])
    assert Path(name).is_symlink()


@pytest.fixture
def unzipped(tmp_path):
    folder = tmp_path / "in"
    litter = ["._ann.diag", "__MACOSX/._ann.diag", "__MACOSX/in/cy.diag", "late/._bo.DIAG"]
    for name in [*litter, ".ipynb_checkpoints/ann-checkpoint.diag"]:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(APPLE_DOUBLE)
    for path in (folder / "ann.diag", folder / "late/bo.DIAG", tmp_path / "solutions.diag"):
        path.write_text(SOLUTIONS)
    return folder


@pytest.mark.parametrize("listed", [False, True], ids=["folder", "its entries"])
def test_check_and_mark_skip_an_archivers_litter(command, unzipped, tmp_path, listed):
    given = sorted(unzipped.iterdir()) if listed else [unzipped]
    assert command("check", "-q", *given).output == "2 hold\n"
    result = command("mark", tmp_path / "solutions.diag", *given, "-o", tmp_path / "m.csv")
    assert (result.exit_code, result.stderr) == (0, "")
    assert (tmp_path / "m.csv").read_text().split()[1:] == ["ann,1,1,1", "bo,1,1,1"]


def test_litter_alone_is_an_error(command, unzipped):
    assert command("check", unzipped / "._ann.diag").exit_code == 2


def test_a_student_whose_file_is_a_loop_of_links_earns_nothing(command, unzipped, tmp_path):
    (unzipped / "di.diag").symlink_to("di.diag")
    result = command("mark", tmp_path / "solutions.diag", unzipped, "-o", tmp_path / "m.csv")
    assert "di: no marks" in result.stderr
    assert "di,0,0,1" in (tmp_path / "m.csv").read_text()
