import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import NamedNode

from spatialkg.gazetteer.keys import gazref_of_iri, gazref_of_number, iri_of, number_of


@pytest.mark.parametrize("gazref", ["geonames:2988507", "wikidata:Q3392", "census:3904918000"])
def test_a_numbered_key_survives_being_stored(gazref):
    assert gazref_of_number(number_of(gazref)) == gazref


@given(st.sampled_from(["geonames", "wikidata", "my-sites"]), st.text(min_size=1))
def test_any_id_makes_a_valid_iri_that_leads_back(source, local):
    gazref = f"{source}:{local}"
    assert gazref_of_iri(NamedNode(iri_of(gazref)).value) == gazref
    assert -(2**63) <= number_of(gazref) < 2**63


def test_geonames_iris_are_read_as_people_write_them():
    assert gazref_of_iri("http://sws.geonames.org/192950") == "geonames:192950"
    assert gazref_of_iri("https://example.org/192950") is None
