"""A value that a semantics computes is believed, and the verdict says so."""

from dataclasses import replace

import pytest

import diagrammar
from diagrammar.basis import Basis
from diagrammar.semantics.continuous import functor, images
from diagrammar.semantics.finite import chains, inference

MODELS = """
space Bit = {0, 1}
space R = real
param a in (0, 1)
kernel coin : Bit = [2/3, 1/3]
kernel noise : Bit -> Bit = [[3/4, 1/4], [1/5, 4/5]]
kernel flip : Bit -> Bit = [[1 - a, a], [a, 1 - a]]
function negate : Bit -> Bit = {0 -> 1, 1 -> 0}
partial kernel one : Bit -> 1 = {1 -> 1}
kernel unknown : Bit -> Bit
kernel gauss : R = normal(0, var = 1)
kernel drift : R -> R = fun x. normal(x/2, var = 1)
function twice : R -> R = fun x. 2*x
diagram m {
  x ~ coin
  y ~ noise(x)
}
diagram vague {
  x ~ coin
  y ~ unknown(x)
}
diagram g {
  x ~ gauss
  y ~ drift(x)
  c ~ coin
}
"""
FINITE, REAL = "variable elimination", "real-valued closed forms"


@pytest.mark.parametrize(
    ("lines", "oracle"),
    [
        ("check P(y = 1) == 13/30 in m", FINITE),
        ("check P(c = 1) == 1/3 in g", FINITE),
        ("check negate(0) == 1", FINITE),
        ("check noise^1000 ; discard == discard", FINITE),
        ("check (coin ; one) == 1/3", FINITE),
        ("check D[tv](coin || coin ; noise) == 1/10", FINITE),
        ("check invert(noise, coin) ; discard == discard", FINITE),
        ("check stationary(noise) == [4/9, 5/9]", FINITE),
        ("kernel both : Bit = coin ; noise\ncheck both ; discard == id[1]", FINITE),
        ("kernel row : Bit -> Bit = {_ -> coin ; noise}\ncheck row ; discard == discard", FINITE),
        ("check P(y = 1) <= 1 in vague", "generic tables for kernels without bodies"),
        ("check P(y > 0) == 1/2 in g", REAL),
        ("check variance(y) == 5/4 in g", REAL),
        ("check mean(gauss ; drift) == 0", REAL),
        ("check twice(1) == 2", REAL),
        ("check drift^1000 ; discard == discard", REAL),
        ("check stationary(drift) ; discard == id[1]", REAL),
        ("check D(gauss || gauss ; drift) > 0", REAL),
        ("kernel both : R = gauss ; drift\ncheck both ; discard == id[1]", REAL),
    ],
)
def test_the_oracle_reaches_the_verdict(lines, oracle):
    verdict = diagrammar.loads(MODELS + lines).results[-1].verdict
    assert verdict
    assert oracle in verdict.oracles
    assert (verdict.basis is Basis.COMPUTER_ALGEBRA) == (oracle == REAL)


def mirrored(kernel):
    return replace(kernel, cases=(kernel.cases[0].at({x: -x for x in kernel.inputs}),))


def reversed_table(table):
    return replace(table, numerators=table.numerators[::-1], conditional=None)


@pytest.mark.parametrize(
    ("module", "name", "lie", "lines"),
    [
        (
            inference,
            "joint",
            reversed_table,
            "check P(y = 1) < 1/2 in m\nrefute P(y = 1) > 1/2 in m",
        ),
        (inference, "joint", reversed_table, "check (coin ; noise ; negate) == [13/30, 17/30]"),
        (inference, "joint", reversed_table, "check (noise ; negate)(0) == [1/4, 3/4]"),
        (
            inference,
            "joint",
            reversed_table,
            "kernel k : Bit = coin ; noise\ncheck k == [17/30, 13/30]",
        ),
        (chains, "stationary", reversed_table, "check stationary(noise) == [4/9, 5/9]"),
        (
            images,
            "chance",
            lambda p: p / 2,
            "check P(y > 0) == 1/2 in g\nrefute P(y > 0) < 1/2 in g",
        ),
        (functor, "unnormalised", mirrored, "check twice(a) > 0"),
    ],
)
def test_a_lying_semantics_claims_no_checker(monkeypatch, wrong_verdicts, module, name, lie, lines):
    assert not wrong_verdicts(MODELS + lines)
    honest = getattr(module, name)
    monkeypatch.setattr(module, name, lambda *args, **named: lie(honest(*args, **named)))
    assert any(getattr(x, "status", "") == "fails" for x in wrong_verdicts(MODELS + lines))
