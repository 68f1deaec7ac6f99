"""Verdicts, shown values and bad input, as a user meets them."""

import pytest

import diagrammar
from diagrammar.diagrams.spaces import RealSpace
from diagrammar.diagrams.terms import Generator
from diagrammar.errors import InputError
from diagrammar.prover.continuous import equal
from diagrammar.semantics.continuous.kernel import normal_box, normal_of
from diagrammar.semantics.continuous.variables import coordinates

HEAD = """
space R = real
space U = [0, 1]
space N = natural
space V = real^2
space Coin = {heads, tails}
param m in (-oo, oo)
param s, t in (0, oo)
param z in [0, oo)
param p in [0, 1]
kernel std : R = normal(0, var = 1)
kernel sense : R -> R = fun x. normal(x, var = 1)
kernel light : R -> R = fun v. normal(v^2, var = 1)
kernel flat : R = uniform(0, 1)
kernel blur : R -> R = fun x. uniform(x, x + 1)
kernel bias : U = beta(s, t)
kernel toss : U -> Coin = fun x. {heads: x, tails: 1 - x}
kernel wait : R = exponential(s)
kernel count : N = poisson(s)
kernel thin : N -> N = fun n. binomial(n, p)
kernel dimmed : R = normal(0, var = z)
function add : R * R -> R = fun x y. x + y
function plus : N * N -> N = fun x y. x + y
function square : R -> R = fun x. x^2
function negate : R -> R = fun x. -x
function relu : R -> R = fun x. max(x, 0)
function size : R -> R = fun x. abs(x)
function scale : R -> R = fun x. m * x
function side : R -> Coin = fun x. if(x > 0, heads, tails)
function die : U -> 0..3 = fun x. floor(3*x)
kernel spin : U = uniform()
kernel thirds : 0..3 = {0: 1/3, 1: 1/3, 2: 1/3}
diagram boxes {
  x ~ flat
  y ~ blur(x)
}
function ratio : R * R -> R = fun x y. x / y
diagram counting {
  r : (0, oo) ~ gamma(s, rate = t)
  n : N ~ poisson(r)
}
diagram seen {
  x ~ std
  observe sense(x) = 1
}
diagram noisy {
  x ~ std
  y ~ normal(x, var = z)
}
"""


@pytest.fixture(scope="module")
def document():
    return diagrammar.loads(HEAD)


@pytest.mark.parametrize(
    "claim",
    [
        "std ; square == gamma(1/2, scale = 2)",
        "std ; negate ; light == std ; light",
        "negate ; size == size",
        "relu ; relu == relu",
        "wait * wait ; add == gamma(2, rate = s)",
        "count * count ; plus == poisson(2*s)",
        "count ; thin == poisson(s*p)",
        "bias ; copy ; id * toss == bias ; toss ; copy ; invert(toss, bias) * id",
        "flat ; copy ; id * blur == flat ; blur ; copy ; invert(blur, flat) * id",
        "flat * flat ; add == density(fun x. max(0, 1 - abs(x - 1)))",
        "normalise(seen) == normal(1/2, var = 1/2)",
        "beta(1, 1) == uniform(0, 1)",
        "deterministic(square)",
        "spin ; die == thirds",
        "P(x <= 1/4 | y = 1/2) == 1/2 in boxes",
        "P(y <= 3 | do(x = 5/2)) == 1/2 in boxes",
        "P(x in [0, 1/2), y > 1) == 1/8 in boxes",
        "P(x = 1/2) == 0 in boxes",
        "covariance(x, y) == 1/12 in boxes",
        "I(x; y) == 1/(2*log(2)) in boxes",
        "H(x) == oo in boxes",
        "H[tv](x) == 1 in boxes",
        "H(square) == 0",
        "do(boxes, x = 2) ; discard[R] * id == uniform(2, 3)",
        "normalise(condition(boxes, y = 1/2)) ; id * discard[R] == uniform(0, 1/2)",
        "mean(x) == 2/3 in condition(boxes, y > 1)",
        "disintegrate(std ; copy ; id * sense) == sense",
        "P(r | n = 3) == gamma(s + 3, rate = t + 1) in counting",
        "wait * wait ; ratio == density(fun x. 1/(1 + x)^2, (0, oo))",
        "D(std || flat) == oo",
        "D(sense || negate ; sense) == oo",
        "variance(binomial(10, p)) == 10*p*(1 - p)",
    ],
)
def test_true(document, claim):
    assert document.prove(claim).truth == "true"


@pytest.mark.parametrize(
    "claim",
    [
        "std ; light == std ; sense",
        "flat == std",
        "relu == size",
        "std ; relu == std ; size",
        "square == size",
        "std ; copy == std * std",
        "flat ; copy == flat * flat",
        "count == poisson(t)",
        "flat ; side == std ; side",
        "flat ; scale == flat",
        "deterministic(blur)",
        "dimmed == normal(0, var = z + 1e-30)",
        "uniform(0, 1) == uniform(0, 1 + 1e-30)",
    ],
)
def test_false(document, claim):
    assert document.prove(claim).truth == "false"


