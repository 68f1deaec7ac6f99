"""What Python would let pass with another meaning is either read rightly or refused."""

import sys
from fractions import Fraction as F

import networkx as nx
import numpy as np
import pytest
import sympy

import diagrammar as dg
from diagrammar import Diagram, InputError, P, evaluate, param, prove, space, where, wire

Bit, R, N, V = space("Bit", [0, 1]), dg.reals(), dg.naturals(), dg.reals("V", dimension=2)
e = param("e", 0, 1)
fair = Diagram.box("fair", (), Bit, body=[F(1, 2), F(1, 2)])
noise = Diagram.box("noise", Bit, Bit, body=[[1 - e, e], [e, 1 - e]])


def chain(first, second, source=fair, channel=noise):
    return Diagram.from_dag(nx.DiGraph([(first, second)]), {first: source, second: channel})


@pytest.mark.parametrize(
    ("dom", "body"),
    [
        (R, lambda x: 1 if x == 0 else x),
        (R, lambda x: x if x != 0 else 1),
        (R, lambda x: 1 if x - 1 else 0),
        (R, lambda x: 1 if e * x == 1 else 0),
        (R, lambda x: 1 if sympy.floor(x) == 0 else 0),
        (R, lambda x: 1 if sympy.sign(x) in (0, 1) else 0),
        (R, lambda x: x or 1),
        (R, lambda x: 1 if (x > 0) & (x < 1) else 0),
        (R, lambda x: 1 if ~(x < 1) | (e > 0) else 0),
        (R, lambda x: 1 if (x > 0) == (x > 1) else 0),
        (R, lambda x: max(x, 0)),
        (R @ R, lambda x, y: int(x == y)),
        (N, lambda n: 1 if n % 2 == 0 else 0),
        (N, lambda n: 1 if n % 2 else 0),
        (N, lambda n: int(n in (1, 2))),
        (N, lambda n: {0: 1}.get(n, 0)),
        (V, lambda v: 1 if v[0] == v[1] else 0),
        (V, lambda v: 1 if v.dot(v) else 0),
        (V, lambda v: 1 if v == (0, 0) else 0),
    ],
)
def test_python_cannot_branch_on_a_real_input(dom, body):
    tracer = sys.gettrace()
    with pytest.raises(InputError, match="real input"):
        Diagram.box("f", dom, R, "function", body=body)
    assert sys.gettrace() is tracer


