"""Where a formula, as it stands, has no value: its poles, and the branch cuts of its roots.

The user's own partial operations come with conditions that exclude such points. A closed form may
have others, and a claim about it must not pass over them.
"""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache

import sympy
from sympy.core.function import Application

from diagrammar.numbers.domains import Defined, choose, condition, power_guard, require
from diagrammar.numbers.exact import Formula, Scalar
from diagrammar.numbers.functions import require_domain
from diagrammar.numbers.values import Undefined, from_sympy, is_constant, symbols_of

_NEVER, _ALWAYS = Fraction(0), Fraction(1)


def guards_of(scalar: Scalar) -> tuple[Scalar, ...]:
    """Scalars of which one is 0 wherever an operation in the formula is outside its domain."""
    return () if isinstance(scalar, Fraction | int) or not symbols_of(scalar) else _guards(scalar)


@lru_cache(maxsize=1 << 14)
def _guards(node: Formula) -> tuple[Scalar, ...]:
    if isinstance(node, Defined):
        # Its own operation is the user's, and having no value there is what it says.
        parts = [x for term in node.args for x in (term.args if term.is_Pow else [term])]
        return _of_all(parts)
    if isinstance(node, sympy.Piecewise):
        return _of_cases(node.args)
    if hasattr(node, "enclosure"):
        return ()
    own: list[Scalar] = []
    try:
        if node.is_Pow:
            _require_power(from_sympy(node.base), from_sympy(node.exp), node, own)
        elif node.func is sympy.log:
            require(node.args[0], ">=", "", own)
        elif isinstance(node, Application) and isinstance(node, sympy.Expr):
            require_domain(node.func, node.args[0], own)
    except Undefined:
        own = [_NEVER]
    return tuple(dict.fromkeys((*_of_all(node.args), *own)))


def _of_all(parts: list[Scalar] | tuple[Scalar, ...]) -> tuple[Scalar, ...]:
    return tuple(dict.fromkeys(guard for part in parts for guard in guards_of(part)))


def _require_power(base: Scalar, exponent: Scalar, node: Formula, guards: list[Scalar]) -> None:
    if is_constant(exponent):
        if condition(exponent, "<", 0):
            require(base, "!=", "", guards)
        if not (isinstance(exponent, Fraction) and exponent.denominator == 1):
            require(base, ">=", "", guards)
    elif power_guard(node) != 1:
        guards.append(Defined(node))


def _of_cases(branches: tuple[Formula, ...]) -> tuple[Scalar, ...]:
    if not branches:
        return (_NEVER,)
    formula, test = branches[0].args
    if test is sympy.true:
        return guards_of(formula)
    return (
        *guards_of(test),
        *(choose(test, guard, _ALWAYS) for guard in guards_of(formula)),
        *(choose(test, _ALWAYS, guard) for guard in _of_cases(branches[1:])),
    )
