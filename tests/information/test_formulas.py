import pytest

from diagrammar import InputError, Truth

TRUE = """
I(x; z) / I(x; y) <= 1 in chain
1 - H(y | x) / H(y) >= 0 in chain
2 * I(x; y) / (H(x) + H(y)) <= 1 in chain
I(x; y) <= sqrt(H(x) * H(y)) in chain
(I(x; y) + I(y; z)) / (H(y) + I(x; z)) <= 1 in chain
a * H(x) + (1 - a) * H(y) >= I(x; y) in chain
ln(2) * I(x; z) <= ln(2) * I(x; y) in chain
2^H(m) <= 2 in neck
I(x; y) / H(x) != 2 in chain
I(x; z) / H(x) <= 0.3 given I(x; y) / H(x) == 0.3 in chain
I[tv](x; z)^2 <= I[tv](x; y) in chain
D(p || q) >= 2 * D[tv](p || q)^2 / ln(2)
D(q || p) >= D[tv](p || q)^2
D[tv](p ; k || q ; k) <= sqrt(ln(2) * D(p || q) / 2)
I[tv](x; z) <= sqrt(ln(2) * I(x; y) / 2) in chain
I[tv](x; y) <= 0.2 given I(x; y) <= 0.1 in chain
D[tv](p || q) <= 0.2 given D(p || q) <= 0.1
"""
FALSE = """
I(x; y) / I(x; z) <= 1 in chain
I(x; z) / I(x; y) < 1 in chain
I(x; z)^2 <= I(x; y) in chain
a * I(x; y) >= I(x; z) in chain
consistent(I(x; z) / H(x) == 0.8, I(x; y) / H(x) == 0.3) in chain
D(p || q) >= 3 * D[tv](p || q)^2
D[tv](p || q) <= sqrt(D(p ; k || q ; k))
consistent(I[tv](x; y) == 0.4, I(x; y) == 0.1) in chain
consistent(D[tv](p || q) == 0.4, D(p || q) == 0.1)
"""


@pytest.mark.parametrize("claim", TRUE.strip().splitlines())
def test_a_formula_follows_from_linear_facts(models, claim):
    verdict = models.prove(claim)
    assert verdict
    assert verdict.steps


@pytest.mark.parametrize("claim", FALSE.strip().splitlines())
def test_a_false_formula_is_refuted(models, claim):
    assert models.prove(claim).truth is Truth.FALSE


def test_the_facts_that_are_used_are_named(models):
    reason = models.prove("I(x; z) / I(x; y) <= 1 in chain").reason
    assert reason == "by arithmetic, since I(x; y) >= I(x; z)"


def test_a_ratio_that_is_defined_nowhere_is_an_error(models):
    with pytest.raises(InputError):
        models.prove("I(x; y) / I(x; z | y) <= 1 in chain")


def test_a_measure_that_may_be_infinite_is_no_parameter(models, briefly):
    assert models.prove("exp(-H(x)) > 0 in reals").truth is not Truth.TRUE


@pytest.mark.parametrize(
    "claim",
    [
        "sqrt(D(p || q)) < sqrt(D(p || q)) + 1",
        "if(D(p || q) < oo, D(p || q), 0) >= D[tv](p || q)^2",
        "exp(-D(p || q)) * D[tv](p || q) > 0 given D[tv](p || q) > 0",
    ],
)
def test_what_fails_only_at_infinity_is_not_proved(models, briefly, claim):
    assert models.prove(claim).truth is not Truth.TRUE


def test_pinskers_inequality_is_named(models):
    verdict = models.prove("D[tv](p ; k || q ; k) <= sqrt(D(p || q))")
    assert verdict.reason == "by arithmetic, since D(p || q) >= 2*D[tv](p ; k || q ; k)^2/ln(2)"
    assert "Pinsker's inequality" in [step.reason for step in verdict.steps]
