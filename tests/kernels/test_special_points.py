"""Finite models at the ends of their ranges, where evidence vanishes and eigenvalues meet.

The oracle multiplies lists of fractions at one point, and draws each arbitrary row at random.
"""

import math
import random
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import assume, event, given
from hypothesis import strategies as st

import diagrammar
from diagrammar.document import session
from diagrammar.elaboration.scope import Scope
from diagrammar.errors import InputError, Source
from diagrammar.numbers.parameters import ranges_of
from diagrammar.numbers.substitution import substitute
from diagrammar.numbers.text import display
from diagrammar.semantics.finite import choices
from diagrammar.semantics.finite.functor import kernel_of

HALF = Fraction(1, 2)
CHANCES = {
    "a": lambda a, b: a,
    "b": lambda a, b: b,
    "0": lambda a, b: Fraction(0),
    "1": lambda a, b: Fraction(1),
    "1 - a": lambda a, b: 1 - a,
    "1/3": lambda a, b: Fraction(1, 3),
    "a*b": lambda a, b: a * b,
    "(2*a - 1)^2": lambda a, b: (2 * a - 1) ** 2,
}
VALUES = [Fraction(0), Fraction(1), HALF, Fraction(1, 3)]
IDENTITY = [[1, 0], [0, 1]]


class LeftOut(Exception):
    """The user's own partial operation has no value at this point."""


def then(first, second):
    return [
        [sum(x * y for x, y in zip(row, c, strict=True)) for c in zip(*second, strict=True)]
        for row in first
    ]


class Oracle:
    """A model at one point. Equal joints get equal arbitrary rows."""

    def __init__(self, model, point, seed):
        self.a, self.b, self.n = point
        self.seed = seed
        p, q, k0, k1, h0, h1 = (CHANCES[text](self.a, self.b) for text in model)
        self.names = {
            "p": [[1 - p, p]],
            "q": [[1 - q, q]],
            "k": [[1 - k0, k0], [1 - k1, k1]],
            "h": [[1 - h0, h0], [1 - h1, h1]],
            "id[Bit]": IDENTITY,
            "t": [[k0 * (1 - p), k0 * p], [k1 * (1 - q), k1 * q]],
        }

    def arbitrary(self, joint, row):
        key = self.seed, [str(x) for x in joint], row
        return random.Random(str(key)).choice([*VALUES, Fraction(2, 7), Fraction(9, 10)])

    def normalised(self, rows):
        joint = [x for row in rows for x in row]
        firsts = [
            row[0] / sum(row) if sum(row) else self.arbitrary(joint, at)
            for at, row in enumerate(rows)
        ]
        return [[x, 1 - x] for x in firsts]

    def joint(self, state, kernel):
        (prior,), rows = self.value(state), self.value(kernel)
        return [[Fraction(x * y) for y in row] for x, row in zip(prior, rows, strict=True)]

    def value(self, tree):
        match tree:
            case str():
                return self.names[tree]
            case ("({} ; {})", first, second):
                return then(self.value(first), self.value(second))
            case ("invert({}, {})", kernel, state):
                return self.normalised([*zip(*self.joint(state, kernel), strict=True)])
            case ("disintegrate({} ; copy ; id * {})", state, kernel):
                return self.normalised(self.joint(state, kernel))
            case ("normalise({} ; t)", kernel):
                return self.normalised(then(self.value(kernel), self.names["t"]))
            case ("({})^n" | "({})^2" as form, kernel):
                result = IDENTITY
                for _ in range(self.n if form.endswith("n") else 2):
                    result = then(result, self.value(kernel))
                return result
            case ("stationary({})", kernel):
                (_, up), (down, _) = self.value(kernel)
                if up + down == 0:
                    raise LeftOut
                return [[Fraction(down) / (up + down), Fraction(up) / (up + down)]]
            case ("H({})", state):
                return [[-sum(x * math.log2(x) for x in self.value(state)[0] if x)]]
            case ("P(x = 1 | y = 1)", state, kernel):
                (_, other), (_, both) = self.joint(state, kernel)
                if other + both == 0:
                    raise LeftOut
                return [[both / (other + both)]]

    def at(self, scalar):
        """One of the product's formulas here, under the oracle's own arbitrary rows."""
        point = {}
        for symbol in ranges_of([scalar]):
            if choices.is_choice(symbol):
                joint, row, _ = choices.choice_of(symbol)
                point[symbol] = self.arbitrary(map(self.at, joint.weights), row)
            else:
                point[symbol] = Fraction(getattr(self, symbol.name))
        return substitute(scalar, point)


