"""Says where a statement is made, when its values are not defined for all parameters."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice

import sympy

from diagrammar.diagrams.spaces import Scalar
from diagrammar.grammar import syntax
from diagrammar.prover.numbers.compare import brief
from diagrammar.semantics.scalars.domains import Defined
from diagrammar.semantics.scalars.positivity import possible_signs
from diagrammar.semantics.scalars.values import is_constant

_LISTED = 3
_CHARACTERS = 100
_CONDITIONALS = frozenset({"P", "invert", "disintegrate", "normalise"})


def proviso(subject: syntax.Expr | None, nonzero: Sequence[Scalar]) -> str:
    """A clause that starts with "where", or nothing if the guards hold throughout."""
    found = list(islice(_conditions(nonzero), _LISTED + 1))
    if not found:
        return ""
    listed = ", ".join(found[:_LISTED]) + ", …" * (len(found) > _LISTED)
    listed = f" ({listed})" * (len(listed) <= _CHARACTERS)
    if subject and any(syntax.callee(part) in _CONDITIONALS for part in syntax.walk(subject)):
        return f"where the evidence is possible and the values are defined{listed}"
    return f"where the values are defined{listed}"


def _conditions(nonzero: Sequence[Scalar]) -> Iterator[str]:
    factors = (x for guard in nonzero if not is_constant(guard) for x in sympy.Mul.make_args(guard))
    for guard in dict.fromkeys(x.base if x.is_Pow else x for x in factors):
        if guard.is_Piecewise and [case.expr for case in guard.args] == [1, 0]:
            test = guard.args[0].cond
            if test.func is sympy.Eq and test.lhs == sympy.floor(test.rhs):
                yield f"{brief(test.rhs)} is whole"
            elif test.is_Relational:
                yield f"{brief(test.lhs)} {test.rel_op} {brief(test.rhs)}"
        elif not is_constant(guard) and not guard.has(Defined) and 0 in possible_signs(guard):
            yield f"{brief(guard)} != 0"
