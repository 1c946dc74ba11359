import pytest
from hypothesis import settings

pytest_plugins = ["tests.kg.remote.servers", "tests.queries.stores"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def tagger():
    from spatialkg import Tagger

    return Tagger()
