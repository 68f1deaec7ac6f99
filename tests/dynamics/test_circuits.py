"""Circuits against sympy's own derivatives and exact Gaussian posteriors, and the way back."""

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import diagrammar
from diagrammar.errors import InputError
from diagrammar.semantics.dynamics.clamped import clamp
from diagrammar.semantics.dynamics.roots import certified

HEAD = """
space R = real
space V = real^2
space Bit = {0, 1}
param s, t in (0, oo)
param y0
kernel size : R = normal(3, var = 1)
kernel light : R -> R = fun v. normal(v^2, var = 1)
kernel blur : R -> R = fun x. normal(x, var = 1)
kernel normal0 : R = normal(0, var = 1)
kernel bump : R -> R = fun v. normal(100*exp(-(v - 40)^2), var = 1/100)
diagram long = blur^20
diagram food {
  v ~ size
  u ~ light(v)
}
diagram hierarchy {
  m3 ~ normal(1, var = 2)
  m2 ~ normal(2*m3, var = 1)
  m1 ~ normal(m2/2, var = 1/2)
  y ~ normal(3*m1, var = 1)
}
diagram pair {
  x ~ normal(0, var = s)
  y ~ normal(x, var = t)
}
diagram deep {
  x : V ~ normal([1, 0], cov = [[2, 1], [1, 1]])
  z ~ normal(tanh(x[1]) + x[1]*x[2], var = 1/2)
  y ~ normal(max(z, 0), var = 1)
}
system eye = circuit(food)
system slow = circuit(food, lag = yes)
system cortex = circuit(hierarchy)
"""


@pytest.fixture(scope="module")
def document():
    return diagrammar.loads(HEAD)


@pytest.mark.parametrize(
    ("claim", "truth"),
    [
        ("settle(eye, u = 2).v == 1.567468374852422 within 1e-15", "true"),
        ("settle(eye, u = 2).v == 1.567468374852422", "false"),
        ("2*settle(eye, u = 2).v^3 - 3*settle(eye, u = 2).v == 3 within 1e-60", "true"),
        ("settle(slow, u = 2).v == 1.567468374852422 within 1e-15", "true"),
        ("critical_rate(eye, u = 2) == 0.170332 within 1e-6", "true"),
        ("critical_rate(slow, u = 2) == 0.092355 within 1e-6", "true"),
        ("stable(eye, u = 2, rate = 0.170331)", "true"),
        ("stable(eye, u = 2, rate = 0.170333)", "false"),
        ("stable(slow, u = 2, rate = 0.092354)", "true"),
        ("stable(slow, u = 2, rate = 0.092356)", "false"),
        ("settle(cortex, y = 6).m1 == 202/103", "true"),
        ("settle(cortex, y = 6).m2 == 368/103", "true"),
        ("settle(cortex, y = 6).m3 == 175/103", "true"),
        ("critical_rate(cortex, y = 6) == 0.180001 within 1e-6", "true"),
        ("critical_rate(circuit(hierarchy, lag = yes), y = 6) == 0.090001 within 1e-6", "true"),
        ("stable(cortex, y = 6, rate = 0.18)", "true"),
        ("stable(cortex, y = 6, rate = 0.180002)", "false"),
        ("stable(circuit(hierarchy, lag = yes), y = 6, rate = 0.09)", "true"),
        ("stable(circuit(hierarchy, lag = yes), y = 6, rate = 0.090002)", "false"),
        ("critical_rate(circuit(subs(pair, s = 1, t = 1)), y = 0) == 1", "true"),
        ("stable(circuit(subs(pair, s = 1, t = 1)), y = 0, rate = 1)", "false"),
        ("settle(eye, u = 2).rate < critical_rate(eye, u = 2)", "true"),
        ("settle(eye, u = 2, rate = 1/5).v > 0", "unknown"),
        ("settle(eye, u = 9).v == 3", "true"),
        ("settle(eye, u = 3).v == (1 + sqrt(7))/2", "true"),
        ("settle(circuit(normal0 ; light), light = 2).normal0 > 0", "unknown"),
        ("settle(circuit(normal0 ; light), light = 1/2).normal0 == 0", "true"),
        ("settle(eye, u = 3, start = {v: -1}).v == -1", "true"),
        ("settle(eye, u = 9, start = {v: (sqrt(7) - 3)/2}).v > 0", "unknown"),
        ("settle(eye, u = 9, start = {v: (sqrt(7) - 3)/2 + 1e-30}).v == 3", "true"),
        ("settle(eye, u = 9, start = {v: (sqrt(7) - 3)/2 - 1e-30}).v == 3", "false"),
        # The run from 0 stays there, but the free energy is least near 40.
        ("settle(circuit(normal0 ; bump), bump = 100).normal0 < 1", "unknown"),
        ("circuit(long) == circuit(blur)^20", "true"),
        ("settle(eye, u = 9, start = {v: 1}).v == 3", "true"),
        ("settle(eye, u = 9, start = {v: -1}).v == (-3 - sqrt(7))/2 within 1e-30", "true"),
        ("settle(eye, v = 2).u == 4", "true"),
        ("settle(circuit(pair), y = y0).x == s*y0/(s + t)", "true"),
        ("recognition(circuit(pair), y = y0) == P(x | y = y0) in pair", "true"),
        (
            "free_energy(circuit(pair), x = 1, y = y0) == 1/s + (y0 - 1)^2/t + log(s) + log(t)",
            "true",
        ),
        ("variance(recognition(eye, u = 2)) == 0.170332/2 within 1e-6", "true"),
        ("D(recognition(cortex, y = 6) || P(m3, m2, m1 | y = 6)) == 0 in hierarchy", "true"),
        ("circuit(size ; light) == circuit(size) ; circuit(light)", "true"),
        ("circuit(size ; light, lag = yes) == circuit(size) ; circuit(light)", "false"),
        ("circuit(light, rate = 1/2) == circuit(light, rate = 1/3)", "false"),
        ("circuit(light ; light ; light) == circuit(light)^3", "true"),
        ("circuit(light * size ; swap) == circuit(size * light)", "true"),
        ("circuit(light * light ; swap) == circuit(light * light)", "false"),
        ("circuit(blur^20) == circuit(blur)^20", "true"),
        ("model(eye) == food", "true"),
        ("model(clamp(slow, u)) == food", "true"),
        ("model(clamp(circuit(deep), y)) == deep", "true"),
        ("model(clamp(circuit(pair, transitions = {x: fun x. x/2}), y)) == pair", "true"),
        # With Δ(x) = x/2 the fixed point solves x/2 = κ (y − 2x), which is no minimum.
        (
            "settle(circuit(subs(pair, s = 1, t = 1), rate = 1/4, transitions = {x: fun x. x/2}),"
            " y = 4).x == 1",
            "true",
        ),
    ],
)
def test_claims(document, claim, truth):
    assert document.prove(claim).truth == truth


