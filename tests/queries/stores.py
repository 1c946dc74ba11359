"""A small store with something of every kind in it, for the tests of queries, the endpoint and push."""

import pytest

from spatialkg import SpatialGraph
from spatialkg.extract.annotation import EntityKind
from tests.kg.notation import Note, add, day

AWKWARD = '=HYPERLINK("x")\t\\u0041 <b> } # $place \u00e9\U0001f30d'


def notes():
    return [
        Note("clinic", date="2021-05-04", url="https://example.org/clinic")
        .link("clinic", "IN", "Kisumu")
        .link("ward", "IN", "clinic")
        .link("market", "DC", "clinic")
        .rlink("depot", "Kisumu", direction="E", distance_m=8047.0)
        .at("Amina Otieno", "reached", "Kisumu", "N?Y", day("2021-05-03"))
        .at("Amina Otieno", "visited", "Kampala", "?Y?", day("2021-06-10"), speaker="Okello"),
        Note("floods", date="2021-05-12")
        .mention("Mombasa", "Uganda")
        .at("villagers", "left", "Mombasa", "Y?N", kind=EntityKind.GROUP),
        Note("wrong").link("Marseille", "IN", "Italy"),
        Note(AWKWARD).link(AWKWARD, "IN", "Mombasa"),
    ]


@pytest.fixture(scope="session")
def sample_store(tmp_path_factory):
    """The store's folder. Tests must not change it."""
    path = tmp_path_factory.mktemp("queries") / "sample.kg"
    add(SpatialGraph(path), *notes()).close()
    return path


@pytest.fixture(scope="session")
def sample(sample_store):
    """A snapshot of the store."""
    with SpatialGraph(sample_store) as graph:
        yield graph.snapshot
