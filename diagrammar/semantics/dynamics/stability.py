"""Whether a fixed point attracts, decided by repeated squaring of its Jacobian M in balls.

Every eigenvalue is inside the unit circle if some `‖Mᵏ‖ < 1`, and one is outside if some
`|tr Mᵏ| > n`. The critical rate is where a circuit's fixed point first stops attracting.
"""

from __future__ import annotations

import numpy as np
from flint import arb, arb_mat, fmpq, fmpq_mat, fmpq_poly

from diagrammar.numbers.definiteness import pivots
from diagrammar.semantics.dynamics.arrays import Array

BITS = 320
_SQUARINGS = 70
_CONTINUED_SIZE = 24
_CONTINUATIONS = 300


def identity(size: int) -> arb_mat:
    return arb_mat(size, size, 1)


def midpoints(matrix: arb_mat) -> Array:
    return np.array([*map(float, matrix.entries())]).reshape(matrix.nrows(), matrix.ncols())


def _frobenius(matrix: arb_mat) -> arb:
    return sum((x * x for x in matrix.entries()), arb(0))


def row_norm(matrix: arb_mat) -> arb:
    """An upper bound on the largest sum of a row's magnitudes."""
    return max(sum(map(abs, row), arb(0)).upper() for row in matrix.tolist())


def attracts(jacobian: arb_mat) -> bool | None:
    """None if the balls cannot tell, as when an eigenvalue is on the circle."""
    power = jacobian
    for _ in range(_SQUARINGS):
        norm = _frobenius(power)
        if norm < 1:
            return True
        if abs(power.trace()) > power.nrows():
            return False
        if not norm.is_finite() or norm.rad() > 4 * norm.mid():
            break
        power *= power
    return None


def contraction_slack(matrix: arb_mat) -> arb:
    """A lower bound on `1 − ‖M‖`, from `‖M‖²ᵏ ≤ tr (MᵀM)ᵏ`. It is 0 if that shows nothing."""
    power = matrix.transpose() * matrix
    for squarings in range(_SQUARINGS):
        # The bound is at most n times too large, so by here it has half of the true slack.
        if (trace := power.trace().upper()) * matrix.nrows() < 1:
            return 1 - (trace ** (arb(1) / (2 << squarings))).upper()
        if not trace < 1e30:
            break
        power *= power
    return arb(0)


def marginal(jacobian: fmpq_mat) -> bool:
    """Whether a rational matrix has eigenvalues z and 1/z, so that one is not inside the circle."""
    polynomial = jacobian.charpoly()
    return bool(polynomial.gcd(fmpq_poly(polynomial.coeffs()[::-1])).degree() > 0)


def largest_eigenvalue(matrix: arb_mat, bits: int) -> arb:
    """Of a symmetric matrix with no negative one: `tr M²ᵏ / tr Mᵏ ≤ λᵏ` and `λ²ᵏ ≤ tr M²ᵏ`."""
    power, exponent, found = matrix, 1, arb(0).union(matrix.trace())
    for _ in range(bits):
        square = power * power
        high = (square.trace().log() / (2 * exponent)).exp()
        low = ((square.trace() / power.trace()).log() / exponent).exp()
        if not (ball := low.union(high)).rad() < found.rad():
            break
        power, exponent, found = square, 2 * exponent, ball
        if found.rel_accuracy_bits() > bits:
            break
    return found


def rational_largest_eigenvalue(matrix: fmpq_mat) -> fmpq | None:
    """That of a symmetric rational matrix, or None if it is irrational."""
    roots = [root for root, _ in matrix.charpoly().roots()]
    if not roots:
        return None
    size = matrix.nrows()
    top = fmpq_mat(size, size, [max(roots) * (i == j) for i in range(size) for j in range(size)])
    # The eigenvalues are real, so none is positive just when no coefficient is negative.
    return max(roots) if all(c >= 0 for c in (matrix - top).charpoly().coeffs()) else None


def lagged_threshold(curvature: arb_mat, still: arb_mat, whole: arb_mat, bits: int) -> arb:
    """The critical rate with lag, given the Jacobians at the rates 0 and 1.

    An eigenvalue has `z² − (1 − κc) z + κg = 0`, where g and c are Rayleigh quotients of the
    Gauss-Newton part G and of `C = H − G`. So `κG < 1` and `κ(C − G) < 2` are enough, and for one
    unit they are needed too. For more, Lyapunov's inequality is carried on from there.
    """
    size, rows = curvature.nrows(), whole.tolist()
    gauss = curvature - identity(size) + arb_mat([row[:size] for row in rows[:size]])
    swing = curvature - 2 * gauss
    shift = (_frobenius(swing) + 1).sqrt().upper()
    worst = (largest_eigenvalue(swing + shift * identity(size), bits) - shift) / 2
    enough = 1 / largest_eigenvalue(gauss, bits).max(worst)
    return enough if size == 1 else _continued(still, whole, enough)


def _continued(still: arb_mat, whole: arb_mat, enough: arb) -> arb:
    def at(rate: float) -> arb_mat:
        return still + (whole - still) * arb(rate)

    rest, slope = midpoints(still), midpoints(whole - still)

    def grows(rate: float) -> bool:
        return bool(abs(np.linalg.eigvals(rest + rate * slope)).max() > 1)

    low = below = above = float(enough.lower()) * (1 - 1e-11)
    while not grows(above):
        below, above = above, above * 1.02
    for _ in range(40):
        middle = (below + above) / 2
        below, above = (below, middle) if grows(middle) else (middle, above)
    high = above * (1 + 1e-10)
    if attracts(at(high)) is not False:
        return arb.nan()
    # P − MᵀPM is concave in the rate, so it is positive between two rates at which it is.
    share = 0.5
    for _ in range(_CONTINUATIONS * (still.nrows() <= _CONTINUED_SIZE)):
        if below - low < 1e-10 * below:
            break
        further = low + share * (below - low)
        form = arb_mat(lyapunov_form(rest + further * slope).tolist())
        if all(positive_definite(form - m.transpose() * form * m) for m in (at(low), at(further))):
            low, share = further, min(2 * share, 0.9)
        else:
            share /= 2
    return arb(low).union(arb(high))


def lyapunov_form(matrix: Array) -> Array:
    """A guess at a symmetric P for which `P − MᵀPM` is positive definite."""
    form = np.eye(len(matrix))
    with np.errstate(all="ignore"):
        for _ in range(45):
            form, matrix = form + matrix.T @ form @ matrix, matrix @ matrix
        return np.nan_to_num(form + form.T)


def positive_definite(matrix: arb_mat) -> bool:
    """Whether each pivot of a symmetric matrix is certainly positive."""
    return all(pivot > 0 for pivot in pivots(matrix.tolist()))