def form(text, *parts):
    return st.tuples(st.just(text), *parts)


def states(depth):
    plain = st.sampled_from(["p", "q"])
    if not depth:
        return plain
    inner = kernels(depth - 1)
    return plain | form("({} ; {})", plain, inner) | form("stationary({})", inner)


def kernels(depth):
    plain = st.sampled_from(["k", "h", "id[Bit]"])
    if not depth:
        return plain
    inner, state = kernels(depth - 1), states(depth - 1)
    return st.one_of(
        form("invert({}, {})", inner, state),
        form("disintegrate({} ; copy ; id * {})", state, inner),
        form("normalise({} ; t)", inner),
        form("({} ; {})", inner, plain),
        form("({})^n", inner),
        form("({})^2", inner),
        plain,
    )


models = st.tuples(*[st.sampled_from(list(CHANCES))] * 6)
points = st.tuples(st.sampled_from(VALUES), st.sampled_from(VALUES), st.integers(0, 3))
numbers = form("H({})", states(2)) | form("P(x = 1 | y = 1)", states(1), kernels(1))


def text_of(tree):
    return tree if isinstance(tree, str) else tree[0].format(*map(text_of, tree[1:]))


def scope_of(model, *trees):
    """The declarations, and the suffix that the trees need."""
    p, q, k0, k1, h0, h1 = (f"({text})" for text in model)
    text = f"""
        space Bit = {{0, 1}}
        param a, b in [0, 1]
        param n in natural
        kernel p : Bit = [1 - {p}, {p}]
        kernel q : Bit = [1 - {q}, {q}]
        kernel k : Bit -> Bit = [[1 - {k0}, {k0}], [1 - {k1}, {k1}]]
        kernel h : Bit -> Bit = [[1 - {h0}, {h0}], [1 - {h1}, {h1}]]
        partial kernel t : Bit -> Bit = [[{k0}*(1 - {p}), {k0}*{p}], [{k1}*(1 - {q}), {k1}*{q}]]
    """
    suffix = ""
    for tree in trees:
        if tree[0].startswith("P("):
            text += f"diagram prior = {text_of(tree[1])}\ndiagram step = {text_of(tree[2])}\n"
            text += "diagram line {\nx ~ prior\ny ~ step(x)\n}\n"
            suffix = " in line"
    scope = Scope()
    for outcome in session.run(Source("<model>", text), scope):
        assert "stationary" in str(outcome) or "faulty" in str(outcome) or "closed" in str(outcome)
        assume(False)
    return scope, suffix


def instance(tree, point):
    return "subs({}, a = {}, b = {}, n = {})".format(text_of(tree), *point)


def entries(value):
    if not hasattr(value, "wiring"):
        return [value]
    return [entry for row in kernel_of(value.wiring).filled.rows for entry in row]


def close(first, second):
    return abs(first - second) < 1e-9 if isinstance(first + second, float) else first == second


def oracles(model, point):
    return [Oracle(model, point, seed) for seed in range(4)]


def expected(oracle, tree):
    try:
        return [entry for row in oracle.value(tree) for entry in row]
    except LeftOut:
        return None


@given(models, kernels(2) | states(2) | numbers, points)
def test_subs_commutes_with_evaluation(model, tree, point):
    scope, suffix = scope_of(model, tree)
    wanted = [(oracle, expected(oracle, tree)) for oracle in oracles(model, point)]
    try:
        values = [
            session.evaluate(text + suffix, scope).value
            for text in (text_of(tree), instance(tree, point))
        ]
    except InputError as error:
        assume("no closed form" not in error.message)
        assert all(right is None for _, right in wanted), error
        return
    for value, (oracle, right) in product(values, wanted):
        for entry, number in zip(entries(value), right or (), strict=right is not None):
            found = oracle.at(entry)
            assert close(found if isinstance(found, Fraction) else display(found).number, number)


