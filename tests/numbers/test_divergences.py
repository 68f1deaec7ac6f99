"""Exact values against the textbook formulas in floating point."""

import math
from collections import defaultdict
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import diagrammar
from diagrammar.errors import InputError
from diagrammar.numbers.text import display
from diagrammar.numbers.values import infinite_sign
from diagrammar.verdict import Truth

SPACES = "space Bit = {0, 1}\nspace T = 0..2\n"
DECLARED = {
    "js": "divergence js = fun t. t*log(t) - (t + 1)*log((t + 1)/2)\n",
    "reverse": "divergence reverse = fun t. -log(t, 2)\n",
    "hockey": "divergence hockey = fun t. max(t - 2, 0)\n",
}
MODELS = """
param a, p, q in [0, 1]
kernel source : Bit = {0: 1 - p, 1: p}
kernel other : Bit = {0: 1 - q, 1: q}
kernel fair : Bit = {0: 1/2, 1: 1/2}
kernel flip : Bit -> Bit = [[1 - a, a], [a, 1 - a]]
partial kernel lossy : Bit = {0: 1/4, 1: 1/4}
let h = fun p. -p*log(p, 2) - (1 - p)*log(1 - p, 2)
diagram line {
  x ~ source
  y ~ flip(x)
  z ~ flip(y)
}
"""
DOC = diagrammar.loads(SPACES + "".join(DECLARED.values()) + MODELS)


def plogq(p, q):
    return 0 if p == 0 else p * math.log2(q) if q else -math.inf


def kl(pairs):
    return sum(plogq(p, p) - plogq(p, q) for p, q in pairs)


def renyi(order):
    def divergence(pairs):
        if order > 1 and any(p and not q for p, q in pairs):
            return math.inf
        if order == math.inf:
            return math.log2(max(p / q for p, q in pairs if p))
        total = sum(p**order * q ** (1 - order) for p, q in pairs if p and q)
        return plogq(1, total) / (order - 1)

    return divergence


def js(pairs):
    halves = [(x, (p + q) / 2) for p, q in pairs for x in (p, q)]
    return kl(halves) * math.log(2)


ORACLES = {
    "kl": kl,
    "tv": lambda pairs: sum(abs(p - q) for p, q in pairs) / 2,
    "chi2": lambda pairs: sum((p - q) ** 2 / q if q else math.inf for p, q in pairs if p or q),
    "hellinger": lambda pairs: sum((math.sqrt(p) - math.sqrt(q)) ** 2 for p, q in pairs) / 2,
    "renyi(0)": renyi(0),
    "renyi(1/3)": renyi(1 / 3),
    "renyi(3)": renyi(3),
    "renyi(oo)": renyi(math.inf),
    "js": js,
    "reverse": lambda pairs: kl([(q, p) for p, q in pairs]),
    "hockey": lambda pairs: sum(max(p - 2 * q, 0) for p, q in pairs),
}
names = st.sampled_from(sorted(ORACLES))


def laws(size, most=3):
    weights = st.lists(st.integers(0, most), min_size=size, max_size=size).filter(any)
    return weights.map(lambda w: [Fraction(x, sum(w)) for x in w])


def matrix(rows):
    return "[" + ", ".join("[" + ", ".join(map(str, row)) + "]" for row in rows) + "]"


def close(value, expected):
    number = math.inf if infinite_sign(value) else display(value).number
    return number == pytest.approx(float(expected), abs=1e-9)


def declared(name, text):
    return diagrammar.loads(SPACES + DECLARED.get(name, "") + text)


def information(name, joint):
    """I(x; y | z) of a law on triples."""
    xz, yz, z = defaultdict(int), defaultdict(int), defaultdict(int)
    for (a, b, c), mass in joint.items():
        xz[a, c] += mass
        yz[b, c] += mass
        z[c] += mass
    cells = [(a, b, c) for (a, c), (b, d) in product(xz, yz) if c == d and z[c]]
    return ORACLES[name](
        [(joint.get((a, b, c), 0), xz[a, c] * yz[b, c] / z[c]) for a, b, c in cells]
    )


