"""Writing a sheet, and marking classes of up to 1,000 students."""

from __future__ import annotations

import random
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import COMMAND, Row, process
from diagrammar.teaching.exercises.sheets import TITLES, draw_sheet

SIZES = (10, 100, 1000)
QUESTIONS = 6


def common_sheet(folder: Path, size: int, distinct: bool) -> None:
    """With `distinct`, no two students write a fraction alike, so no answer is seen twice."""
    source = draw_sheet("kernels", QUESTIONS, 1, 2).source(with_solutions=True)
    (folder / "solutions.diag").write_text(source)
    chance = random.Random(size)
    for student in range(size):
        slip = f"/{student + 2} * {student + chance.choice((1, 2, 2))}" if distinct else ""
        text = re.sub(r"^(answer .*?\d/\d+)", rf"\g<1>{slip}", source, flags=re.MULTILINE)
        (folder / "in" / f"s{student}.diag").write_text(text)


def variants(folder: Path, size: int) -> None:
    for student in range(size):
        sheet = draw_sheet("kernels", QUESTIONS, 1, 1, student=f"s{student}")
        for path in (folder / f"s{student}.diag", folder / "in" / f"s{student}.diag"):
            path.write_text(sheet.source(with_solutions=True))
    index = (f'variant s{student} = "s{student}.diag"\n' for student in range(size))
    (folder / "solutions.diag").write_text("".join(index))


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as root:
        for topic in TITLES:
            options = ["--count", str(QUESTIONS), "--seed", "1", "-o", f"{root}/{topic}"]
            ours, megabytes = process([COMMAND, "exercises", topic, *options], runs=1)
            job = f"`exercises {topic}`: {QUESTIONS} problems, with both PDFs"
            yield Row(job, ours, note=f"{megabytes:.0f} MB")
    classes = {
        "the same answers": lambda folder, size: common_sheet(folder, size, distinct=False),
        "no answer repeated": lambda folder, size: common_sheet(folder, size, distinct=True),
        "a variant each": variants,
    }
    for name, fill in classes.items():
        last = None
        for size in SIZES:
            with tempfile.TemporaryDirectory() as root:
                Path(root, "in").mkdir()
                fill(Path(root), size)
                words = ["mark", f"{root}/solutions.diag", f"{root}/in", "-o", f"{root}/marks.csv"]
                ours, megabytes = process([COMMAND, *words], runs=1)
            note, met = f"{megabytes:.0f} MB", None
            if last:
                note += f"; {ours / last:.1f} times the last, for 10 times the class (at most 12)"
                met = ours / last <= 12
            job = f"`mark` {size:,} students on {QUESTIONS} questions, {name}"
            yield Row(job, ours, note=note, met=met)
            last = ours
