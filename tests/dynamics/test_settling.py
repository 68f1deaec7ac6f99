"""`settle` and `stable` against naive runs in high precision, and at every parameter value."""

from fractions import Fraction
from itertools import islice

import mpmath
import pytest
import sympy
from hypothesis import example, given, settings
from hypothesis import strategies as st

import diagrammar
from diagrammar.errors import InputError
from diagrammar.numbers.enclosures import exact
from diagrammar.semantics.dynamics.orbits import enclosures

FEWER = settings(max_examples=settings.default.max_examples // 3)

HEAD = """
space R = real
space Positive = (0, oo)
param a in [0, 1]
param b in (0, 5)
system leak(k: R, u: R) {
  x = 0
  x' = k*x + u
}
system cycle {
  x = 101
  x' = 100 - (x - 100)^3
}
system large {
  x = 1e20 + 3
  x' = x + (x - 1e20)*(x - 1e20 - 2)*(1e20 + 4 - x)/100
}
system slow {
  x = 1/200
  x' = -x*(0.999999 + x^2)
}
system tiny {
  x = 3e-20
  x' = x + x*(1e20*x - 2)*(4 - 1e20*x)/100
}
system ring {
  x = 1/200
  y = 0
  x' = -y*(0.999999 + x^2 + y^2)
  y' = x*(0.999999 + x^2 + y^2)
}
system ghost {
  x = -1/100
  x' = x + (x^2 + 1e-12)*(1 - x)/2
}
system cubic {
  x = 1/2
  x' = x - x^3
}
system creep {
  x = 0
  x' = x + (1 - x^2)/1000000
}
system heron {
  x = 1
  x' = (x + 2/x)/2
}
system counter {
  x = 0
  x' = if(x < 10, x + 1/10, x)
}
system ledge {
  x = 2
  x' = if(x < 1, 0, 1)
}
system stormy {
  x = 0
  y = 1/4
  x' = -5/4 - 3*x/4 - 3*sin(y)/4
  y' = -1/2 - y/8 - 3*x^3/2
}
system tower {
  x = 1
  x' = 10^x
}
system spiral(r: R) {
  x = 1/10
  y = 0
  x' = r*(3*x - 4*y)/5 - x^3/10
  y' = r*(4*x + 3*y)/5
}
system rhythm {
  x = 1/10
  y = 0
  x' = tanh(x - y)
  y' = tanh(x + y)
}
system hidden {
  x = 1/10
  y = 0
  x' = tanh(x - y) + 1000*exp(-(x - 1000)^2)
  y' = tanh(x + y)
}
system flip {
  x = a
  x' = 1/x
}
system nested {
  x = a
  x' = if(1/(1 + 1/x) > 1, 1, 2)
}
system guarded {
  x = a
  x' = if(x == 0, 1, 1/x)
}
system half {
  x : Positive = 1
  x' = x/2 + a
}
system two(u: R) {
  x = 0
  y = 0
  x' = a*x
  y' = (1 - a)*y
  return u
}
system sorted(u: R) {
  x = 0
  y = 0
  x' = min(a, 1 - a)*x
  y' = max(a, 1 - a)*y
  return u
}
system halves(u: R) {
  x = 0
  y = 0
  x' = x/2
  y' = y/2
  return u
}
diagram chain {
  x ~ normal(a, var = 1)
  z ~ normal(x, var = a)
  y ~ normal(z, var = 1)
}
diagram bent {
  x ~ normal(a, var = 1)
  z ~ normal(tanh(x), var = 1/100)
  y ~ normal(z^2, var = 1/100)
}
system pair = circuit(chain)
system leaky = circuit(subs(chain, a = 1), transitions = {x: fun x. x/2})
system stiff = subs(circuit(bent), a = 1)
"""


@pytest.fixture(scope="module")
def document():
    return diagrammar.loads(HEAD)


@pytest.mark.parametrize(
    ("claim", "truth"),
    [
        ("settle(cycle).x == 100", "unknown"),
        ("settle(cycle, start = {x: 101 - 1e-30}).x == 100", "true"),
        ("settle(cycle, start = {x: 101 + 1e-30}).x == 100", "unknown"),
        ("settle(large).x == 1e20 + 4", "true"),
        ("settle(tiny).x == 4e-20", "true"),
        ("settle(slow).x == 0", "unknown"),
        ("settle(slow, start = {x: 1/2000}).x == 0", "true"),
        ("settle(ring).x == 0", "unknown"),
        ("settle(ghost).x == 1", "true"),
        ("settle(cubic).x == 0", "true"),
        ("settle(creep).x == 1", "true"),
        ("settle(counter).x == 10", "true"),
        ("settle(ledge).x == 1", "true"),
        ("stable(ledge)", "unknown"),
        ("stable(ledge, start = {x: 1/2})", "true"),
        ("settle(stormy).x == -1.142715637492942 within 1e-14", "true"),
        ("settle(tower).x == 1", "unknown"),
        ("settle(heron).x == settle(heron).x", "true"),
        ("settle(heron).x == settle(heron, start = {x: -1}).x", "false"),
        ("settle(heron, start = {x: 0}).x > 0", "unknown"),
        ("settle(spiral, r = 0.999).x == 0", "true"),
        ("stable(spiral, r = 1.01)", "false"),
        ("stable(rhythm)", "false"),
        ("stable(hidden)", "unknown"),
        ("settle(stiff, y = 1).x == 1.68391 within 1e-5", "true"),
        ("settle(stiff, y = 1).rate < critical_rate(stiff, y = 1)", "true"),
        (
            "settle(leaky, y = 1).x > 0",
            "unknown",
        ),
        # With parameters.
        ("settle(leak, k = a, u = 1).x == 1/(1 - a)", "unknown"),
        ("settle(leak, k = a, u = 1).x >= 1", "unknown"),
        ("settle(leak, k = a, u = 1 - a).x == 1", "unknown"),
        ("settle(leak, k = a, u = 1).x == 1/(1 - a) given a < 1", "true"),
        ("settle(leak, k = 1 + a/1000, u = 0).x == 0 within 1/10", "unknown"),
        ("settle(half).x == 2*a", "unknown"),
        ("settle(half).x == 2*a given a > 0", "true"),
        ("stable(leak, k = a, u = 1)", "false"),
        ("stable(leak, k = 1, u = 1)", "false"),
        ("stable(leak, k = 1, u = 0)", "false"),
        ("two == sorted", "unknown"),
        ("two == sorted given a <= 1/2", "true"),
        ("two == halves", "false"),
        ("two == halves given a > 1/2", "false"),
        ("behaviour(flip, steps = 0).x > 0", "false"),
        ("behaviour(subs(flip, a = 0), steps = 0).x == 0", "true"),
        ("subs(behaviour(guarded, steps = 2).x, a = 0) == 1", "true"),
        ("behaviour(subs(pair, a = 1e-9), y = 1, rate = 1/2, steps = 0).z == 1e-9", "true"),
        ("behaviour(stiff, y = 1, steps = 0).z == tanh(1)", "true"),
    ],
)
def test_claims(document, claim, truth):
    assert document.prove(claim).truth == truth


@pytest.mark.parametrize(
    "claim",
    [
        "subs(abs(settle(leak, k = b, u = 1).x), b = 2) == 1 given b < 1",
        "subs(behaviour(flip, steps = 2).x, a = 0) == 0",
        "behaviour(subs(flip, a = 0), steps = 2).x == 0",
        "behaviour(subs(nested, a = 0), steps = 1).x == 2",
        "subs(behaviour(nested, steps = 1).x, a = 0) == 2",
        "subs(settle(pair, y = 1).x, a = 0) == 1/2",
        "settle(circuit(subs(chain, a = 0)), y = 1).x == 1/2",
    ],
)
def test_a_point_that_is_left_out_has_no_value(document, claim):
    with pytest.raises(InputError, match=r"undefined|divides|no real value|singular"):
        document.prove(claim)


@pytest.mark.parametrize(
    ("claim", "words"),
    [
        ("settle(cycle).x == 100", "a cycle of 2 states"),
        ("settle(slow).x == 0", "not proved to arrive"),
        ("behaviour(flip, steps = 2).x > 0", "a != 0"),
        ("settle(pair, y = 1).x > 0", "a != 0"),
        ("behaviour(stiff, y = 1, steps = 1).x > 0", "was picked"),
    ],
)
def test_a_verdict_says_why_or_where(document, claim, words):
    assert words in document.prove(claim).reason


def test_a_pole_of_a_fixed_point_is_no_condition(document):
    verdict = document.prove("settle(leak, k = a/2, u = 1).x >= 1")
    assert verdict and "defined" not in verdict.reason


def limit_of(document, expression):
    try:
        value = document.evaluate(expression)
    except InputError:
        return None
    return float(value if isinstance(value, Fraction) else value.evalf(20))


def assert_converges(step, point, limit):
    """The run comes near, and still comes nearer a good while later."""
    with mpmath.workprec(4_000):  # A chaotic stretch loses about a bit at each step.
        point, gaps = [mpmath.mpf(x.numerator) / x.denominator for x in point], []
        for _ in range(4_000):
            point = step(*point)
            gaps.append(abs(point[0] - limit))
            assert gaps[-1] < 1e30
            if len(gaps) > 20 and max(gaps[-20:]) < 1e-12:
                return
    assert max(gaps[-200:]) < min(0.05, 0.98 * max(gaps[1_800:2_000]))


QUARTERS = st.integers(-6, 6).map(lambda n: Fraction(n, 4))
SHAPES = {
    "({})^2": lambda x: x**2,
    "({})^3": lambda x: x**3,
    "sin({})": mpmath.sin,
    "tanh(2*({}))": lambda x: mpmath.tanh(2 * x),
    "abs({})": abs,
    "if({} > 1/3, 1, 0)": lambda x: int(3 * x > 1),
}
UPDATES = st.tuples(QUARTERS, QUARTERS, QUARTERS, st.sampled_from([*SHAPES]))


@given(st.lists(st.tuples(QUARTERS, UPDATES), min_size=1, max_size=2))
@example([(Fraction(1), (Fraction(0), Fraction(0), Fraction(-1), "({})^3"))])
def test_a_run_converges_to_what_settle_says(states):
    names = "xy"[: len(states)]
    lines = [
        f"{x} : real = {start}\n{x}' = {c} + {k}*{x}/2 + {w}*{shape.format(other)}"
        for x, other, (start, (c, k, w, shape)) in zip(names, names[::-1], states, strict=True)
    ]
    limit = limit_of(diagrammar.loads("system s {\n" + "\n".join(lines) + "\n}"), "settle(s).x")

    def step(*point):
        return [
            float(c) + float(k) * x / 2 + float(w) * SHAPES[shape](other)
            for x, other, (_, (c, k, w, shape)) in zip(point, point[::-1], states, strict=True)
        ]

    if limit is not None:
        assert_converges(step, [start for start, _ in states], limit)


@FEWER
@given(QUARTERS, QUARTERS, QUARTERS, st.sampled_from([None, "1/4", "1/16"]))
def test_a_circuit_converges_to_what_settle_says_at_its_rate(mean, seen, first, rate):
    document = diagrammar.loads(
        f"space R = real\ndiagram m {{\nx ~ normal({mean}, var = 1)\nz ~ normal(x^2, var = 1)\n"
        "y ~ normal(2*sin(z), var = 1)\n}\n"
        f"let end = settle(circuit(m), y = {seen}, start = {{x: {first}}}"
        + (f", rate = {rate})" if rate else ")")
    )
    if (limit := limit_of(document, "end.x")) is None:
        return
    used = float(document.evaluate("end.rate"))

    def step(x, z):
        above, below = z - x**2, float(seen) - 2 * mpmath.sin(z)
        return [
            x - used * (x - float(mean) - 2 * x * above),
            z - used * (above - 2 * mpmath.cos(z) * below),
        ]

    assert_converges(step, [first, first**2], limit)


HALVES = st.integers(-2, 2).map(lambda n: Fraction(n, 2))


@FEWER
@given(st.lists(st.tuples(HALVES, HALVES), min_size=3, max_size=3))
def test_a_linear_system_with_a_parameter_agrees_with_its_instances(entries):
    p, q, r = (f"({c}/2 + {k}*a)" for c, k in entries)
    document = diagrammar.loads(
        "space R = real\nparam a in [0, 1]\n"
        f"system s {{\nx = 0\ny = 0\nx' = {p}*x + {q}*y + 1\ny' = {r}*x/2\n}}"
    )
    everywhere = document.prove("stable(s)").truth
    assert everywhere != "unknown"
    for value in "0", "1/2", "1":
        here = limit_of(document, f"settle(subs(s, a = {value})).x")
        assert bool(document.prove(f"stable(subs(s, a = {value}))")) == (here is not None)
        general = limit_of(document, f"subs(settle(s).x, a = {value})")
        assert general == here
        formula = limit_of(document, f"subs(max(settle(s).x, -10^6), a = {value})")
        assert formula == (here if everywhere == "true" else None)
        assert here is not None or everywhere == "false"


@pytest.mark.parametrize(
    "update", ["x - (x^3 - y)/500", "x + (sin(3*y) - x)/50", "1 - 1.3*x^2 + y/4"]
)
def test_the_enclosures_of_a_long_run_hold_it(update):
    source = f"space R = real\nsystem s {{\nx = 1/2\ny = 0\nx' = {update}\ny' = (x + 7*y)/8\n}}"
    step = diagrammar.loads(source)["s"].body.program.update(())
    naive = sympy.lambdify(sympy.symbols("x y"), sympy.sympify(update, rational=True), "mpmath")
    with mpmath.workprec(3_000):
        x, y, now = mpmath.mpf(0.5), mpmath.mpf(0), 0
        for time, box in islice(enclosures(step, (sympy.S.Half, sympy.S.Zero)), 25):
            for _ in range(time - now):
                x, y = naive(x, y), (x + 7 * y) / 8
            now, centre, radius = time, exact(box[0].mid()), exact(box[0].rad())
            gap = abs(x * centre.denominator - centre.numerator) / centre.denominator
            assert gap * radius.denominator <= radius.numerator
    assert now > 900


SQUASH = """
system squash(u: R) {
  x = 1
  x' = tanh(b*x) + u
}
"""


@pytest.mark.parametrize(
    "claim",
    [
        "subs(settle(leak, k = b, u = 1).x, b = 1/2) == 2",
        "subs(settle(leak, k = b, u = 1).x, b = a/2) == 2/(2 - a)",
        "subs(settle(squash, u = 1).x, b = 1/2) == settle(subs(squash, b = 1/2), u = 1).x",
        "subs(settle(squash, u = a).x + b, a = 0, b = 1/2) == 1/2",
        "subs(subs(settle(squash, u = a).x, b = 1/2), a = 0) == 0",
        "subs(settle(squash, u = 0, start = {x: -a}).x, a = 1, b = 2) < 0",
        "subs(diff(settle(leak, k = a/2, u = 1).x, a), a = 1) == 2",
        "subs(settle(leak, k = a/2, u = 1).x, a = 1 - a) == 2/(1 + a)",
    ],
)
def test_subs_round_settle_needs_a_limit_at_its_own_point_alone(claim):
    assert diagrammar.loads(HEAD + SQUASH).prove(claim)
