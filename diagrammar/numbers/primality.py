"""Keeps sympy from testing a long integer for primality, which no time limit could interrupt.

Asked for an integer's sign, sympy tries related facts in random order, and primality is one.
`values.settle_signs` spares it that for the integers of a formula, but sympy makes others itself.
"""

from __future__ import annotations

from functools import cache
from math import factorial, gcd

import sympy

from diagrammar.limits import OutOfWork
from diagrammar.watchdog import is_time_limited

# One modular power of this length takes about two seconds, and the time grows as its cube.
TESTED_BITS = 10_000
_SMALL_PRIMES = factorial(47)


@cache
def refuse_long_tests() -> None:
    """sympy asks this hook for known factors before a test. It refuses only under a time limit."""
    usual = sympy.factor_cache.get_external

    def known_factors(n: int) -> object:
        # Factoring asks too. It divides out the small primes, and then asks about the rest.
        if n.bit_length() > TESTED_BITS and gcd(n, _SMALL_PRIMES) == 1 and is_time_limited():
            raise OutOfWork("an integer in a formula is too long for computer algebra")
        return usual(n)

    sympy.factor_cache.get_external = known_factors
