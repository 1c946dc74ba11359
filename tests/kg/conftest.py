import pytest

from spatialkg import SpatialGraph
from tests.kg.notation import rich_graph


@pytest.fixture(scope="session")
def rich():
    return rich_graph(SpatialGraph())
