import subprocess
import sys
from dataclasses import replace
from fractions import Fraction

import pytest

import diagrammar
from diagrammar import InputError, Truth
from diagrammar.errors import CertificateError
from diagrammar.limits import Budget
from diagrammar.prover.information.roots import Root, check_root
from diagrammar.trusted.information.claims import Condition, Form

SOURCE = """
space Bit = {0, 1}
param a in [0, 1]
kernel bent : Bit = {0: 3/4, 1: 1/4}
kernel fair : Bit = {0: 1/2, 1: 1/2}
kernel noise : Bit -> Bit = [[9/10, 1/10], [1/10, 9/10]]
kernel channel : Bit -> Bit = [[1 - a, a], [a, 1 - a]]
function xor : Bit * Bit -> Bit = fun x y. mod(x + y, 2)
diagram bits {
  x ~ bent
  y ~ noise(x)
  z ~ channel(y)
}
diagram tied {
  x ~ bent
  u ~ bent
  y ~ noise(x)
  z ~ noise(y)
}
diagram summed {
  x ~ bent
  y ~ fair
  z = xor(x, y)
}
diagram selected = condition(summed, z = 0)
diagram forced = do(bits, y = 1)
"""
TUNED = """
consistent(I(x; y) == 0.15, I(x; z) == 0.1) in bits
consistent(I(x; y) == 0.999, I(x; z) == 0.0001) in bits
consistent(I(x; y) == 0.5, I(x; z) in [0.2, 0.21]) in bits
consistent(I(x; y) == 0.5, I(x; z) == 0.1, H(x) == 0.9, H(x | y) == 0.4) in bits
consistent(I(x; y) == 0.5, I(x; z) == 0.1, H(x) == 1, H(y) == 1, I(x; z | y) == 0) in bits
consistent(I(x; y) == 0.5, I(x; z) == 0.2) in tied
consistent(I(x; y) == 0.37) in selected
"""


@pytest.fixture(scope="module")
def concrete():
    return diagrammar.loads(SOURCE)


@pytest.mark.parametrize("claim", TUNED.strip().splitlines())
def test_exact_figures_on_small_spaces_come_with_a_root(concrete, claim):
    verdict = concrete.prove(claim)
    assert verdict
    assert isinstance(verdict.certificate.found.source, Root)
    source = "\n".join(step.text for step in verdict.steps)
    assert diagrammar.loads(source).ok
    assert not diagrammar.loads(source.replace("\ncheck ", "\ncheck 1e-6 + ")).ok


@pytest.mark.parametrize(
    ("claim", "truth"),
    [
        ("consistent(H(x) == 1) in bits", True),
        ("consistent(H(x) == 1, tables = no) in bits", True),
        ("consistent(H(x) == 1, tables = yes) in bits", False),
        ("consistent(H(x) == 1, tables = yes) in shape(bits)", True),
        ("consistent(H(x) == 1.01) in bits", False),
        ("consistent(I(x; y) == 0.15, I(x; z) == 0.2) in bits", False),
        ("consistent(H(x) == 0.5, H(u) == 0.6) in tied", False),
        ("consistent(H(z | x, y) == 0.1) in summed", False),
        ("consistent(I(x; y) == 0.37) in summed", False),
        ("consistent(H(z) == 0.1) in selected", False),
        ("consistent(H(y) == 0.1) in forced", False),
        ("consistent(H(fair) == 0.5)", False),
        ("H(x) < 1 in bits", True),
        ("H(x) < 1 in shape(bits)", False),
        ("I(x; z) <= I(x; y) in shape(bits)", True),
        ("shape(noise ; channel) == shape(noise) ; shape(channel)", True),
        ("shape(shape(bits)) == shape(bits)", True),
        ("shape(noise) == noise", False),
    ],
)
def test_a_shape_keeps_all_but_the_bodies(concrete, claim, truth):
    assert concrete.prove(claim).truth is (Truth.TRUE if truth else Truth.FALSE)


def test_a_probability_among_the_figures_does_not_read_the_forgotten_tables(concrete):
    assert concrete.prove("consistent(H(x) == 1, P(x = 0) == 3/4) in bits").truth is not Truth.TRUE


def test_givens_that_the_tables_rule_out_point_to_the_shape(concrete):
    with pytest.raises(InputError, match=r"in shape\(MODEL\)"):
        concrete.evaluate("bounds(I(x; z)) given I(x; y) == 0.15 in bits")
    found = concrete.evaluate("bounds(I(x; z)) given I(x; y) == 0.15 in shape(bits)")
    assert found.display().text == "[0, 0.15], both ends are attained"


@pytest.mark.parametrize(
    ("network", "figures", "truth"),
    [
        ("alarm", "I(LVFAILURE; LVEDVOLUME) == 0.15, I(LVFAILURE; PCWP) == 0.1", True),
        ("alarm", "I(LVFAILURE; LVEDVOLUME) == 0.15, I(LVFAILURE; PCWP) == 0.2", False),
        ("alarm", "I(LVEDVOLUME; PCWP) == 1.55", True),
        ("alarm", "I(LVEDVOLUME; PCWP) == 1.6", False),
        # Both wires have three values, but all that they share crosses one that has two.
        ("alarm", "I(MINVOLSET; HR) == 1.2", False),
        ("andes", "I(FORCE60; SNode_102) == 0.45, I(FORCE60; GOAL_104) == 0.2", True),
    ],
)
def test_figures_are_audited_against_the_shape_of_a_network(shared, network, figures, truth):
    document = diagrammar.loads(f'import "{shared / f"cases/networks/{network}.bif"}" as m')
    verdict = document.prove(f"consistent({figures}) in m")
    assert verdict.truth is (Truth.TRUE if truth else Truth.FALSE)
    assert not truth or diagrammar.loads("\n".join(step.text for step in verdict.steps)).ok


def test_corrupted_roots_are_rejected(concrete):
    found = concrete.prove(TUNED.strip().splitlines()[0]).certificate.found
    root, (first, second) = found.source, found.problem.premises

    def check(conditions, root):
        check_root(found.problem.shape.model, conditions, root, Budget(10**6, ""))

    check([first, second, first._replace(operator=">=")], root)
    moved = first._replace(right=first.right + Form(constant=Fraction(1, 10**8)))
    hair = first._replace(right=first.right + Form(constant=Fraction(1, 10**40)))
    (box, at, gains, _), *_ = root.directions[0]
    for conditions, corrupted in [
        ([moved, second], root),
        ([first, second, hair], root),
        ([first, second, hair._replace(operator=">=")], root),
        ([first, second, first._replace(operator=">")], root),
        ([first, second, first._replace(operator="!=")], root),
        ([first, second, Condition(second.left, ">=", first.left)], root),
        ([first, second], replace(root, radius=Fraction(1, 10**30))),
        ([first, second], replace(root, radius=Fraction(9, 10))),
        ([first, second], replace(root, solved=[0, 0])),
        ([first, second], replace(root, solved=[], directions=[])),
        ([first, second], replace(root, directions=root.directions[:1])),
        ([first, second], replace(root, directions=[[(box, at, gains, None)], root.directions[1]])),
    ]:
        with pytest.raises(CertificateError):
            check(conditions, corrupted)


def test_a_concrete_figure_does_not_load_the_prover():
    program = (
        "import sys, diagrammar\n"
        "text = 'space Bit = {0, 1}\\nkernel fair : Bit = {0: 1/2, 1: 1/2}\\ncheck H(fair) == 1'\n"
        "assert diagrammar.loads(text).ok\n"
        "assert 'diagrammar.prover.information.proofs' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
