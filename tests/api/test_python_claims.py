"""A claim built in Python gets the verdict, or the error, of the same claim as text."""

import doctest
import importlib
from fractions import Fraction as F
from pathlib import Path

import networkx as nx
import pytest
import sympy

import diagrammar as dg
from diagrammar import Block, D, Diagram, H, I, InputError, P, equal, mean, prove, wire

FILE = dg.loads("""
space Bit = {0, 1}
space R = real
space X
param a, b in [0, 1]
param n in natural
kernel coin : Bit = [1 - a, a]
kernel fair : Bit = [1/2, 1/2]
kernel noise : Bit -> Bit = [[1 - b, b], [b, 1 - b]]
kernel drift : Bit -> Bit = [[3/4, 1/4], [1/2, 1/2]]
kernel p, q : X
kernel k, l : X -> X
function f : X -> X
diagram line { x ~ coin
  y ~ noise(x)
  z ~ drift(y) }
diagram plain { x ~ fair
  y ~ drift(x)
  z ~ drift(y) }
diagram any { x ~ p
  y ~ k(x)
  z ~ l(y) }
diagram gauss { x ~ normal(0, var = 1)
  y ~ normal(x, var = 1) }
axiom idempotent : k ; k == k
""")
a, b, n, Bit, R = FILE["a"], FILE["b"], FILE["n"], FILE["Bit"], FILE["R"]
coin, fair, noise, drift = FILE["coin"], FILE["fair"], FILE["noise"], FILE["drift"]
p, q, k, l, f = (FILE[name] for name in "pqklf")  # noqa: E741
line, plain, anything, gauss = FILE["line"], FILE["plain"], FILE["any"], FILE["gauss"]
x, y, z = dg.wires("x", "y", "z")
idempotent = dg.axiom("idempotent", equal(k >> k, k))

PAIRS = {
    "I(x; z) <= I(x; y) in any": lambda: prove(I("x", "z") <= I(x, y), model=anything),
    "I(x; y) <= I(x; z) in any": lambda: prove(I(x, y) <= I(x, z), model=anything),
    "I(x; z | y) == 0 in any": lambda: prove(I(x, z, given=y) == 0, model=anything),
    "H(x, y) <= H(x) + H(y) in any": lambda: prove(H(x, y) <= H(x) + H(y), model=anything),
    "H(y) <= 2 given H(x, y) <= 2 in any": lambda: prove(
        H(y) <= 2, model=anything, given=H(x, y) <= 2
    ),
    "D[tv](p ; k || q ; k) <= D[tv](p || q)": lambda: prove(
        D(p >> k, q >> k, divergence="tv") <= D(p, q, divergence="tv")
    ),
    "D(z | x = 0 || z | x = 1) <= D(y | x = 0 || y | x = 1) in plain": lambda: prove(
        D(dg.law(z, given={x: 0}), dg.law(z, given={x: 1}))
        <= D(dg.law(y, given={x: 0}), dg.law(y, given={x: 1})),
        model=plain,
    ),
    "H(y) == 0.954 within 0.001 in plain": lambda: prove(H(y) == 0.954, model=plain, within=1e-3),
    "P(y = 1 | x = 0) == b in line": lambda: prove(P(y=1, given={"x": 0}) == b, model=line),
    "P(y = 1 | do(x = 0)) == b in line": lambda: prove(b == P(y=1, do={"x": 0}), model=line),
    "P(x == 1 or not y == 0) <= 1 in line": lambda: prove(P((x == 1) | ~(y == 0)) <= 1, model=line),
    "P(x + y + z >= 2) > 1/2 in plain": lambda: prove(P(x + y + z >= 2) > F(1, 2), model=plain),
    "P(y in {0}) == 5/8 in plain": lambda: prove(P(y.among([0])) == F(5, 8), model=plain),
    "P(z | y) == drift in plain": lambda: prove(P("z", given="y") == drift, model=plain),
    "mean(x | y = 1) == 1/2 in gauss": lambda: prove(mean(x, given={y: 1}) == 0.5, model=gauss),
    "mean(y | do(x = a)) == a in gauss": lambda: prove(mean(y, do={x: a}) == a, model=gauss),
    "variance(x + y) == 5 in gauss": lambda: prove(dg.variance(x + y) == 5, model=gauss),
    "D[tv](fair || coin) <= sqrt(D(fair || coin)*log(2)/2) given a == 0.25": lambda: prove(
        D(fair, coin, divergence="tv") <= dg.sqrt(D(fair, coin) * dg.log(2) / 2),
        given=equal(a, 0.25),
    ),
    "capacity(drift) < 1": lambda: prove(dg.capacity(drift) < 1),
    "a^2 <= a": lambda: prove(a**2 <= a),
    "a*b <= 1/2 given b <= 1/2": lambda: prove(a * b <= F(1, 2), given=[b <= F(1, 2)]),
    "1/a >= 1": lambda: prove(1 / a >= 1),
    "a == b": lambda: prove(sympy.Eq(a, b)),
    "deterministic(k)": lambda: prove(dg.deterministic(k)),
    "deterministic(f ; f)": lambda: prove(dg.deterministic(f >> f)),
    "almost_equal(noise, drift, fair)": lambda: prove(dg.almost_equal(noise, drift, fair)),
    "k ; k ; k == k using idempotent": lambda: (k >> k >> k).equals(k, using=idempotent),
    "k ; k ; k == k ; k by idempotent == k by idempotent": lambda: prove(
        equal(k >> k >> k, k >> k, k, by=idempotent)
    ),
    "noise == id[Bit] given b == 0": lambda: noise.equals(Diagram.id(Bit), given=equal(b, 0)),
    "stationary(noise) == fair": lambda: noise.stationary().equals(fair),
    "invert(noise, fair) == noise": lambda: noise.invert(fair).equals(noise),
    "invert(drift, coin) == invert(drift, coin)": lambda: drift.invert(coin).equals(
        drift.invert(coin)
    ),
    "invert(noise, coin) == invert(noise, coin)": lambda: noise.invert(coin).equals(
        noise.invert(coin)
    ),
    "fair ; noise^n == fair": lambda: (fair >> noise**n).equals(fair),
    "subs(noise, b = 0) == id[Bit]": lambda: noise.subs({b: 0}).equals(Diagram.id(Bit)),
    "P(y = 1) == b in do(line, x = 0)": lambda: prove(P(y=1) == b, model=line.do(x=0)),
    "P(y = 1) == b in do(line, x = fair)": lambda: prove(P(y=1) == b, model=line.do(x=fair)),
    "P(x = 1) == 2/3 in condition(plain, y = 1)": lambda: prove(
        P(x=1) == F(2, 3), model=plain.condition(y=1)
    ),
}


