"""Systems: their wiring against a naive machine, Spivak's matrices, behaviour and bad input."""

import csv
import io
from fractions import Fraction
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import diagrammar
from diagrammar.elaboration.context import Context
from diagrammar.errors import InputError

SPACES = "space A = 0..1\nspace B = 0..2\n"
SIZES = {"A": 2, "B": 3}


@st.composite
def machines(draw, inputs, outputs):
    """A state space, with tables for the update and the output."""
    state = draw(st.sampled_from("AB"))

    def table(dom, cod):
        values = st.tuples(*(st.integers(0, SIZES[x] - 1) for x in cod))
        return {point: draw(values) for point in points(dom)}

    return inputs, state, outputs, table(inputs + state, state), table(state, outputs)


def points(spaces):
    return list(product(*(range(SIZES[x]) for x in spaces)))


def declared(name, machine):
    inputs, state, outputs, update, output = machine

    def function(word, dom, cod, table):
        rows = ", ".join(f"{x} -> {y}".replace(",)", ")") for x, y in table.items())
        return f"function {word} : {' * '.join(dom)} -> {' * '.join(cod)} = {{{rows}}}\n"

    return (
        function(f"{name}_update", inputs + state, state, update)
        + function(f"{name}_output", state, outputs, output)
        + f"function {name}_start : {state} = 0\n"
        + f"system {name} = machine({name}_update, {name}_output, start = {name}_start)\n"
    )


def naive_counts(machine):
    inputs, state, outputs, update, output = machine
    return np.array(
        [
            [
                sum(update[i + s] == s and output[s] == o for s in points(state))
                for o in points(outputs)
            ]
            for i in points(inputs)
        ]
    )


def steady(document, system):
    return np.array(document.evaluate(f"steady({system})"), int)


@given(machines("A", "B"), machines("B", "A"))
def test_series_multiplies_and_parallel_is_kroneckers_product(a, b):
    document = diagrammar.loads(SPACES + declared("a", a) + declared("b", b))
    left, right = naive_counts(a), naive_counts(b)
    assert (steady(document, "a") == left).all()
    assert (steady(document, "a ; b") == left @ right).all()
    assert (steady(document, "a * b") == np.kron(left, right)).all()
    assert (steady(document, "feedback(a ; b)") == np.trace(left @ right)).all()


@given(machines("AB", "AB"))
def test_feedback_is_the_partial_trace(a):
    block = "system nested(u: A) {\n y, loop = a(u, loop)\n return y\n}"
    document = diagrammar.loads(SPACES + declared("a", a) + block)
    traced = np.einsum("ikjk->ij", naive_counts(a).reshape(2, 3, 2, 3))
    assert (steady(document, "feedback(a)") == traced).all()
    assert document.prove("nested == feedback(a)")


@given(machines("A", "B"), machines("B", "A"), st.lists(st.integers(0, 1), min_size=1, max_size=6))
def test_a_series_runs_its_parts_in_step(a, b, inputs):
    document = diagrammar.loads(SPACES + declared("a", a) + declared("b", b))
    first, second, expected = (0,), (0,), []
    for u in [*inputs, inputs[-1]]:
        expected.append([*first, *second, *b[4][second]])
        first, second = a[3][(u, *first)], b[3][a[4][first] + second]
    run = document.evaluate(f"simulate(a ; b, u = {inputs})")
    assert run.array[:, -3:].tolist() == expected
    assert (
        document.evaluate(f"behaviour(a ; b, u = {inputs})")
        .csv()
        .splitlines()[-1]
        .endswith(",".join(map(str, expected[-1])))
    )