def claims():
    kernel, state = kernels(1), states(1)
    undone = st.builds(
        lambda k, s: (("invert({}, {})", ("invert({}, {})", k, s), ("({} ; {})", s, k)), k),
        kernels(0),
        states(0),
    )
    back = st.builds(
        lambda k, s: (("({} ; {})", ("({} ; {})", s, k), ("invert({}, {})", k, s)), s),
        kernel,
        state,
    )
    entropy = form("H({})", states(2))
    return st.one_of(
        undone,
        back,
        st.tuples(kernels(2), kernel),
        st.tuples(states(2), state),
        st.tuples(entropy, form("H({})", states(0))),
    )


@given(models, claims(), points)
def test_an_instance_of_a_true_claim_is_never_false(model, sides, point):
    scope, _ = scope_of(model)
    try:
        verdict = session.ask(" == ".join(map(text_of, sides)), scope).value
    except InputError as error:
        assert "stationary" in error.message or "nowhere" in error.message
        assume(False)
    event(verdict.truth)
    if verdict.truth == "false" and isinstance(verdict.certificate, dict):
        found = {symbol.name: value for symbol, value in verdict.certificate.items()}
        if found.keys() <= {"a", "b", "n"} and all(isinstance(x, Fraction) for x in found.values()):
            a, b = (found.get(name, Fraction(2, 5)) for name in "ab")
            oracle = Oracle(model, (a, b, int(found.get("n", 1))), 0)
            left, right = (expected(oracle, side) for side in sides)
            assert left is None or right is None or left != right
    if verdict.truth != "true":
        return
    for a, b, n in product(VALUES, VALUES, (0, 1, 3)):
        for oracle in oracles(model, (a, b, n)):
            left, right = (expected(oracle, side) for side in sides)
            assert left is None or right is None or all(map(close, left, right))
    if all(expected(oracle, side) for side in sides for oracle in oracles(model, point)):
        claim = " == ".join(instance(side, point) for side in sides)
        assert session.ask(claim, scope).value.truth != "false"


PRELUDE = """
space Bit = {0, 1}
space Three = 1..3
space X
param a, b, e in [0, 1]
param n in natural
kernel p : Bit = [1 - a, a]
kernel q : Bit = [1 - b, b]
kernel fair : Bit = [1/2, 1/2]
function zero : Bit = 0
function one : Bit = 1
kernel noise : Bit -> Bit = [[1 - e, e], [e, 1 - e]]
kernel g : Bit -> X
space R = real
kernel sense : Bit -> R = fun x. normal(x, var = 1)
function f : Bit -> Bit
kernel u : Three
kernel k, h : Three -> Three
diagram inverse = invert(id[Bit], p)
diagram line {
  x ~ p
  y ~ noise(x)
}
diagram chain {
  x ~ u
  y ~ k(x)
  z ~ h(y)
}
diagram back {
  y ~ fair
  x ~ inverse(y)
}
kernel prior : Bit
diagram screened {
  x ~ prior
  y ~ noise(x)
}
diagram named = P(y | x) in line
lemma channel : P(y | x) == noise in line
lemma inside : inverse == id given 0 < a < 1
kernel step : Bit = [1 - ceil(a), ceil(a)]
kernel divided : Bit = [1 - a/a, a/a]
lemma positive : step == divided == one
lemma onward : step ; g == one ; g by positive given a > 0
"""


@pytest.fixture(scope="module")
def document():
    return diagrammar.loads(PRELUDE)


@pytest.mark.parametrize(
    "claim",
    [
        "p ; inverse^n == p",
        "inverse^n == id given 0 < a < 1",
        "capacity(inverse) == 1 given 0 < a < 1",
        "subs(capacity(inverse), a = 1/2) == 1",
        "H(p ; inverse) == H(p)",
        "subs(H(fair ; inverse), a = 0) == H(fair ; invert(id[Bit], zero))",
        "p ; inverse ; g == p ; g",
        "p ; noise ; invert(noise, p) ; sense == p ; sense",
        "normalise(zero ; copy ; id * P(x = 1 | x)) ; discard == zero ; discard in line",
        "subs(inverse, a = 0) == invert(id[Bit], zero)",
        "subs(fair ; inverse, a = 0) == fair ; invert(id[Bit], zero)",
        "inverse == invert(id[Bit], q) given a == b",
        "P(x | y) ; id == invert(noise, p) in line",
        "P(y | x) == noise given a == 0 in line",
        "P(y | x) == id within 1/10 given e < 1/10 in line",
        "P(x = y | x) == {_ -> 1 - e} in line",
        "P(y | do(x)) == P(y | x) in line",
        "P(z | x, y) == discard * h in chain",
        "almost_equal(invert(k ; h, u), invert(h, u ; k) ; invert(k, u), u ; k ; h)",
        "P(y | x) == noise by channel in line",
        "p ; P(y | x) == p ; noise by channel in line",
        "almost_equal(named, noise, p) using channel",
        "inverse ; g == g by inside given 1/4 < a < 1/2",
        "step ; g == one ; g using onward given a == 1/2",
    ],
)
def test_claims_that_hold_for_every_choice(document, claim):
    assert document.prove(claim).truth == "true"


