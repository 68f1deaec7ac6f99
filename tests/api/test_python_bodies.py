"""Spaces, parameters and boxes made in Python mean what their declarations in a file mean."""

import gc
import math
import runpy
import subprocess
import sys
import weakref
from decimal import Decimal
from fractions import Fraction as F

import numpy as np
import pytest
import sympy

import diagrammar as dg
from diagrammar import Diagram, InputError, param, space

Bit, Die, Sky = space("Bit", [0, 1]), space("Die", range(1, 7)), space("Sky", ["sun", "rain"])
R, Unit, N = dg.reals(), dg.reals("Unit", 0, 1), dg.naturals()
V = dg.reals("V", dimension=2)
e, s = param("e", 0, 1), param("s", 0, closed="neither")
PRELUDE = """
space Bit = {0, 1}
space Die = 1..6
space Sky = {sun, rain}
space R = real
space Unit = [0, 1]
space N = natural
space V = real^2
space X
param e in [0, 1]
param s in (0, oo)
"""


def declaration(dom, cod, kind, text):
    dom, cod = (" * ".join(x.name for x in Diagram.id(side).dom) or "1" for side in (dom, cod))
    return f"{PRELUDE}{kind} k : {dom} -> {cod} = {text}"


def test_the_acceptance_program_runs(shared):
    names = runpy.run_path(str(shared / "acceptance" / "api.py"))
    assert list(names["line"].wires) == ["x", "y", "z"]


