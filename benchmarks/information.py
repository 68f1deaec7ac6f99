"""Information inequalities against PSITIP, which runs in a virtual environment of its own.

Both sides are timed after their imports. Our times include parsing and replaying the certificate.
"""

from __future__ import annotations

import subprocess
import sys
from collections.abc import Iterator
from itertools import combinations

import diagrammar
from benchmarks.harness import ROOT, Row, seconds

ENVIRONMENT = ROOT / ".venv-psitip"
PYTHON = str(ENVIRONMENT / "bin" / "python")

# The script prints the best time of PSITIP's three kinds of linear program, with OR-Tools' solver.
PEER = """
import sys, time
from itertools import combinations
from psitip import H, I, Expr, PsiOpts, markov, rv

job, n = sys.argv[1], int(sys.argv[2])
x = [rv(f"x{i}") for i in range(n)]

def entropies(size):
    return sum((H(sum(some[1:], some[0])) for some in combinations(x, size)), Expr.zero())

def zhang_yeung():
    from psitip import copylem
    a, b, c, d = x
    with copylem().assumed():
        return bool(2 * I(c & d) <= I(a & b) + I(a & c + d) + 3 * I(c & d | a) + I(c & d | b))

model = markov(*x)
jobs = {
    "chain": lambda: model.implies(I(x[0] & x[-1]) <= I(x[0] & x[1])),
    "han": lambda: bool((n - 1) * entropies(n) <= entropies(n - 1)),
    "pairs": lambda: bool(2 * entropies(3) <= (n - 2) * entropies(2)),
    "copy": zhang_yeung,
}
times = []
for kind in ("HC1BN", "HMIN", "H")[: 2 if job == "chain" else 3]:
    PsiOpts.setting(solver="ortools.GLOP", lptype=kind)
    for _ in range(1 if n > 6 else 3):
        start = time.process_time()
        assert jobs[job]()
        times.append(time.process_time() - start)
print(min(times))
"""


def psitip(job: str, count: int) -> float:
    if not (ENVIRONMENT / "ready").exists():
        subprocess.run([sys.executable, "-m", "venv", str(ENVIRONMENT)], check=True)
        # Its other dependencies serve plots and optimisation, and one of them needs a compiler.
        for packages in (["--no-deps", "psitip"], ["lark-parser", "numpy", "ortools", "scipy"]):
            install = [PYTHON, "-m", "pip", "install", "--quiet", "--no-warn-conflicts", *packages]
            subprocess.run(install, check=True)
        (ENVIRONMENT / "ready").touch()
    command = [PYTHON, "-c", PEER, job, str(count)]
    return float(subprocess.run(command, check=True, capture_output=True, text=True).stdout)


def chain(count: int) -> str:
    """A Markov chain in which every step has a kernel and a space of its own."""
    lines = [f"space {', '.join(f'X{i}' for i in range(count))}", "kernel k0 : X0"]
    lines += [f"kernel k{i} : X{i - 1} -> X{i}" for i in range(1, count)]
    lines += ["diagram m {", "x0 ~ k0", *(f"x{i} ~ k{i}(x{i - 1})" for i in range(1, count)), "}"]
    return "\n".join(lines) + "\n"


def entropies(count: int, size: int) -> str:
    sets = combinations([f"x{i}" for i in range(count)], size)
    return "(" + " + ".join(f"H({', '.join(some)})" for some in sets) + ")"


def checking(text: str) -> float:
    def work() -> None:
        assert diagrammar.loads(text).ok

    work()
    return seconds(work)


def proving(claim: str, model: str = "") -> float:
    prove = diagrammar.loads(model).prove if model else diagrammar.prove

    def work() -> None:
        assert prove(claim)

    work()
    return seconds(work)


def processing(count: int) -> str:
    return f"{chain(count)}check I(x0; x{count - 1}) <= I(x0; x1) in m"


def rows() -> Iterator[Row]:
    for count, target in ((3, 2), (12, 1000)):
        ours = proving(f"I(x0; x{count - 1}) <= I(x0; x1) in m", chain(count))
        whole = checking(processing(count))
        note = f"each has its model already; {whole * 1000:.2g} ms with reading ours from text"
        job = f"data processing on a chain of {count}"
        yield Row(job, ours, "PSITIP", psitip("chain", count), target, note)
    small, large = (checking(processing(count)) for count in (1_000, 10_000))
    note = f"{large / small:.1f} times as long as a chain of 1,000; linear would be 10"
    yield Row(
        "data processing on a chain of 10,000, from text", large, note=note, met=large < 15 * small
    )
    reverse = f"{chain(1_000)}refute I(x0; x1) <= I(x0; x999) in m"
    yield Row("a counterexample on a chain of 1,000", checking(reverse), note="PSITIP gives none")
    for count in (4, 10, 40):
        ours = proving(f"{count - 1} * {entropies(count, count)} <= {entropies(count, count - 1)}")
        job = f"Han's inequality, {count} variables, certificate included"
        if count <= 10:
            yield Row(job, ours, "PSITIP", psitip("han", count), 2)
        else:
            yield Row(job, ours)
    ours = proving(f"2 * {entropies(9, 3)} <= 7 * {entropies(9, 2)}")
    yield Row("Han's inequality, triples against pairs of 9", ours, "PSITIP", psitip("pairs", 9), 2)
    ours = proving("2*I(c; d) <= I(a; b) + I(a; c, d) + 3*I(c; d | a) + I(c; d | b)")
    yield Row("Zhang and Yeung's inequality", ours, "PSITIP", psitip("copy", 4), 2)
