"""Formulas on arrays of floats, for sampling. They decide nothing."""

from __future__ import annotations

import math
from functools import reduce
from typing import Any, TypeAlias

import numpy as np
import sympy
from numpy.typing import NDArray

from diagrammar.errors import InputError
from diagrammar.numbers.evaluation import Evaluator
from diagrammar.numbers.exact import Formula
from diagrammar.numbers.floats import ON_FLOATS, log_gamma
from diagrammar.numbers.intervals import enclose
from diagrammar.semantics.continuous.large import LogDensity

Array: TypeAlias = NDArray[Any]
"""Of floats, positions, truth values or complex logarithms."""


def value_of(formula: Formula, known: dict[Formula, Array]) -> Array:
    """`known` has the symbols' values, and is given those of the formula's parts."""
    return _Floats(known).value(formula)


class _Floats(Evaluator[Array]):
    functions = ON_FLOATS
    refusal = "a formula with `{}` in it cannot be sampled"

    def compute(self, node: Formula) -> Array:
        if not node.free_symbols and (isinstance(node, sympy.Expr) or not node.args):
            return np.array(bool(node) if node.is_Boolean else np.float64(node.evalf(20)))
        if node.is_Symbol:
            hint = f"give it one: `subs(MODEL, {node.name} = …)`"
            raise InputError(f"sampling needs a value for the parameter `{node.name}`", hint=hint)
        if node.func is sympy.Piecewise:
            return _selected(node, [self.value(x) for x, _ in node.args], self.known)
        return self.value(node.written()) if isinstance(node, LogDensity) else super().compute(node)


def logarithm_of(formula: Formula, known: dict[Formula, Array]) -> Array:
    """Complex, to keep the sign. A density's factors may each be too large for a float."""
    if not formula.free_symbols:
        ball = enclose(formula, 256).ball
        size = -math.inf if ball.contains(0) else float(abs(ball).log())
        return np.array(complex(size, math.pi * (ball < 0)))
    if isinstance(formula, sympy.Piecewise):
        return _selected(formula, [logarithm_of(x, known) for x, _ in formula.args], known)
    if formula.is_Mul:
        return reduce(np.add, (logarithm_of(factor, known) for factor in formula.args))
    if formula.is_Add and not formula.is_polynomial():
        terms = np.array(np.broadcast_arrays(*(logarithm_of(x, known) for x in formula.args)))
        top = np.nan_to_num(terms.real.max(axis=0), neginf=0)
        return np.asarray(top + np.log(np.exp(terms - top).sum(axis=0)))
    if formula.is_Pow:
        base, power = logarithm_of(formula.base, known), value_of(formula.exp, known)
        return np.where(power == 0, 0, base.real * power + 1j * (base.imag * power))
    if formula.func is sympy.exp:
        return value_of(formula.args[0], known) + 0j
    if formula.func is sympy.factorial:
        return np.asarray(log_gamma(value_of(formula.args[0], known) + 1), complex)
    return np.log(value_of(formula, known) + 0j)


def _selected(cases: Formula, choices: list[Array], known: dict[Formula, Array]) -> Array:
    return np.select(np.broadcast_arrays(*(value_of(t, known) for _, t in cases.args)), choices)
