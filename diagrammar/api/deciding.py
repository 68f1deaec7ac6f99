"""Runs a typed prover as a `check` statement would."""

from __future__ import annotations

from collections.abc import Callable

from diagrammar.api.running import declaring
from diagrammar.errors import CertificateError
from diagrammar.limits import OutOfWork
from diagrammar.verdict import Verdict, unknown


def decided(prover: Callable[[], Verdict]) -> Verdict:
    with declaring():
        try:
            return prover()
        except OutOfWork as stop:
            return unknown(str(stop))
        except CertificateError as cause:
            return unknown(f"the checker rejected the certificate that was found: {cause}")
