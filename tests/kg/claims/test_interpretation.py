from dataclasses import replace

import pytest

from spatialkg import SpatialGraph
from spatialkg.extract.annotation import Annotation, Document, Frame, Link, LinkType, Place, Span
from spatialkg.kg.claims.claimset import Assertion, ClaimSet, Region
from spatialkg.reason import rcc
from tests.kg.notation import Note, add, iri, quads, rows, table, values, within


def graph_of(*items):
    return add(SpatialGraph(), *items)


def named(text, *names, links=()):
    places, end = [], 0
    for name in names:
        start = text.index(name, end)
        end = start + len(name)
        places.append(Place(Span.of(text, start, end)))
    links = tuple(Link(source, target, LinkType.IN) for source, target in links)
    return Annotation(Document("note", text), places=tuple(places), links=links)


def test_a_claim_has_its_document_offsets_quote_and_confidence():
    note = (
        Note("a", date="2021-05-03", url="https://example.org/a b")
        .mention("Kenya")
        .link("clinic", "IN", "Kisumu")
    )
    found = rows(
        graph_of(note),
        """SELECT ?id ?week ?url ?start ?end ?quote ?confidence {
             GRAPH ?d { ?c a skg:Claim; skg:document ?d; skg:start ?start; skg:end ?end; skg:quote ?quote;
                        skg:confidence ?confidence.
                        ?d dcterms:identifier ?id; skg:week ?week; skg:url ?url } }""",
    )
    assert found == [("a", "2021-W18", "https://example.org/a b", "7", "27", "clinic is IN Kisumu.", "0.9")]


@pytest.mark.parametrize(
    ("date", "datatype"),
    [("2021", "gYear"), ("2021-05", "gYearMonth"), ("2021-05-03", "date"), ("2021-05-03T10:30", "dateTime")],
)
def test_a_date_is_as_precise_as_it_was_given(date, datatype):
    assert values(graph_of(Note(date=date)), "SELECT (DATATYPE(?t) AS ?type) { ?d dcterms:date ?t }") == [
        datatype
    ]


def test_containment_is_stored_both_ways_and_up_to_the_continent_without_duplicates():
    graph = graph_of(Note("a").link("clinic", "IN", "Kisumu"), Note("b").link("Kisumu", "IN", "Kenya"))
    assert within(graph, "clinic") == ["Africa", "Kenya", "Kisumu", "Kisumu County"]
    query = (
        "SELECT ?k { ?k rdfs:label 'Kenya'; geo:sfContains ?x. ?x rdfs:label 'clinic'; skg:properPartOf ?k }"
    )
    assert values(graph, query) == [iri("Kenya")]


def test_an_inference_leads_to_its_sentences_and_is_told_apart():
    graph = graph_of(
        Note().link("ward", "IN", "clinic").link("clinic", "IN", "Kisumu").link("farm", "IN", "Kenya")
    )
    fact = "?f skg:subject/rdfs:label 'ward'; skg:object/rdfs:label 'Kenya'; skg:origin skg:inferred"
    quotes = values(graph, f"SELECT ?q {{ {fact}; prov:wasDerivedFrom+/skg:quote ?q }}")
    assert quotes == ["clinic is IN Kisumu.", "ward is IN clinic."]
    origins = values(graph, f"SELECT ?o {{ {fact}; prov:wasDerivedFrom/skg:origin ?o }}")
    assert origins == ["accepted", "accepted", "gazetteer"]
    graphs = rows(
        graph, "SELECT ?l ?g { GRAPH ?g { ?x geo:sfWithin ?k } ?k rdfs:label 'Kenya'. ?x rdfs:label ?l }"
    )
    origin = {label: name.rpartition("/")[2] for label, name in graphs}
    assert (origin["Kisumu"], origin["farm"], origin["ward"]) == ("gazetteer", "accepted", "inferred")


def test_places_of_different_documents_stay_apart():
    graph = graph_of(Note("a").link("clinic", "IN", "Kisumu"), Note("b").link("clinic", "IN", "Kampala"))
    assert {place.document for place in graph.snapshot.places_named("CLINIC")} == {"a", "b"}
    assert graph.snapshot.conflicts() == []


def test_a_repeated_name_is_one_place_unless_its_qualifiers_differ():
    once = named(
        "Smithville grew. SMITHVILLE, Ohio voted. Smithville won.",
        "Smithville",
        "SMITHVILLE",
        "Ohio",
        "Smithville",
        links=[(1, 2)],
    )
    twice = named(
        "Smithville, Ohio beat Smithville, Iowa.",
        "Smithville",
        "Ohio",
        "Smithville",
        "Iowa",
        links=[(0, 1), (2, 3)],
    )
    assert len(graph_of(once).snapshot.places_named("Smithville")) == 1
    assert len(graph_of(twice).snapshot.places_named("Smithville")) == 2


def test_a_link_between_mentions_of_one_place_says_nothing():
    graph = graph_of(Note().link("Kenya", "IN", "Kenya"))
    assert list(graph.snapshot.claims()) == []