BODIES = [
    ((), Bit, "kernel", [0.1, 0.9], "[1/10, 9/10]"),
    ((), Bit, "kernel", np.array([0.1, 0.9], dtype=np.float32), "[1/10, 9/10]"),
    ((), Bit, "kernel", [Decimal("0.25"), sympy.Float(0.75)], "[1/4, 3/4]"),
    ((), Bit, "kernel", sympy.Matrix([1 - e, e]), "[1 - e, e]"),
    ((), Bit, "kernel", sympy.Matrix([[1 - e, e]]), "[1 - e, e]"),
    ((), Bit, "kernel", dg.bernoulli(e), "bernoulli(e)"),
    ((), Sky, "function", "rain", "rain"),
    ((), Die, "kernel", dg.uniform(), "uniform()"),
    ((), Die, "kernel", {6: F(1, 2), ...: F(1, 10)}, "{6: 1/2, _: 1/10}"),
    ((), Bit @ Sky, "kernel", {(0, "sun"): e, (1, "rain"): 1 - e}, "[e, 0, 0, 1 - e]"),
    (Sky, Bit, "kernel", {"sun": {0: 1}, ...: [e, 1 - e]}, "[[1, 0], [e, 1 - e]]"),
    (Sky, Bit, "partial kernel", {"rain": 1}, "{rain -> 1}"),
    (Sky, Bit, "function", [1, 0], "[1, 0]"),
    (Bit @ Bit, Bit, "function", {(1, ...): 1, ...: 0}, "fun x y. x"),
    (Bit @ Bit, Bit, "function", lambda x, y: x ^ y, "fun x y. mod(x + y, 2)"),
    (Bit @ Bit, Bit, "function", max, "fun x y. max(x, y)"),
    (Die, Bit, "function", lambda x: x > 4, "fun x. x > 4"),
    (Die, Bit, "function", lambda x: np.int64(x) > 4, "fun x. x > 4"),
    (Die, Bit, "kernel", lambda x: dg.bernoulli(F(x, 6)), "fun x. bernoulli(x/6)"),
    (Die, (), "partial kernel", lambda x: x % 2 == 0, "fun x. mod(x, 2) == 0"),
    (Bit, (), "partial kernel", [e, 1], "[[e], [1]]"),
    (Bit, Bit @ Bit, "function", lambda x: (x, 1 - x), "fun x. (x, 1 - x)"),
    (Bit, Bit, "kernel", np.eye(2), "id"),
    (Bit, Bit, "kernel", ((1, 0), (e, 1 - e)), "[[1, 0], [e, 1 - e]]"),
    (Bit @ Bit, Bit, "kernel", np.array([np.eye(2), np.eye(2)]), "fun x y. y"),
    ((), Bit @ Bit, "kernel", np.array([[0.1, 0.2], [0.3, 0.4]]), "[0.1, 0.2, 0.3, 0.4]"),
    (R, V, "function", lambda x: (x, 2 * x), "fun x. [x, 2*x]"),
    (R, R, "function", sympy.Lambda(e, e**2), "fun x. x^2"),
    (Bit, Bit, "function", np.eye(2, dtype=bool), "id"),
    (Bit @ Sky, Sky @ Bit, "function", Diagram.swap(Bit, Sky), "swap"),
    ((), R, "kernel", dg.normal(0, sd=s), "normal(0, sd = s)"),
    ((), R, "kernel", {0: e, 2.5: 1 - e}, "{0: e, 5/2: 1 - e}"),
    ((), Unit, "kernel", dg.density(lambda t: 2 * t), "density(fun t. 2*t)"),
    ((), R, "kernel", dg.density(lambda t: 2 * t, Unit), "density(fun t. 2*t, Unit)"),
    ((), R, "kernel", dg.gamma(2, scale=s), "gamma(2, scale = s)"),
    ((), R @ Bit, "kernel", (dg.exponential(s), dg.bernoulli(e)), "(exponential(s), bernoulli(e))"),
    ((), V, "kernel", dg.normal([0, 1], cov=np.eye(2)), "normal([0, 1], var = 1)"),
    (
        (),
        R,
        "kernel",
        e * dg.normal(0, var=1) + (1 - e) * dg.uniform(0, 1),
        "e*normal(0, var = 1) + (1 - e)*uniform(0, 1)",
    ),
    (
        (),
        R,
        "kernel",
        dg.mixture([e, 1 - e], [0, dg.beta(1, 2)]),
        "mixture([e, 1 - e], [0, beta(1, 2)])",
    ),
    (R, R, "function", lambda x: sympy.exp(x) / 2, "fun x. exp(x)/2"),
    (R, R, "function", abs, "fun x. abs(x)"),
    (R, R, "function", lambda x: sympy.Piecewise((x, x > 0), (0, True)), "fun x. if(x > 0, x, 0)"),
    (R, Bit, "function", lambda x: x > 0, "fun x. x > 0"),
    (R, (), "partial kernel", lambda x: 1 / (1 + x**2), "fun x. 1/(1 + x^2)"),
    (Unit, N, "kernel", lambda p: dg.binomial(3, p), "fun p. binomial(3, p)"),
    (Unit, Sky, "kernel", lambda p: {"sun": p, "rain": 1 - p}, "fun p. {sun: p, rain: 1 - p}"),
    (V, V, "function", lambda x: sympy.Matrix([[1, 1], [0, 1]]) @ x, "fun x. [x[1] + x[2], x[2]]"),
    (Sky, R, "kernel", {"sun": dg.poisson(s), ...: 0}, "{sun -> poisson(s), _ -> 0}"),
    (
        Sky @ R,
        R,
        "kernel",
        lambda c, x: dg.normal(x if c == "sun" else -x, var=1),
        "fun c x. normal(if(c == sun, x, -x), var = 1)",
    ),
    (
        R,
        R,
        "kernel",
        lambda x: dg.where(x > 0, dg.normal(x, var=1), 0),
        "fun x. if(x > 0, normal(x, var = 1), 0)",
    ),
]


@pytest.mark.parametrize(
    ("dom", "cod", "kind", "body", "text"), BODIES, ids=[x[-1] for x in BODIES]
)
def test_a_body_means_what_its_text_means_and_prints_as_source(dom, cod, kind, body, text):
    made = Diagram.box("k", dom, cod, kind, body=body)
    written = dg.loads(declaration(dom, cod, kind, text))["k"]
    assert repr(made.kernel()) == repr(written.kernel())
    for diagram in (made, written):
        assert dg.loads(diagram.source("d"))["d"] == diagram