@given(names, st.lists(laws(3), min_size=4, max_size=4))
def test_the_divergence_of_kernels_is_that_of_the_worst_input(name, rows):
    doc = declared(
        name, f"kernel k : Bit -> T = {matrix(rows[:2])}\nkernel l : Bit -> T = {matrix(rows[2:])}"
    )
    expected = max(ORACLES[name](list(zip(rows[i], rows[i + 2], strict=True))) for i in (0, 1))
    assert close(doc.evaluate(f"D[{name}](k || l)"), expected)
    copied = (information(name, {(x, x, 0): p for x, p in enumerate(row)}) for row in rows[:2])
    assert close(doc.evaluate(f"H[{name}](k)"), max(copied))


@given(names, laws(12))
def test_information_on_wires_is_a_divergence_from_independence(name, law):
    doc = declared(
        name, f"kernel j : T * Bit * Bit = {matrix([law])}\ndiagram m {{\n x, y, z ~ j\n}}"
    )
    joint = dict(zip(product(range(3), (0, 1), (0, 1)), law, strict=True))
    assert close(doc.evaluate(f"I[{name}](x; y | z) in m"), information(name, joint))
    copied = {((x, y), (x, y), z): mass for (x, y, z), mass in joint.items()}
    assert close(doc.evaluate(f"H[{name}](x, y | z) in m"), information(name, copied))


@pytest.mark.parametrize("name", ORACLES)
def test_a_symbolic_value_is_right_at_the_ends_of_its_ranges_too(name):
    for p, q in product([Fraction(0), Fraction(1, 3), Fraction(1)], repeat=2):
        value = DOC.evaluate(f"subs(D[{name}](source || other), p = {p}, q = {q})")
        assert close(value, ORACLES[name]([(1 - p, 1 - q), (p, q)]))
        joint = {(x, y, 0): (1 - p, p)[x] * (1 - q, q)[x != y] for x in (0, 1) for y in (0, 1)}
        value = DOC.evaluate(f"subs(I[{name}](x; y), p = {p}, a = {q}) in line")
        assert close(value, information(name, joint))


@pytest.mark.parametrize("name", ORACLES)
def test_long_tables(name):
    first, second = (
        [Fraction(w, sum(ws)) for w in ws] for ws in (range(1, 201), range(500, 300, -1))
    )
    doc = declared(
        name,
        f"space N = 1..200\nkernel f : N = {matrix([first])}\nkernel g : N = {matrix([second])}",
    )
    expected = ORACLES[name](list(zip(first, second, strict=True)))
    assert close(doc.evaluate(f"D[{name}](f || g)"), expected)
    assert doc.prove(f"D[{name}](f || g) + 1 == 1 + D[{name}](f || g)")


