"""Means with a pole, and other questions at the edge of what is defined."""

import pytest

import diagrammar
from diagrammar.errors import InputError

HEAD = """
space R = real
space Bit = {0, 1}
param a in [0, 1]
kernel bent : Bit = [1 - a, a]
kernel fair : Bit = [1/2, 1/2]
function one : Bit = 1
diagram m {
  x ~ uniform(0, 1)
  z ~ normal(0, var = 1)
  c ~ bent
  d ~ fair
}
"""


@pytest.fixture(scope="module")
def document():
    return diagrammar.loads(HEAD)


@pytest.mark.parametrize(
    ("claim", "truth"),
    [
        ("mean(1/(1 - x)) == oo in m", "true"),
        ("mean(x/(x - 1)) == -oo in m", "true"),
        ("mean(1/(1 - x^2)) == oo in m", "true"),
        ("mean(1/abs(x - 1/3)) == oo in m", "true"),
        ("mean(1/z^2) == oo in m", "true"),
        ("mean(1/sqrt(1 - x)) == 2 in m", "true"),
        ("mean(1/(2 - x)) == ln(2) in m", "true"),
        # The pole is removable, or has both signs.
        ("mean(ln(x)/(x - 1)) == oo in m", "unknown"),
        ("mean(1/(x - 1/3)) == oo in m", "unknown"),
        ("mean(z/(1 - x)) == oo in m", "unknown"),
        ("mean(1/c) == 1 given a == 1 in m", "true"),
        ("mean(x/(1 - c)) == 1/2 given a == 0 in m", "true"),
        ("mean(1/c) == a in m", "unknown"),
        ("P(1/c > 5 + x) == 0 in m", "unknown"),
        ("(one ; invert(id[Bit], bent) ; discard) == 1", "true"),
        ("(bent ; discard) < 1", "false"),
    ],
)
def test_verdict(document, claim, truth):
    assert document.prove(claim).truth == truth


def test_an_atom_that_always_has_mass_may_not_divide_by_zero(document):
    with pytest.raises(InputError, match="division by zero"):
        document.prove("mean(1/d) == 1 in m")


@pytest.mark.parametrize("evidence", ["z = 1 or z = -1", "z in {1, -1}"])
def test_a_choice_of_points_is_not_said_to_lack_a_density(document, evidence):
    with pytest.raises(InputError, match="probability 0") as caught:
        document.prove(f"P(z > 0 | {evidence}) == 1/2 in m")
    assert "no density" not in str(caught.value)
    assert "lone equation" in caught.value.hint
