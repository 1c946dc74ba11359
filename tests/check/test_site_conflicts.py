import pytest

from spatialkg import SpatialGraph
from spatialkg.extract.annotation import Annotation, Document, Link, LinkType, Place, Span
from spatialkg.gazetteer import Gazetteer

GAZETTEER = Gazetteer()


def placed(id, site, container, *, denied=False):
    text = f"The {site} is {'not ' * denied}in {container}."
    end = len(text) - 1
    places = (
        Place(Span.of(text, 4, 4 + len(site)), type="FAC"),
        Place(Span.of(text, end - len(container), end), gazref=GAZETTEER.lookup(container)[0].entry.gazref),
    )
    links = {"denied_links" if denied else "links": (Link(0, 1, LinkType.IN),)}
    return Annotation(Document(id, text), (Span.of(text, 0, len(text)),), places, **links)


def quotes(report):
    return {claim.quote for claim in report.claims if claim.source == "text"}


@pytest.fixture
def mines(graph):
    graph.add(placed("a", "Blackrock Mine", "Nevada"), placed("b", "Blackrock Mine", "Utah"))
    return graph


def test_a_site_in_discrete_places_is_a_possible_conflict_by_default(mines):
    (report,) = mines.conflicts()
    assert report.possible
    assert quotes(report) == {"The Blackrock Mine is in Nevada.", "The Blackrock Mine is in Utah."}
    assert mines.conflicts(possible=False) == []


@pytest.mark.parametrize(
    ("site", "other"),
    [
        ("Blackrock Mine", "United States"),
        ("City Hall", "Utah"),
        ("mine", "Utah"),
        ("Nevada Gold Depot", "Utah"),
        ("Oak Street", "Utah"),
    ],
)
def test_nested_places_and_names_that_every_town_has_are_no_conflict(graph, site, other):
    graph.add(placed("a", site, "Nevada"), placed("b", site, other))
    assert graph.conflicts() == []


def test_declaring_the_sites_the_same_makes_the_conflict_certain_until_it_is_withdrawn(mines):
    declaration = mines.declare_same("Blackrock Mine", "Blackrock Mine")
    (report,) = mines.conflicts()
    assert not report.possible
    assert len(quotes(report)) == 2
    assert "set aside" in report.explanation[-1]
    mines.remove(declaration)
    assert [report.possible for report in mines.conflicts()] == [True]


def test_an_unknown_verdict_shows_what_was_set_aside(mines):
    mines.declare_same("Blackrock Mine", "Blackrock Mine")
    verdict = mines.verify("The Blackrock Mine is in Nevada")
    assert verdict.verdict == "unknown"
    assert "The Blackrock Mine is in Nevada." in {each.quote for each in verdict.evidence if each.disputed}


def test_two_documents_do_not_add_up_to_a_site_in_both_places(mines):
    assert mines.verify("The Blackrock Mine is in Nevada and in Utah").verdict != "supported"
    assert mines.verify("The Blackrock Mine is in Nevada and Utah").verdict != "supported"


def test_a_declaration_follows_documents_as_they_come_change_and_go():
    def triples(graph):
        return set(graph.to_rdflib())

    first, second = placed("a", "Old Pit", "Reno"), placed("b", "Blackrock Mine", "United States")
    stepwise, at_once = SpatialGraph(), SpatialGraph()
    stepwise.declare_same("Old Pit", "Blackrock Mine")
    for document in (placed("a", "Old Pit", "Utah"), placed("c", "Old Pit", "Peru"), second, first):
        stepwise.add(document)
    stepwise.remove("c")
    at_once.add(first, second)
    at_once.declare_same("Old Pit", "Blackrock Mine")
    assert triples(stepwise) == triples(at_once)
    assert stepwise.query("ASK { ?x rdfs:label 'Blackrock Mine'; geo:sfWithin/rdfs:label 'Nevada' }")


def test_a_denial_is_a_claim_and_never_a_containment(graph):
    graph.add(placed("a", "clinic", "Uganda", denied=True))
    assert graph.query("ASK { ?claim skg:deniedLinkType 'IN'; skg:rcc8 'DC EC PO TPPI NTPPI' }")
    assert not graph.query("ASK { ?x rdfs:label 'clinic'; geo:sfWithin ?y }")
    assert not graph.query("ASK { ?claim skg:linkType 'IN' }")
    assert graph.verify("The clinic is in Kampala").verdict == "refuted"


@pytest.mark.parametrize(("other", "conflicts"), [("Utah", 0), ("Ohio", 1)])
def test_a_park_may_lie_in_two_states_that_border(other, conflicts):
    sentences = [f"The Elk Ridge Park is in {state}." for state in ("Nevada", other)]
    assert len(SpatialGraph().check(*sentences)) == conflicts
    assert len(SpatialGraph().check(" ".join(sentences))) == conflicts
