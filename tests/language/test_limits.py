"""Time limits and Ctrl-C."""

import hashlib
import os
import signal
import sys
import threading
import time

import pytest
import sympy
import z3

from diagrammar import limits, watchdog
from diagrammar.numbers.ranges import range_of
from diagrammar.prover.numbers import real_algebra

own_clocks = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a thread's clock")


def work_for(seconds):
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        hashlib.sha256(bytes(100_000))


@own_clocks
def test_another_threads_work_does_not_count():
    busy = threading.Thread(target=work_for, args=[0.5])
    with watchdog.time_limit(0.1):
        busy.start()
        busy.join()
        time.sleep(0.15)
        before = time.thread_time()
    with pytest.raises(limits.OutOfWork), watchdog.time_limit(0.1):
        work_for(30)
    assert time.thread_time() - before >= 0.1


def test_each_thread_meets_its_own_limit():
    stopped = []

    def limited():
        try:
            with watchdog.time_limit(0.05):
                work_for(30)
        except limits.OutOfWork:
            stopped.append(True)

    for _ in range(3):  # A new thread may take the identity of one that has ended.
        thread = threading.Thread(target=limited)
        thread.start()
        thread.join()
    assert stopped == [True] * 3


def spin_until(event):
    while not event.is_set():
        work_for(0.01)
    return "cancelled"


def test_a_call_on_another_thread_is_cancelled_and_counts_as_the_callers_work():
    stop = threading.Event()
    assert watchdog.cancellable_call(lambda: spin_until(stop), stop.set, 0.05) == "cancelled"
    stop.clear()
    with pytest.raises(limits.OutOfWork), watchdog.time_limit(0.1):
        watchdog.cancellable_call(lambda: spin_until(stop), stop.set, 1000)


@pytest.fixture
def hard_system(monkeypatch):
    """z3 would work on it for longer than anyone waits."""
    monkeypatch.setattr(real_algebra, "STEPS", 4_000_000_000)
    monkeypatch.setattr(real_algebra, "SECONDS", 60)
    xs = sympy.symbols("x:7", real=True)
    assert range_of(xs[0]).low is None
    mean = sum(x**14 for x in xs) - 7 * sympy.prod(xs) ** 2
    return [mean + (sum(xs) ** 3 - xs[0] * xs[1] + 1) ** 2 < 0]


def test_ctrl_c_while_z3_runs_stops_the_caller(hard_system, monkeypatch):
    check, outcomes = z3.Solver.check, []

    def interrupted(solver):
        threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
        outcomes.append(check(solver))
        return outcomes[0]

    monkeypatch.setattr(z3.Solver, "check", interrupted)
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            real_algebra.solve(hard_system)
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    finally:
        signal.signal(signal.SIGINT, usual)
    assert outcomes == [z3.unknown]


def test_z3_gives_up_at_its_limit_of_time(hard_system, monkeypatch):
    monkeypatch.setattr(real_algebra, "SECONDS", 0.1)
    assert real_algebra.solve(hard_system) == []


def test_ctrl_c_in_a_finaliser_is_not_lost():
    class Pressing:
        def __del__(self):
            signal.raise_signal(signal.SIGINT)

    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt), watchdog.ctrl_c_deferred(lambda: None):
            Pressing()
    finally:
        signal.signal(signal.SIGINT, usual)