def test_the_functor_keeps_inner_levels():
    source = """
    space R = real
    kernel k : R -> R = fun x. normal(x, var = 1)
    kernel twice : R -> R = fun x. normal(x, var = 2)
    check k ; k == twice
    refute circuit(k ; k) == circuit(twice)
    """
    assert diagrammar.loads(source).ok


def test_the_divergence_from_the_posterior_is_that_of_quadrature(document):
    v = np.linspace(-12, 12, 200_001)
    centre, step = 1.567468374852422, v[1] - v[0]
    precision, energy = 6 * centre**2 - 3, ((v - 3) ** 2 + (2 - v**2) ** 2) / 2
    ours = np.log(precision / (2 * np.pi)) / 2 - precision * (v - centre) ** 2 / 2
    true = -energy - np.log(np.exp(-energy).sum() * step)
    bits = (np.exp(ours) * (ours - true)).sum() * step / np.log(2)
    assert document.prove(
        f"D(recognition(eye, u = 2) || P(v | u = 2)) == {bits} within 1e-9 in food"
    )


@pytest.mark.parametrize("lag", ["no", "yes"])
def test_the_critical_rate_is_where_runs_stop_settling(document, lag):
    circuit = f"circuit(deep, lag = {lag})"
    start = "y = 2, start = {x: [1.5, 0.5], z: 1.7}"
    rate = float(document.evaluate(f"critical_rate({circuit}, {start})").evalf())
    assert document.prove(f"critical_rate({circuit}, {start}) == {rate} within 1e-8")
    assert document.prove(f"stable({circuit}, {start}, rate = {rate - 1e-7})")
    assert not document.prove(f"stable({circuit}, {start}, rate = {rate + 1e-7})")
    for factor, settles in (0.9, True), (1.1, False):
        run = document.evaluate(
            f"simulate({circuit}, {start}, rate = {rate * factor}, steps = 900)"
        )
        assert bool(abs(run.array[-1] - run.array[-2]).max() < 1e-6) is settles


def test_several_fixed_points_are_listed(document):
    shown = repr(document.evaluate("settle(eye, u = 9)"))
    assert all(words in shown for words in ("-2.82288", "-0.177124", "not stable", "several"))