def outcome(verdict):
    return (
        verdict.truth,
        verdict.reason,
        verdict.basis,
        verdict.conditions,
        set(verdict.oracles),
        verdict.axioms,
    )


@pytest.mark.parametrize("text", PAIRS)
def test_a_claim_has_the_verdict_of_its_text(text):
    assert outcome(PAIRS[text]()) == outcome(FILE.prove(text))


ERRORS = {
    "H(w) >= 0 in line": lambda: prove(H("w") >= 0, model=line),
    "P(x = 2) == 0 in line": lambda: prove(P(x=2) == 0, model=line),
    "P(x = 1) == 0": lambda: prove(P(x=1) == 0),
    "P(x = 1 | y = 0, y = 1) == 0 in line": lambda: prove(
        P(x=1, given=[y == 0, y == 1]) == 0, model=line
    ),
    "H[kul](x) >= 0 in line": lambda: prove(H(x, divergence="kul") >= 0, model=line),
    "k == noise": lambda: k.equals(noise),
    "H(x) in line": lambda: prove(H(x), model=line),
    "a <= b within -1": lambda: prove(a <= b, within=-1),
    "k == l using a": lambda: k.equals(l, using=a),
    "invert(fair, noise) == noise": lambda: fair.invert(noise),
    "subs(noise, b = 2) == noise": lambda: noise.subs(b, 2),
    "fair^2 == fair": lambda: fair**2,
}


@pytest.mark.parametrize("text", ERRORS)
def test_a_bad_claim_has_the_error_of_its_text(text):
    with pytest.raises(InputError) as ours:
        ERRORS[text]()
    with pytest.raises(InputError) as theirs:
        FILE.prove(text)
    assert str(ours.value) == theirs.value.full_message.replace("y = ", "y == ")


def test_the_limit_of_time_gives_unknown(monkeypatch):
    def endless(*_):
        while True:
            pass

    monkeypatch.setattr("diagrammar.limits.STATEMENT_SECONDS", 0.01)
    monkeypatch.setattr("diagrammar.numbers.operations.absolute", endless)
    assert outcome(prove(abs(H(fair)) == 1)) == outcome(FILE.prove("abs(H(fair)) == 1"))
    assert prove(abs(H(fair)) == 1).truth == "unknown"


@pytest.mark.parametrize(
    "use", [lambda: 0 <= H(x) <= 1, lambda: bool(H(x) == 0), lambda: (x > 0) and (y > 0)]
)
def test_a_claim_is_no_bool(use):
    with pytest.raises(TypeError, match="`prove`"):
        use()


def test_a_comparison_that_sympy_settles_rests_on_sympy():
    assert prove(a >= 0) and not prove(a < 0)
    assert prove(a >= 0).basis == "computer algebra"


def test_a_bool_is_no_claim():
    with pytest.raises(InputError, match="already False"):
        prove(a + b == 1)


