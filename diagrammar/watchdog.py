"""Limits of processor time, and Ctrl-C during long calls into C."""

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

from diagrammar.limits import OutOfWork

_POLL_SECONDS = 0.05

_T = TypeVar("_T")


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


def is_time_limited() -> bool:
    """Whether the calling thread is inside `time_limit`."""
    timer = _watchdog.timers.get(threading.get_ident())
    return timer is not None and timer.deadline < inf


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
