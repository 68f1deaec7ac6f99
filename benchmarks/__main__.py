"""`python -m benchmarks [TOPIC…] [--write]`. With --write, docs/performance.md gets the tables."""

from __future__ import annotations

import pkgutil
import re
import subprocess
import sys
from importlib import import_module

from benchmarks.harness import ROOT, Capped, Row

PAGE = ROOT / "docs" / "performance.md"
HEADER = (
    "| job | diagrammar | peer | its time | ratio | target | met | note |\n"
    "| --- | --- | --- | --- | --- | --- | --- | --- |"
)


def topics() -> list[str]:
    folder = ROOT / "benchmarks"
    names = [module.name for module in pkgutil.iter_modules([str(folder)]) if not module.ispkg]
    return [name for name in names if "\ndef rows(" in (folder / f"{name}.py").read_text()]


def figure(value: float) -> str:
    return f"{float(f'{value:.2g}'):,.10g}" if value < 10 else f"{float(f'{value:.3g}'):,.0f}"


def duration(value: float | None) -> str:
    if value is None:
        return ""
    text = f"{figure(value * 1000)} ms" if value < 1 else f"{figure(value)} s"
    return f"over {text}" if isinstance(value, Capped) else text


def line(row: Row) -> str:
    ratio, met = "", row.met
    if row.theirs is not None:
        times = row.theirs / max(row.ours, 1e-7)
        ratio = f"{'over ' if isinstance(row.theirs, Capped) else ''}{figure(times)}×"
        if row.target is not None:
            met = times >= row.target and met is not False
    target = "" if row.target is None else f"{row.target:.3g}×".replace("1e+03", "1,000")
    outcome = {True: "yes", False: "**no**", None: ""}[met]
    cells = row.job, duration(row.ours), row.peer, duration(row.theirs), ratio, target, outcome
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in (*cells, row.note)) + " |"


def run(topic: str, write: bool) -> None:
    lines = [HEADER]
    print(f"\n{topic}\n\n{HEADER}")
    for row in import_module(f"benchmarks.{topic}").rows():
        lines.append(line(row))
        print(lines[-1], flush=True)
    if write:
        start, end = f"<!-- {topic} -->", f"<!-- /{topic} -->"
        table = "\n".join([start, *lines, end])
        PAGE.write_text(re.sub(f"{start}.*?{end}", lambda _: table, PAGE.read_text(), flags=re.S))


def main(arguments: list[str]) -> int:
    flags = [word for word in arguments if word == "--write"]
    chosen = [word for word in arguments if word not in flags] or topics()
    if len(chosen) == 1:
        run(chosen[0], bool(flags))
        return 0
    # A process for each topic, so that none inherits another's imports or caches.
    commands = ([sys.executable, "-m", "benchmarks", topic, *flags] for topic in chosen)
    return max(subprocess.run(command, check=False).returncode for command in commands)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
