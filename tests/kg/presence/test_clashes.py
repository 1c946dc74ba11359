import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spatialkg import SpatialGraph
from spatialkg.extract.annotation import EntityKind
from spatialkg.extract.time.periods import read_period
from spatialkg.kg.claims import LocationClaim
from spatialkg.kg.claims.claimset import ClaimSet, Identity, Referent
from spatialkg.kg.presence.clashes import possible_conflicts
from tests.kg.notation import Note, add, day, minute, values

NOON, MONDAY = minute("2021-05-03T12:00"), day("2021-05-03")
INSIDE = {
    "Kenya": {"Kenya"},
    "Kisumu": {"Kisumu", "Kenya"},
    "Mombasa": {"Mombasa", "Kenya"},
    "Uganda": {"Uganda"},
}


def conflicts(*items, possible=False):
    snapshot = add(SpatialGraph(), *items).snapshot
    return snapshot.conflicts() + (possible_conflicts(snapshot) if possible else [])


def test_an_individual_is_not_in_two_discrete_places_at_one_instant():
    note = (
        Note()
        .at("Amina", "be", "Kisumu", "?Y?", NOON)
        .at("Amina", "speak", "Paris", "?Y?", NOON, confidence=0.6)
    )
    graph = add(SpatialGraph(), note)
    (conflict,) = graph.snapshot.conflicts()
    assert [claim.document for claim in conflict.claims] == ["note", "note", "gazetteer"]
    assert conflict.disputed == {conflict.claims[1].iri}
    places = values(graph, "SELECT ?l { ?f skg:place/rdfs:label ?l }")
    assert "Kenya" in places
    assert "Paris" not in places


def test_events_said_to_be_simultaneous_are_one_instant():
    (conflict,) = conflicts(
        Note().at("Amina", "be", "Kenya", "?Y?").at("Amina", "be", "Peru", "?Y?").order(0, "=", 1)
    )
    assert len(conflict.disputed) == 2


@pytest.mark.parametrize(
    "note",
    [
        Note().at("Amina", "be", "Kisumu", "?Y?", MONDAY).at("Amina", "be", "Nairobi", "?Y?", MONDAY),
        Note().at("Amina", "be", "Kisumu", "?Y?", NOON).at("Amina", "be", "Kenya", "?Y?", NOON),
        Note().at("Amina", "be", "Kisumu", "?Y?", NOON).at("Amina", "be", "Paris", "?y?", NOON),
        Note().at("Amina", "be", "Kisumu", "?Y?", NOON).at("Omar", "be", "Paris", "?Y?", NOON),
        Note().at("Amina", "go", "Kenya", "NNY", MONDAY).at("Amina", "eat", "Kisumu", "?Y?", MONDAY),
        Note().at("Amina", "reach", "Kenya", "NNY", NOON).at("Amina", "eat", "Kisumu", "?Y?", NOON),
        Note().at("Amina", "be", "Kisumu", "?N?", MONDAY).at("Amina", "be", "Kenya", "?Y?", MONDAY),
        Note()
        .at("troops", "be", "Kenya", "?Y?", NOON, EntityKind.GROUP)
        .at("troops", "be", "Peru", "?Y?", NOON),
    ],
    ids=[
        "one day",
        "nested",
        "probable",
        "two people",
        "a journey",
        "an arrival",
        "elsewhere in it",
        "a group",
    ],
)
def test_compatible_whereabouts_do_not_clash(note):
    assert conflicts(note) == []


def test_being_somewhere_clashes_with_not_being_in_its_container_all_that_day():
    (conflict,) = conflicts(
        Note().at("Amina", "be", "Kenya", "?N?", MONDAY).at("Amina", "eat", "Kisumu", "?Y?", NOON)
    )
    assert sum(isinstance(claim, LocationClaim) for claim in conflict.claims) == 2


@pytest.fixture
def namesakes():
    return Note("a").at("Amina", "be", "Kenya", "?Y?", NOON), Note("b").at("Amina", "be", "Peru", "?Y?", NOON)


def test_namesakes_clash_only_possibly(namesakes):
    assert conflicts(*namesakes) == []
    (conflict,) = conflicts(*namesakes, possible=True)
    assert (conflict.possible, conflict.disputed) == (True, frozenset())