def test_a_compass_modifier_makes_a_region_inside_the_place():
    graph = graph_of(Note().link("camp", "IN", "N:Kenya").mention("N:Kenya"))
    assert within(graph, "camp") == ["Africa", "Kenya", "northern Kenya"]
    assert len(graph.snapshot.places_named("northern Kenya")) == 1


@pytest.mark.parametrize(("mod", "label"), [("NEAR", "near Kenya"), ("BORDER", "border of Kenya")])
def test_near_and_border_imply_no_containment(mod, label):
    assert within(graph_of(Note().link("camp", "IN", f"{mod}:Kenya")), "camp") == [label]


def test_a_river_in_two_countries_only_shares_parts_with_them():
    graph = graph_of(Note().link("river", "IN", "Kenya").link("river", "IN", "Uganda"))
    assert graph.snapshot.conflicts() == []
    assert within(graph, "river") == []
    shared = values(graph, "SELECT ?y { ?x rdfs:label 'river'; skg:sharesPartWith/rdfs:label ?y }")
    assert shared == ["Africa", "Kenya", "Uganda"]


def test_outside_admits_touching():
    graph = graph_of(Note().link("well", "DC", "house"))
    assert values(graph, "SELECT ?p { ?x rdfs:label 'well'; ?p [ rdfs:label 'house' ] }") == ["discreteFrom"]


def test_an_rlink_is_a_claim_and_a_plain_triple():
    note = Note().rlink("farm", "Kisumu", direction="NNE", distance_m=8047.0, frame=Frame.EXTRINSIC)
    graph = graph_of(note.rlink("cellar", "house", direction="BELOW", near=True))
    claim = "?c skg:subject ?x; skg:direction 'NNE'; skg:distanceMetres 8047.0; skg:frame 'EXTRINSIC'"
    assert values(
        graph, f"SELECT ?l {{ {claim}. ?x rdfs:label ?l; skg:northNorthEastOf/rdfs:label 'Kisumu' }}"
    ) == ["farm"]
    assert values(graph, "SELECT ?p { ?x rdfs:label 'cellar'; ?p [ rdfs:label 'house' ] }") == [
        "beneath",
        "near",
    ]


def test_a_mentioned_country_brings_its_neighbours_and_the_name_used():
    graph = graph_of(Note().mention("Kisumu", "Bombay"))
    neighbours = values(graph, "SELECT ?l { ?k rdfs:label 'Kenya'; geo:sfTouches/rdfs:label ?l }")
    assert {"Uganda", "Tanzania", "Somalia", "Ethiopia"} <= set(neighbours)
    assert rows(graph, "SELECT ?l ?a { ?x skos:altLabel ?a; rdfs:label ?l }") == [("Mumbai", "Bombay")]


def test_a_reference_that_the_gazetteer_lacks_is_shared_between_documents():
    def note(id):
        place = Place(Span(0, 4, "Xanu"), geonameid=999_999_999, lat=1.5, lon=-2.0)
        return Annotation(Document(id, "Xanu"), places=(place,))

    found = rows(
        graph_of(note("a"), note("b")), "SELECT ?x ?w { ?x rdfs:label 'Xanu'; geo:hasGeometry/geo:asWKT ?w }"
    )
    assert found == [("https://sws.geonames.org/999999999/", "POINT(-2 1.5)")]


def test_bare_names_of_structured_input_belong_to_their_file():
    def claims(id):
        return ClaimSet(id, id, (Assertion(Region("room"), Region("house"), rcc.NTPP, "row", 2),))

    graph = graph_of(claims("a.csv"), claims("b.csv"), table("c.csv", "x TPP y"), table("d.csv", "y TPP z"))
    assert len(graph.snapshot.places_named("room")) == 2
    assert within(graph, "x") == ["y", "z"]


def test_awkward_text_stays_text():
    id = '../a> <b> "c" .\n\\ \x00 \ud800 é'
    note = Note(id).link('cli"nic\\ <x>\x0c\ud83d', "IN", "Kisumu")
    graph = graph_of(note)
    assert values(graph, "SELECT ?q { ?c skg:quote ?q }") == ['cli"nic\\ <x>   is IN Kisumu.']
    assert graph.snapshot.annotation(graph.documents()[0].iri) == note.annotation


def test_iris_depend_on_the_source_and_id_and_hang_under_the_base():
    note = Note("1", source="a.jsonl").link("clinic", "IN", "Kisumu").annotation
    namesake = replace(note, document=replace(note.document, source="b.jsonl"))
    graph = add(SpatialGraph(base="https://example.org/news"), note, namesake, note)
    assert len(graph.documents()) == 2
    assert all(
        name.value.startswith("https://example.org/news/") for name in graph.snapshot.rdf.named_graphs()
    )
    assert not any("spatialkg/data" in quad for quad in quads(graph))


@pytest.mark.parametrize(
    ("name", "first", "second"),
    [("Sahara", "Algeria", "Mali"), ("Mount Everest", "Nepal", "China"), ("Russia", "Europe", "Asia")],
)
def test_what_straddles_two_places_is_in_both_without_conflict(name, first, second):
    graph = graph_of(Note().link(name, "IN", first).link(name, "IN", second))
    assert graph.snapshot.conflicts() == []
    assert {first, second}.isdisjoint(within(graph, name))
