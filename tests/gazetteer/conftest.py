import pytest

from spatialkg.gazetteer import Gazetteer


@pytest.fixture(scope="package")
def gazetteer():
    return Gazetteer()


@pytest.fixture(scope="package")
def place(gazetteer):
    """The best-known place called "Name", or of "Name/kind"."""

    def find(description):
        name, _, kind = description.partition("/")
        return next(match.entry for match in gazetteer.lookup(name) if kind in ("", match.entry.kind))

    return find
