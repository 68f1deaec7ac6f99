"""What a new user's Python and package index may be."""

import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
ALLOWED = {need.name: need.specifier for need in map(Requirement, PROJECT["dependencies"])}


def test_every_dependency_has_a_floor():
    assert [name for name, allowed in ALLOWED.items() if ">=" not in str(allowed)] == []


@pytest.mark.parametrize(
    ("name", "version"),
    [
        ("mdit-py-plugins", "0.4.0"),
        ("typst", "0.13.0"),
        ("ziamath", "0.12"),
        ("python-flint", "0.8.0"),
    ],
)
def test_a_version_that_does_not_work_is_not_allowed(name, version):
    assert version not in ALLOWED[name]


def python_of_version(path, version):
    """A stand-in, whose environments have a `pip` and a `diagrammar` that only say so."""
    path.write_text(f"""#!/bin/sh
        case $1 in
        -V) echo Python {".".join(map(str, version))} ;;
        -c) exec "{sys.executable}" -c "import sys; sys.version_info = {version}; $2" ;;
        -m) rm -rf .venv; mkdir -p .venv/bin; cp "$0" .venv/bin/python
            for tool in pip diagrammar; do
              printf '#!/bin/sh\\necho ran %s\\n' $tool > .venv/bin/$tool; chmod +x .venv/bin/$tool
            done ;;
        esac
    """)
    path.chmod(0o755)
    return path


@pytest.mark.skipif(not shutil.which("make"), reason="make is not installed")
@pytest.mark.parametrize("old_environment", [False, True])
def test_make_names_an_old_python_and_then_works_with_a_new_one(tmp_path, old_environment):
    def make(python):
        words = ["make", "examples", f"PYTHON={python}"]
        return subprocess.run(words, cwd=tmp_path, capture_output=True, text=True)

    for name in ("Makefile", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    old = python_of_version(tmp_path / "old", (3, 9, 18))
    new = python_of_version(tmp_path / "new", (3, 11, 0))
    if old_environment:
        subprocess.run([old, "-m", "venv"], cwd=tmp_path, check=True)
    refused = make(old)
    assert refused.returncode != 0
    assert f"Python {PROJECT['requires-python'].removeprefix('>=')} or later" in refused.stderr
    assert "Python 3.9.18" in refused.stderr
    assert (tmp_path / ".venv").exists() == old_environment
    assert "ran pip" in make(new).stdout
    again = make(old).stdout
    assert ("ran pip" in again, "ran diagrammar" in again) == (False, True)