def test_every_fixed_point_on_the_line_is_found():
    document = diagrammar.loads(
        "kernel k : real -> real = fun v. normal(sin(v), var = 1/100)\n"
        "kernel p : real = normal(0, var = 1/4)"
    )
    settled = document.evaluate("settle(circuit(p ; k), k = 1/2)")
    v = np.linspace(-50, 50, 200_001)
    slope = np.sign(4 * v - 100 * np.cos(v) * (0.5 - np.sin(v)))
    assert settled.complete and len(settled.places) == (slope[1:] != slope[:-1]).sum()


@pytest.mark.parametrize(
    ("start", "truth"), [("1/3", "false"), ("1/3 + 1e-30", "true"), ("1/3 - 1e-30", "false")]
)
def test_rounding_does_not_choose_a_fixed_point(start, truth):
    source = f"system s {{ x : real = {start}\n x' = x - (x - 1/3)*x*(x - 1) }}"
    assert diagrammar.loads(source).prove("settle(s).x == 1").truth == truth


def test_a_point_that_is_no_root_is_not_certified(document):
    def gradient(source):
        circuit = diagrammar.loads(HEAD + source)["c"].body
        return clamp(circuit, ["u"]).gradient((sympy.Integer(2),))

    assert certified(gradient("system c = eye"), np.array([1.567468374852422]))
    assert not certified(gradient("system c = eye"), np.array([-0.7]))
    kink = "diagram m { v ~ normal(-2, var = 1)\n u ~ normal(max(v, 0), var = 1) }"
    assert not certified(gradient(f"{kink}\nsystem c = circuit(m)"), np.array([0.0]))


SMALL = st.integers(-3, 3)
SHAPES = ["{}", "tanh({})", "({})^2", "sin({})", "exp(({})/4)"]


@st.composite
def hierarchies(draw, shapes=SHAPES):
    """Means and variances. Each level may read any of those above it."""
    levels = []
    for level in range(draw(st.integers(2, 3))):
        weights = [draw(SMALL) or int(parent == level - 1) for parent in range(level)]
        terms = [f"{weight}*x{parent}" for parent, weight in enumerate(weights)]
        mean = " + ".join([*terms, str(draw(SMALL))])
        shape = draw(st.sampled_from(shapes)) if level else "{}"
        levels.append((shape.format(mean), f"{draw(st.integers(1, 4))}/2"))
    return levels


def source_of(levels):
    lines = [f"x{n} ~ normal({mean}, var = {var})" for n, (mean, var) in enumerate(levels)]
    return "space R = real\ndiagram m {\n" + "\n".join(lines) + "\n}\n"


@given(hierarchies(), st.booleans())
def test_updates_descend_the_free_energy(levels, lag):
    *free, last = xs = sympy.symbols(f"x:{len(levels)}")
    gaps = [x - sympy.sympify(mean) for x, (mean, _) in zip(xs, levels, strict=True)]
    weighed = [gap / sympy.Rational(var) for gap, (_, var) in zip(gaps, levels, strict=True)]
    slopes = sympy.Matrix(gaps).jacobian(free)
    point, errors = [0.25] * len(free), np.zeros(len(xs))
    for _ in range(3):
        at = {**dict(zip(free, point, strict=True)), last: 1}
        now = np.array([float(x.xreplace(at)) for x in weighed])
        point = point - np.array(slopes.xreplace(at), float).T @ (errors if lag else now) / 1000
        errors = now
    document = diagrammar.loads(source_of(levels))
    circuit = f"circuit(m, rate = 1/1000, lag = {int(lag)})"
    start = "{" + ", ".join(f"{x}: 1/4" for x in free) + "}"
    for subject in circuit, f"clamp({circuit}, {last})":
        run = document.evaluate(f"simulate({subject}, {last} = 1, steps = 3, start = {start})")
        assert run.array[-1, : len(free)] == pytest.approx(point)


@given(hierarchies(), st.booleans())
def test_the_round_trip_through_update_equations(levels, lag):
    document = diagrammar.loads(source_of(levels))
    circuit = f"circuit(m, lag = {int(lag)})"
    assert document.prove(f"model({circuit}) == m")
    back = document.evaluate(f"model(clamp({circuit}, x{len(levels) - 1}))")
    assert back.equals(document["m"])


@given(hierarchies(["{}"]), SMALL)
def test_a_linear_circuit_settles_on_the_exact_posterior(levels, seen):
    document, last = diagrammar.loads(source_of(levels)), len(levels) - 1
    free, evidence = [f"x{n}" for n in range(last)], f"x{last} = {seen}"
    for x in free:
        assert document.prove(f"settle(circuit(m), {evidence}).{x} == mean({x} | {evidence}) in m")
    posterior = f"P({', '.join(free)} | {evidence})"
    assert document.prove(f"recognition(circuit(m), {evidence}) == {posterior} in m")


