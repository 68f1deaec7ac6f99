import re

import pytest

import diagrammar
from diagrammar.basis import Basis


@pytest.fixture
def wrong_verdicts():
    """Runs a file whose `check` and `refute` lines are all right, while something is corrupted.

    No wrong verdict may claim a checker's basis. Gives the results that did not hold, and the
    errors, so that a test can see that its corruption took effect.
    """

    def run(source):
        assert re.search("(?m)^(check|refute)", source)
        document = diagrammar.loads(source, strict=False)
        for result in document.results:
            if result.status == "fails":
                assert result.verdict.basis not in (Basis.CERTIFICATE, Basis.COUNTEREXAMPLE), result
        return [result for result in document.results if not result.passed] + document.errors

    return run
