import json
import subprocess
import sys

import pytest

from diagrammar.errors import InputError
from diagrammar.files import write_output

SOURCE = "space Bit = {0, 1}\nkernel fair : Bit = {0: 1/2, 1: 1/2}\nshow H(fair)\nrefute a |- b\n"


@pytest.fixture
def file(tmp_path):
    def write(text):
        (tmp_path / "a.diag").write_text(text)
        return tmp_path / "a.diag"

    return write


@pytest.mark.parametrize(("more", "status"), [("", 0), ("check a |- b", 1), ("check (", 2)])
def test_exit_status(command, file, more, status):
    assert command("check", file(SOURCE + more)).exit_code == status


def test_json_has_the_documented_keys(command, file):
    path = file(SOURCE + "show H(fiar)\ncheck a |- b")
    printed = json.loads(command("check", path, "--json").stdout)
    assert printed["results"][0] == {
        "file": str(path),
        "line": 3,
        "statement": "show H(fair)",
        "status": "value",
        "value": {"text": "1", "latex": "1", "float": 1.0},
        "reason": "",
    }
    assert [result["status"] for result in printed["results"]] == ["value", "holds", "fails"]
    message = "unknown name `fiar`; did you mean `fair`?"
    assert printed["errors"] == [{"file": str(path), "line": 5, "column": 8, "message": message}]


def test_an_error_shows_the_marked_line(command, file):
    assert command("check", file(SOURCE + "show\tfiar")).stderr.splitlines()[1:] == [
        "  5 | show fiar",
        "    |      ^^^^",
        "  hint: did you mean `fair`?",
    ]


def test_a_missing_file_does_not_stop_the_others(command, file, tmp_path):
    result = command("check", tmp_path / "none.diag", file(SOURCE), "--json")
    printed = json.loads(result.stdout)
    assert (result.exit_code, len(printed["errors"]), len(printed["results"])) == (2, 1, 2)


def test_control_characters_do_not_reach_the_terminal(command, file):
    result = command("check", file('space S = {"\x1b]0;title\x07"}\nshow S\nshow "\x1b[2J"'))
    assert "\x1b" not in result.output


def test_prove(command, file):
    assert command("prove", "a/b, b |- a").stdout.startswith("true")
    assert command("prove", "-1 < 0").exit_code == 0
    assert command("prove", "a |- b").exit_code == 1
    assert command("prove", "").exit_code == 2
    assert command("prove", "H(fair) == 1", "--with", file(SOURCE)).exit_code == 0
    assert command("prove", "H(a) >= 0").exit_code == 0
    assert command("prove", "H(a) >= 0", "--with", file(SOURCE)).exit_code == 2


def test_help_lists_every_command(command):
    assert {"check", "prove", "render", "build", "mark"} <= set(command("--help").stdout.split())


def test_a_lambek_proof_loads_no_heavy_library():
    code = (
        "import diagrammar, sys; assert diagrammar.prove('a/b, b |- a');"
        "assert not {'sympy', 'networkx', 'numpy', 'flint'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_output_never_replaces_an_input_or_leaves_a_part(file, tmp_path):
    source = file("kept")
    (tmp_path / "link.svg").symlink_to(source)
    (tmp_path / "folder").mkdir()
    for target in ("a.diag", "link.svg", "folder", "none/a.svg"):
        with pytest.raises(InputError):
            write_output(tmp_path / target, "new", [source])
    assert source.read_text() == "kept"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.diag", "folder", "link.svg"]


def test_a_network_is_checked_as_a_network(command, tmp_path):
    path = tmp_path / "coin.bif"
    head = "variable x { type discrete [2] {a, b}; }\nprobability (x) { table "
    for row, status in [("0.5, 0.5; }", 0), ("0.5, 0.9; }", 2)]:
        path.write_text(head + row)
        assert command("check", path).exit_code == status
