"""Limits of size, past which input is refused, and of work, past which a claim is unknown."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

FILE_BYTES = 20_000_000
FILE_TOKENS = 2_000_000
NESTING = 500
IMPORT_DEPTH = 50
NUMBER_DIGITS = 100_000
DIAGRAM_SIZE = 2_000_000
SPACE_VALUES = 1_000_000
TABLE_ENTRIES = 10_000_000
STATEMENT_SECONDS = 60.0

_POLL_SECONDS = 0.05


class OutOfWork(BaseException):
    """A search passed its limit of work.

    Not an `Exception`, so that a library's catch-all cannot take it for a failed attempt.
    """

    def __str__(self) -> str:
        return str(self.args[0]) if self.args else "the limit of processor time was reached"


class Budget:
    """Counts a search's steps, so that it gives up at the same point on every machine."""

    __slots__ = ("left", "steps", "task")

    def __init__(self, steps: int, task: str) -> None:
        self.left = self.steps = steps
        self.task = task

    def spend(self, steps: int = 1) -> None:
        self.left -= steps
        if self.left < 0:
            raise OutOfWork(f"{self.task} reached its limit of {self.steps:,} steps")


class _Watchdog:
    """Interrupts threads that pass their deadlines. Signals would serve only Unix's main thread."""

    def __init__(self) -> None:
        self.deadlines: dict[int, float] = {}
        self.thread: threading.Thread | None = None

    def ensure_running(self) -> None:
        if self.thread is None or not self.thread.is_alive():
            self.thread = threading.Thread(target=self._watch, daemon=True)
            self.thread.start()

    def _watch(self) -> None:
        while True:
            time.sleep(_POLL_SECONDS)
            for thread, deadline in list(self.deadlines.items()):
                if time.process_time() > deadline:
                    self._interrupt(thread, deadline)

    def _interrupt(self, thread: int, deadline: float) -> None:
        import ctypes

        arguments = ctypes.c_ulong(thread), ctypes.py_object(OutOfWork)
        interrupt = ctypes.pythonapi.PyThreadState_SetAsyncExc
        # Leave time to unwind, then insist: a handler for an inner limit may swallow this one.
        again = time.process_time() + 1
        # No call stands between the test and the interrupt, so the thread cannot leave its block.
        if self.deadlines[thread] == deadline:
            self.deadlines[thread] = again
            interrupt(*arguments)


_watchdog = _Watchdog()


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Raise `OutOfWork` in the block after this much processor time. Limits nest.

    For work whose steps cannot be counted, such as sympy's. It cannot stop one long call into C,
    so check sizes before those.
    """
    thread = threading.get_ident()
    outer = _watchdog.deadlines.get(thread, float("inf"))
    _watchdog.ensure_running()
    try:
        _watchdog.deadlines[thread] = min(outer, time.process_time() + seconds)
        yield
    finally:
        _watchdog.deadlines[thread] = outer
