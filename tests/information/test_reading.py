"""A claim is read as it was meant: its names, its bound variables, and every parameter point."""

import pytest

import diagrammar
from diagrammar.errors import InputError
from diagrammar.verdict import Truth

DOC = diagrammar.loads("""
space Bit = {0, 1}
space X
space R = real
param a in [0, 1]
param n in [2, 3]
param order in [0, 5]
kernel fair : Bit = [1/2, 1/2]
kernel coin : Bit = [1 - a, a]
kernel flip : Bit -> Bit = [[1 - a, a], [a, 1 - a]]
kernel p, q : Bit
kernel k : Bit -> X
let at0 = fun v. subs(v, a = 0)
let through = fun f v. f(v)
diagram m {
  x ~ coin
  y ~ k(x)
}
diagram noisy {
  x ~ p
  y ~ flip(x)
}
diagram free {
  x ~ p
  y ~ k(x)
}
""")


@pytest.mark.parametrize(
    ("claim", "name", "parts"),
    [
        ("H(XY) <= H(X) + H(Y)", "XY", "X, Y"),
        ("I(XY; Z) >= I(X; Z)", "XY", "X, Y"),
        ("H(Z | XY) <= H(Z | Y)", "XY", "X, Y"),
        ("H(XY) == H(YX)", "XY", "X, Y"),
        ("H(XY) + H(YZ) >= H(XYZ)", "XYZ", "X, Y, Z"),
        ("H(SW) + H(WH) >= H(SH)", "SW", "S, W"),
        ("H(SWH) >= H(SH)", "SWH", "S, W, H"),
        ("H(X1X2) <= H(X1) + H(X2)", "X1X2", "X1, X2"),
        ("H(X1X2) >= H(X_1)", "X1X2", "X1, X2"),
        ("H(X_1X_2) >= H(X_2)", "X_1X_2", "X_1, X_2"),
        ("H(x1x2) + H(x2x3) >= H(x1x3)", "x1x2", "x1, x2"),
        ("H(XnYn) >= H(Xn)", "XnYn", "Xn, Yn"),
        ("H(XX') >= H(X')", "XX'", "X, X'"),
        ("H(xy) <= H(x) + H(y)", "xy", "x, y"),
        ("H(xyz) >= H(x)", "xyz", "x, y, z"),
        ("H(ab) + H(bc) >= H(ac)", "ab", "a, b"),
        ("H(sw) + H(wh) >= H(sh)", "sw", "s, w"),
        ("H(αβ) >= H(α)", "αβ", "α, β"),
        ("H(rainwet) <= H(rain) + H(wet)", "rainwet", "rain, wet"),
        ("H(X) <= 1 given H(XY) <= 1", "XY", "X, Y"),
        ("consistent(H(XY) == 1, H(X) == 2)", "XY", "X, Y"),
    ],
)
def test_names_that_are_run_together_are_refused(claim, name, parts):
    with pytest.raises(InputError, match=f"`{name}` may be one name or `{parts}`"):
        diagrammar.prove(claim)


@pytest.mark.parametrize(
    "names",
    [
        "rain, wet",
        "rain, train",
        "rain, rainfall",
        "key, y",
        "wet, t",
        "x, x1",
        "X1, X12",
        "X, Xn",
        "X, Xhat",
        "x, x'",
        "x_a, x_b",
        "dx, dy",
        "DNA, RNA",
        "AGE, SEX",
        "Rain, R",
        "XY, Z",
    ],
)
def test_honest_names_are_variables(names):
    first, second = names.split(", ")
    assert diagrammar.prove(f"H({names}) <= H({first}) + H({second})").truth is Truth.TRUE
    assert diagrammar.prove(f"H({names}) <= H({first})").truth is Truth.FALSE


