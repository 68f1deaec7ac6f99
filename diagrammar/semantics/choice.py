"""Which semantics reads a diagram. Each loads when it is first picked: the real one needs sympy."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from diagrammar.diagrams.spaces import RealSpace, Space
from diagrammar.semantics.protocol import Semantics


def semantics_for(spaces: Sequence[Space]) -> Semantics:
    """The semantics for a wiring with these spaces: the finite one, unless a wire is real."""
    return _loaded(RealSpace in set(map(type, spaces)))


@cache
def _loaded(real: bool) -> Semantics:
    if real:
        from diagrammar.semantics.real_kernels import RealKernels

        return RealKernels()
    from diagrammar.semantics.finite_kernels import FiniteKernels

    return FiniteKernels()
