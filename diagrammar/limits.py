"""Limits of size, past which input is refused, and of work, past which a claim is unknown."""

from __future__ import annotations

FILE_BYTES = 20_000_000
FILE_TOKENS = 2_000_000
NESTING = 500
IMPORT_DEPTH = 50
NUMBER_DIGITS = 100_000
DIAGRAM_SIZE = 2_000_000
SPACE_VALUES = 1_000_000
TABLE_ENTRIES = 10_000_000
STATEMENT_SECONDS = 60.0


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
