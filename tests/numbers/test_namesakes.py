"""Constants and parameters that print under one name are still different values."""

import pytest

import diagrammar
from diagrammar.verdict import Truth

NAMESAKES = """
space R = real
space Bit = {0, 1}
kernel k : Bit -> Bit = [[0.9, 0.1], [0.3, 0.7]]
kernel l : Bit -> Bit = [[0.99, 0.01], [0.03, 0.97]]
system a {
  x : R = 1
  x' = cos(x)
}
system b {
  x : R = 1
  x' = cos(x)/3
}
diagram m {
  z ~ normal(0, var = 1)
}
"""
DOC = diagrammar.loads(NAMESAKES)


def test_each_integral_has_the_value_of_its_own_constant():
    for system, value in ("a", "0.648627"), ("b", "0.565119"):
        claim = f"mean(sigmoid(z + settle({system}).x)) == {value} within 1e-6 in m"
        assert DOC.prove(claim).truth is Truth.TRUE


@pytest.mark.parametrize(
    "formula",
    [
        "mean(sigmoid(z + {}))",
        "mean(sigmoid(z + mean(sigmoid(z + {}))))",
        "P(z < {})",
        "mean(exp({0} * z))",
        "({0} + 1)^2 - max({0}, 0) + log({0})",
    ],
)
def test_a_formula_tells_two_capacities_apart(formula):
    small, large = formula.format("capacity(k)"), formula.format("capacity(l)")
    assert DOC.prove(f"{small} < {large} in m").truth is Truth.TRUE
    assert DOC.prove(f"{small} == {small} in m").truth is Truth.TRUE


@pytest.mark.parametrize("claim", ["abs(a) == a", "sqrt(a^2) == a", "P(z < a) >= 1/2 in m"])
def test_a_parameter_has_the_range_of_its_own_document(claim):
    for span, truth in ("[0, 1]", Truth.TRUE), ("[-1, 1]", Truth.FALSE), ("[0, 2]", Truth.TRUE):
        model = f"space R = real\nparam a in {span}\ndiagram m {{\n  z ~ normal(0, var = 1)\n}}"
        assert diagrammar.loads(model).prove(claim).truth is truth


def test_two_files_may_each_have_a_parameter_of_one_name(tmp_path):
    (tmp_path / "other.diag").write_text("param a in [2, 3]\nlet far = a\n")
    lines = ['import "other.diag" as other', "param a in [0, 1]", "check other.far - a >= 1"]
    (tmp_path / "main.diag").write_text("\n".join([*lines, "refute other.far * a == a^2"]))
    assert diagrammar.load(tmp_path / "main.diag").ok
