from pathlib import Path

import pytest

import diagrammar

BANANA = Path(__file__).resolve().parents[2] / "examples" / "banana.diag"


@pytest.fixture(scope="session")
def preamble():
    """The example's concepts, lexicon and texts, without its claims or its circuit."""
    lines = BANANA.read_text(encoding="utf-8").partition("# ## A Gaussian")[0].splitlines()
    asking = ("check", "refute", "show", "draw")
    return "\n".join(line for line in lines if not line.startswith(asking)) + "\n"


@pytest.fixture(scope="session")
def banana(preamble):
    return diagrammar.loads(preamble)