@pytest.mark.parametrize(
    ("dom", "body", "values"),
    [
        (R, lambda x: where(x == 0, 1, x), {0: 1, 3: 3}),
        (R, lambda x: where((x != 0) & (x < 2), 1 / x, 7), {0: 7, -2: F(-1, 2), 2: 7}),
        (R, lambda x: sympy.Piecewise((5, x == 1), (sympy.Max(x, 0), True)), {1: 5, -1: 0, 2: 2}),
        (R, lambda x: np.float64(0.5) * abs(x) + sympy.Rational(1, 2) * x**2, {-2: 3}),
        (R, lambda x: sympy.diff(x**3, x) + sympy.sqrt(x**2), {2: 14}),
        (N, lambda n: where(n % 2 == 0, n // 2, 3 * n + 1), {6: 3, 3: 10}),
        (R, lambda x: sympy.Piecewise((1, x < 0), (2, x >= 0)), {-1: 1, 0: 2}),
        (R, lambda x: where((x > 1) | dg.equal(x, 0), 1, 5), {0: 1, 1: 5}),
        (N, lambda n: n if n + 1 else 0, {4: 4}),
        (V, lambda v: (sympy.Matrix([[0, 1], [1, 0]]) * v)[0] + sum(v), {(1, 2): 5}),
        (V, lambda v: (np.array([[0, 1], [1, 0]]) @ v)[0] + len(v), {(1, 2): 4}),
        (V, lambda v: where(v == (0, 0), 1, (v.T @ v)[0]), {(0, 0): 1, (0, 2): 4}),
    ],
)
def test_a_formula_in_a_real_input_has_its_values(dom, body, values):
    f = Diagram.box("f", dom, R, "function", body=body)
    for at, value in values.items():
        point = Diagram.box("at", (), dom, "function", body=[*at] if dom is V else at)
        assert evaluate(dg.mean(point >> f)) == value


def test_a_real_input_may_be_a_key_of_a_distribution():
    start = Diagram.box("start", (), N, body=2)
    for body in lambda n: {n: 0.5, 3 * n: 0.5}, lambda n: {n + i: 0.2 for i in range(5)}:
        assert evaluate(dg.mean(start >> Diagram.box("step", N, N, body=body))) == 4


def test_a_value_does_not_hide_a_wire_of_its_name():
    numbered = chain(0, 1)
    assert evaluate(P(wire(0) == wire(1)), model=numbered) == 1 - e
    assert evaluate(P(wire(0) != wire(1)), model=numbered) == e
    assert evaluate(P({0: wire(1)}), model=numbered) == 1 - e
    assert evaluate(P(wire(0).among([wire(1)])), model=numbered) == 1 - e
    assert evaluate(P(wire(0) == 1), model=numbered) == F(1, 2)
    XY = space("XY", "xy")
    same = chain("x", "y", Diagram.box("p", (), XY, body=[F(1, 3), F(2, 3)]), Diagram.id(XY))
    assert evaluate(P(wire("x") == wire("y")), model=same) == 1
    assert evaluate(P(wire("x") == "y"), model=same) == F(2, 3)


@pytest.mark.parametrize("values", ["xy", "ab"])
def test_a_block_observes_that_two_wires_are_equal(values):
    Two, block = space("Two", values), dg.Block()
    x = block.draw("x", Diagram.box("p", (), Two, body=[0.25, 0.75]))
    y = block.draw("y", Diagram.box("q", (), Two, body=[0.1, 0.9]))
    block.observe(x == y)
    assert evaluate(P(x=values[0]), model=Diagram.from_block(block)) == F(1, 28)


@pytest.mark.parametrize("event", ["x = y", "x == y", "x = 2*y - x"])
def test_so_does_a_files_block(event):
    lines = "space Bit = {0, 1}\nkernel p : Bit = [1/4, 3/4]\n"
    document = dg.loads(lines + f"diagram m {{\n x ~ p\n y ~ p\n observe {event}\n}}")
    assert document.evaluate("P(x = 0) in m") == F(1, 10)


def test_a_declared_number_hides_a_wire_in_what_is_observed():
    lines = "space R = real\nlet y = 2\nkernel p : R = normal(0, var = 1)\n"
    block = "diagram m {\n x ~ p\n y : R ~ normal(x, var = 1)\n observe y = y\n}"
    assert dg.loads(lines + block).evaluate("mean(x) in m") == 1


def test_numbers_name_the_wires_of_a_posterior():
    assert chain(0, 1).posterior(0, given={1: 1})[1] == 1 - e


def test_text_names_the_parameters_of_a_python_model():
    assert prove("P(y = 1 | x = 0) == e", model=chain("x", "y"))
    assert prove("P(y = 1 | x = 0) == 0 given e == 0", model=chain("x", "y"))
    prior = Diagram.box("prior", (), R, body=dg.normal(e, var=1))
    assert evaluate("mean(y) - e", model=chain("x", "y", prior, Diagram.id(R))) == 0
    other = param("e", 0, F(1, 2))
    both = chain("x", "y", Diagram.box("p", (), Bit, body=[other, 1 - other]))
    with pytest.raises(InputError, match="two parameters are named `e`"):
        prove("P(y = 1) == e", model=both)


def test_a_callable_is_given_its_own_spaces_values():
    narrow = space("Large", np.array([100, 101], dtype=np.int8))
    assert narrow is space("Large", [100, 101])
    double = Diagram.box("double", narrow, space("Twice", [200, 202]), body=lambda x: 2 * x)
    assert double.kernel().matrix() == sympy.eye(2)
    whole, exact = space("Two", [1, 2]), space("Two", [F(1), F(2)])
    thirds = Diagram.box("thirds", exact, Bit, body=lambda x: [x / 3, 1 - x / 3])
    assert (whole.values, thirds.kernel()[1, 0]) == (("1", "2"), F(1, 3))


def test_nested_lists_may_have_an_axis_for_each_wire():
    array = np.array([[[1, 0], [1, 0]], [[0, 1], [1, 0]]])
    greater = Diagram.box("greater", Bit @ Bit, Bit, body=lambda x, y: x > y)
    for body in array, array.tolist(), [*array]:
        assert Diagram.box("k", Bit @ Bit, Bit, body=body) == greater
    assert Diagram.box("p", (), Bit @ Bit, body=(0.25,) * 4) == fair @ fair


def test_a_renamed_node_keeps_its_wires_name():
    graph = nx.relabel_nodes(chain("x", "y").graph, {("box", 0): "source"})
    assert evaluate(P(y=1, given={"x": 0}), model=Diagram.from_graph(graph)) == e


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (lambda: Diagram.box("k", Bit, Bit, body=lambda x: ...), "only be a key"),
        (lambda: Diagram.box("k", Bit, Bit, body=noise.kernel()), "pass its diagram"),
        (lambda: Diagram.from_dag([("x", "y")], {}), "directed graph"),
        (lambda: chain(0, 1).do({0: wire(1)}), "`1`"),
        (lambda: chain(1, "1"), "print alike"),
        (lambda: chain("_", "y"), "print alike"),
    ],
)
def test_bad_input_is_refused(attempt, words):
    with pytest.raises(InputError, match=words):
        attempt()
