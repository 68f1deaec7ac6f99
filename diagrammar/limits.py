"""Limits of size, past which input is refused, and of work, past which a claim is unknown."""

from __future__ import annotations

import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from math import inf
from typing import TypeVar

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

_T = TypeVar("_T")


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


def _thread_clock() -> Callable[[], float]:
    """The processor time of this thread, for any thread to read while this one lives."""
    if sys.platform == "linux":
        return partial(time.clock_gettime, time.pthread_getcpuclockid(threading.get_ident()))
    return time.process_time  # Elsewhere Python cannot read another thread's clock.


class _Timer:
    """A thread's deadline, on a clock that also counts the work `delegated` to other threads."""

    __slots__ = ("clock", "deadline", "delegated")

    def __init__(self) -> None:
        self.clock = _thread_clock()
        self.deadline = inf
        self.delegated = 0.0

    def now(self) -> float:
        return self.clock() + self.delegated


class _Watchdog:
    """Interrupts threads that pass their deadlines. Signals would serve only Unix's main thread."""

    def __init__(self) -> None:
        self.timers: dict[int, _Timer] = {}
        self.thread: threading.Thread | None = None

    def timer(self) -> _Timer:
        """The calling thread's. One with no deadline may be that of a thread that has ended."""
        if self.thread is None or not self.thread.is_alive():
            self.thread = threading.Thread(target=self._watch, daemon=True)
            self.thread.start()
        thread = threading.get_ident()
        if thread not in self.timers or self.timers[thread].deadline == inf:
            self.timers[thread] = _Timer()
        return self.timers[thread]

    def _watch(self) -> None:
        while True:
            time.sleep(_POLL_SECONDS)
            for thread, timer in list(self.timers.items()):
                with suppress(OSError):  # The thread has just ended, and its clock with it.
                    if (deadline := timer.deadline) < inf and timer.now() > deadline:
                        self._interrupt(thread, timer, deadline)

    def _interrupt(self, thread: int, timer: _Timer, deadline: float) -> None:
        import ctypes

        arguments = ctypes.c_ulong(thread), ctypes.py_object(OutOfWork)
        interrupt = ctypes.pythonapi.PyThreadState_SetAsyncExc
        # Leave time to unwind, then insist: a handler for an inner limit may swallow this one.
        again = timer.now() + 1
        # No call stands between the test and the interrupt, so the thread cannot leave its block.
        if timer.deadline == deadline:
            timer.deadline = again
            interrupt(*arguments)


_watchdog = _Watchdog()


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Raise `OutOfWork` in the block after this much of its thread's processor time. Limits nest.

    For work whose steps cannot be counted, such as sympy's. It cannot stop one long call into C,
    so check sizes before those, or use `cancellable_call`.
    """
    timer = _watchdog.timer()
    outer = timer.deadline
    try:
        timer.deadline = min(outer, timer.now() + seconds)
        yield
    finally:
        timer.deadline = outer


def cancellable_call(call: Callable[[], _T], cancel: Callable[[], None], seconds: float) -> _T:
    """Make one long call into C, which `cancel` makes return, for at most this processor time.

    The call gets a thread of its own, so that this one still hears Ctrl-C and its time limits.
    """
    from concurrent.futures import ThreadPoolExecutor, wait

    timer = _watchdog.timer()
    deadline, timer.deadline = timer.deadline, sys.float_info.max
    try:
        # The watchdog is held off, since an interrupt inside the pool could leave a lock taken.
        seconds = min(seconds, deadline - timer.now())
        with ThreadPoolExecutor(1) as pool:
            clock = pool.submit(_thread_clock).result()
            start, running = clock(), pool.submit(call)
            try:
                while not wait([running], _POLL_SECONDS).done and clock() - start < seconds:
                    pass
            finally:
                while not running.done():
                    cancel()
                    wait([running], _POLL_SECONDS)
            if clock is not timer.clock:
                timer.delegated += clock() - start
    finally:
        timer.deadline = deadline
    if timer.now() > deadline:
        raise OutOfWork
    return running.result()


@contextmanager
def ctrl_c_deferred(cancel: Callable[[], None]) -> Iterator[None]:
    """In the block Ctrl-C only calls `cancel`, and it takes its usual effect at the end.

    For libraries bound by ctypes, whose finalisers and conversions swallow a `KeyboardInterrupt`.
    """
    usual, pressed = signal.getsignal(signal.SIGINT), False
    if threading.current_thread() is not threading.main_thread() or not callable(usual):
        yield
        return

    def defer(*_: object) -> None:
        nonlocal pressed
        pressed = True
        cancel()

    try:
        signal.signal(signal.SIGINT, defer)
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
        if pressed:
            signal.raise_signal(signal.SIGINT)