HEAD = """
space R = real
space U = [0, 1]
space N = natural
space Bit = {0, 1}
space Mode = {off, on}
space Ripeness = {raw, ripe, spoiled}
space Look = {green, yellow, brown}
param a in (0, 1)
param b in (0, 5)
kernel ripens : Ripeness -> Ripeness = [[1/2, 1/2, 0], [0, 2/3, 1/3], [0, 0, 1]]
kernel looks : Ripeness -> Look = [[4/5, 1/5, 0], [1/10, 4/5, 1/10], [0, 1/5, 4/5]]
kernel third_day : Ripeness = {raw: 1/8, ripe: 37/72, spoiled: 13/36}
system fruit {
  x : Ripeness = raw
  x' ~ ripens(x)
  y ~ looks(x)
  return y
}
system drift {
  x ~ normal(0, var = 2)
  x' ~ normal(x/2, var = 7/8)
  y ~ normal(x, var = 1)
  return y
}
system toggle(u: Bit) {
  q : Bit = 0
  q' = mod(q + u, 2)
}
system delay(u: Bit) {
  q : Bit = 0
  q' = u
}
system leak(k: R, u: R) {
  x = 0
  x' = k*x + u
}
system logistic(r: R) {
  x = 1/5
  x' = r*x*(1 - x)
}
system flip {
  x = 1/2
  x' = -x + x^3
}
system thermostat {
  t = 15
  m : Mode = off
  m' = if(t < 18, on, off)
  t' ~ normal(t - 1/2 + if(m == on, 2, 0), var = 1/100)
}
"""


@pytest.fixture(scope="module")
def document():
    return diagrammar.loads(HEAD)


@pytest.mark.parametrize(
    ("claim", "truth"),
    [
        ("close(fruit) == ripens", "true"),
        ("behaviour(fruit, steps = 3).x == third_day", "true"),
        ("behaviour(fruit, steps = 2).x == third_day", "false"),
        ("P(y_1 = yellow, y_2 = brown) == 83/600 in unroll(fruit, steps = 2)", "true"),
        ("P(x_2 = ripe | y_1 = yellow, y_2 = brown) == 19/83 in unroll(fruit, steps = 2)", "true"),
        ("P(y_0 = brown) == 0 in unroll(fruit, steps = 0)", "true"),
        ("mean(x_0 | y_0 = 1) == 2/3 in unroll(drift, steps = 2)", "true"),
        ("mean(x_1 | y_0 = 1, y_1 = 2) == 58/49 in unroll(drift, steps = 2)", "true"),
        ("mean(x_2 | y_0 = 1, y_1 = 2, y_2 = 0) == 232/785 in unroll(drift, steps = 2)", "true"),
        ("stationary(close(drift)) == normal(0, var = 7/6)", "true"),
        ("behaviour(drift, steps = 1).y == normal(0, var = 19/8)", "true"),
        ("(toggle ; delay) ; toggle == toggle ; (delay ; toggle)", "true"),
        ("toggle * delay ; swap == swap ; delay * toggle", "true"),
        ("toggle ; delay == delay ; toggle", "false"),
        ("toggle ; copy == copy ; toggle * toggle", "false"),
        ("feedback(toggle * id ; swap) == toggle", "true"),
        ("toggle^2 == toggle ∘ toggle", "true"),
        ("settle(toggle, u = 0, start = {q: 1}).q == 1", "true"),
        ("settle(toggle, u = 1).q == 0", "unknown"),
        ("settle(leak, k = a, u = 1).x == 1/(1 - a)", "true"),
        ("settle(leak, k = b, u = 1).x == 1/(1 - b)", "unknown"),
        ("settle(leak, k = 2, u = 1).x == -1", "unknown"),
        ("settle(leak, k = 1, u = 1).x == 0", "unknown"),
        ("stable(leak, k = b, u = 1)", "false"),
        ("stable(leak, k = b, u = 1) given b < 1", "true"),
        ("stable(leak, k = -1, u = 1)", "false"),
        ("stable(leak, k = -1 + 1e-15, u = 1)", "true"),
        ("stable(flip)", "unknown"),
        ("settle(logistic, r = 5/2).x == 3/5", "true"),
        ("settle(logistic, r = 7/2).x == 5/7", "unknown"),
        ("behaviour(leak, k = a, u = [1, 2, 3]).x == a^2 + 2*a + 3", "true"),
        ("behaviour(leak, k = 1, u = fun t. t^2, steps = 4).x == 14", "true"),
        (
            "behaviour(logistic, r = 4, steps = 90).x == sin(2^90 * asin(5^(-1/2)))^2 within 1e-9",
            "true",
        ),
    ],
)
def test_claims(document, claim, truth):
    assert document.prove(claim).truth == truth


