"""Derivatives of formulas. There is none where `abs`, `max`, `floor` or `if` changes branch."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

import sympy

from diagrammar.diagrams.spaces import Scalar
from diagrammar.semantics.scalars.domains import choose, condition, require
from diagrammar.semantics.scalars.operations import Guards, add, allowed, floor, multiply
from diagrammar.semantics.scalars.sizes import size
from diagrammar.semantics.scalars.substitution import substitute
from diagrammar.semantics.scalars.values import Undefined, infinite_sign, to_sympy

KINKS = (sympy.Abs, sympy.Max, sympy.Min, sympy.Piecewise, sympy.floor, sympy.ceiling)


def derivative(scalar: Scalar, x: Any, nonzero: Guards = None) -> Scalar:
    formula = to_sympy(scalar)
    if infinite_sign(formula):
        raise Undefined("an infinite value has no derivative")
    names: dict[Any, Any] = {}
    walk = sympy.preorder_traversal(formula)
    for node in walk:
        if isinstance(node, KINKS):
            walk.skip()
            names[node] = names.get(node) or sympy.Dummy(real=True)
    smooth = formula.xreplace(names)
    back = {name: node for node, name in names.items()}
    terms = [substitute(allowed(smooth.diff(x)), back)]
    for node, name in names.items():
        if node.has(x):
            outer = substitute(allowed(smooth.diff(name)), back)
            terms.append(multiply([outer, _of_kink(node, x, nonzero)]))
    return add(terms)


def _of_kink(node: Any, x: Any, nonzero: Guards) -> Scalar:
    def apart(left: Scalar, right: Scalar) -> None:
        gap = to_sympy(add([left, -right]))
        if gap.has(x):
            require(gap, "!=", "the formula has no derivative", nonzero)

    first, *rest = node.args
    if node.func in (sympy.floor, sympy.ceiling):
        apart(first, floor(first))
        return Fraction(0)
    if isinstance(node, sympy.Piecewise):
        first, test = first
        other = rest[0].expr if len(rest) == 1 else sympy.Piecewise(*rest, evaluate=False)
        for comparison in test.atoms(sympy.Rel):
            apart(*comparison.args)
        if test.func is sympy.Ne and (test.has(x) or size(other).unbounded):
            require(test.lhs - test.rhs, "!=", "the formula has no derivative", nonzero)
            return derivative(first, x, nonzero)
    else:
        other = -first if node.func is sympy.Abs else node.func(*rest, evaluate=False)
        rival = Fraction(0) if node.func is sympy.Abs else other
        test = condition(first, "<=" if node.func is sympy.Min else ">=", rival)
        apart(first, rival)
    return choose(test, derivative(first, x, nonzero), derivative(other, x, nonzero))
