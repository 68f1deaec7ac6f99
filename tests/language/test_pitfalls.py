"""Inputs of kinds that have broken other tools, and that need more than a `.diag` file."""

import re
import shutil
import subprocess
import unicodedata
from itertools import product

import pytest

import diagrammar
from tests.figures.geometry import Picture


def test_impossible_evidence_in_a_public_network_is_an_error(shared):
    asia = shared / "cases" / "networks" / "asia.bif"
    query = "show P(dysp = yes | either = yes, lung = no, tub = no) in asia"
    with pytest.raises(diagrammar.InputError, match="impossible"):
        diagrammar.loads(f'import "{asia}"\n{query}')


@pytest.mark.parametrize(("stored", "typed"), [*product(["NFC", "NFD"], repeat=2)])
@pytest.mark.parametrize(
    ("name", "lexicon"),
    [
        ("a.diag", "word Zoë : NP\nword rêve : NP\\S"),
        ("a.csv", "word,type\nZoë,NP\nrêve,NP\\S"),
        ("a.ccg", ":- S, NP\nZoë => NP\nrêve => S\\NP"),
    ],
)
def test_accents_match_however_they_are_composed(command, tmp_path, name, lexicon, stored, typed):
    path = tmp_path / name
    path.write_text(unicodedata.normalize(stored, lexicon), encoding="utf-8")
    claim = unicodedata.normalize(typed, '"Zoë rêve" |- S')
    assert diagrammar.loads(f'import "{path}"\ncheck {claim}').ok
    assert command("prove", claim, "--with", path).exit_code == 0


LONG_NAMES = ["W" * 120, "a_long_name_" * 8 + "z", "_ & % < é " * 8 + "z"]


@pytest.mark.parametrize("direction", ["up", "right"])
@pytest.mark.parametrize("name", LONG_NAMES, ids=lambda name: name[:6])
def test_a_long_name_stays_inside_its_box(name, direction):
    document = diagrammar.loads(f'space X\nkernel "{name}" : X -> X\nfunction f : X -> X')
    seen = Picture(document.draw(f'f * "{name}" with direction = {direction}').scene)
    assert (seen.faults(), name in seen.texts) == ([], True)


@pytest.mark.skipif(not all(map(shutil.which, ["pdflatex", "pdftotext"])), reason="needs TeX")
@pytest.mark.parametrize("name", LONG_NAMES, ids=lambda name: name[:6])
def test_a_long_name_stays_inside_its_box_in_texs_fonts(tmp_path, name):
    figure = diagrammar.loads(f'kernel "{name}" : 1 -> 1').draw(f'"{name}"')
    figure.save(tmp_path / "a.tex")
    subprocess.run(["pdflatex", "-interaction=batchmode", "a.tex"], cwd=tmp_path, check=True)
    page = subprocess.check_output(["pdftotext", "-bbox", "a.pdf", "-"], cwd=tmp_path, text=True)
    ends = [float(x) for x in re.findall(r'x(?:Min|Max)="([-\d.]+)"', page)]
    (width,) = map(float, re.findall(r'page width="([\d.]+)"', page))
    margin = 4  # Round the box, which is all that the page has.
    assert margin < min(ends) < 0.2 * width < 0.8 * width < max(ends) < width - margin
