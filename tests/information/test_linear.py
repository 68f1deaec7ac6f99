from fractions import Fraction
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from diagrammar.limits import OutOfWork
from diagrammar.prover import linear
from diagrammar.prover.linear import Constraint, Status, lower_bound, minimise

forms = st.dictionaries(st.sampled_from("wxyz"), st.integers(-3, 3), max_size=4)
rows = st.builds(Constraint, forms, st.integers(-4, 4), st.sampled_from([False] * 4 + [True]))


def value_at(form, point):
    return sum(a * point[name] for name, a in form.items())


def assert_feasible(constraints, point):
    for coefficients, bound, equality in constraints:
        slack = value_at(coefficients, point) - bound
        assert slack == 0 if equality else slack >= 0


def bound_proved(objective, constraints, multipliers):
    assert all(y > 0 or constraints[row].equality for row, y in multipliers.items())
    for name in "wxyz":
        total = sum(
            y * constraints[row].coefficients.get(name, 0) for row, y in multipliers.items()
        )
        assert total == objective.get(name, 0)
    return sum(y * constraints[row].bound for row, y in multipliers.items())


@pytest.mark.parametrize("exact_only", [10**9, 0])
@given(objective=forms, constraints=st.lists(rows, max_size=9))
def test_every_answer_comes_with_its_proof(exact_only, objective, constraints):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(linear, "EXACT_ONLY", exact_only)
        solution = minimise(objective, constraints)
        multipliers = lower_bound(objective, constraints)
    if solution.status is Status.INFEASIBLE:
        assert bound_proved({}, constraints, solution.multipliers) > 0
    elif solution.status is Status.OPTIMAL:
        assert_feasible(constraints, solution.point)
        assert value_at(objective, solution.point) == solution.value
        assert bound_proved(objective, constraints, solution.multipliers) == solution.value
        assert bound_proved(objective, constraints, multipliers) == solution.value
    else:
        assert_feasible(constraints, solution.point)
        assert multipliers is None
        below = Constraint({name: -a for name, a in objective.items()}, 10**6)
        assert_feasible([*constraints, below], minimise({}, [*constraints, below]).point)


def test_a_gap_too_small_for_floats_is_seen():
    tiny = Fraction(1, 10**40)
    padding = [Constraint({n: 1}) for n in range(60)]
    clash = [Constraint({"x": 1}, 1 + tiny), Constraint({"x": -1}, -1)]
    assert minimise({}, padding + clash).status is Status.INFEASIBLE


def test_multipliers_that_rounding_misses_are_solved_for():
    constraints = [Constraint({n: 1_000_003}, 1) for n in range(60)]
    assert lower_bound(dict.fromkeys(range(60), 1), constraints) == dict.fromkeys(
        range(60), Fraction(1, 1_000_003)
    )


def test_the_search_is_limited_by_its_iterations(monkeypatch):
    random = Random(0)
    rows = [Constraint({x: random.randint(1, 9) for x in range(40)}, 1) for _ in range(80)]
    rows += [Constraint({x: 1}) for x in range(40)]
    objective = dict.fromkeys(range(40), 1)
    assert lower_bound(objective, rows)
    monkeypatch.setattr(linear, "SEARCH_STEPS", 1)
    with pytest.raises(OutOfWork, match="iterations"):
        lower_bound(objective, rows)
