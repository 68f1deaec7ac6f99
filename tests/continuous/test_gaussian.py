"""Linear-Gaussian kernels, against dense joint distributions in sympy's matrices."""

from fractions import Fraction
from itertools import product

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import diagrammar
from diagrammar.errors import InputError
from diagrammar.semantics.continuous.matrices import combinations

small = st.integers(-2, 2)


def matrices(rows, columns):
    row = st.lists(small, min_size=columns, max_size=columns)
    return st.lists(row, min_size=rows, max_size=rows).map(sympy.Matrix)


def covariances(size):
    """Often singular."""
    return st.integers(1, size).flatmap(lambda rank: matrices(size, rank)).map(lambda m: m * m.T)


affine_maps = st.tuples(matrices(2, 2), matrices(2, 1), covariances(2))


def kernel(name, slope, offset, noise):
    mean = f"{slope.tolist()} * x + {list(offset)}"
    return f"kernel {name} : V -> V = fun x. normal({mean}, cov = {noise.tolist()})\n"


def state(name, mean, covariance):
    return f"kernel {name} : V = normal({list(mean)}, cov = {covariance.tolist()})\n"


def load(*lines):
    return diagrammar.loads("space V = real^2\n" + "".join(lines))


def holds(document, claim):
    return document.prove(claim).truth == "true"


@given(affine_maps, affine_maps)
def test_composition_is_chapman_kolmogorov(f, g):
    (a, b, q), (c, d, r) = f, g
    document = load(
        kernel("f", *f), kernel("g", *g), kernel("h", c * a, c * b + d, c * q * c.T + r)
    )
    assert holds(document, "f ; g == h")
    assert holds(document, "(f * g) ; (g * discard[V]) == h * discard[V]")


@given(affine_maps, affine_maps)
def test_kernels_are_equal_just_when_their_moments_are(f, g):
    assert bool(load(kernel("f", *f), kernel("g", *g)).prove("f == g")) == (f == g)


@given(matrices(2, 1), covariances(2), affine_maps)
def test_bayes_rule(mean, covariance, f):
    document = load(state("p", mean, covariance), kernel("f", *f))
    assert holds(document, "p ; copy ; id * f == p ; f ; copy ; invert(f, p) * id")


@given(covariances(2), affine_maps, affine_maps, matrices(6, 1))
def test_conditioning_agrees_with_the_dense_joint(start, f, g, noise):
    (a, b, q), (c, d, r) = f, g
    # x, y = f(x) and z = g(y), as one linear map of three independent draws.
    one, zero = sympy.eye(2), sympy.zeros(2)
    mixing = sympy.Matrix(sympy.BlockMatrix([[one, zero, zero], [a, one, zero], [c * a, c, one]]))
    sources = sympy.diag(start, q, r)
    joint, mean = mixing * sources * mixing.T, sympy.Matrix([0, 0, *b, *(c * b + d)])
    seen = (mean + joint * noise)[4:, :]
    gain = joint[:2, 4:] * joint[4:, 4:].pinv()
    expected = mean[:2, :] + gain * (seen - mean[4:, :]), joint[:2, :2] - gain * joint[4:, :2]
    model = "diagram m {\n x ~ p\n y ~ f(x)\n z ~ g(y)\n}\n"
    document = load(state("p", [0, 0], start), kernel("f", *f), kernel("g", *g), model)
    assert document.evaluate(f"mean(x | z = {list(seen)}) in m") == list(expected[0])
    assert document.evaluate(f"covariance(x | z = {list(seen)}) in m") == expected[1].tolist()


@given(covariances(2), affine_maps, st.integers(1, 3))
def test_symbolic_entries_agree_with_numbers(start, f, value):
    def posterior(scale):
        prior = f"kernel p : V = normal([{scale}, 1], cov = {scale} * {start.tolist()})\n"
        model = "diagram m {\n x ~ p\n y ~ f(x)\n}\n"
        document = load(
            "param s in (0, oo)\n", prior, kernel("f", f[0], f[1], f[2] + sympy.eye(2)), model
        )
        answer = sympy.Matrix(document.evaluate("covariance(x | y = [1, 2]) in m"))
        return answer.subs(document["s"], value)

    assert posterior("s") == posterior(value)


FILTER = """
space R = real
kernel start : R = normal(0, var = 2)
kernel move : R -> R = fun x. normal(x/2, var = 7/8)
kernel sense : R -> R = fun x. normal(x, var = 1)
"""


def tracking(seen):
    states = ["x0 ~ start", *(f"x{k} ~ move(x{k - 1})" for k in range(1, len(seen)))]
    readings = [f"observe sense(x{k}) = {y}" for k, y in enumerate(seen)]
    return diagrammar.loads(FILTER + "diagram m {\n" + "\n".join(states + readings) + "\n}")


def test_the_kalman_filter():
    means = [tracking([1, 2, 0][:n]).evaluate(f"mean(x{n - 1}) in m") for n in (1, 2, 3)]
    assert means == [Fraction(2, 3), Fraction(58, 49), Fraction(232, 785)]


def test_a_long_filter_follows_the_recursion():
    seen = [k * k % 7 - 3 for k in range(400)]
    mean, variance = Fraction(0), Fraction(2)
    for k, y in enumerate(seen):
        if k:
            mean, variance = mean / 2, variance / 4 + Fraction(7, 8)
        mean, variance = mean + variance / (variance + 1) * (y - mean), variance / (variance + 1)
    assert tracking(seen).evaluate("mean(x399) in m") == mean


def test_stationary_and_powers():
    document = load(
        FILTER,
        "let A = [[0, 1/2], [-1/3, 1/2]]\n",
        "kernel turn : V -> V = fun x. normal(A * x + [1, 0], var = [0, 1])\n",
        "param a in (0, 1)\nkernel fade : R -> R = fun x. normal(a*x + 1, var = 1)\n",
    )
    assert holds(document, "stationary(turn) ; turn == stationary(turn)")
    assert holds(document, "stationary(fade) == normal(1/(1 - a), var = 1/(1 - a^2))")
    assert holds(document, "variance(start ; sense^100000) == 100002")
    with pytest.raises(InputError, match="eigenvalue"):
        document.evaluate("stationary(sense)")


def test_singular_evidence_must_lie_on_the_support():
    document = load(state("p", [0, 0], sympy.ones(2)), "diagram m { x ~ p }")
    assert document.evaluate("mean(x[1] | x = [3, 3]) in m") == 3
    with pytest.raises(InputError, match="impossible"):
        document.evaluate("mean(x[1] | x = [3, 4]) in m")


def test_an_inverse_is_arbitrary_off_its_support():
    document = load(
        FILTER,
        "function twice : R -> V = fun x. [x, x]\nfunction back : V -> R = fun x. x[2]\n",
    )
    assert document.prove("invert(twice, start) == back").truth == "false"
    assert holds(document, "almost_equal(invert(twice, start), back, start ; twice)")


@given(matrices(3, 12))
def test_fast_products_are_in_sympys_own_form(matrix):
    x = sympy.symbols("x:12")
    for terms, scale in product((x, [sympy.tanh(each) for each in x]), (1, sympy.S.Half)):
        scaled = matrix * scale
        assert list(combinations(scaled.tolist(), terms)) == list(scaled * sympy.Matrix(terms))
