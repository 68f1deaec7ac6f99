"""What a tape's instructions mean on formulas, fractions, polynomials and certified balls."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from typing import Any

import sympy
from flint import arb, ctx, fmpq, fmpq_poly

from diagrammar.errors import NoValue
from diagrammar.numbers.balls import ON_BALLS
from diagrammar.numbers.intervals import enclose
from diagrammar.numbers.sizes import size
from diagrammar.semantics.continuous.variables import ZERO, Expr
from diagrammar.semantics.dynamics.tapes import SELECT, STEPS

_LONG_SUM = 8
_DEGREE = 100
_EXPONENT = 10_000
_SHORT_BITS = 3_000
_SHORT_NODES = 60
_RELATIONS: dict[Any, tuple[Callable[[Any, Any], Any], Callable[[Any, Any], Any]]] = {
    sympy.Lt: (operator.lt, operator.ge), sympy.Le: (operator.le, operator.gt),
    sympy.Gt: (operator.gt, operator.le), sympy.Ge: (operator.ge, operator.lt),
    sympy.Eq: (operator.eq, operator.ne), sympy.Ne: (operator.ne, operator.eq),
}  # fmt: skip
_ON_BALLS = {**ON_BALLS, sympy.And: arb.min, sympy.Or: arb.max}


class Irrational(Exception):
    """A value need not be a fraction, or a short polynomial with fractions."""


class Algebra:
    """Formulas. Each other algebra has its own `number`, `total` and `apply`."""

    def number(self, constant: Expr) -> Any:
        return constant

    def numbers(self, constants: Sequence[Expr]) -> Sequence[Any]:
        return [*map(self.number, constants)]

    def total(self, terms: Sequence[Any]) -> Any:
        return sympy.Add(*terms)

    def power(self, base: Any, exponent: int) -> Any:
        # A pole is no error yet, since it may be in a branch that is not taken.
        return sympy.nan if exponent < 0 and base is ZERO else base**exponent

    def apply(self, operation: Any, arguments: Sequence[Any]) -> Any:
        if any(x is sympy.nan for x in (arguments[:1] if operation is SELECT else arguments)):
            return sympy.nan
        if operation is SELECT:
            test, then, otherwise = arguments
            return sympy.Piecewise((then, test), (otherwise, True))
        # sympy is slow to find that it cannot simplify a function of a long sum.
        if len(arguments) == 1 and arguments[0].is_Add and len(arguments[0].args) > _LONG_SUM:
            return operation(*arguments, evaluate=False)
        return operation(*arguments)


class _Fractions(Algebra):
    def number(self, constant: Expr) -> Any:
        if not constant.is_Rational:
            raise Irrational
        return fmpq(constant.p, constant.q)

    def total(self, terms: Sequence[Any]) -> Any:
        return sum(terms[1:], terms[0])

    def power(self, base: Any, exponent: int) -> Any:
        if (exponent < 0 and not base) or abs(exponent) > _EXPONENT:
            raise Irrational
        return base**exponent

    def apply(self, operation: Any, arguments: Sequence[Any]) -> Any:
        if operation is sympy.Mul:
            return arguments[0] * arguments[1]
        if operation is SELECT:
            return arguments[1] if arguments[0] else arguments[2]
        if operation in _RELATIONS:
            return fmpq(int(_RELATIONS[operation][0](*arguments)))
        if operation is sympy.Pow and abs(arguments[1]) > _EXPONENT:
            raise Irrational
        function = {sympy.And: sympy.Min, sympy.Or: sympy.Max}.get(operation, operation)
        return self.number(function(*map(rational, arguments)))


class _Polynomials(_Fractions):
    """In one variable."""

    def number(self, constant: Expr) -> Any:
        return fmpq_poly([super().number(constant)])

    def power(self, base: Any, exponent: int) -> Any:
        if exponent < 0 or base.degree() * exponent > _DEGREE:
            raise Irrational
        return base**exponent

    def apply(self, operation: Any, arguments: Sequence[Any]) -> Any:
        if operation is not sympy.Mul or sum(x.degree() for x in arguments) > _DEGREE:
            raise Irrational
        return arguments[0] * arguments[1]


class Balls(_Fractions):
    """A test is 1, 0, or not a number where the ball leaves it open. So is a jump."""

    def number(self, constant: Expr) -> Any:
        if constant.is_Rational:
            return arb(constant.p) / constant.q
        if constant.free_symbols:
            raise NoValue(needs_value(constant))
        return enclose(constant, ctx.prec).ball

    def power(self, base: Any, exponent: int) -> Any:
        # arb has no power of a ball that holds 0.
        result, square, left = arb(1), base, abs(exponent)
        while left:
            result, square, left = (
                result * square if left & 1 else result,
                square * square,
                left >> 1,
            )
        return result if exponent >= 0 else 1 / result

    def apply(self, operation: Any, arguments: Sequence[Any]) -> Any:
        if operation is SELECT:
            test, then, otherwise = arguments
            return then if test == 1 else otherwise if test == 0 else arb.nan()
        if not all(x.is_finite() for x in arguments):
            return arb.nan()
        if operation in _RELATIONS:
            holds, fails = (relation(*arguments) for relation in _RELATIONS[operation])
            return arb(int(holds)) if holds or fails else arb.nan()
        value = _ON_BALLS[operation](*arguments)
        return arb.nan() if operation in STEPS and not value.is_exact() else value


class RememberingBalls(Balls):
    """For many runs of a tape at one precision: each constant is enclosed once."""

    def __init__(self) -> None:
        self._balls: dict[Expr, arb] = {}
        self._rows: dict[int, tuple[Sequence[Expr], Sequence[arb]]] = {}

    def numbers(self, constants: Sequence[Expr]) -> Sequence[arb]:
        # Hashing a row costs more than using it. It is kept, so that its id is not used again.
        if id(constants) not in self._rows:
            self._rows[id(constants)] = constants, super().numbers(constants)
        return self._rows[id(constants)][1]

    def number(self, constant: Expr) -> arb:
        if (ball := self._balls.get(constant)) is None:
            ball = self._balls[constant] = super().number(constant)
        return ball


FORMULAS, FRACTIONS, POLYNOMIALS, BALLS = Algebra(), _Fractions(), _Polynomials(), Balls()


def rational(fraction: fmpq) -> Expr:
    return sympy.Rational.from_coprime_ints(int(fraction.p), int(fraction.q))


def is_short(formula: Expr) -> bool:
    """Whether it is worth computing with exactly. One with parameters has no other form."""
    if formula.free_symbols:
        return True
    own = size(formula)
    return own.bits <= _SHORT_BITS and own.nodes <= _SHORT_NODES


def needs_value(formula: Expr) -> str:
    name = min(symbol.name for symbol in formula.free_symbols)
    advice = f"give an input a number, or put `subs(…, {name} = …)` round the system itself"
    advice = "give the circuit `rate = …`" if name == "κ" else advice
    return f"the parameter `{name}` needs a value here: {advice}"
