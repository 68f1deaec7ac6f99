"""A statement's result does not depend on the statements, or the files, that ran before it.

Each run has a new process, so the one that has no history shares no cache with the other.
"""

import multiprocessing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

DECLARATIONS = """
space Bit = {{0, 1}}
space R = real
param a in [0, {0}]
param b, c, d, f, g, h, i, j in [0, 1]
param t in [-1, {1}]
kernel p : Bit = [1 - a, a]
kernel k : Bit -> Bit = [[1 - {0}/2, {0}/2], [{1}/3, 1 - {1}/3]]
kernel l : Bit -> Bit = [[0.9, 0.1], [{2}/4, 1 - {2}/4]]
kernel noise : Bit -> Bit = [[1 - b, b], [c, 1 - c]]
kernel wide : Bit -> Bit = [[1 - d*f*g, d*f*g], [h*i*j, 1 - h*i*j]]
kernel u : Bit
kernel v : Bit -> Bit
let ratio = fun y. y/a
divergence power = fun s. (s - 1)^2*{2}
diagram line {{
  x ~ p
  y ~ k(x)
  z ~ noise(y)
}}
diagram reals {{
  x ~ normal({0}, var = 1)
  y ~ uniform(-1, {1})
}}
system one {{
  x : R = 1
  x' = cos(x)*{0}
}}
system two {{
  x : R = 1
  x' = cos(x)*{1}/3
}}
word Ann, Bo : np
word sees : (np\\s)/np
word and : (X\\X)/X
"""
REQUESTS = [
    "show capacity(k)",
    "show capacity(l)",
    "show mean(sigmoid(x + capacity(k))) in reals",
    "show mean(sigmoid(x + capacity(l))) in reals",
    "show mean(sigmoid(x + settle(one).x)) in reals",
    "show mean(sigmoid(x + settle(two).x)) in reals",
    "show P(y^3 > t) in reals",
    "show mean(exp(t*y)) in reals",
    "check P(y > t) <= 1/2 in reals",
    "show P(x = 1 | z = 1) in line",
    "show P(y | z = 1) in line",
    "show P(x = 1 | y = 1, do(z = 0)) in line",
    "check P(x = 1 | y = 1) > 0 in line",
    "show noise ; noise ; k",
    "show wide ; noise",
    "show invert(k, p)",
    "check invert(k, p) ; discard == discard",
    "check p ; k ; invert(k, p) == p",
    "check invert(invert(v, u), u ; v) == v",
    "show stationary(noise)",
    "check ratio(a) == 1",
    "check a > 0",
    "check sqrt(t)^2 == t",
    "check t >= 0",
    "show D[power](p ; k || p ; l)",
    "show H(y) in line",
    "check I(x; z) <= I(x; y) in line",
    "check v ; v == v",
    'check "Ann and Bo sees Ann" |- s',
    'check "Ann sees" |- s',
]

numbers = st.tuples(*[st.sampled_from(["1", "(1/2)", "(3/4)"])] * 3)
requests = st.sampled_from(REQUESTS)


def last_outcome(sources):
    import diagrammar

    for source in sources:
        document = diagrammar.loads(source, strict=False)
    line = source.count("\n") + 1
    errors = [error.full_message for error in document.errors if error.at.line == line]
    records = [result.to_json() for result in document.results]
    return errors or [record | {"line": None} for record in records if record["line"] == line]


@pytest.fixture(scope="module")
def fresh():
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["diagrammar.document.session", "sympy", "flint", "numpy"])
    with context.Pool(1, maxtasksperchild=1) as pool:
        yield lambda *sources: pool.apply(last_outcome, (sources,))


@settings(max_examples=settings.default.max_examples // 10)
@given(numbers, numbers, st.lists(requests, min_size=2, max_size=6), requests)
def test_a_result_does_not_depend_on_what_ran_before(fresh, other, own, earlier, request_):
    declarations, history = DECLARATIONS.format(*own), "\n".join([*earlier, request_])
    alone = fresh(declarations + request_)
    assert alone
    assert fresh(DECLARATIONS.format(*other) + history, declarations + history) == alone
