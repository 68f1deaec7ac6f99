"""A run that lands on a fixed point has arrived, whether or not the point attracts."""

import pytest

import diagrammar

LOGISTIC = """
space R = real
system chaos {
  x : R = 1/2
  x' = 4*x*(1 - x)
}
"""


@pytest.mark.parametrize(
    ("claim", "truth"),
    [
        ("settle(chaos).x == 0", "true"),
        ("settle(chaos, start = {x: 1/4}).x == 3/4", "true"),
        ("settle(chaos, start = {x: 1/4 + 1e-30}).x == 3/4", "unknown"),
        ("stable(chaos)", "false"),
    ],
)
def test_verdict(claim, truth):
    assert diagrammar.loads(LOGISTIC).prove(claim).truth == truth