@pytest.mark.parametrize(
    "claim",
    [
        "I(x; y) < oo in noisy",  # false at z = 0 only
        "seen == normal(1/2, var = 1/2)",  # equal only once normalised
    ],
)
def test_never_true(document, claim):
    assert document.prove(claim).truth != "true"


def test_a_degenerate_parameter_keeps_its_atom():
    model = "diagram a {\n x ~ dimmed\n y ~ scale(flat)\n}\n"
    document = diagrammar.loads(HEAD + model)
    assert document.evaluate("subs(P(x = 0), z = 0) in a") == 1
    assert document.evaluate("subs(P(y = 0), m = 0) in a") == 1
    assert document.prove("P(x <= 0) == 1/2 in a").truth == "false"


@pytest.mark.parametrize(
    ("expression", "text"),
    [
        ("std ; sense", "normal(0, var = 2)"),
        ("invert(sense, std)", "fun y. normal(y/2, var = 1/2)"),
        ("invert(toss, bias)", "heads -> beta(s + 1, t)\ntails -> beta(s, t + 1)"),
        ("wait * wait ; add", "gamma(2, rate = s)"),
        ("count ; thin", "poisson(p*s)"),
        ("P(x | y = 1/2) in boxes", "uniform(0, 1/2)"),
        ("[[1, 2], [3, 4]] * [1, m]", "[2*m + 1, 4*m + 3]"),
    ],
)
def test_shown(expression, text):
    (result,) = diagrammar.loads(f"{HEAD}show {expression}").results
    assert result.display.text == text


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("kernel a : R = normal(0, var = m)", "variance m can be negative"),
        ("kernel a : R -> R = fun x. normal(0, var = x)", "variance x can be negative"),
        ("kernel a : R = normal(0, 1)", "by name"),
        ("kernel a : R = normal(oo, var = 1)", "finite"),
        ("kernel a : U = normal(0, var = 1)", "outside `U`"),
        ("kernel a : N = uniform(0, 1)", "whole"),
        ("kernel a : V = normal([0, 0], cov = [[1, 2], [2, 1]])", "positive semidefinite"),
        ("kernel a : V = normal([0, 0], cov = [[1, m], [m, 1]])", "positive semidefinite"),
        ("kernel a : V = normal([0, 0], cov = [[1, 0], [1, 1]])", "not symmetric"),
        ("kernel a : V = normal(0, var = 1)", "dimension 2"),
        ("kernel a : V -> R = fun x. x[0]", "from 1 to 2"),
        ("kernel a : V -> V = fun x. [[1, 2, 3]] * x", "1 by 3 matrix"),
        ("kernel a : U = density(fun x. x)", "integrates to 1/2, not 1"),
        ("kernel a : R = density(fun x. exp(-x^4))", "not 1"),
        ("kernel a : U = density(fun x. 4*x - 1)", "can be negative"),
        ("kernel a : U = beta(0, 1)", "zero or negative"),
        ("kernel a : {0, 1} = poisson(1)", "not in"),
        ("kernel a : R -> Coin = fun x. {heads: x, tails: 1 - x}", "can be negative"),
        ("kernel a : R = mixture([1/2, 1/3], [std, flat])", "sum to 5/6"),
        ("kernel a : Coin -> R = {heads -> 1}", "no row for tails"),
        ("function a : R = normal(0, var = 1)", "random"),
        ("function a : R -> R = fun x. log(x)", "no value for some inputs"),
        ("show P(x <= 1 | y = 5) in boxes", "impossible"),
        ("show P(x <= 1 | y > 5) in boxes", "impossible"),
        ("show mean(density(fun x. 1/(pi*(1 + x^2))))", "diverge"),
    ],
)
def test_bad_input_names_its_cause(statement, cause):
    with pytest.raises(InputError, match=cause) as caught:
        diagrammar.loads(HEAD + statement)
    assert caught.value.at is not None


def test_a_nonlinear_kernel_can_be_read_and_rebuilt():
    weights = [[(3 * i + j) % 5 - 2 for j in range(12)] for i in range(12)]
    formula = f"fun x. normal(tanh({weights} * x) + x/2, var = 1/2)"
    document = diagrammar.loads(f"kernel k : real^12 -> real^12 = {formula}")
    box = document.scope.get("k").box
    inputs, normal = normal_of(box)
    (space,) = box.dom
    assert isinstance(space, RealSpace)
    names = coordinates("mu", space)
    mean = [entry.xreplace(dict(zip(inputs, names, strict=True))) for entry in normal.mean]

    def verdict(mean):
        rebuilt = normal_box("again", box.dom, box.cod, names, mean, normal.covariance)
        return equal(Generator(box).wiring, Generator(rebuilt).wiring).truth

    assert verdict(mean) == "true"
    assert verdict([mean[0] + 1, *mean[1:]]) == "false"


def test_the_acceptance_file(shared):
    assert diagrammar.load(shared / "acceptance" / "continuous.diag").ok