@pytest.mark.parametrize(
    "claim",
    [
        "subs(H(y), a = 0) == H(y) in m",
        "diff(H(y), a) == 0 in m",
        "at0(H(y)) == H(y) in m",
        "through(at0, H(y)) == H(y) in m",
        "subs(I(x; y), a = 1/2) >= I(x; y) in noisy",
        "sum(H[renyi(n)](p), n in 2..3) == 2 * H[renyi(n)](p)",
        "bounds(H(x)).high == 1 given H(x) <= order in free",
        "bounds(H(x)).high == 2*a given H(x) <= 2*a in free",
        "bounds(I(x; y)).high == 1 in noisy",
    ],
)
def test_a_claim_with_a_false_instance_is_not_true(claim):
    assert DOC.prove(claim).truth is not Truth.TRUE


@pytest.mark.parametrize(
    "claim",
    [
        "H(y) + log(a) > log(a) - 1 in m",
        "H(y) - log(a) + 1 > -log(a) in m",
        "H(y) >= 1 given H(y) + log(a) >= 1 + log(a) in noisy",
        "D(p || q) + 1 > -log(a) given D(p || q) >= -log(a)",
        "-log(a) > D(p || q) - 1 given D(p || q) <= -log(a)",
        "D[renyi(order)](p || q) >= D(p || q)",
    ],
)
def test_a_range_end_may_be_the_counterexample(claim):
    assert DOC.prove(claim).truth is Truth.FALSE


@pytest.mark.parametrize(
    "claim",
    [
        "subs(H(x), a = 1/2) >= I(x; y) in m",
        "sum(H[renyi(j)](fair), j in 2..3) == 2",
        "subs(sum(H(x | x = v), v in Bit), a = 1/2) == 0 in m",
        "sum(j * H(x), j in 1..2) >= H(x) in free",
        "H(y) + 1 > log(a) in m",
        "D[chi2](normal(0, var = 1) || normal(1, var = 1)) == exp(1) - 1",
        "I(x; y) < 1 - log(a) given H(x) <= -log(a) in noisy",
        "D[renyi(order)](p ; k || q ; k) <= D[renyi(order)](p || q)",
        "D[renyi(a)](p || q) <= D(p || q)",
        "bounds(I(x; y)).low == 0 given H(x) <= a in free",
        "bounds(I(x; y)).high == 1 given H(x) <= order + 1 in free",
    ],
)
def test_true_claims_of_the_same_kinds(claim):
    assert DOC.prove(claim).truth is Truth.TRUE


def test_a_verdict_says_that_impossible_evidence_is_left_out():
    assert "where the evidence is possible" in DOC.prove("H(y | x = 1) >= 0 in m").reason
    assert "evidence" not in DOC.prove("H(y | x) >= 0 in m").reason


@pytest.mark.parametrize(
    "claim",
    ["I(x; x | x = 1) == 0 given a == 0 in m", "H(x) <= 1 given a == 0 in condition(m, x = 1)"],
)
def test_givens_that_make_the_evidence_impossible_are_an_error(claim):
    with pytest.raises(InputError, match="defined nowhere"):
        DOC.prove(claim)


def test_wires_that_are_run_together_get_a_hint():
    with pytest.raises(InputError) as caught:
        DOC.prove("H(xy) <= H(x) + H(y) in m")
    assert "`x, y`" in caught.value.hint


ARBITRARY = diagrammar.loads("""
space Bit = {0, 1}
space X
function zero : Bit = 0
kernel p : Bit
kernel k : Bit -> X
kernel back : Bit -> Bit = invert(id[Bit], zero)
diagram m {
  x ~ p
  y ~ back(x)
  z ~ k(y)
}
""")


@pytest.mark.parametrize(
    ("claim", "truth"),
    [
        ("H(y | x) == 0 in m", Truth.FALSE),
        ("I(x; y) <= 1/2 in m", Truth.FALSE),
        ("I(x; z) <= I(x; y) in m", Truth.TRUE),
        ("D(back || id) == 0", Truth.FALSE),
        ("capacity(back) < 1", Truth.FALSE),
        ("contraction[chi2](back, zero) == 0", Truth.TRUE),
    ],
)
def test_a_row_without_evidence_may_be_any_distribution(claim, truth):
    assert ARBITRARY.prove(claim).truth is truth


def test_a_counterexample_with_a_chosen_row_is_a_file_that_checks():
    steps = ARBITRARY.prove("H(y | x) == 0 in m").steps
    assert diagrammar.loads("\n".join(step.text for step in steps)).ok
