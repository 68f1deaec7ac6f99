from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from diagrammar.errors import CertificateError
from diagrammar.numbers.parameters import parameter
from diagrammar.numbers.ranges import Interval
from diagrammar.prover.numbers.factoring import prove_positive
from diagrammar.trusted.numbers import Compared
from diagrammar.trusted.numbers_positivity import Factor, Positivity, check_positivity

a = parameter("a", Interval(Fraction(0), Fraction(1), True, True))
x = parameter("x", Interval())
FORMULA = a * (1 - a) * (100 * a**2 - 60 * a + 10) * (x - a) ** 2 / (x**2 + 1)


def replay(formula, strict, proof):
    return check_positivity(Compared(formula, ">" if strict else ">=", Fraction(0)), [proof])


def test_a_proof_is_replayed():
    assert replay(FORMULA, False, prove_positive(FORMULA, False)).holds


def corruptions(proof):
    yield proof._replace(parameters=proof.parameters[::-1])
    yield proof._replace(parameters=proof.parameters[:1])
    yield proof._replace(below=())
    for index, factor in enumerate(proof.above):
        changes = [factor._replace(times=factor.times + 1)]
        if factor.times % 2:
            negated = {powers: -c for powers, c in factor.terms.items()}
            changes += [factor._replace(cuts=None), factor._replace(terms=negated)]
        if factor.cuts:
            changes += [factor._replace(cuts=()), factor._replace(cuts=(0, Fraction(2), (), ()))]
        for change in changes:
            yield proof._replace(above=(*proof.above[:index], change, *proof.above[index + 1 :]))


def test_corrupted_proofs_are_rejected():
    bad = list(corruptions(prove_positive(FORMULA, False)))
    assert len(bad) > 12
    for proof in bad:
        with pytest.raises(CertificateError):
            replay(FORMULA, False, proof)


@pytest.mark.parametrize(
    ("formula", "strict"), [(-FORMULA, False), (FORMULA, True), (FORMULA - 1, False)]
)
def test_a_proof_serves_no_other_claim(formula, strict):
    with pytest.raises(CertificateError):
        replay(formula, strict, prove_positive(FORMULA, False))


sides = st.sampled_from(
    [
        Interval(Fraction(0), Fraction(1), True, False),
        Interval(Fraction(-1), Fraction(1), False, True),
        Interval(Fraction(0), None, True),
        Interval(None, Fraction(1), False, True),
        Interval(),
    ]
)
cuts = st.recursive(
    st.just(()),
    lambda rest: st.tuples(st.just(0), st.fractions(-1, 1, max_denominator=2), rest, rest),
    max_leaves=3,
)


@given(st.lists(st.integers(-2, 3), min_size=2, max_size=4), sides, cuts, st.booleans())
def test_whatever_the_checker_accepts_is_true(coefficients, side, cuts, strict):
    t = parameter("t", side)
    terms = {(n,): c for n, c in enumerate(coefficients) if c}
    formula = sum(c * t**n for n, c in enumerate(coefficients))
    try:
        replay(formula, strict, Positivity((t,), (Factor(terms, 1, cuts),), ()))
    except CertificateError:
        return
    for point in (Fraction(n, 4) for n in range(-40, 41)):
        above = side.low is None or point > side.low or (side.low_closed and point == side.low)
        below = side.high is None or point < side.high or (side.high_closed and point == side.high)
        value = sum(c * point**n for n, c in enumerate(coefficients))
        assert not (above and below) or value > 0 or (value == 0 and not strict)
