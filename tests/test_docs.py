"""The manual's examples run, and the example files check."""

import doctest
import re
import shutil
from pathlib import Path

import pytest

import diagrammar
from diagrammar.document import reference
from diagrammar.document.results import Result
from diagrammar.document.session import run
from diagrammar.elaboration.scope import Scope
from diagrammar.errors import Source

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = sorted((ROOT / "examples").rglob("*.diag"))
FENCE = re.compile(r"^(`{3,})(\w*)([^\n]*)\n(.*?)^\1$", re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_examples_run(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path if page.name == "README.md" else tmp_path / "examples")
    text, scope, names = page.read_text(), Scope(), {}
    for block in FENCE.finditer(text):
        _, language, options, body = block.groups()
        line = text.count("\n", 0, block.start()) + 2
        if language == "diag":
            outcomes = run(Source(page.name, body, first_line=line), scope)
            faults = [o for o in outcomes if not (isinstance(o, Result) and o.passed)]
            assert bool(faults) == ("fails" in options), (line, faults)
        elif language == "python" and "needs" not in options:
            exec(compile("\n" * (line - 1) + body, page.name, "exec"), names)  # noqa: S102
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(body, names, page.name, page.name, line)
            runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
            assert runner.run(test, clear_globs=False).failed == 0
            names |= test.globs


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]*`", "", FENCE.sub("", page.read_text()))
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.name)
def test_an_example_checks(path):
    assert [result for result in diagrammar.load(path).results if not result.passed] == []


def test_the_reference_page_is_current():
    assert (ROOT / "docs" / "reference.md").read_text() == reference.markdown()
