import pytest
from scipy import stats

import diagrammar

MODEL = """
diagram m {
  a : natural ~ binomial(150, 1/3)
  b : natural ~ binomial(150, 2/3)
  c : natural ~ binomial(151, 1/3)
}
"""


@pytest.mark.parametrize(
    "line",
    [
        "check H(a) == H(b) in m",
        "check H(binomial(400, 1/4)) == H(binomial(400, 3/4))",
        "check mean(log(a + 1)) == mean(log(151 - b)) in m",
        "check mean(sqrt(a)) == mean(sqrt(150 - b)) in m",
        "check mean(1/(a + 1)) == 3 * (1 - (2/3)^151) / 151 in m",
        "refute H(a) == H(c) in m",
    ],
)
def test_a_long_sum_is_compared_exactly(line):
    (result,) = diagrammar.loads(MODEL + line).results
    assert result.passed, result.reason


@pytest.mark.parametrize(("n", "p"), [(101, 0.5), (150, 0.125), (700, 0.75)])
def test_an_entropy_agrees_with_scipy(n, p):
    nats = float(stats.binom(n, p).entropy())
    claim = f"H(binomial({n}, {p})) * log(2) == {nats:.12f} within 1e-9"
    assert diagrammar.loads(f"check {claim}").results[0].passed
