"""The squared maximal correlation of a kernel's input and output, under a prior.

It is the second eigenvalue of the kernel followed by its Bayesian inverse.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from typing import Any

from flint import arb, arb_mat, ctx, fmpq, fmpq_mat, fmpq_poly

from diagrammar.errors import LimitError, NoValue
from diagrammar.numbers.domains import condition
from diagrammar.numbers.enclosures import Enclosed, ball_of
from diagrammar.numbers.exact import Scalar
from diagrammar.numbers.normal_form import simplified
from diagrammar.numbers.operations import HALF, add, divide, maximum, multiply
from diagrammar.numbers.polynomials import Field, rational
from diagrammar.numbers.powers import power
from diagrammar.numbers.values import from_sympy, is_constant, to_sympy
from diagrammar.semantics.divergences import ONE, ZERO, fractions, if_nonzero

CORRELATED_VALUES = 300
EXACT_CORRELATION = 8


def squared_correlation(support: list[tuple[Scalar, Sequence[Scalar]]]) -> Scalar:
    """`support` holds each possible input's probability, with its row."""
    joint = [[multiply([mass, entry]) for entry in row] for mass, row in support]
    columns = [column for column in zip(*joint, strict=True) if any(x != 0 for x in column)]
    rows = list(zip(*columns, strict=True))
    if len(rows) > len(columns):
        rows, columns = columns, rows
    if len(rows) > CORRELATED_VALUES:
        raise LimitError(f"both spaces pass the limit of {CORRELATED_VALUES} values")
    if len(rows) > EXACT_CORRELATION and (exact := fractions(rows)):
        ball = _enclosed_correlation(exact)
        return Enclosed("contraction", r"\eta", lambda _: ball, max_bits=64, key=("joint", *rows))
    if len(rows) <= 2:
        return _of_two_rows(columns) if len(rows) == 2 else ZERO
    if not fractions(rows):
        raise NoValue("this contraction has no closed form; give the parameters values")
    forth, back = (
        [[x / total for x in line] for line in fractions(lines) for total in [sum(line)]]
        for lines in (rows, columns)
    )
    there, home = (
        fmpq_mat([[fmpq(*x.as_integer_ratio()) for x in row] for row in m]) for m in (forth, back)
    )
    polynomial = (there * home).charpoly() // fmpq_poly([-1, 1])
    return maximum([_greatest_root(factor) for factor, _ in polynomial.factor()[1]])


def _of_two_rows(columns: Sequence[Sequence[Scalar]]) -> Scalar:
    """The trace, less 1, over the values that can occur. With only one of them it is 0."""
    margins = [_simplified(add(row)) for row in zip(*columns, strict=True)]
    masses = [_simplified(add(column)) for column in columns]
    if (both := multiply(margins)) == 0:
        return ZERO

    def share(column: Sequence[Scalar], mass: Scalar) -> Scalar:
        terms = [divide(multiply([x, x]), m) for x, m in zip(column, margins, strict=True)]
        return _simplified(divide(add(terms), mass))

    shares = [(m, share(column, m)) for column, m in zip(columns, masses, strict=True) if m != 0]
    if len(shares) == 2:
        value = _simplified(add([-ONE, *(part for _, part in shares)]))
        return _unless_zero(multiply([both, *(mass for mass, _ in shares)]), value)
    parts = [(part, _unless_zero(mass, part, both)) for mass, part in shares]
    plain = _simplified(add([-ONE, *(part for part, guarded in parts if guarded is part)]))
    value = add([plain, *(guarded for part, guarded in parts if guarded is not part)])
    return _unless_zero(both, value)


def _unless_zero(mass: Scalar, value: Scalar, positive: Scalar = ONE) -> Scalar:
    """0 where the mass is, and elsewhere the value, at the points where `positive` is not 0.

    A plain multiple of the mass needs no case.
    """
    if not is_constant(mass):
        field = Field.of([mass, value, positive])
        factors = field.factors(field.quotient(to_sympy(value) * positive / mass))[1]
        if all(x.is_Symbol or is_constant(x) for x in field.generators) and all(
            condition(factor, "!=", ZERO) is True for factor, times in factors if times < 0
        ):
            return value
        zeros = (x for x, times in field.factors(field.quotient(to_sympy(mass)))[1] if times > 0)
        mass = multiply([x for x in zeros if condition(x, "!=", ZERO) is not True])
    return if_nonzero(mass, lambda: value, ZERO)


def _simplified(scalar: Scalar) -> Scalar:
    return scalar if isinstance(scalar, Fraction) else from_sympy(simplified(scalar))


def _enclosed_correlation(joint: Sequence[Sequence[Fraction]]) -> arb:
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
            sum(map(abs, row), arb(0))
            for row in basis.solve(gram * basis, algorithm="precond").tolist()
        )
        return low.union(reduce(arb.max, discs))


def _greatest_root(polynomial: fmpq_poly) -> Scalar:
    """Of an irreducible polynomial whose roots are all real."""
    monic = [
        from_sympy(rational(c / polynomial.leading_coefficient())) for c in polynomial.coeffs()
    ]
    if len(monic) == 2:
        return -monic[0]
    if len(monic) == 3:
        return add([-monic[1] / 2, power(monic[1] ** 2 / 4 - monic[0], HALF)])

    def refine(bits: int) -> arb:
        with ctx.workprec(bits):
            roots: list[Any] = polynomial.complex_roots()  # Its stub omits the multiplicities.
            return arb(reduce(arb.max, (root.real for root, _ in roots)))

    return Enclosed("contraction", r"\eta", refine, max_bits=1024, key=("root", *monic))
