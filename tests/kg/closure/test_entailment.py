import pytest

from spatialkg import SpatialGraph
from spatialkg.reason import rcc
from tests.kg.notation import Note, add, iri


@pytest.fixture(scope="module")
def snapshot():
    note = Note().link("clinic", "IN", "Kisumu").link("ward", "IN", "clinic").mention("Texas", "farm")
    return add(SpatialGraph(), note).snapshot


def own(snapshot, label):
    return snapshot.places_named(label)[0].iri


def test_a_place_is_related_to_gazetteer_places_that_the_store_lacks(snapshot):
    assert snapshot.place(iri("Peru")) is None
    assert snapshot.relation(own(snapshot, "ward"), iri("Peru")) == rcc.DC
    assert snapshot.relation(own(snapshot, "ward"), iri("Kenya")) == rcc.PROPER_PART
    assert snapshot.relation(own(snapshot, "farm"), iri("Kenya")) == rcc.ANY


def test_premises_are_the_fewest_claims_and_facts_that_decide(snapshot):
    premises = snapshot.premises(own(snapshot, "clinic"), iri("Peru"), rcc.DC)
    assert sorted(claim.document for claim in premises) == ["gazetteer", "note"]
    assert "clinic is IN Kisumu." in {claim.quote for claim in premises}
    assert snapshot.premises(own(snapshot, "farm"), iri("Peru"), rcc.DC) is None


def test_separated_lists_what_is_discrete_and_nothing_that_holds_the_place(snapshot):
    apart = dict(snapshot.separated(own(snapshot, "ward")))
    assert apart[iri("Texas")] == rcc.DC
    assert iri("Uganda") in apart
    assert apart.keys().isdisjoint({iri("Kenya"), own(snapshot, "clinic"), own(snapshot, "farm")})


def test_claims_about_a_place_are_found_by_it(snapshot):
    assert [claim.quote for claim in snapshot.claims(about=iri("Kisumu"))] == ["clinic is IN Kisumu."]
