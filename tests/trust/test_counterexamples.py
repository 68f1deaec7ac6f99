"""A counterexample lies where the claim is made, and stands for one on the declared spaces."""

from fractions import Fraction

import pytest

import diagrammar
from diagrammar.basis import Basis
from diagrammar.errors import CertificateError
from diagrammar.trusted.numbers import Compared, check_counterexample

DECLARATIONS = """
space X
space Bit = {0, 1}
space R = real
space N = natural
param a in [0, 1]
kernel p : R
kernel r, r2 : R -> R
kernel round : R -> Bit
kernel spread : Bit -> R
kernel tally : R -> N
kernel widen : N -> R
kernel encode : R -> X
kernel decode : X -> R
kernel h, h2 : X -> X
axiom impossible : round ; spread == id[R]
axiom lossless : encode ; decode == id[R]
kernel vague : Bit
kernel blur : Bit -> Bit
kernel coin : Bit = [1 - a, a]
kernel zero : Bit = [1, 0]
kernel noise : Bit -> Bit = [[3/4, 1/4], [1/5, 4/5]]
diagram open {
  x ~ vague
  y ~ blur(x)
}
diagram m {
  x ~ coin
  y ~ noise(x)
}
"""


@pytest.fixture(scope="module")
def document():
    return diagrammar.loads(DECLARATIONS)


@pytest.mark.parametrize(
    "claim",
    [
        "discard[R] ; p != id[R]",
        "round ; spread != id[R]",
        "tally ; widen != id[R]",
        "h == h2 using impossible",
        "D(id[R] || discard[R] ; p) > 0",
        "D[tv](id[R] || round ; spread) == 1",
        "0 < H(x) <= 1 + H(y | x = 1) + H(y | x = 0) in open",
    ],
)
def test_a_true_claim_is_not_refuted(document, claim):
    assert document.prove(claim).truth != "false"


@pytest.mark.parametrize(
    "claim",
    [
        "r != r2",
        "r ; r2 != id[R]",
        "encode ; decode != id[R]",
        "decode ; encode == id[X] using lossless",
        "D(id[R] || r) > 0",
        "D(id[R] || round ; spread) == 0",
        "1/2 < H(x) <= 1 + H(y | x = 1) + H(y | x = 0) in open",
    ],
)
def test_a_false_claim_keeps_its_counterexample(document, claim):
    assert document.prove(claim).basis is Basis.COUNTEREXAMPLE


# It is 1 but at 0, where it has no value.
ONE = "(if(a == 0, 0, 1) + 0*(1/a))"


@pytest.mark.parametrize(
    "claim",
    [
        f"I(x; y) > 0 ± {ONE} in open",
        f"normal({ONE}, var = 1) == normal(1, var = 1)",
        f"coin ; noise == zero within {ONE}",
        "bernoulli(a) == bernoulli(0) given a == 0",
        "0 < H(x) <= 1 + H(y | x = 1) + H(y | x = 0) in m",
    ],
)
def test_a_claim_that_fails_only_where_it_is_not_made_is_true(document, claim):
    assert document.prove(claim).truth == "true"


def test_a_point_gives_values_only_to_parameters(document):
    a, half = document["a"], Fraction(1, 2)
    with pytest.raises(CertificateError, match="no parameter"):
        check_counterexample(Compared(a + 1, ">", a), {a: half, a + 1: half})
