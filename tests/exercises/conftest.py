from contextlib import closing

import pytest

from diagrammar.teaching.marking.marker import Marker


@pytest.fixture(scope="session")
def marker():
    with closing(Marker(seconds=2)) as shared:
        yield shared
