"""Claims about a store's own places."""

import json

import pytest
from shapely import box
from shapely.geometry import mapping

from spatialkg import SpatialGraph
from spatialkg.check.knowledge import Knowledge


@pytest.fixture(scope="module")
def notes(note):
    graph = SpatialGraph()
    graph.add(
        note("a", ("The [ward] is in the [clinic].", "IN"), ("The [clinic] is in [Kisumu].", "IN")),
        note(
            "b", ("The [mill] is 5 km north of the [ford].", "N"), ("The [ford] is north of the [farm].", "N")
        ),
        note("c", ("The [depot] is in [Lyon].", "IN"), ("The [mill] is 9 km from the [barn].", None)),
        note("d", ("The [depot] is in [Lima].", "IN")),
    )
    return graph


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("The clinic is in Kenya.", "supported"),
        ("The ward is in Uganda.", "refuted"),
        ("The clinic is not in Peru.", "supported"),
        ("Africa contains the ward.", "supported"),
        ("The clinic in Kisumu is in Africa.", "supported"),
        ("The clinic is west of Nairobi.", "supported"),
        ("The ward is 20 km from Mombasa.", "refuted"),
        ("The clinic is north of Kisumu.", "unknown"),
        ("The farm is in Kenya.", "unknown"),
        ("The ford is about 5 km south of the mill.", "supported"),
        ("The mill is 50 km from the ford.", "refuted"),
        ("The mill is north of the farm.", "supported"),
        ("The farm is north of the mill.", "refuted"),
        ("The mill is east of the farm.", "unknown"),
        ("The depot is in Peru.", "supported"),
        ("The depot is in Japan.", "refuted"),
        ("The depot is north of Cairo.", "unknown"),
        ("The warehouse is in Kenya.", "unknown"),
    ],
)
def test_a_stores_places_are_judged_by_its_claims(notes, claim, verdict):
    assert notes.verify(claim).verdict == verdict


def test_the_evidence_quotes_each_sentence_and_gives_the_compositions(notes):
    evidence = notes.verify("The ward is in Uganda.").evidence
    assert {(each.document, each.quote) for each in evidence if each.source == "text"} == {
        ("a", "The ward is in the clinic."),
        ("a", "The clinic is in Kisumu."),
    }
    steps = [each.text for each in evidence if each.source == "inference"]
    assert steps[0] == "ward is inside clinic, and clinic is inside Kisumu, so ward is inside Kisumu"
    assert steps[-1].endswith("Uganda")


def test_a_disputed_claim_supports_nothing(graph, note):
    graph.add(note("a", ("The [clinic] is in [Kenya].", "IN"), ("The [clinic] is in [Peru].", "IN")))
    for claim in ("The clinic is in Kenya.", "The clinic is east of Ghana."):
        assert graph.verify(claim).verdict == "unknown"


def test_places_from_structured_files_are_judged_too(graph, tmp_path):
    (tmp_path / "zones.csv").write_text("subject,relation,object\nPlot 7,NTPP,Zone A\nZone A,IN,Kenya\n")
    for name, bounds in {
        "Zone A": (36, 0, 36.1, 0.1),
        "Zone B": (36.1, 0, 36.2, 0.1),
        "Zone C": (36, 2, 36.1, 2.1),
    }.items():
        feature = {"type": "Feature", "properties": {"name": name}, "geometry": mapping(box(*bounds))}
        (tmp_path / f"{name}.geojson").write_text(json.dumps(feature))
    graph.build([tmp_path])
    verdicts = {
        "Plot 7 is in Africa": "supported",
        "Plot 7 is in Uganda": "refuted",
        "Zone A borders Zone B": "supported",
        "Zone A borders Zone C": "refuted",
        "Zone C is about 220 km north of Zone A": "supported",
    }
    assert {claim: graph.verify(claim).verdict for claim in verdicts} == verdicts


def test_a_footprint_found_from_the_ledger_is_the_first_position(notes):
    snapshot = notes.snapshot
    knowledge = Knowledge(snapshot.gazetteer, snapshot)
    places = [knowledge.candidate(snapshot.place(iri)) for iri in snapshot.places()]
    firsts = [next((each.footprint for each in knowledge.positions(place)), None) for place in places]
    assert list(map(knowledge.footprint, places)) == firsts
    assert {place.label for place, first in zip(places, firsts, strict=True) if first} >= {"ward", "depot"}