FAULTS = [
    ((), Bit, "kernel", [1 / 3, 2 / 3], "[0.3333333333333333, 0.6666666666666666]"),
    ((), Bit, "kernel", [1, 0, 0], "[1, 0, 0]"),
    ((), Bit, "kernel", [2 * e, 1 - 2 * e], "[2*e, 1 - 2*e]"),
    ((), Bit, "kernel", [math.inf, 0], "[oo, 0]"),
    ((), Bit, "function", [0.5, 0.5], "[1/2, 1/2]"),
    ((), Sky, "function", "snow", "snow"),
    (Bit, Bit, "kernel", [[1, 0]], "[[1, 0]]"),
    (Bit, Bit, "kernel", [0.5, 0.5], "[1/2, 1/2]"),
    (Bit, Bit, "kernel", {0: 1}, "{0 -> 1}"),
    (Bit, Bit, "kernel", {0: 1, "0": 0, 1: 1}, "{0 -> 1, 0 -> 0, 1 -> 1}"),
    (Bit, Bit, "function", lambda x: x + 1, "fun x. x + 1"),
    (Bit, Bit, "function", lambda x, y: x, "fun x y. x"),
    (Bit, Sky, "kernel", Diagram.id(Bit), "id[Bit]"),
    (space("X"), Bit, "kernel", [[1, 0]], "[[1, 0]]"),
    (R, R, "kernel", lambda x: dg.normal(0, var=x), "fun x. normal(0, var = x)"),
    (R, R, "function", lambda x: sympy.sqrt(x), "fun x. sqrt(x)"),
    (R, R, "function", lambda x: dg.normal(x, var=1), "fun x. normal(x, var = 1)"),
    ((), R, "kernel", dg.normal(0), "normal(0)"),
    ((), Unit, "kernel", dg.normal(0, var=1), "normal(0, var = 1)"),
    ((), Unit, "kernel", dg.density(lambda t: t), "density(fun t. t)"),
]


@pytest.mark.parametrize(
    ("dom", "cod", "kind", "body", "text"), FAULTS, ids=[x[-1] for x in FAULTS]
)
def test_a_bad_body_has_the_error_of_its_text(dom, cod, kind, body, text):
    with pytest.raises(InputError) as ours:
        Diagram.box("k", dom, cod, kind, body=body)
    with pytest.raises(InputError) as theirs:
        dg.loads(declaration(dom, cod, kind, text))
    assert ours.value.message == theirs.value.message
    assert ours.value.at is None


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: Diagram.box("k", (), Bit, body=["1/2", "1/2"]), "is a string"),
        (lambda: Diagram.box("k", (), Bit, body=[sympy.Symbol("q"), 0]), "`q` is not a parameter"),
        (lambda: Diagram.box("k", (), Bit, body=[sympy.I, 1]), "has no meaning"),
        (lambda: Diagram.box("k", (), Bit, body=[sympy.Function("exp")(e), 1]), "has no meaning"),
        (lambda: Diagram.box("k", (), Bit, body=[math.nan, 1]), "not a number"),
        (lambda: Diagram.box("k", (), Bit, body=[None, 1]), "not None"),
        (lambda: Diagram.box("k", (), R, body="__import__('os')"), "unknown name"),
        (lambda: Diagram.box("k", R, R, body=lambda x: x if x > 0 else 0), "use sympy's functions"),
        (lambda: Diagram.box("k", R, R, body=math.exp), "use sympy's functions"),
        (lambda: Diagram.box("k", R, R, "channel"), "no kind"),
        (lambda: space("S", [1, "1"]), "listed twice"),
        (lambda: space("S", []), "at least one value"),
        (lambda: space("S", range(10**12)), "passes the limit"),
        (lambda: param("a", 1, 0), "the interval is empty"),
        (lambda: param("a", 0, e), "is a constant"),
        (lambda: param("a", 0, 1, closed="neither", integer=True), "runs upwards"),
    ],
)
def test_bad_input_gets_a_plain_error(make, words):
    with pytest.raises(InputError, match=words):
        make()


