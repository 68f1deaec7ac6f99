"""The law whose moments are asked for: that of formulas in a model's wires, or of a state.

`semantics.continuous.moments` reads its mean and covariance, on finite wires as on real ones.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from diagrammar.errors import InputError
from diagrammar.numbers.partial import Partial
from diagrammar.numbers.values import is_scalar, to_sympy
from diagrammar.prover.declarations import checks
from diagrammar.prover.models import Known, check_inputs
from diagrammar.semantics.continuous.laws import Law, Vector
from diagrammar.semantics.continuous.queries import CLOSED_FORMS, law_given
from diagrammar.semantics.continuous.values import flat
from diagrammar.semantics.continuous.variables import ONE
from diagrammar.semantics.events import Expression, Query, wires_of


def law_in(query: Query, formulas: Sequence[Expression], nonzero: Known = ()) -> Partial[Law]:
    """The joint law of numbers and vectors, given the query's evidence."""
    check_inputs(query, nonzero)

    def coordinates(run: Mapping[int, object]) -> Vector:
        values = flat([formula.at([run[wire] for wire in formula.wires]) for formula in formulas])
        numbers = [to_sympy(value) for value in values if is_scalar(value)]
        if len(numbers) < len(values):
            raise InputError("only numbers and vectors have moments")
        return tuple(numbers)

    return law_given(query, wires_of(formulas), coordinates)


def with_mass_one(law: Law, nonzero: Known = ()) -> Partial[Law]:
    fault = "the total weight is not 1, so there are no moments until it is normalised"
    checks.demand(nonzero, law.mass(), "==", ONE, fault)
    return Partial(law, (), (CLOSED_FORMS,))
