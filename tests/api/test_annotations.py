"""What mypy says of a user's program."""

import re
from pathlib import Path

from mypy import api

PROGRAM = """
from fractions import Fraction
import networkx as nx
import numpy as np
import diagrammar as dg
from diagrammar import Block, Diagram, H, I, P, param, prove, space

Bit, R, e = space("Bit", [0, 1]), dg.reals(), param("e", 0, Fraction(1, 2))
fair = Diagram.box("fair", (), Bit, body=[Fraction(1, 2), Fraction(1, 2)])
noise = Diagram.box("noise", Bit, Bit, body={0: [1 - e, e], ...: {1: 1}})
flip = Diagram.box("flip", Bit, Bit, "function", body=np.eye(2, dtype=int))
xor = Diagram.box("xor", Bit @ Bit, Bit, body=lambda x, y: x ^ y)
both: Diagram = Bit @ Bit @ fair >> xor @ Bit >> (flip**2 @ noise.subs({e: 0}))
line = Diagram.from_dag(nx.DiGraph([("x", "y")]), {"x": fair, "y": noise})
assert prove(e * I(["x"], "y") <= H("x") + 1, model=line, given=[e <= 1], within=1e-6)
assert prove(P(y=1, given={"x": 0}) == e, model=line.do(x=0)) and prove(e**2 <= e)
block = Block()
x = block.draw("x", e * dg.normal([0], cov=[[1]]) + (1 - e) * dg.uniform(0, 1), R)
block.observe((x > 0) | ~(x < 1))
param("a", 0, 0.5)  # rejected
noise.subs(e, 0.5)  # rejected
dg.normal(0, var=0.5)  # rejected
Diagram.box("p", (), Bit, body=[0.5, 0.5])  # rejected
Diagram.box("p", (), Bit, body={0: 0.5, 1: 0.5})  # rejected
prove(H("x") <= 0.5)  # rejected
Diagram.box("k", Bit, Bit, "channel")  # rejected
dg.entropy  # rejected
"""


def test_mypy_accepts_exact_numbers_and_rejects_floats(tmp_path, monkeypatch):
    monkeypatch.chdir(Path(__file__).parents[2])
    program = tmp_path / "program.py"
    program.write_text(PROGRAM)
    report, _, _ = api.run([str(program), "--follow-imports=silent"])
    found = {int(line) for line in re.findall(r"program\.py:(\d+): error", report)}
    lines = enumerate(PROGRAM.split("\n"), 1)
    assert found == {number for number, line in lines if "# rejected" in line}, report
