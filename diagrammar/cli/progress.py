"""Shows on a terminal which statement is running, once it has taken a while."""

from __future__ import annotations

import shutil
import sys
import threading
import time
from itertools import cycle

from diagrammar.errors import Span

_PATIENCE_SECONDS = 0.7
_CLEAR_LINE = "\r\x1b[K"


class Progress:
    def __init__(self) -> None:
        self._running: tuple[Span, float] | None = None
        self._shown = False
        self._lock = threading.Lock()
        if sys.stderr.isatty():
            threading.Thread(target=self._animate, daemon=True).start()

    def start(self, statement: Span) -> None:
        self._running = statement, time.monotonic()

    def clear(self) -> None:
        with self._lock:
            self._running = None
            if self._shown:
                self._shown = False
                self._write("")

    def _animate(self) -> None:
        for frame in cycle("|/-\\"):
            time.sleep(0.1)
            with self._lock:
                if self._running is None:
                    continue
                statement, since = self._running
                if (seconds := time.monotonic() - since) > _PATIENCE_SECONDS:
                    done = 100 * statement.start // max(len(statement.source.text), 1)
                    place = f"{statement.source.name}:{statement.line}"
                    self._shown = True
                    self._write(f"{frame} {seconds:.0f} s at {place} ({done}% of the file)")

    def _write(self, text: str) -> None:
        sys.stderr.write(_CLEAR_LINE + text[: shutil.get_terminal_size().columns - 1])
        sys.stderr.flush()