def test_a_callable_gets_the_values_that_were_listed_and_keeps_its_own_errors():
    Truth, Cell = space("Truth", [False, True]), space("Cell", [(0, 0), (0, 1)])
    k = Diagram.box("k", Cell, Truth, "function", body=lambda cell: cell[1] == 1)
    assert k.kernel().rows == ((1, 0), (0, 1))
    back = Diagram.box("back", Truth, Cell, "function", body=lambda truth: (0, int(truth)))
    assert k >> back == Diagram.id(Cell)
    with pytest.raises(ZeroDivisionError):
        Diagram.box("k", Bit, Bit, body=lambda x: 1 // x)


def test_an_inner_formula_does_not_capture_an_outer_argument():
    def ramp(slope):
        return dg.density(lambda x: 1 + slope * (x - F(1, 2)))

    k = Diagram.box("k", Unit, Unit, body=lambda x: ramp(x))
    assert dg.evaluate(dg.mean(k(1))) == F(7, 12)


def test_a_sympy_function_is_a_callable():
    assert dg.evaluate(Diagram.box("k", R, R, "function", body=sympy.exp)(0)) == 1


def test_a_division_leaves_its_points_out():
    k = Diagram.box("k", (), Bit, body=[e / (e + e**2), e**2 / (e + e**2)])
    assert k.conditions
    assert dg.prove(dg.H(k) <= 1).conditions
    with pytest.raises(InputError, match="undefined at these values"):
        k.subs(e, 0)
    assert dg.loads(k.source())["d"].conditions


def test_spaces_multiply_and_whisker():
    k = Diagram.box("k", Bit, Sky)
    assert (Bit @ k @ Die).dom == Bit**2 @ Die == (Bit, Bit, Die)
    assert (k.cod @ Bit @ k).cod == Sky @ (Bit @ Sky)
    assert k.dom == Bit and k.dom != Sky


def test_boxes_are_one_just_when_all_of_them_is_equal():
    def box(*arguments, **named):
        return Diagram.box(*arguments, **named).term.box

    assert box("k", space("A"), space("B", "xy")) is box("k", [space("A")], space("B", ["x", "y"]))
    assert box("k", (), Bit, body=[0.5, 0.5]) is box("k", (), Bit, body={...: F(1, 2)})
    assert box("k", (), Bit, body=[1 - e, e]) is box(
        "k", (), Bit, body=dg.bernoulli(param("e", 0, 1))
    )
    assert box("k", R, R, body=lambda x: 2 * x) is box("k", R, R, body=lambda y: y + y)
    narrow = param("e", 0, F(1, 2))
    different = [
        box("k", (), Bit),
        box("l", (), Bit),
        box("k", (), Bit, "function"),
        box("k", (), Bit, body=[1, 0]),
        box("k", (), Bit, body=[0, 1]),
        box("k", (), Bit, body=[1 - e, e]),
        box("k", (), Bit, body=[1 - narrow, narrow]),
        box("k", (), R, body=e),
        box("k", (), R, body=narrow),
        box("k", R @ R, R, body=lambda x, y: x),
        box("k", R @ R, R, body=lambda y, x: x),
    ]
    assert len(set(different)) == len(different)


def test_boxes_and_spaces_that_nothing_uses_are_freed():
    Gone = space("Gone")
    references = weakref.ref(Gone), weakref.ref(Diagram.box("gone", Gone, Gone).term.box)
    del Gone
    gc.collect()
    assert [reference() for reference in references] == [None, None]


def test_rational_models_load_neither_sympy_nor_networkx():
    program = """
import sys, diagrammar
assert "diagrammar.api" not in sys.modules
Bit = diagrammar.space("Bit", [0, 1])
flip = diagrammar.Diagram.box("flip", Bit, Bit, body=lambda x: 1 - x)
assert not {"sympy", "networkx", "numpy", "lark"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_a_set_of_values_is_sorted():
    assert space("S", {"b", 10, "a", 2}).values == ("2", "10", "a", "b")
