import pytest

from spatialkg.extract.readers import ReadOptions, walk
from spatialkg.gazetteer import Gazetteer
from spatialkg.kg.structured import read_claims
from spatialkg.reason.calculus import RCC8


@pytest.fixture
def read(tmp_path, monkeypatch):
    """Saves a file and reads its claims."""
    monkeypatch.chdir(tmp_path)
    gazetteer = Gazetteer()

    def read(name, content=None, **options):
        if content is not None:
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        (source,) = walk([name])
        return read_claims(source, gazetteer, ReadOptions(**options))

    return read


@pytest.fixture
def triples():
    """Lists a claim set's stated, or measured, assertions by their labels."""

    def triples(claims, measured=False):
        found = (each for each in claims.assertions if each.measured == measured)
        return [
            (each.subject.label, " ".join(sorted(RCC8.names(each.relations))), each.object.label)
            for each in found
        ]

    return triples
