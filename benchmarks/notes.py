"""Building a lesson, and the time from a save to the preview."""

from __future__ import annotations

import json
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from benchmarks.harness import COMMAND, Row, process

LAYERS, WIDTH = 5, 4
DISCOPY = """
import json, sys, matplotlib
matplotlib.use("svg")
from discopy.monoidal import Box, Id, Ty
x = Ty("X")
for number, layers in enumerate(json.loads(sys.argv[1])):
    diagram = Id(x ** {width})
    for layer in layers:
        diagram >>= Id(Ty()).tensor(*[Box(name, x ** n, x ** n) for name, n in layer])
    diagram.draw(path=f"{{sys.argv[2]}}/{{number}}.svg", show=False)
"""


def wall(chance: random.Random) -> list[list[tuple[str, int]]]:
    shapes = [(1, 1, 2), (1, 2, 1), (2, 1, 1), (2, 2)]
    return [
        [(f"{'fg'[n - 1]}{chance.randrange(9)}", n) for n in chance.choice(shapes)]
        for _ in range(LAYERS)
    ]


def lesson(walls: list[list[list[tuple[str, int]]]]) -> str:
    names = {letter: ", ".join(f"{letter}{i}" for i in range(9)) for letter in "fg"}
    boxes = f"kernel {names['f']} : X -> X\nkernel {names['g']} : X * X -> X * X"
    parts = [f"# Walls\n\n```diag\nspace X\n{boxes}\n```"]
    for number, layers in enumerate(walls):
        term = " ; ".join(" * ".join(name for name, _ in layer) for layer in layers)
        parts.append(
            f"## Wall {number}\n\nThe kernel $w_{{{number}}}$ is normalised.\n\n```diag\n"
            f"diagram w{number} = {term}\ndraw w{number}\n"
            f"check w{number} ; discard[X^{WIDTH}] == discard[X^{WIDTH}]\n```"
        )
    return "\n\n".join(parts)


def save_to_preview(path: Path) -> float:
    """Wall-clock seconds, since the wait is what an author feels."""
    text, opener, times = path.read_text(), build_opener(ProxyHandler({})), []
    with subprocess.Popen([COMMAND, "watch", path], stdout=subprocess.PIPE, text=True) as server:
        address = server.stdout.readline().split()[-1]
        version = json.load(opener.open(f"{address}next"))["version"]
        for edit in range(5):
            time.sleep(0.3)
            start = time.perf_counter()
            path.write_text(text.replace("draw w7\n", f"draw w7 ; w{edit}\n"))
            version = json.load(opener.open(f"{address}next?after={version}"))["version"]
            times.append(time.perf_counter() - start)
        server.terminate()
    return sorted(times)[2]


def rows() -> Iterator[Row]:
    chance = random.Random(1)
    walls = [wall(chance) for _ in range(500)]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "lesson.md")
        script = DISCOPY.format(width=WIDTH)
        five, _ = process([sys.executable, "-c", script, json.dumps(walls[:5]), folder])
        for count, suffix in [(500, "html"), (50, "html"), (50, "tex"), (50, "pdf")]:
            path.write_text(lesson(walls[:count]))
            ours, megabytes = process([COMMAND, "build", str(path), "-o", f"{folder}/a.{suffix}"])
            job = f"`build` a lesson of {count} figures and proofs as {suffix}"
            peer = ("DisCoPy, five of the figures", five, 1) if count == 50 else ()
            yield Row(job, ours, *peer, note=f"whole processes; {megabytes:.0f} MB")
        start, _ = process([sys.executable, "-c", "import discopy"])
        job = "`watch`: a one-line change in the 50-figure lesson"
        yield Row(job, save_to_preview(path), "`import discopy`", start, 1, "ours is wall-clock")
