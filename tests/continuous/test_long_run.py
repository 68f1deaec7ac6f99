import pytest

import diagrammar
from diagrammar.errors import InputError

CHAIN = "space R = real\nparam a in {}\nkernel k : R -> R = fun x. normal(a*x + 1, var = 1)\n"


@pytest.mark.parametrize(
    ("span", "left_out"), [("[0, 1]", "1 - a"), ("[-1, 1]", "a + 1"), ("[-1, 0]", "a + 1")]
)
def test_a_point_where_an_eigenvalue_has_size_1_is_left_out(span, left_out):
    claim = "check stationary(k) == normal(1/(1 - a), var = 1/(1 - a^2))"
    (result,) = diagrammar.loads(CHAIN.format(span) + claim).results
    assert result.passed
    assert f"{left_out} != 0" in result.conditions


@pytest.mark.parametrize("span", ["[0, 2]", "[1, 2]", "[-3/2, 0]"])
def test_a_range_with_unstable_chains_is_refused(span):
    with pytest.raises(InputError, match="eigenvalue"):
        diagrammar.loads(CHAIN.format(span)).evaluate("stationary(k)")