def test_text_and_python_mix():
    assert prove("I(x; z) <= I(x; y)", model=anything)
    assert FILE.prove(I(x, z) <= I(x, y), model="any")
    assert FILE.prove(equal(k >> k >> k, k), using="idempotent")
    assert (k >> k >> k).equals(k, using=FILE["idempotent"])
    assert dg.evaluate(2 * P(y=1), model=plain) == F(3, 4)


def test_another_calculus_decides_its_own_claims():
    class Own:
        def decide(self):
            return prove("a |- a")

    assert prove(Own())
    with pytest.raises(InputError, match="takes no"):
        prove(Own(), model=line)


def test_a_lemma_is_a_rule_only_if_it_is_proved():
    thrice = dg.lemma("thrice", equal(k >> k >> k, k), using=idempotent)
    assert thrice.verdict and idempotent.verdict is None
    assert (k**5).equals(k, using=thrice).axioms == ("idempotent",)
    wrong = dg.lemma("wrong", equal(k, l))
    assert not wrong.verdict
    assert k.equals(l, using=wrong).truth == "unknown"


def test_a_declared_divergence():
    pearson = dg.f_divergence("pearson", lambda t: (t - 1) ** 2)
    sides = fair, fair >> drift
    assert prove(D(*sides, divergence=pearson) == D(*sides, divergence="chi2"))
    assert prove(D(*sides, divergence=dg.builtin("renyi")(2)) >= D(*sides))


def test_a_block_has_inputs_observations_and_outputs():
    block = Block()
    u = block.input("u", Bit)
    block.draw("w", drift(wire("v")))
    v = block.draw("v", noise(u))
    block.observe(v == 1)
    block.output("w")
    made = Diagram.from_block(block)
    assert list(made.wires) == ["u", "w", "v"]
    assert made.kernel().rows == ((b / 2, b / 2), ((1 - b) / 2, (1 - b) / 2))


def test_a_block_has_formulas_in_place():
    block = Block()
    u = block.draw("u", dg.normal(0, var=1), R)
    v = block.let("v", 2 * u + 1, R)
    block.observe(w=3)
    block.draw("w", dg.normal(v, var=4), R)
    assert dg.evaluate(mean(u), model=Diagram.from_block(block)) == F(1, 2)


def test_a_real_wire_is_set_to_a_state_or_a_distribution():
    wide = dg.normal(0, var=3)
    for source in (wide, Diagram.box("wide", (), R, body=wide)):
        assert dg.evaluate(dg.variance(y), model=gauss.do(x=source)) == 4


def test_a_graph_of_causes():
    implies = Diagram.box("implies", Bit @ Bit, Bit, "function", body=lambda x, y: x <= y)
    graph = nx.DiGraph([(0, 2), (1, 2)])
    model = Diagram.from_dag(graph, {0: Bit, 1: Bit, 2: implies}, outputs=[2])
    assert model == implies
    turned = Diagram.from_dag(graph, {0: Bit, 1: Bit, 2: (implies, 1, 0)}, outputs=[2])
    assert turned == Diagram.swap(Bit, Bit) >> implies
    nx.set_node_attributes(graph, {0: fair, 1: fair, 2: implies}, "box")
    assert dg.evaluate(P({2: 1}), model=Diagram.from_dag(graph)) == F(3, 4)


@pytest.mark.parametrize(
    ("graph", "boxes", "words"),
    [
        (nx.DiGraph(["xy", "yx"]), {"x": noise, "y": noise}, "form a cycle"),
        (nx.DiGraph(["xy"]), {"x": fair}, "`y` has no box"),
        (nx.DiGraph(["xy"]), {"x": fair, "y": fair}, "takes 1, but is given Bit"),
        (nx.DiGraph(["xy"]), {"x": p, "y": noise}, "wires do not match"),
        (nx.DiGraph(["xy"]), {"x": fair, "y": (noise, "z")}, "the causes of `y`"),
        (nx.DiGraph(["xy"]), {"x": fair, "y": [1, 0]}, "needs a diagram"),
        (nx.Graph(["xy"]), {"x": fair, "y": noise}, "directed"),
    ],
)
def test_a_bad_graph_of_causes(graph, boxes, words):
    with pytest.raises(InputError, match=words):
        Diagram.from_dag(graph, boxes)


def test_a_system():
    block = Block()
    level = block.let("level", 0, R)
    block.let("level'", level / 2 + block.input("u", R), R)
    tank = dg.system("tank", block)
    assert prove(dg.builtin("settle")(tank, u=1).part("level") == 2)


def test_the_laws_in_the_docstrings():
    root = Path(dg.__file__).parent
    tried = 0
    for path in root.rglob("*.py"):
        if ">>> " in path.read_text(encoding="utf-8"):
            parts = path.relative_to(root.parent).with_suffix("").parts
            result = doctest.testmod(
                importlib.import_module(".".join(parts).removesuffix(".__init__"))
            )
            assert not result.failed, path
            tried += result.attempted
    assert tried > 20
