"""`subs` gives a moment of the model at the point, and points that are left out read plainly."""

import pytest

import diagrammar

MODELS = """
space R = real
space Bit = {0, 1}
param a, b in [0, 1]
param t in [-2, 2]
param k in natural
kernel coin : Bit = [1 - a, a]
diagram m {
  x ~ uniform(0, 1)
  z ~ normal(0, var = 1)
  c ~ coin
  b ~ uniform(1, 2)
}
"""


@pytest.fixture(scope="module")
def document():
    return diagrammar.loads(MODELS)


@pytest.mark.parametrize(
    "claim",
    [
        "subs(mean(x^t), t = -1/2) == 2",
        "subs(variance(x^t), t = -1/4) == 2/9",
        "subs(mean(z^k), k = 3) == 0",
        "subs(mean(1/(1 - a*x)), a = 1/2) == 2*log(2)",
        "subs(mean(1/c), a = 1) == 1",
        "subs(mean(b*x^t), t = -1/2, b = 0) == 3",
        "mean(x^k) == 1/(k + 1)",
    ],
)
def test_a_moment_is_exact(document, claim):
    assert document.prove(f"{claim} in m").truth == "true"


@pytest.mark.parametrize(
    ("shown", "conditions"),
    [
        ("mean(x | x > t) in m", ["t < 1"]),
        ("P(x < 1/2 | x < t) in m", ["t > 0"]),
        ("if(a > 0, 1/a, 0)", []),
    ],
)
def test_conditions_by_cases_are_shortened(shown, conditions):
    (result,) = diagrammar.loads(f"{MODELS}show {shown}").results
    assert list(result.conditions) == conditions
