"""Integrals that diverge for some parameters, or only converge in one order."""

import pytest
from flint import arb

import diagrammar
from diagrammar.errors import LimitError
from diagrammar.limits import OutOfWork
from diagrammar.semantics.continuous import quadrature

HEAD = """
space R = real
param a in (0, oo)
param c in (-oo, oo)
kernel lognormal : (0, oo) = density(fun x. exp(-log(x)^2/2)/(x*sqrt(2*pi)))
kernel inverse : (0, oo) = density(fun x. exp(-1/x)/x^3)
diagram m {
  x ~ normal(0, var = 1)
  y ~ normal(0, var = 1)
  u ~ uniform(0, 1)
  w ~ exponential(a)
}
"""


@pytest.fixture(scope="module")
def document():
    return diagrammar.loads(HEAD)


@pytest.mark.parametrize(
    ("claim", "truth"),
    [
        ("mean(exp(c*x^2)) < oo in m", "false"),
        ("mean(exp(c*x^2))^2 == 1/(1 - 2*c) given c < 1/2 in m", "true"),
        ("mean(exp(c*w)) == a/(a - c) given c < a in m", "true"),
        ("mean(exp(w)) == a/(a - 1) in m", "false"),
        ("mean(1/(u - 1/2)^2) == oo in m", "true"),
        # Sympy gives the right side, which is negative when the pole is inside.
        ("mean(1/(u - c)^2) == 1/(c^2 - c) in m", "unknown"),
        ("mean(1/(u + a)) == log(a + 1) - log(a) in m", "true"),
        # The ratio has Cauchy's law, though its mean over x is 0 for each y.
        ("mean(x/y) == 0 in m", "unknown"),
        ("mean(u^c) < oo in m", "unknown"),
        ("subs(mean(u^c), c = 2) == 1/3 within 1e-20 in m", "true"),
        ("subs(mean(u^c), c = 10^10) > 0 in m", "unknown"),
        ("mean(x*y) == 0 in m", "true"),
        ("mean(lognormal) == exp(1/2)", "true"),
        ("mean(inverse) == 1", "true"),
    ],
)
def test_claims(document, claim, truth):
    assert document.prove(claim).truth == truth


@pytest.mark.parametrize(
    "source",
    [
        "diagram d { n : natural ~ poisson(2) }\nshow P(n = 10^9) in d",
        "show mean(gamma(10^9, rate = r))",
        "show mean(binomial(10^9, r))",
    ],
)
def test_a_huge_factorial_is_refused(source):
    with pytest.raises(LimitError, match="25,000"):
        diagrammar.loads("param r in (0, 1)\n" + source)


def test_a_time_limit_passes_through_arb():
    def interrupted(z, analytic):
        raise OutOfWork

    with pytest.raises(OutOfWork):
        quadrature._finite(interrupted, arb(0), arb(1), arb(2) ** -20)
