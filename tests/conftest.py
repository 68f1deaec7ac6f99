import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# Let a bug in a statement fail its test, rather than become a polite error.
os.environ["DIAGRAMMAR_DEBUG"] = "1"

# HYPOTHESIS_PROFILE=long runs the properties for longer, with new seeds.
common = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", max_examples=60, derandomize=True, **common)
settings.register_profile("long", max_examples=1500, **common)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


@pytest.fixture(scope="session")
def shared():
    """The folder of outside test files, beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "cases").is_dir():
        pytest.skip("../shared is absent")
    return folder


@pytest.fixture
def command():
    """Runs the command in this process, and returns click's result."""
    from click.testing import CliRunner

    from diagrammar.cli import main

    return lambda *words: CliRunner().invoke(main, [*map(str, words)], catch_exceptions=False)
