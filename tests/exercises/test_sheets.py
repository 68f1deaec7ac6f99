import csv
import os
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

import diagrammar
from diagrammar.errors import InputError
from diagrammar.teaching.exercises.handouts import sheet_files
from diagrammar.teaching.exercises.material import read_material
from diagrammar.teaching.exercises.sheets import TITLES, draw_sheet

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
LONG = os.environ.get("HYPOTHESIS_PROFILE") == "long"


def totals(marker, folder, sheet, name):
    """The marker refuses solutions that do not check."""
    solutions, answers = folder / f"solutions{name}.diag", folder / f"answers{name}.diag"
    solutions.write_text(sheet.source(with_solutions=True))
    answers.write_text(sheet.source(with_solutions=False))
    full, blank = marker.mark(solutions, [solutions, answers])
    assert {mark.outcome for mark in blank.marks.values()} == {"blank"}
    return full.total, blank.total


@pytest.mark.parametrize("topic", TITLES)
def test_solutions_earn_everything_and_blanks_nothing(topic, marker, tmp_path):
    count, titles = 4 if LONG else 1, Counter()
    for seed in range(200):
        for level in (1, 2, 3) if LONG else [seed % 3 + 1]:
            sheet = draw_sheet(topic, count, seed, level)
            assert totals(marker, tmp_path, sheet, f"{seed}-{level}") == (count, 0), (seed, level)
            titles.update(problem.title for problem in sheet.problems)
    assert len(titles) >= 3
    assert min(titles.values()) >= 5


@pytest.mark.parametrize("level", [1, 2, 3])
@pytest.mark.parametrize("topic", TITLES)
def test_a_long_sheet_is_distinct_and_checks(topic, level):
    sheet = draw_sheet(topic, 8, 7, level)
    assert len({(problem.declarations, problem.prompt) for problem in sheet.problems}) == 8
    assert diagrammar.loads(sheet.source(with_solutions=True)).ok
    blank = diagrammar.loads(sheet.source(with_solutions=False))
    assert sum(result.reason == "not answered" for result in blank.results) == 8


def test_a_consistent_table_is_explained_without_long_numbers():
    problems = draw_sheet("information", 12, 71, 2).problems
    workings = [p.working for p in problems if p.answer == "true"]
    assert workings
    assert all("draws" in working and "check" not in working for working in workings)


def test_guessing_earns_about_half():
    problems = draw_sheet("diagrams", 80, 1, 2).problems
    for title in ("Are these diagrams equal?", "Is this diagram deterministic?"):
        answers = [problem.answer for problem in problems if problem.title == title]
        assert 0.25 < answers.count("true") / len(answers) < 0.75


def test_the_seed_alone_decides():
    script = (
        "from diagrammar.teaching.exercises.sheets import *\n"
        "for topic in TITLES: print(draw_sheet(topic, 5, 4, 3).markdown(True))"
    )
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": n}
        )
        for n in "12"
    )
    assert first == second
    assert draw_sheet("kernels", 3, 1, 2).problems != draw_sheet("kernels", 3, 2, 2).problems


@pytest.mark.parametrize("topic", TITLES)
def test_what_a_student_gets_has_no_solution_or_seed(topic):
    sheet = draw_sheet(topic, 5, 918273645, 3)
    files = sheet_files(sheet, with_pdf=False)
    for text in (
        sheet.markdown(False),
        files["sheet.html"].decode(),
        files["answers.diag"].decode(),
    ):
        assert "918273645" not in text
        assert not re.search(r"Solution|Answer:|≠|^(check|refute) ", text, re.MULTILINE)


@pytest.mark.parametrize(
    ("topic", "file"),
    [
        ("lambek", "english.diag"),
        ("lambek", "japanese.diag"),
        ("lambek", "lexicons/cooking.ccg"),
        ("diagrams", "markov.diag"),
        ("kernels", "garden.bif"),
        ("information", "garden.bif"),
        ("information", "language-model.diag"),
    ],
)
def test_problems_come_from_the_lecturers_file(topic, file, marker, tmp_path):
    own = read_material(EXAMPLES / file)
    sheet = draw_sheet(topic, 6, 1, 2, own)
    assert totals(marker, tmp_path, sheet, "") == (6, 0)
    assert b"import" not in sheet_files(sheet, with_pdf=False)["answers.diag"]


def test_a_small_lexicon_gives_easier_problems_and_says_so(command, tmp_path):
    own = tmp_path / "toy.diag"
    own.write_text("word John, Mary, Sue : np\nword loves : (np\\s)/np")
    result = command("exercises", "lambek", "--from", own, "--no-pdf", "-o", tmp_path / "week")
    assert result.exit_code == 0
    assert "so some are easier" in result.output
    assert (tmp_path / "week" / "solutions.diag").read_text().count("\nanswer") == 6