@pytest.mark.parametrize(
    ("claim", "truth"),
    [
        ("I(x; y) == h(p + a - 2*a*p) - h(a) in line", Truth.TRUE),
        ("H[tv](source) == 2*p*(1 - p)", Truth.TRUE),
        ("D[tv](source || other) == abs(p - q)", Truth.TRUE),
        ("D[reverse](source || other) == D(other || source)", Truth.TRUE),
        ("D(source || other) >= 2*(p - q)^2 / log(2)", Truth.TRUE),
        ("D[tv](y | x = 0 || y | do(x = 1)) == abs(1 - 2*a) in line", Truth.TRUE),
        ("H(y | x = 1) == h(a) in line", Truth.TRUE),
        ("H[chi2](source) == 1", Truth.FALSE),
        ("H(source) > 0", Truth.FALSE),
        ("D(source || other) < oo", Truth.FALSE),
        ("D(fair || source) < D(fair || source) + 1", Truth.FALSE),
    ],
)
def test_claims_with_parameters(claim, truth):
    assert DOC.prove(claim).truth is truth


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("divergence f = fun t. log(t)", "convex"),
        ("divergence f = fun t. (t - 1)^3", "convex"),
        ("divergence f = fun t. min(abs(t - 1), 1)", "convex"),
        ("divergence f = fun t. if(t < 2, (t - 1)^2, t - 1)", "convex"),
        ("divergence f = fun t. if(t == 2, 5, (t - 1)^2)", "convex"),
        ("divergence f = fun t. t^2", "0 at 1"),
        ("divergence f = fun t. (t - 1)^3 / (t - 1)", "defined"),
        ("divergence f = fun s t. s", "one variable"),
        ("divergence kl = fun t. t*log(t)", "built-in"),
        ("show D[renyi(-1)](fair || fair)", "negative"),
        ("show D[renyi(a - 1/2)](fair || fair)", "never negative"),
        ("show D[helinger](fair || fair)", "hellinger"),
        ("show D(fair)", "two sides"),
        ("show H(lossy)", "sums to 1/2"),
        ("show I(fair)", "2 outputs"),
        ("show H(x | y = 0, y = 1) in line", "impossible"),
        ("show D(fair || source ; copy)", "do not match"),
        ("show contraction[js](flip)", "known for"),
    ],
)
def test_bad_input(statement, words):
    with pytest.raises(InputError, match=words):
        declared("js", MODELS + statement)


def test_the_values_on_real_networks(shared):
    folder = shared / "cases" / "networks"
    lines = (folder / "queries.diag").read_text().splitlines()
    asked = [line for line in lines if line.startswith("check I(")][:6]
    imports = [
        f'import "{folder / name}.bif" as {name}' for line in asked for name in line.split()[-1:]
    ]
    assert diagrammar.loads("\n".join([*dict.fromkeys(imports), *asked])).ok


def test_a_kink_may_move_with_a_parameter():
    document = diagrammar.loads("""
    space Bit = {0, 1}
    param g in [1, oo)
    kernel fair : Bit = {0: 1/2, 1: 1/2}
    kernel bent : Bit = {0: 3/4, 1: 1/4}
    kernel zero : Bit = 0
    divergence hockey = fun t. max(t - g, 0)
    divergence soft = fun t. log(cosh(t - 1))
    check D[hockey](fair || bent) == max(2 - g, 0) / 4
    check D[hockey](fair || zero) == 1/2
    check D[soft](fair || zero) == log(cosh(1/2)) + 1/2
    """)
    assert document.ok


def test_long_sums_keep_their_value_at_an_irrational_order():
    weights = range(1, 41)
    rising = ", ".join(f"{n}: {n}/820" for n in weights)
    flat = ", ".join(f"{n}: 1/40" for n in weights)
    document = diagrammar.loads(
        f"space N = 1..40\nkernel p : N = {{{rising}}}\nkernel q : N = {{{flat}}}"
    )
    total = sum((n / 820) ** math.pi * 40 ** (math.pi - 1) for n in weights)
    assert document.prove(f"D[renyi(pi)](p || q) == {math.log2(total) / (math.pi - 1)} within 1e-9")


@pytest.mark.parametrize("action", ["x = 0", "y = 1", "z = 0", "y = 0, z = 1"])
@pytest.mark.parametrize(
    "measure",
    [
        "H(x{})",
        "H(z{})",
        "H[tv](y{})",
        "I(x; z{})",
        "I[chi2](x; y{})",
        "D[tv](x{} || w)",
        "D(y{} || w)",
    ],
)
def test_a_measure_under_do_is_that_of_the_cut_model(measure, action):
    document = diagrammar.loads("""
    space Bit = {0, 1}
    kernel bent : Bit = [[1/3, 2/3]]
    kernel noise : Bit -> Bit = [[3/4, 1/4], [1/5, 4/5]]
    diagram chain {
      x ~ bent
      y ~ noise(x)
      z ~ noise(y)
      w ~ bent
    }
    """)
    under = document.evaluate(measure.format(f" | do({action})") + " in chain")
    assert under == document.evaluate(measure.format("") + f" in do(chain, {action})")
