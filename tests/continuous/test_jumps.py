"""Divergences at the points of their parameters' ranges where a support changes."""

from fractions import Fraction
from itertools import product

import pytest
import sympy

import diagrammar
from diagrammar.numbers.intervals import enclose
from diagrammar.numbers.substitution import substitute

HEAD = "space R = real\ndivergence reverse = fun t. -log(t)\n"
KINDS = ["kl", "tv", "chi2", "hellinger", "renyi(0)", "renyi(3)", "reverse"]
SPLIT = "a*uniform(0, 1) + (1 - a)*uniform(1, 2)"

# A question in a and b, and the model that it is asked of.
QUESTIONS = [
    ("H[{}](binomial(2, a))", ""),
    ("D[{}](binomial(2, a) || binomial(2, b))", ""),
    (f"D[{{}}]({SPLIT} || uniform(0, 1))", ""),
    ("D[{}](uniform(0, a) || uniform(0, b))", ""),
    ("D[{}](normal(b, var = a) || normal(0, var = a))", ""),
    ("H[{}](x) in m", "x ~ 1/2*bernoulli(0) + 1/2*uniform(a, a)"),
    ("H[{}](x) in m", "x ~ a*normal(0, var = 1) + (1 - a)*bernoulli(0)"),
    ("I[{}](c; x) in m", "c : {0, 1} ~ bernoulli(a)\n x ~ uniform(c, c + 2)"),
    (
        "I[{}](d; x | c) in m",
        "c : {0, 1} ~ bernoulli(a)\n d : {0, 1} ~ bernoulli(b)\n x ~ uniform(c*d, c*d + 1)",
    ),
]


def document(declarations, model):
    return diagrammar.loads(HEAD + declarations + f"\ndiagram m {{\n {model}\n}}" * bool(model))


def assert_same(found, expected):
    if sympy.oo in (found, expected):
        assert found == expected
    else:
        gap = enclose(found - expected, 64)
        assert gap.low > -1e-12 and gap.high < 1e-12


def assert_commutes(question, model):
    general = document("param a, b in [0, 1]", model)
    value = general.evaluate(question)
    used = [name for name in "ab" if name == "a" or "b)" in question + model or "(b" in question]
    for numbers in product([Fraction(0), Fraction(1, 2), Fraction(1)], repeat=len(used)):
        point = dict(zip(used, numbers, strict=True))
        instance = document("\n".join(f"let {x} = {v}" for x, v in point.items()), model)
        found = substitute(value, {general.scope.get(x): v for x, v in point.items()})
        assert_same(found, instance.evaluate(question))


@pytest.mark.parametrize(("asked", "kind"), list(product(QUESTIONS, KINDS))[::2])
def test_the_value_at_a_point_is_that_of_the_model_there(asked, kind):
    question, model = asked
    assert_commutes(question.format(kind), model)


@pytest.mark.parametrize(
    ("question", "model"),
    [
        ("D(poisson(a) || poisson(b))", ""),
        ("D[chi2](poisson(a) || poisson(b))", ""),
        ("H(poisson(a))", ""),
        ("D(normal(0, var = a) || normal(0, var = b))", ""),
        ("D[chi2](exponential(1) || exponential(1 + 2*a))", ""),
        ("D[renyi(2*a)](normal(0, var = 1) || normal(1, var = 2))", ""),
        ("D[renyi(2*a)](uniform(0, 2) || uniform(0, 1 + 2*b))", ""),
        ("I(x; y) in m", "x ~ normal(0, var = a)\n y ~ normal(x, var = b)"),
        (
            "I(x; y | z) in m",
            "x ~ normal(0, var = a)\n y ~ normal(x, var = 1)\n z ~ normal(x, var = b)",
        ),
    ],
)
def test_supports_that_change_with_a_rate_a_variance_or_an_order(question, model):
    assert_commutes(question, model)


@pytest.mark.parametrize(
    ("claim", "truth"),
    [
        ("H[chi2](binomial(3, a)) == 3", "false"),
        ("H[chi2](binomial(3, a)) == 3 given 0 < a < 1", "true"),
        ("D(normal(0, var = a) || normal(0, var = 1)) < oo", "false"),
        ("D[chi2](exponential(1) || exponential(1 + 2*a)) >= 0", "true"),
        ("D(normal(1/a, var = a) || normal(0, var = 1)) < oo", "true"),
    ],
)
def test_a_claim_covers_the_ends_of_the_range(claim, truth):
    assert str(document("param a in [0, 1]", "").evaluate(claim).truth) == truth