def test_the_lecturers_names_may_be_anything(marker, tmp_path):
    path = tmp_path / "own.diag"
    path.write_text(
        'space "A|b" = {"<5", "`$x$`"}\nspace Y = {u, v}\n'
        'kernel m1, p2 : "A|b" -> "A|b" = [[1/2, 1/2], [1/4, 3/4]]\n'
        'kernel "{{ s }}" : "A|b" -> Y = [[1/3, 2/3], [3/4, 1/4]]'
    )
    own = read_material(path)
    sheet = draw_sheet("dynamics", 5, 1, 1, own)
    assert totals(marker, tmp_path, sheet, "") == (5, 0)
    assert b"&lt;5" in sheet_files(sheet, with_pdf=False)["sheet.html"]
    with pytest.raises(InputError, match=r"only 0 distinct.*words"):
        draw_sheet("lambek", 1, 1, 1, own)


def test_the_command_writes_five_files_and_marks_them(command, tmp_path):
    assert command("exercises", "kernels", "--count", 3, "--seed", 1, "-o", tmp_path).exit_code == 0
    for name in ("sheet.pdf", "solutions.pdf"):
        assert (tmp_path / name).read_bytes().startswith(b"%PDF")
    solutions, marks = tmp_path / "solutions.diag", tmp_path / "marks.csv"
    assert command("check", solutions).exit_code == 0
    command("mark", solutions, solutions, tmp_path / "answers.diag", "-o", marks)
    assert marks.read_text().split() == [
        "student,q1,q2,q3,total,out_of",
        "solutions,1,1,1,3,3",
        "answers,0,0,0,0,3",
    ]


def test_a_rerun_replaces_only_its_own_untouched_files(command, tmp_path):
    def run(seed, folder=tmp_path):
        return command("exercises", "lambek", "--seed", seed, "--no-pdf", "-o", folder)

    (tmp_path / "notes.txt").write_text("mine")
    assert run(1).exit_code == run(2).exit_code == 0
    answers, solutions = tmp_path / "answers.diag", (tmp_path / "solutions.diag").read_text()
    assert "seed 2" in solutions
    answers.write_text("answer q1 = 3")
    refused = run(3)
    assert refused.exit_code == 2
    assert "answers.diag was edited" in refused.output
    assert answers.read_text() == "answer q1 = 3"
    assert (tmp_path / "solutions.diag").read_text() == solutions
    assert run(1, tmp_path / "notes.txt").exit_code == 2
    assert (tmp_path / "notes.txt").read_text() == "mine"


def with_class(command, folder, listed):
    (folder / "class.csv").write_bytes(listed.encode())
    options = "--seed", 1, "--count", 4, "--no-pdf", "--class-list", folder / "class.csv"
    return command("exercises", "kernels", *options, "-o", folder / "week")


def test_each_student_is_marked_against_their_own_variant(command, tmp_path):
    listed = "\ufeffName;Email\r\nAnn Lee;a\r\n\r\nZoë;z\r\n../bob;b\r\nDev;d\r\n"
    assert with_class(command, tmp_path, listed).exit_code == 0
    week = tmp_path / "week"
    assert command("check", week / "solutions.diag").exit_code == 0
    handed = sorted(path.name for path in (week / "students" / "ann-lee").iterdir())
    assert handed == ["ann-lee.diag", "sheet.html"]
    anns = (week / "solutions" / "ann-lee.diag").read_text()
    claim = 'variant bob = "../week/solutions/ann-lee.diag"\n'
    files = {
        "Ann_Lee.diag": anns,
        "bob.diag": claim + anns,
        "zoë/ann-lee.diag": anns,
        "eve.diag": anns,
    }
    (tmp_path / "in" / "zoë").mkdir(parents=True)
    for name, text in files.items():
        (tmp_path / "in" / name).write_text(text)
    result = command("mark", week / "solutions.diag", tmp_path / "in", "-o", tmp_path / "m.csv")
    rows = csv.DictReader((tmp_path / "m.csv").read_text().splitlines())
    marks = {row["student"]: row["total"] for row in rows}
    assert marks == {"Ann_Lee": "4", "bob": "0", "eve": "0", "zoë/ann-lee": "0"}
    assert "eve: no marks" in result.output
    assert "no file from dev" in result.output


@pytest.mark.parametrize(
    ("listed", "message"),
    [
        ("student\nAnn Lee\nann-lee\n", "are both"),
        ("student\n...\n", "cannot name a file"),
        ("student\n", "no students"),
        ("email\na@b\n", "no column `student`"),
        ("", "no column `student`"),
    ],
)
def test_a_bad_class_list_is_refused(command, tmp_path, listed, message):
    result = with_class(command, tmp_path, listed)
    assert result.exit_code == 2
    assert message in result.output
    assert not (tmp_path / "week").exists()
