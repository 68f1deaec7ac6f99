"""sympy's functions on arb's balls. Outside a function's domain the ball is not finite."""

from __future__ import annotations

import operator
from collections.abc import Callable

import sympy
from flint import arb

from diagrammar.numbers.evaluation import folded

ON_BALLS: dict[object, Callable[..., arb]] = {
    sympy.Mul: folded(operator.mul), sympy.Pow: operator.pow, sympy.sqrt: arb.sqrt,
    sympy.Max: folded(arb.max), sympy.Min: folded(arb.min), sympy.Abs: abs, sympy.sign: arb.sgn,
    sympy.floor: arb.floor, sympy.ceiling: arb.ceil, sympy.exp: arb.exp, sympy.log: arb.log,
    sympy.sin: arb.sin, sympy.cos: arb.cos, sympy.tan: arb.tan, sympy.cot: arb.cot,
    sympy.asin: arb.asin, sympy.acos: arb.acos, sympy.atan: arb.atan,
    sympy.sinh: arb.sinh, sympy.cosh: arb.cosh, sympy.tanh: arb.tanh,
    sympy.asinh: arb.asinh, sympy.acosh: arb.acosh, sympy.atanh: arb.atanh,
    sympy.erf: arb.erf, sympy.erfc: arb.erfc, sympy.erfi: arb.erfi, sympy.Ei: arb.ei,
    sympy.gamma: arb.gamma, sympy.loggamma: arb.lgamma,
    type(sympy.pi): arb.pi, type(sympy.E): arb.const_e, type(sympy.EulerGamma): arb.const_euler,
    sympy.factorial: lambda x: (x + 1).gamma(),
    sympy.binomial: lambda n, k: (n + 1).gamma() * (k + 1).rgamma() * (n - k + 1).rgamma(),
    sympy.beta: lambda x, y: x.gamma() * y.gamma() / (x + y).gamma(),
    sympy.polygamma: lambda n, x: x.digamma() if n.is_zero() else arb.nan(),
    sympy.lowergamma: lambda s, x: x.gamma_lower(s),
    sympy.uppergamma: lambda s, x: x.gamma_upper(s),
    sympy.expint: lambda s, x: x.expint(s),
    sympy.besseli: lambda n, x: x.bessel_i(n),
    sympy.besselk: lambda n, x: x.bessel_k(n),
}  # fmt: skip