def test_a_declared_identity_makes_the_clash_certain_until_it_is_removed(namesakes):
    graph = add(SpatialGraph(), *namesakes)
    declaration = graph.declare_same(
        Referent(name="amina", document="a"), Referent(name="Amina", document="b")
    )
    (conflict,) = graph.snapshot.conflicts() + possible_conflicts(graph.snapshot)
    assert not conflict.possible
    assert values(graph, "SELECT ?f { ?f a skg:LocationFact }") == []
    assert len(values(graph, "SELECT ?a { ?a owl:sameAs ?b }")) == 2
    graph.remove(declaration)
    assert values(graph, "SELECT ?a { ?a owl:sameAs ?b }") == []
    assert len(values(graph, "SELECT ?f { ?f a skg:LocationFact }")) == 4


def test_entities_are_one_through_an_outside_iri_whichever_comes_first(namesakes):
    iris = values(
        add(SpatialGraph(), *namesakes), "SELECT (REPLACE(STR(?e), '#', '%') AS ?i) { ?e a skg:Entity }"
    )
    outside = Referent(iri="http://www.wikidata.org/entity/Q1")
    identities = tuple(Identity(Referent(iri=each.replace("%", "#")), outside) for each in iris)
    graph = add(SpatialGraph(), ClaimSet("same.ttl", "same.ttl", identities=identities))
    assert len(add(graph, *namesakes).snapshot.conflicts()) == 1


@pytest.mark.parametrize(
    ("first", "second", "clash"),
    [
        ("Tokyo", "Honolulu", False),
        ("Badajoz", "Elvas", False),
        ("Oslo", "Lima", True),
        ("Kisumu", "Kampala", True),
    ],
)
def test_one_time_on_two_clocks_clashes_unless_the_zones_leave_time_to_travel(first, second, clash):
    note = Note().at("Amina", "be", first, "?Y?", NOON).at("Amina", "be", second, "?Y?", NOON)
    assert bool(conflicts(note)) == clash


@pytest.mark.parametrize("relations", ["=", "d di o oi s si f fi ="])
@pytest.mark.parametrize("since", [1830, 1831])
def test_while_between_years_is_no_instant(relations, since):
    year, stay = read_period("1830"), read_period(f"from {since} to 1839")
    note = Note().at("Karl", "settle", "Gmunden", "nYY", year).at("Karl", "live", "Linz", "nYn", stay)
    assert conflicts(note.order(0, relations, 1)) == []


def test_many_towns_at_one_instant_are_one_conflict_that_names_the_time():
    note = Note()
    for town in ["Kisumu", "Mombasa", "Kampala", "Kigali", "Dodoma"] * 8:
        note.at("Amina", "be", town, "?Y?", NOON)
    graph = add(SpatialGraph(), note)
    (conflict,) = graph.snapshot.conflicts()
    assert len(conflict.disputed) == 40
    assert "2021-05-03 12:00" in str(graph.conflicts()[0])
    assert values(graph, "SELECT ?p { ?x skg:wasIn|skg:tookPlaceIn ?p }") == []


@settings(max_examples=20, derandomize=True, deadline=None)
@given(
    st.lists(
        st.tuples(st.sampled_from(list(INSIDE)), st.booleans(), st.sampled_from([0.5, 0.7, 0.9])), max_size=6
    )
)
def test_a_claim_is_set_aside_just_if_one_as_strong_contradicts_it(claims):
    def clash(one, other):
        (there, present, _), (place, also, _) = sorted((one, other), key=lambda claim: not claim[1])
        return present and (
            place not in INSIDE[there] and there not in INSIDE[place] if also else place in INSIDE[there]
        )

    note = Note().mention("Kenya")
    for place, present, confidence in claims:
        note.at("Amina", "be", place, "?Y?" if present else "?N?", NOON, confidence=confidence)
    lost = {
        index
        for index, one in enumerate(claims)
        if any(clash(one, other) and other[2] >= one[2] for other in claims)
    }
    assert {int(iri.rpartition("-")[2]) for each in conflicts(note) for iri in each.disputed} == lost
