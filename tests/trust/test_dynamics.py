"""Nothing computed about a system can pass for a certificate or a counterexample."""

from fractions import Fraction

import pytest
import sympy
from click.testing import CliRunner

import diagrammar
from diagrammar.basis import Basis
from diagrammar.cli import main
from diagrammar.prover.dynamics import equality, recovery, stability
from diagrammar.semantics.continuous.pieces import Condition
from diagrammar.semantics.dynamics import behaviour, clamped, inference, settling, steady
from diagrammar.semantics.dynamics.roots import Root

HEAD = """
space R = real
space Bit = {0, 1}
param a in [0, 1/2]
system leak(k: R, u: R) {
  x = 0
  x' = k*x + u
}
system squash {
  x : R = 1
  x' = tanh(x)/2 + 1
}
system swapped {
  x : R = 0
  y : R = 0
  x' = y/2
  y' = x/3
}
system renamed {
  p : R = 0
  q : R = 0
  p' = q/3
  q' = p/2
  return q, p
}
system slower {
  x : R = 0
  y : R = 0
  x' = y/2
  y' = x/4
}
function reset : Bit -> Bit = {0 -> 1, 1 -> 1}
function flip : Bit -> Bit = {0 -> 1, 1 -> 0}
kernel zero : Bit = [1, 0]
system latch = machine(reset, start = zero)
system blink = machine(flip, start = zero)
kernel prior : R = normal(0, var = 1)
kernel seen : R -> R = fun x. normal(x, var = 1)
diagram eye {
  x ~ prior
  u ~ seen(x)
  return u
}
let c = circuit(eye)
"""


def shifted(rows):
    return [tuple(x + 1 for x in row) for row in rows]


def moved(root):
    return Root(root.residual, tuple(x + 1 for x in root.exact))


# For each computation: where it is, a lie about its result, a true claim and a false one.
LIES = {
    "linear fixed point": (
        settling, "solve_affine", moved,
        "settle(leak, k = a, u = 1).x <= 2", "settle(leak, k = a, u = 1).x >= 2",
    ),
    "nonlinear fixed point": (
        Root, "point", lambda point: (sympy.Integer(3),),
        "settle(squash).x + a < 2", "settle(squash).x + a >= 3",
    ),
    "eigenvalues": (
        settling, "attracts", lambda attracts: not attracts,
        "stable(leak, k = 1/2, u = 1)", "stable(leak, k = 2, u = 1)",
    ),
    "Schur and Cohn": (
        stability, "schur_cohn", lambda needs: [Condition(-x, sign) for x, sign in needs],
        "stable(leak, k = a, u = 1)", "stable(leak, k = a + 2, u = 1)",
    ),
    "orbit": (
        behaviour, "orbit", lambda found: (shifted(found[0]), found[1]),
        "behaviour(leak, k = a, u = 1, steps = 2).x <= 3/2",
        "behaviour(leak, k = a, u = 1, steps = 2).x >= 2",
    ),
    "distributions": (
        behaviour, "marginals", lambda rows: list(rows)[:-1],
        "behaviour(blink, steps = 2).x == zero", "behaviour(blink, steps = 1).x == zero",
    ),
    "steady states": (
        steady, "rest", lambda ending: ending._replace(reaches=("0",)),
        "settle(latch).x == 1", "settle(latch).x == 0",
    ),
    "pairings": (
        equality, "_partners", lambda partners: [[0], [0]],
        "swapped == renamed", "swapped == slower",
    ),
    "update equations": (
        equality, "surely_equal", lambda same: True,
        "swapped == renamed", "swapped == slower given a < 1/4",
    ),
    "free energy": (
        clamped.Clamped, "free_energy", lambda energy: energy + 1,
        "free_energy(c, u = a, x = 0) <= 1/4", "free_energy(c, u = a, x = 0) >= 1",
    ),
    "critical rate": (
        inference, "critical_rate", lambda rate: rate + 1,
        "critical_rate(c, u = 2) + a <= 3/2", "critical_rate(c, u = 2) + a >= 2",
    ),
    "recognition": (
        inference, "recognition", lambda found: (shifted([found[0]])[0], found[1]),
        "mean(recognition(c, u = a)) <= 1/4", "mean(recognition(c, u = a)) >= 1",
    ),
    "the way back": (
        recovery, "inverse_of", lambda found: found._replace(matrix=tuple(shifted(found.matrix))),
        "model(c) == eye", "model(c) == prior",
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", LIES)
def test_a_lie_is_never_a_checked_verdict(name, monkeypatch, wrong_verdicts):
    owner, function, lie, true, false = LIES[name]
    source = f"{HEAD}check {true}\nrefute {false}\n"
    assert not wrong_verdicts(source)
    honest = getattr(owner, function)
    monkeypatch.setattr(owner, function, lambda *arguments: lie(honest(*arguments)))
    assert any(getattr(x, "status", "") == "fails" for x in wrong_verdicts(source))


@pytest.mark.parametrize(
    ("claim", "basis"),
    [
        ("settle(latch).x == 1", Basis.EXACT_ARITHMETIC),
        ("behaviour(leak, k = 1/2, u = 1, steps = 2).x == 3/2", Basis.EXACT_ARITHMETIC),
        ("behaviour(squash, steps = 100).x > 1", Basis.INTERVAL_ARITHMETIC),
        ("settle(squash).x > 1", Basis.INTERVAL_ARITHMETIC),
        ("stable(squash)", Basis.INTERVAL_ARITHMETIC),
        ("settle(leak, k = a, u = 1).x <= 2", Basis.COMPUTER_ALGEBRA),
        ("swapped == renamed", Basis.COMPUTER_ALGEBRA),
    ],
)
def test_the_basis_is_how_the_value_was_found(claim, basis):
    assert diagrammar.loads(HEAD).prove(claim).basis is basis


def test_a_verdict_keeps_its_givens():
    verdict = diagrammar.loads(HEAD).prove("stable(leak, k = 4*a, u = 1) given a < 1/4")
    assert verdict
    assert any(given[1:] == ("<", Fraction(1, 4)) for given in verdict.theorem.hypotheses.givens)


SHEET = """
question limit : settle(squash).x within 1/100
question claim : settle(squash).x > 2
question both : [1/2, settle(squash).x > 2]
"""


@pytest.mark.parametrize("answer", ["limit = 1.45", "claim = false", "both = [1/2, false]"])
def test_a_mark_rests_on_what_its_question_does(answer, monkeypatch):
    source = f"{HEAD}{SHEET}answer {answer}\n"
    for holds in (True, False):
        (result,) = diagrammar.loads(source, strict=False).results
        assert result.passed is holds
        assert result.verdict.basis is Basis.INTERVAL_ARITHMETIC
        assert "the fixed point" in result.verdict.oracles
        monkeypatch.setattr(Root, "point", lambda root, names: (sympy.Integer(3),))


def test_the_command_names_the_oracles(tmp_path):
    (library := tmp_path / "systems.diag").write_text(HEAD)
    words = ["prove", "stable(squash)", "--with", str(library)]
    said = "This rests on interval arithmetic (not replayed: bounds on the Jacobian's eigenvalues)."
    assert said in CliRunner().invoke(main, words).output
