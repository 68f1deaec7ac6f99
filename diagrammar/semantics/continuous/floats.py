"""Formulas on arrays of floats, for sampling. They decide nothing."""

from __future__ import annotations

import math
from functools import reduce
from typing import Any, TypeAlias

import numpy as np
import sympy

from diagrammar.errors import InputError, NoValue
from diagrammar.numbers.intervals import enclose
from diagrammar.semantics.continuous.large import LogDensity
from diagrammar.semantics.continuous.variables import Expr

Array: TypeAlias = Any

_lgamma = np.vectorize(lambda x: math.lgamma(x) if 0 < x < 1e300 else math.inf, "d")

_FUNCTIONS = {
    sympy.Add: np.add, sympy.Mul: np.multiply, sympy.Pow: np.power, sympy.Max: np.maximum,
    sympy.Min: np.minimum, sympy.And: np.logical_and, sympy.Or: np.logical_or,
    sympy.Lt: np.less, sympy.Le: np.less_equal, sympy.Gt: np.greater, sympy.Ge: np.greater_equal,
    sympy.Eq: np.equal, sympy.Ne: np.not_equal,
}  # fmt: skip
_UNARY: dict[Any, Any] = {
    sympy.exp: np.exp, sympy.log: np.log, sympy.Abs: np.abs, sympy.sign: np.sign,
    sympy.floor: np.floor, sympy.ceiling: np.ceil, sympy.sin: np.sin, sympy.cos: np.cos,
    sympy.tan: np.tan, sympy.asin: np.arcsin, sympy.acos: np.arccos, sympy.atan: np.arctan,
    sympy.sinh: np.sinh, sympy.cosh: np.cosh, sympy.tanh: np.tanh, sympy.Not: np.logical_not,
    sympy.erf: np.vectorize(math.erf, "d"), sympy.loggamma: _lgamma,
    sympy.factorial: lambda x: np.exp(_lgamma(x + 1)),
}  # fmt: skip


def value_of(formula: Expr, known: dict[Expr, Array]) -> Array:
    """`known` has the symbols' values, and is given those of the formula's parts."""
    if formula not in known:
        if formula in (sympy.true, sympy.false):
            return bool(formula)
        if isinstance(formula, sympy.Expr) and not formula.free_symbols:
            value = np.float64(formula.evalf(20))
        elif formula.is_Symbol:
            hint = f"give it one: `subs(MODEL, {formula.name} = …)`"
            raise InputError(
                f"sampling needs a value for the parameter `{formula.name}`", hint=hint
            )
        elif isinstance(formula, sympy.Piecewise):
            value = _selected(formula, [value_of(x, known) for x, _ in formula.args], known)
        elif isinstance(formula, LogDensity):
            value = value_of(formula.written(), known)
        elif formula.func in _FUNCTIONS:
            value = reduce(_FUNCTIONS[formula.func], [value_of(x, known) for x in formula.args])
        elif formula.func in _UNARY:
            value = _UNARY[formula.func](value_of(formula.args[0], known))
        else:
            raise NoValue(f"a formula with `{formula.func.__name__}` in it cannot be sampled")
        known[formula] = value
    return known[formula]


def logarithm_of(formula: Expr, known: dict[Expr, Array]) -> Array:
    """Complex, to keep the sign. A density's factors may each be too large for a float."""
    if not formula.free_symbols:
        ball = enclose(formula, 256).ball
        size = -math.inf if ball.contains(0) else float(abs(ball).log())
        return np.complex128(size, math.pi * (ball < 0))
    if isinstance(formula, sympy.Piecewise):
        return _selected(formula, [logarithm_of(x, known) for x, _ in formula.args], known)
    if formula.is_Mul:
        return sum(logarithm_of(factor, known) for factor in formula.args)
    if formula.is_Add and not formula.is_polynomial():
        terms = np.array(np.broadcast_arrays(*(logarithm_of(x, known) for x in formula.args)))
        top = np.nan_to_num(terms.real.max(axis=0), neginf=0)
        return top + np.log(np.exp(terms - top).sum(axis=0))
    if formula.is_Pow:
        base, power = logarithm_of(formula.base, known), value_of(formula.exp, known)
        return np.where(power == 0, 0, base.real * power + 1j * (base.imag * power))
    if formula.func is sympy.exp:
        return value_of(formula.args[0], known) + 0j
    if formula.func is sympy.factorial:
        return _lgamma(value_of(formula.args[0], known) + 1) + 0j
    return np.log(value_of(formula, known) + 0j)


def _selected(cases: Expr, choices: list[Array], known: dict[Expr, Array]) -> Array:
    return np.select(np.broadcast_arrays(*(value_of(t, known) for _, t in cases.args)), choices)
