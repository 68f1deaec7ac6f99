"""Proofs that every run from a small box converges to a fixed point `c`.

Banach: if `‖T f′(x) T⁻¹‖ < 1` on the ball `‖T (x − c)‖ ≤ r`, then f contracts that ball to `c`.
Floating point proposes the matrix T, and balls check it. On the line, a map that increases between
`x` and the next fixed point on its way carries `x` there, however slowly.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from flint import arb, arb_mat, ctx

from diagrammar.semantics.dynamics import lines, stability
from diagrammar.semantics.dynamics.algebras import BALLS, RememberingBalls
from diagrammar.semantics.dynamics.arrays import Array
from diagrammar.semantics.dynamics.maps import Map
from diagrammar.semantics.dynamics.orbits import Box
from diagrammar.semantics.dynamics.roots import Root

_MATRIX_BITS = 96


class Basin:
    """The balls round a fixed point, in a norm in which its Jacobian contracts if any does."""

    def __init__(self, update: Map, centre: Box) -> None:
        self._update, self._centre, self._algebra = update, centre, RememberingBalls()
        self._promising = arb.pos_inf()
        with ctx.workprec(stability.BITS):
            self._slope = arb_mat(update.jacobian(centre, self._algebra)).mid()
        with ctx.workprec(_MATRIX_BITS):
            self._frame = arb_mat(_adapted_frame(stability.midpoints(self._slope)).tolist())
            self._inverse = self._frame.inv(nonstop=True)
            self._extents = [*map(_length, self._inverse.tolist())]
            self._slack = stability.contraction_slack(self._frame * self._slope * self._inverse)

    def distance(self, box: Box) -> arb:
        """An upper bound."""
        with ctx.workprec(stability.BITS):
            gaps = arb_mat([[x - c] for x, c in zip(box, self._centre, strict=True)])
            return _length((self._frame * gaps).entries())

    def contracts_within(self, radius: arb) -> bool:
        """A proof costs many steps, so after a failure it is tried only from much nearer."""
        if not radius < self._promising:
            return False
        self._promising = radius / 2
        with ctx.workprec(stability.BITS):
            pairs = zip(self._centre, self._extents, strict=True)
            box = [c + arb(0, (radius * extent).upper()) for c, extent in pairs]
            if (slope := self._update.slope_on(box, self._algebra)) is None:
                return False
        with ctx.workprec(_MATRIX_BITS):
            change = _length((self._frame * (slope - self._slope) * self._inverse).entries())
        if change < self._slack:
            return True
        # The Jacobian's change is about proportional to the radius.
        self._promising = radius * (self._slack / change).max(arb(1) / 16).min(arb(1) / 2)
        return False


def _length(entries: Sequence[arb]) -> arb:
    """An upper bound on the Euclidean length, which also bounds a matrix's norm."""
    return sum((x.abs_upper() ** 2 for x in entries), arb(0)).sqrt().upper()


def _adapted_frame(slope: Array) -> Array:
    """A matrix T for which `‖T M T⁻¹‖` is nearly the spectral radius of M, or else the identity."""
    plain = np.eye(len(slope))
    if not np.isfinite(slope).all():
        return plain
    aim = (1 + abs(np.linalg.eigvals(slope)).max()) / 2
    if aim >= 1 or np.linalg.norm(slope, 2) <= aim:
        return plain
    try:
        return np.linalg.cholesky(stability.lyapunov_form(slope / aim)).T.astype(float)
    except np.linalg.LinAlgError:
        return plain


def monotone_limit(update: Map, here: arb, roots: Sequence[Root]) -> Root | None:
    """`roots` are all the fixed points of a map of the line, in increasing order."""
    with ctx.workprec(stability.BITS):
        (after,) = update.values([here], BALLS)
        if after > here:
            ahead = [root for root in roots if not root.balls[0] < here]
        elif after < here:
            ahead = [root for root in reversed(roots) if not root.balls[0] > here]
        else:
            return None
        if not ahead or ahead[0].balls[0].overlaps(here):
            return None

        def increases(part: arb) -> bool:
            slope = update.slope_on([part], BALLS)
            return slope is not None and bool(slope[0, 0] >= 0)

        return ahead[0] if lines.throughout(increases, here, ahead[0].balls[0]) else None
