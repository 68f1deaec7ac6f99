"""The size of a formula as a tree, which sharing can make exponential in that of its source."""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache
from math import log2
from typing import NamedTuple

from diagrammar import limits
from diagrammar.errors import LimitError
from diagrammar.numbers.exact import Formula, Scalar
from diagrammar.numbers.values import LONG_BITS, Undefined, from_sympy, settle_signs

NUMBER_BITS = int(limits.NUMBER_DIGITS * log2(10)) + 1
FORMULA_NODES = 1_000_000
FORMULA_DEPTH = 1_200
# To simplify an n-th root, sympy factors numbers with n times the radicand's bits.
RADICAL_BITS = 800

_HINT = "give some of its parameters values"


class Size(NamedTuple):
    """`bits` is the length of the longest number. `unbounded` says that it may be infinite."""

    nodes: int
    depth: int
    bits: int
    real: bool
    unbounded: bool


@lru_cache(maxsize=1 << 16)
def size(node: Formula) -> Size:
    import sympy

    if node.is_Rational:
        return Size(1, 1, max(node.p.bit_length(), node.q.bit_length()), True, False)
    if not node.args:
        return Size(1, 1, 1, node not in (sympy.I, sympy.nan, sympy.zoo), bool(node.is_Number))
    nodes, depths, bits, real, unbounded = zip(*map(size, node.args), strict=True)
    return Size(
        1 + sum(nodes),
        1 + max(depths),
        max(bits),
        all(real) and not isinstance(node, sympy.AccumBounds),
        any(unbounded) or (node.func is sympy.log and not node.args[0].is_Rational),
    )


def allow_bits(bits: Fraction | int) -> None:
    if bits > NUMBER_BITS:
        message = f"the number passes the limit of {limits.NUMBER_DIGITS:,} digits"
        raise LimitError(message, hint="work with its logarithm")


def allowed(scalar: Scalar) -> Scalar:
    """The scalar, if it is real and within the limits of size."""
    if isinstance(scalar, Fraction):
        allow_bits(max(scalar.numerator.bit_length(), scalar.denominator.bit_length()))
        return scalar
    found = size(scalar)
    if not found.real:
        raise Undefined("the formula has no real value")
    allow_bits(found.bits)
    if found.nodes > FORMULA_NODES:
        raise LimitError(f"the formula passes the limit of {FORMULA_NODES:,} parts", hint=_HINT)
    if found.depth > FORMULA_DEPTH:
        raise LimitError(f"the formula passes the limit of {FORMULA_DEPTH:,} levels", hint=_HINT)
    if found.bits > LONG_BITS:
        settle_signs(scalar)
    return from_sympy(scalar)
