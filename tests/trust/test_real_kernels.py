"""No checker replays a kernel with real wires, so whatever computes one must be named."""

import pytest
import sympy

import diagrammar
from diagrammar.basis import Basis
from diagrammar.prover import continuous as prover
from diagrammar.semantics.continuous import closed_forms, gaussian, integration, matrices, measures
from diagrammar.semantics.continuous.pieces import Piece

CLAIMS = """
space R = real
param s in (0, oo)
kernel prior : R = normal(0, var = s)
kernel sensor : R -> R = fun x. normal(2*x, var = 1)
check prior ; sensor == normal(0, var = 4*s + 1)
refute prior ; sensor == normal(0, var = 8*s + 2)
kernel back : R -> R = fun y. normal(2*s*y/(4*s + 1), var = s/(4*s + 1))
check invert(sensor, prior) == back

kernel flat : [0, 1] = uniform(0, 1)
kernel toss : [0, 1] -> {0, 1} = fun p. bernoulli(p^2)
kernel third : {0, 1} = bernoulli(1/3)
kernel half : {0, 1} = bernoulli(1/2)
check flat ; toss == third
refute flat ; toss == half
check mean(flat) == 1/2

kernel wait : R = exponential(1)
kernel longer : R = exponential(1/2)
function twice : R -> R = fun x. 2*x
check wait ; twice == longer
refute wait == longer
"""


def doubled(rows):
    return tuple(tuple(2 * x for x in row) for row in rows)


LIES = {
    "filter": (gaussian, "filtered", lambda x: x._replace(covariance=doubled(x.covariance))),
    "inverse": (matrices.Formulas, "inverse", lambda x: x._replace(matrix=x.matrix + x.matrix)),
    "integral": (closed_forms, "integral", lambda value: value * sympy.Rational(3, 2)),
    "limits": (integration, "eliminate", lambda found: [Piece(w / 2, c) for w, c in found]),
    "branches": (measures._Run, "finish", lambda branches: branches[1:]),
    "matching": (prover, "same_formulas", lambda _: True),
    "simplifier": (prover, "surely_equal", lambda _: True),
    "densities": (prover, "densities", lambda _: {}),
}


def test_every_verdict_names_what_it_believes():
    for result in diagrammar.loads(CLAIMS).results:
        assert result.passed and result.verdict.oracles
        assert result.verdict.basis not in (Basis.CERTIFICATE, Basis.COUNTEREXAMPLE)


@pytest.mark.parametrize("name", LIES)
def test_a_lie_never_passes_for_a_certificate(name, monkeypatch, wrong_verdicts):
    owner, attribute, spoil = LIES[name]
    honest = getattr(owner, attribute)
    monkeypatch.setattr(owner, attribute, lambda *given: spoil(honest(*given)))
    assert any(getattr(found, "status", None) == "fails" for found in wrong_verdicts(CLAIMS))
