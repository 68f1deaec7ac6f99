"""The squared maximal correlation of a kernel's input and output, under a prior.

It is the second eigenvalue of the kernel followed by its Bayesian inverse.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from typing import Any

from flint import arb, arb_mat, ctx, fmpq, fmpq_mat, fmpq_poly

from diagrammar.diagrams.spaces import Scalar
from diagrammar.errors import LimitError, NoValue
from diagrammar.semantics.divergences import (
    ONE,
)
from diagrammar.semantics.scalars.enclosures import Enclosed, ball_of
from diagrammar.semantics.scalars.normal_form import simplified
from diagrammar.semantics.scalars.operations import (
    HALF,
    Guards,
    add,
    divide,
    maximum,
    multiply,
    power,
)
from diagrammar.semantics.scalars.polynomials import rational
from diagrammar.semantics.scalars.values import from_sympy, to_sympy

CORRELATED_VALUES = 300
EXACT_CORRELATION = 8


def squared_correlation(support: list[tuple[Scalar, Sequence[Scalar]]], nonzero: Guards) -> Scalar:
    """`support` holds each possible input's probability, with its row."""
    joint = [[multiply([mass, entry]) for entry in row] for mass, row in support]
    columns = [column for column in zip(*joint, strict=True) if any(x != 0 for x in column)]
    rows = list(zip(*columns, strict=True))
    if len(rows) > len(columns):
        rows, columns = columns, rows
    if len(rows) > CORRELATED_VALUES:
        raise LimitError(f"both spaces pass the limit of {CORRELATED_VALUES} values")
    if len(rows) > EXACT_CORRELATION and all(isinstance(x, Fraction) for row in rows for x in row):
        ball = _enclosed_correlation(rows)
        return Enclosed("contraction", r"\eta", lambda _: ball, max_bits=64, key=("joint", *rows))
    forth, back = (
        [[divide(x, total, nonzero) for x in line] for line in lines for total in [add(line)]]
        for lines in (rows, columns)
    )
    if len(rows) <= 2:
        trace = add(
            [multiply([x, back[j][i]]) for i, row in enumerate(forth) for j, x in enumerate(row)]
        )
        return from_sympy(simplified(to_sympy(add([trace, -ONE]))))
    if not all(isinstance(entry, Fraction) for row in rows for entry in row):
        raise NoValue("this contraction has no closed form; give the parameters values")
    there, home = (
        fmpq_mat([[fmpq(*x.as_integer_ratio()) for x in row] for row in m]) for m in (forth, back)
    )
    polynomial = (there * home).charpoly() // fmpq_poly([-1, 1])
    return maximum([_greatest_root(factor) for factor, _ in polynomial.factor()[1]])


def _enclosed_correlation(joint: Sequence[Sequence[Fraction]]) -> Any:
    """Rayleigh's quotient from below, and Gershgorin's discs in an eigenbasis from above."""
    import numpy as np

    with ctx.workprec(128):
        balls = [[ball_of(x) for x in row] for row in joint]
        left, right = (
            [sum(line, arb(0)).sqrt() for line in lines]
            for lines in (balls, zip(*balls, strict=True))
        )
        centred = arb_mat(
            [
                [x / (u * v) - u * v for x, v in zip(row, right, strict=True)]
                for row, u in zip(balls, left, strict=True)
            ]
        )
        gram = centred * centred.transpose()
        _, vectors = np.linalg.eigh(np.array(gram.tolist(), dtype=float))
        basis, top = arb_mat(vectors.tolist()), arb_mat(vectors[:, -1:].tolist())
        low = (top.transpose() * gram * top)[0, 0] / (top.transpose() * top)[0, 0]
        discs = (
            sum(map(abs, row)) for row in basis.solve(gram * basis, algorithm="precond").tolist()
        )
        return low.union(reduce(arb.max, discs))


def _greatest_root(polynomial: Any) -> Scalar:
    """Of an irreducible polynomial whose roots are all real."""
    monic = [
        from_sympy(rational(c / polynomial.leading_coefficient())) for c in polynomial.coeffs()
    ]
    if len(monic) == 2:
        return -monic[0]
    if len(monic) == 3:
        return add([-monic[1] / 2, power(monic[1] ** 2 / 4 - monic[0], HALF)])

    def refine(bits: int) -> Any:
        with ctx.workprec(bits):
            return reduce(arb.max, (root.real for root, _ in polynomial.complex_roots()))

    return Enclosed("contraction", r"\eta", refine, max_bits=1024, key=("root", *monic))
