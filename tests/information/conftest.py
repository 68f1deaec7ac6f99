import pytest

import diagrammar

PRELUDE = """
space X, Y, Z
space Bit = {0, 1}
space Die = 1..6
space One = {only}
space R = real
param a in [0, 1]
param order in (0, 1)
kernel p, q, r : X
kernel k, k2 : X -> Y
kernel l : Y -> Z
kernel s, s2 : X -> X
kernel both : X * X -> Z
kernel j : X * Y
function f : X -> Y
function g : X -> X
partial kernel t : X * X -> 1
kernel b, b2 : Bit
kernel die : Die
kernel squeeze : X -> Bit
kernel spread : Bit -> Z
kernel forget : X -> One
kernel flip : Bit -> Bit
kernel bent : Bit = {0: 3/4, 1: 1/4}
kernel noise : Bit -> Bit = [[9/10, 1/10], [1/10, 9/10]]
kernel channel : Bit -> Bit = [[1 - a, a], [a, 1 - a]]
function xor : Bit * Bit -> Bit = fun x y. mod(x + y, 2)
kernel draw_real : R
kernel blur, smear : R -> R
kernel embed : Bit -> R
kernel head : R -> Bit
divergence squared = fun u. (u - 1)^2
divergence backward = fun u. -log(u)
diagram chain {
  x ~ p
  y ~ k(x)
  z ~ l(y)
}
diagram collider {
  x ~ p
  y ~ q
  z ~ both(x, y)
}
diagram twice {
  x ~ p
  y ~ p
  u ~ k(x)
  v ~ k(y)
  c = f(x)
  d = f(x)
}
diagram neck {
  x ~ p
  m ~ squeeze(x)
  z ~ spread(m)
  o ~ forget(x)
  d ~ die
}
diagram selected {
  x ~ p
  y ~ q
  w ~ r
  observe t(x, y)
}
diagram observed {
  x ~ b
  y ~ b2
  z = xor(x, y)
  observe z = 0
}
diagram open(c: X) {
  y ~ k(c)
  z ~ l(y)
}
diagram mixed {
  x ~ b
  y ~ noise(x)
  w ~ channel(y)
  z ~ spread(y)
}
diagram known {
  x ~ bent
  y ~ flip(x)
  z ~ noise(y)
}
diagram reals {
  x ~ draw_real
  y ~ blur(x)
  z ~ smear(y)
}
diagram probe {
  S ~ b
  H ~ embed(S)
  W ~ head(H)
}
"""


@pytest.fixture(scope="session")
def models():
    return diagrammar.loads(PRELUDE)


@pytest.fixture
def briefly(monkeypatch):
    """Leaves out the long searches, for claims that are meant to stay unknown."""
    from diagrammar.prover.information import strategy

    monkeypatch.setattr(strategy, "THOROUGH", strategy.THOROUGH[:2])
