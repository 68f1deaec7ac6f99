"""The limits under which a statement runs, and the errors that may come out of it."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from diagrammar import limits
from diagrammar.errors import (
    InputError,
    LimitError,
    NoValue,
    Span,
)
from diagrammar.watchdog import time_limit

_RECURSION_LIMIT = 40 * limits.NESTING


@contextmanager
def guarded(at: Span) -> Iterator[None]:
    """Run a statement's work under its limits. Only `InputError` and `OutOfWork` come out."""
    if sys.getrecursionlimit() < _RECURSION_LIMIT:
        sys.setrecursionlimit(_RECURSION_LIMIT)
    try:
        with time_limit(limits.STATEMENT_SECONDS):
            yield
    except InputError as error:
        error.at = error.at or at
        raise
    except NoValue as error:
        raise InputError(f"this has no value: {error}", at) from None
    except RecursionError:
        raise LimitError("the statement is nested too deeply", at, "name its parts") from None
    except MemoryError:
        raise LimitError("the statement needs more memory than there is", at) from None
    except Exception as error:
        if os.environ.get("DIAGRAMMAR_DEBUG"):
            raise
        message = f"diagrammar failed on this statement ({type(error).__name__}: {error})"
        raise InputError(message[:300], at, "this is a bug: please report it") from error