@pytest.mark.parametrize(
    "claim",
    [
        "inverse^n == id",
        "capacity(inverse) == 1",
        "H(fair ; inverse) == 1",
        "H(fair ; invert(id[Bit], zero)) == 1",
        "H(invert(id[Bit], zero)) == 0",
        "D(inverse || id) == 0",
        "P(x = 1) == 1/2 in back",
        "I(x; y) == 1 in back",
        "deterministic(inverse)",
        "inverse ; g == g",
        "invert(id[Bit], zero) ; g == g",
        "inverse == invert(id[Bit], q)",
        "subs(invert(noise, p), a = 0, e = 0) == subs(invert(noise ; noise, p), a = 1, e = 0)",
        "disintegrate(line) == noise",
        "disintegrate(u ; copy ; id * k) == k",
        "P(y | x) == id in line",
        "P(y | x) == f in line",
        "P(y | x) == id within 1/10 given a == 1/2, e == 1/6 using inside in line",
        "P(y | x) ; id == noise in line",
        "named == noise",
        "named == noise by channel",
        "named == noise using channel",
        "fair ; P(y | x) == fair ; noise by channel in line",
        "inverse == id by inside",
        "inverse == id using inside given a < 1",
        "step == one by positive",
        "step ; g == one ; g using positive",
        "step ; g == one ; g by onward",
    ],
)
def test_claims_that_one_point_or_choice_breaks(document, claim):
    assert document.prove(claim).truth == "false"


def test_a_verdict_names_the_conditions_of_its_lemma(document):
    assert "`positive` holds only where a != 0" in document.prove("step == one by positive").reason


@pytest.mark.parametrize(("alias", "prefix"), [("", ""), (" as m", "m.")])
def test_an_imported_lemma_keeps_its_conditions(tmp_path, alias, prefix):
    (tmp_path / "lemmas.diag").write_text(PRELUDE)
    (tmp_path / "main.diag").write_text(f'import "lemmas.diag"{alias}')
    document = diagrammar.load(tmp_path / "main.diag")
    claim = f"{prefix}step == {prefix}one by {prefix}positive"
    assert document.prove(claim).truth == "false"
    assert document.prove(f"{claim} given {prefix}a > 0").truth == "true"


def test_an_axiom_is_assumed_only_where_it_is_defined():
    document = diagrammar.loads(
        PRELUDE + "kernel s : X\naxiom known : divided ; g == s\n"
        "lemma plain : one ; g == divided ; g == s by known\n"
    )
    assert document.prove("one ; g == s by plain given a > 0").truth == "true"
    assert document.prove("one ; g == s by plain").truth != "true"


def test_evidence_that_screens_off_a_kernel_is_reported(document):
    verdict = document.prove("P(y = 1 | x = 0) == e in screened")
    assert verdict.truth == "true" and "must make the evidence possible" in verdict.reason


def test_a_step_that_matching_cannot_see_is_not_called_wrong():
    document = diagrammar.loads(
        "space X, Y\nkernel p, q : X\nkernel f, g : X -> Y\n"
        "axiom blind : f * discard[X] == discard[X] * g"
    )
    verdict = document.prove("p ; f == q ; g by blind")
    assert verdict.truth != "false" and not verdict.flawed


def test_the_shared_claims_hold_and_their_opposites_fail(shared):
    text = (shared / "cases" / "faults" / "null-evidence.diag").read_text()
    assert [result.status for result in diagrammar.loads(text).results] == ["holds"] * 11
    opposite = text.replace("check ", "@").replace("refute ", "check ").replace("@", "refute ")
    outcomes = session.run(Source("<opposite>", opposite), Scope())
    assert [result.status for result in outcomes] == ["fails"] * 11