@given(st.lists(st.tuples(st.sampled_from(SHAPES), SMALL), min_size=3, max_size=3), st.booleans())
def test_the_circuit_of_a_composite_is_the_wired_circuits(parts, lag):
    means = [shape.format(f"{weight}*x + 1") for shape, weight in parts]
    document = diagrammar.loads(
        f"""
        space R = real
        kernel f : R -> R = fun x. normal({means[0]}, var = 2)
        function g : R -> R = fun x. {means[1]}
        kernel h : R * R -> R = fun x y. normal({means[2]} + x*y, var = 1/3)
        """
    )

    def c(diagram):
        return f"circuit({diagram}, lag = {int(lag)})"

    wired = f"{c('f')} ; {c('copy[R]')} ; {c('f')} * {c('g')} ; {c('h')}"
    assert document.prove(f"{c('f ; copy ; f * g ; h')} == {wired}")
    assert document.prove(f"{c('f * f ; swap ; h')} == {c('swap[R, R]')} ; {c('f * f ; h')}")


def written(*lines):
    return "system c(u: R) {\n v = 0\n" + "\n".join(lines) + "\n}\nshow model(c)"


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (
            written("e = v - 3", "d = u - v^2", "v' = v - (e - v*d)/10"),
            "not the transposed Jacobian",
        ),
        (written("e = v - 3", "d = (u - v)*v", "v' = v - (e - d)/10"), "is not constant"),
        (written("e = v - 3", "d = u - v + floor(u)", "v' = v - (e - d)/10"), "is not constant"),
        (written("e = v - 3", "d = v - u", "v' = v - (e + d)/10"), "not positive definite"),
        (written("e = v - 3", "d = u - v", "v' = v + (e - d)/10"), "against its own error"),
        (written("e = v - 3", "d = u - v", "v' = u - (e - d)/10"), "other than through an error"),
        (written("v' = v - (v - u)/10"), "no error units"),
        (
            written("w = 0", "e = v - w/2", "d = w - v/2", "v' = v - e + d/2", "w' = w - d + e/2"),
            "in a cycle",
        ),
        (
            written("w = 0", "e = v", "d = w - v", "v' = v - e + d", "w' = w - d/2"),
            "different rates",
        ),
        (
            "system c { x : V = [0, 0]\n e : V = [[1, 1], [0, 1]] * x\n x' = x - e }\n"
            "show model(c)",
            "not positive definite",
        ),
        ("kernel k : R = uniform(0, 1)\nshow circuit(k)", "not a Gaussian"),
        ("kernel k : R -> R = fun x. normal(0, var = 1 + x^2)\nshow circuit(k)", "on its input"),
        ("kernel k : V = normal([0, 0], var = [1, 0])\nshow circuit(k)", "singular"),
        ("kernel k : Bit = 0\nshow circuit(k)", "real wires"),
        ("kernel k : R\nshow circuit(k)", "no body"),
        ("show circuit(condition(food, u = 2))", "no observations"),
        ("param n in natural\nshow circuit(blur^n)", "merged into one kernel"),
        ("show circuit(food, rate = 0)", "the rate"),
        ("show circuit(food, lag = 2)", "yes or no"),
        ("show circuit(food, transitions = {v: light})", "a function"),
        ("show circuit(size, lag = yes) ; circuit(light)", "same `rate` and `lag`"),
        ("show settle(eye, uu = 2)", "did you mean `u`"),
        ("show settle(eye, u = [1, 2])", "is a number"),
        ("show settle(eye, u = 2, v = 1)", "nothing is left"),
        ("show settle(eye, u = 2).w", "no state `w`"),
        ("show settle(eye, u = y0)", "`y0` needs a value"),
        ("check stable(eye, u = 2)", "rate = "),
    ],
)
def test_refusals(source, words):
    with pytest.raises(InputError) as error:
        diagrammar.loads(HEAD + source)
    assert words in error.value.full_message


@pytest.mark.parametrize(
    ("lines", "options"),
    [
        (["e = v - 3", "gap = u - v^2", "d = gap", "v' = v - (e - 2*v*d)/7"], ""),
        (["e = 0", "d = 0", "e' = v - 3", "d' = u - v^2", "v' = v - e/9 + 2*v*d/9"], ""),
        (["e = v - 3", "d = u - v^2", "up = 2*v*d", "v' = v - e + up"], ", errors = [e, d]"),
    ],
)
def test_equations_written_by_hand_have_their_model(lines, options):
    source = written(*lines).replace("show model(c)", f"check model(c{options}) == food")
    assert diagrammar.loads(HEAD + source).ok


@pytest.mark.parametrize(
    "thing",
    ["eye", "cortex with closed = all", "cortex with closed = m2", "eye with view = diagram"],
)
def test_figures(document, thing):
    assert document.draw(thing).svg().count("<path") > 5
