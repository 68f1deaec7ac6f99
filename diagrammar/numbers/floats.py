"""sympy's functions on arrays of floats. They serve to sample and search, and decide nothing."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TypeAlias

import numpy as np
import sympy
from numpy.typing import NDArray

from diagrammar.numbers.evaluation import folded

Floats: TypeAlias = NDArray[np.float64]

log_gamma = np.vectorize(lambda x: math.lgamma(x) if 0 < x < 1e300 else math.inf, "d")

ON_FLOATS: dict[object, Callable[..., Floats]] = {
    sympy.Add: folded(np.add), sympy.Mul: folded(np.multiply), sympy.Pow: np.power,
    sympy.Max: folded(np.maximum), sympy.Min: folded(np.minimum),
    sympy.And: folded(np.logical_and), sympy.Or: folded(np.logical_or), sympy.Not: np.logical_not,
    sympy.Lt: np.less, sympy.Le: np.less_equal, sympy.Gt: np.greater, sympy.Ge: np.greater_equal,
    sympy.Eq: np.equal, sympy.Ne: np.not_equal,
    sympy.Abs: np.abs, sympy.sign: np.sign, sympy.floor: np.floor, sympy.ceiling: np.ceil,
    sympy.exp: np.exp, sympy.log: np.log, sympy.sin: np.sin, sympy.cos: np.cos, sympy.tan: np.tan,
    sympy.asin: np.arcsin, sympy.acos: np.arccos, sympy.atan: np.arctan,
    sympy.sinh: np.sinh, sympy.cosh: np.cosh, sympy.tanh: np.tanh,
    sympy.erf: np.vectorize(math.erf, "d"), sympy.loggamma: log_gamma,
    sympy.factorial: lambda x: np.exp(log_gamma(x + 1)),
}  # fmt: skip
