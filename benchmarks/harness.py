"""Timing for the benchmarks. Times are processor seconds, the best of a few runs."""

from __future__ import annotations

import gc
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from diagrammar.limits import OutOfWork
from diagrammar.watchdog import time_limit

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
COMMAND = str(Path(sys.executable).with_name("diagrammar"))

# A child's peak memory starts at its parent's, so a small process starts it.
_LAUNCHER = """
import os, subprocess, sys
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL)
_, code, usage = os.wait4(child.pid, 0)
print(os.waitstatus_to_exitcode(code), usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
"""


class Capped(float):
    """The time at which a run was cut off, which is a lower bound."""


@dataclass(frozen=True)
class Row:
    """One job. `target` is the least `theirs / ours` that is wanted.

    For a target on growth or memory, say it in `note` and give the outcome in `met`.
    """

    job: str
    ours: float
    peer: str = ""
    theirs: float | None = None
    target: float | None = None
    note: str = ""
    met: bool | None = None


def seconds(work: Callable[[], object], cap: float = 20.0, runs: int = 5) -> float:
    """The best of up to `runs` runs, stopping after a second. `work` must not reuse a cache."""
    times: list[float] = []
    while len(times) < runs and sum(times) < 1:
        gc.collect()
        start = time.process_time()
        try:
            with time_limit(cap):
                work()
        except OutOfWork:
            return Capped(time.process_time() - start)
        times.append(time.process_time() - start)
    return min(times)


def process(command: Sequence[str], runs: int = 3, status: int = 0) -> tuple[float, float]:
    """The processor seconds and the peak megabytes of a whole process."""
    measured: list[tuple[float, float]] = []
    while len(measured) < runs and sum(cpu for cpu, _ in measured) < 3:
        report = subprocess.check_output([sys.executable, "-Sc", _LAUNCHER, *command], cwd=ROOT)
        code, cpu, kilobytes = map(float, report.split())
        if code != status:
            raise subprocess.CalledProcessError(int(code), command)
        measured.append((cpu, kilobytes / 1024))
    return min(measured)