def test_a_random_run_has_the_long_run_statistics(document):
    run = document.evaluate("simulate(drift, steps = 6000, seed = 3)").array
    assert run.var(axis=0) == pytest.approx([7 / 6, 13 / 6], rel=0.1)
    again = document.evaluate("simulate(drift, steps = 10, seed = 3)").array
    assert (again == run[:11]).all()
    looks = document.evaluate("simulate(fruit, steps = 3000)").array[100:, 1]
    assert np.bincount(looks.astype(int)) / len(looks) == pytest.approx([0, 0.2, 0.8], abs=0.03)


def test_finite_and_real_states_run_together(document):
    rows = list(
        csv.DictReader(io.StringIO(document.evaluate("simulate(thermostat, steps = 50)").csv()))
    )
    for now, after in pairwise(rows):
        assert after["m"] == ("on" if float(now["t_2"]) < 18 else "off")


def test_settle_says_why_nothing_is_reached(document):
    assert "cycle of 2 states" in repr(document.evaluate("settle(toggle, u = 1)"))
    assert "not shown to settle" in repr(document.evaluate("settle(logistic, r = 7/2)"))
    assert document.evaluate("settle(leak, k = 1/2, u = 1).x") == Fraction(2)


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("system s { x' = 1 }", "has no start"),
        ("system s(u: R) { x = u\n x' = x }", "cannot read `u`"),
        ("system s { x : Bit = 0\n x' : Mode = on }", "`x'` is in Mode"),
        ("system s { x : Bit = 0\n x' = x\n observe x = 0 }", "cannot `observe`"),
        ("system s { y = toggle(y, y) }", "takes Bit"),
        ("system s = ripens", "machine(k)"),
        ("show feedback(id[Bit])", "no delay"),
        ("show feedback(fruit)", "no 1 wires"),
        ("show fruit ; toggle", "wires do not match"),
        ("show machine(looks)", "I * S -> S"),
        ("show simulate(machine(ripens))", "has no start"),
        ("show simulate(toggle)", "needs a value"),
        ("show simulate(toggle, q = 1)", "start = {q"),
        ("show simulate(toggle, u = [1], steps = 3)", "1 values for 3 steps"),
        ("show simulate(toggle, u = 1, steps = 10^9)", "limit"),
        ("show simulate(leak, k = a, u = 1)", "`a` needs a value"),
        ("show simulate(toggle, u = 1).q", "floating point"),
        ("show settle(leak, k = 0, u = 0, start = 3)", "a table of states"),
        ("show steady(fruit)", "is random"),
        ("show settle(leak, k = 1, u = 0)", "infinitely many"),
        ("check fruit == toggle", "do not match"),
        ("draw toggle with open = nothing", "not in this figure"),
    ],
)
def test_bad_input(source, words):
    with pytest.raises(InputError) as error:
        diagrammar.loads(HEAD + source)
    assert words in error.value.full_message
    assert error.value.at is not None


@pytest.mark.parametrize(
    "thing",
    [
        "toggle ; copy ; toggle * delay",
        "feedback(toggle ; delay) with open = all",
        "fruit with view = diagram",
        "fruit with closed = all",
        "behaviour(drift, steps = 3)",
        "simulate(thermostat, steps = 5)",
    ],
)
def test_figures(document, thing):
    assert document.draw(thing).svg().count("<path") > 3


def test_the_command_writes_csv(command, tmp_path):
    (tmp_path / "a.diag").write_text(HEAD)
    result = command("simulate", tmp_path / "a.diag", "leak, k = 1/2, u = 1, steps = 2")
    assert result.output.split() == ["t,x", "0,0.0", "1,1.0", "2,1.5"]
    command(
        "simulate", tmp_path / "a.diag", "behaviour(fruit, steps = 1)", "-o", tmp_path / "a.csv"
    )
    assert (tmp_path / "a.csv").read_text().splitlines()[2] == "1,0.5,0.5,0,0.45,0.5,0.05"
    assert command("simulate", tmp_path / "a.diag", "nothing").exit_code == 2


def test_a_system_at_values_of_its_parameters():
    document = diagrammar.loads(HEAD + "system s {\n x = a\n x' = a*x + 1\n}")
    scope = document.scope
    half = document["s"].substituted(Context(scope), {scope.get("a"): Fraction(1, 2)})
    scope.define("half", half)
    assert document.prove("behaviour(half, steps = 1).x == 5/4")
