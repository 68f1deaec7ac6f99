"""Start-up, and the cost of reading long files."""

from __future__ import annotations

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import COMMAND, Row, process


def rows() -> Iterator[Row]:
    peer, _ = process([sys.executable, "-c", "import discopy"])
    ours, _ = process([COMMAND, "prove", "a/b, b/c |- a/c"], runs=7)
    yield Row("`prove` a sequent, whole process", ours, "`import discopy`", peer, 3)
    for name in ("grammar", "markov", "channels", "language-model"):
        ours, megabytes = process([COMMAND, "check", f"examples/{name}.diag"])
        note = f"{megabytes:.0f} MB"
        yield Row(f"`check {name}.diag`, whole process", ours, "`import discopy`", peer, note=note)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "long.diag")
        for count in (1_000, 10_000, 100_000):
            lines = "".join(f"  x{i + 1} ~ k(x{i})\n" for i in range(count))
            path.write_text(f"space X\nkernel k : X -> X\ndiagram m(x0: X) {{\n{lines}}}\n")
            ours, megabytes = process([COMMAND, "check", str(path)])
            yield Row(f"a block of {count:,} lines", ours, note=f"{megabytes:.0f} MB")
