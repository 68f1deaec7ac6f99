"""A row without evidence may be any law, may differ between inputs, and is drawn anew each time."""

import pytest

import diagrammar

MODELS = """
space R = real
space Bit = {0, 1}
space Unit = [0, 1]
param a in [0, 1]
kernel flat : R = uniform(0, 1)
kernel std : R = normal(0, var = 1)
kernel fair : Bit = [1/2, 1/2]
kernel reading : Bit -> R = {0 -> uniform(0, 1), 1 -> uniform(1/2, 3/2)}
function same : R * R -> Bit = fun x y. if(x == y, 1, 0)
function two : R = 2
let back = invert(id[R], flat)
let guess = invert(reading, fair)
diagram varying {
  x ~ uniform(0, 2)
  y ~ back(x)
  c = same(x, y)
  b ~ guess(x)
}
diagram outside {
  x ~ uniform(2, 4)
  y ~ back(x)
  b ~ guess(x)
}
diagram twice {
  x ~ two
  y ~ back(x)
  z ~ back(x)
}
kernel count : natural = poisson(a)
kernel one : natural = poisson(1)
kernel thin : natural -> natural = fun n. binomial(n, a)
kernel even : natural = density(fun n. (1 + (-1)^n)*3/8/2^n)
kernel rising : Unit = density(fun x. (a + 1)*x^a)
function three : natural = 3
partial kernel waving : R -> R = fun x. sin(x)^2 * normal(0, var = 1)
partial kernel fading : R -> R = fun x. (1 - cos(a))/2 * normal(0, var = 1)
"""


@pytest.fixture(scope="module")
def document():
    return diagrammar.loads(MODELS)


@pytest.mark.parametrize(
    "claim",
    [
        "P(x = y) == 1/2 in varying",
        "P(c = 1) == 1/2 in varying",
        "P(x < 1 | b = 1) == 1/4 in varying",
        "P(x > 1 | x = y) == 0 in varying",
        "mean((x - 3)*sin(y)) == 0 in outside",
        "mean((x - 3)*b) == 0 in outside",
        "mean(x - 3 | b = 1) == 0 in outside",
        "I(x; y) == 0 in outside",
        "I(x; b) == 0 in outside",
        "P(y < z) == 0 in twice",
        "variance(y - z) == 0 in twice",
    ],
)
def test_a_claim_that_only_constant_choices_meet_is_not_true(document, claim):
    assert document.prove(claim).truth != "true"


@pytest.mark.parametrize(
    "claim",
    [
        "invert(id[natural], count) == id",
        "mean(three ; invert(thin, one)) == 4 - a",
        "invert(id[natural], even) == id",
        "invert(id[Unit], rising) == id",
        "normalise(waving) == discard ; std",
        "normalise(fading) == discard ; std",
    ],
)
def test_evidence_that_cancels_may_still_vanish(document, claim):
    assert document.prove(claim).truth != "true"


@pytest.mark.parametrize(
    "claim",
    [
        "P(x = y | x < 1) == 1 in varying",
        "P(b = 1 | x < 1) == 1/4 in varying",
        "I(y; z) == 0 in twice",
        "invert(id[natural], count) == id given a > 0",
        "mean(three ; invert(thin, one)) == 4 - a given a > 0",
        "almost_equal(invert(id[natural], count), id, count)",
    ],
)
def test_a_claim_that_reaches_no_choice_is_true(document, claim):
    assert document.prove(claim).truth == "true"


def test_sampling_names_the_cause(command, tmp_path):
    (path := tmp_path / "models.diag").write_text(MODELS)
    result = command("sample", path, "outside", "-n", 3)
    assert result.exit_code != 0 and "its evidence cannot occur" in result.output
