"""sympy may test an integer for primality to learn its sign, and a long one would hang it."""

import pytest
import sympy
from sympy.core.cache import clear_cache

import diagrammar
from diagrammar.limits import OutOfWork
from diagrammar.numbers.primality import refuse_long_tests
from diagrammar.watchdog import time_limit

# They have no small factor, which would end the test early.
PRELUDE = """
param a in [0, 1]
param s in (0, oo)
param n in natural
space Bit = {0, 1}
space R = real
let N = 53^601
let M = 59^601
"""


@pytest.mark.parametrize(
    "text",
    [
        "check log(N*M) == log(N) + log(M)",
        "refute log(N) < log(N/M)",
        "check subs(log(1 + s), s = N - 1) > 0",
        "show (N*a)*(M*s)",
        "show pi*N - M",
        "show N^a",
        "check log(log(N + 1)) > 0",
        "check floor(N + 1 + s) > 0",
        "show mod(n, N)",
        "kernel k : Bit = [1/N, 1 - 1/N]\ncheck H(k) < 1",
        "kernel k : R = exponential(N)\ndiagram m { y ~ k }\nshow P(y > 1) in m",
    ],
)
def test_no_long_integer_is_tested_for_primality(text, monkeypatch):
    tested, isprime = [], sympy.isprime
    monkeypatch.setattr("sympy.ntheory.primetest.isprime", lambda n: tested.append(n) or isprime(n))
    for _ in range(5):  # sympy's order of questions is random.
        clear_cache()
        assert diagrammar.loads(PRELUDE + text).ok
    # The test of a negative number ends at once.
    assert all(int(n) < 2**1000 for n in tested)


def test_a_long_test_that_sympy_starts_itself_is_refused():
    refuse_long_tests()
    with pytest.raises(OutOfWork, match="too long"), time_limit(60):
        sympy.isprime(53**20_001)


def test_other_users_of_sympy_are_not_refused():
    refuse_long_tests()
    assert sympy.factor_cache.get(53**20_001) is None
    with time_limit(60):
        assert sympy.isprime(2**521 - 1)
        assert sympy.factorint(10**5000) == {2: 5000, 5: 5000}
