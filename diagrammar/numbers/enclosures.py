"""Real constants with no short formula, known through certified enclosures that can be refined.

Such a constant is an atom of formulas, so it can be added, compared and shown like any scalar. So
can any other sympy node with a method `enclosure(bits) -> arb`, once it has no free symbols.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from fractions import Fraction
from itertools import count
from typing import Self

import sympy
from flint import arb, fmpq

from diagrammar.numbers.exact import Formula
from diagrammar.numbers.logarithms import LogSum
from diagrammar.numbers.values import to_sympy

_serials = count()
_serial_of: dict[Hashable, int] = {}


class Enclosed(sympy.AtomicExpr):  # type: ignore[misc]
    """A finite real. `refine(bits)` gives an `arb` ball that certainly holds it.

    The ball should have about that many correct bits, and may be wider when the method has reached
    its limit. No more than `max_bits` are asked for. Two constants with one `key` are equal,
    so a key holds the values that define the constant, and never their text: names repeat.
    """

    is_real = is_commutative = True
    # Otherwise sympy would settle signs by floating point.
    is_number = False

    name: str
    latex: str
    max_bits: int
    serial: int
    _refine: Callable[[int], arb]
    _balls: dict[int, arb]

    def __new__(
        cls,
        name: str,
        latex: str,
        refine: Callable[[int], arb],
        *,
        max_bits: int = 128,
        key: Hashable = None,
    ) -> Self:
        constant: Self = super().__new__(cls)
        constant.name, constant.latex, constant.max_bits = name, latex, max_bits
        serial = next(_serials)
        constant.serial = serial if key is None else _serial_of.setdefault(key, serial)
        constant._refine, constant._balls = refine, {}
        return constant

    def enclosure(self, bits: int) -> arb:
        bits = min(bits, self.max_bits)
        if bits not in self._balls:
            self._balls[bits] = self._refine(bits)
        return self._balls[bits]

    def _hashable_content(self) -> tuple[int]:
        return (self.serial,)

    def _eval_evalf(self, bits: int) -> object:
        return to_sympy(exact(self.enclosure(bits).mid()))._evalf(bits)

    def _sympystr(self, printer: object) -> str:
        return self.name

    def _latex(self, printer: object) -> str:
        return self.latex


class LongSum(Enclosed):
    """An exact sum of logarithms that is too long to write. `doit()` writes it out."""

    total: LogSum

    def __new__(cls, total: LogSum) -> Self:
        name = (
            f"a sum of {len(total.terms):,} logarithms" if len(total.terms) > 1 else "a logarithm"
        )
        latex = rf"\text{{{name}}}"
        constant: Self = super().__new__(cls, f"({name})", latex, total.enclosure, max_bits=1 << 14)
        constant.total = total
        return constant

    def doit(self, **hints: object) -> Formula:
        return written_out(self.total)


def written_out(total: LogSum) -> Formula:
    def term(n: int, weight: int) -> Formula:
        root, index = (n < 1 << 64 and sympy.perfect_power(n)) or (n, 1)
        return to_sympy(
            sympy.Rational(weight * index, total.denominator) * sympy.log(root) / sympy.log(2)
        )

    return to_sympy(sympy.Add(*(term(n, weight) for n, weight in total.terms.items())))


def ball_of(value: Fraction) -> arb:
    return arb(fmpq(value.numerator, value.denominator))


def exact(point: arb) -> Fraction:
    """The value of a finite `arb` of radius zero."""
    mantissa, exponent = point.man_exp()
    return int(mantissa) * Fraction(2) ** int(exponent)
