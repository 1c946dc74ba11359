"""A name has one reading, whether it is in a text, a table, a typed claim, a parameter or a search box."""

import random
from collections import Counter
from dataclasses import replace

import pytest

from spatialkg import SpatialGraph
from spatialkg.check import Outcome, verify
from spatialkg.extract.annotation import Place
from spatialkg.extract.readers import walk
from spatialkg.gazetteer import Gazetteer, Kind
from spatialkg.gazetteer.agreement import places_meant
from spatialkg.kg.claims import RelationClaim
from spatialkg.kg.structured import read_claims
from spatialkg.server import catalogue

GAZETTEER = Gazetteer()
COUNTRIES = """France Germany Spain Portugal Italy Poland Kenya Tanzania Nigeria Egypt India China Japan
    Brazil Peru Chile Mexico Canada Australia Turkey Iran Thailand Sweden Ukraine"""
STATES = "Ohio Texas California Oregon Nevada Maine Alabama Iowa Kansas Georgia Ontario Alberta Queensland"
MUCH_USED = """Springfield Salem Clinton Madison Franklin Portland Paris London Athens Rome Berlin Toledo
    Dublin Lebanon Cuba Jordan Santiago Cordoba Valencia Victoria Perth Hamilton Kingston Newport Cambridge
    Oxford Bristol Manchester Richmond Windsor Hyderabad Tripoli Alexandria Memphis Troy Navarre Toronto"""


def generated_claims():
    """(name, container): towns, divisions and much-used names, at home, over the border or anywhere."""
    chance = random.Random(7)
    countries = [
        GAZETTEER.namesakes(name).of_kind([Kind.COUNTRY]).ranked[0].entry for name in COUNTRIES.split()
    ]
    states = [GAZETTEER.namesakes(name).of_kind([Kind.STATE]).ranked[0].entry for name in STATES.split()]
    claims = {}
    for home in countries + states:
        divisions = GAZETTEER.states(home)
        divisions = chance.sample(divisions, min(len(divisions), 5)) or [home]
        parts = [part for each in divisions for part in (each, *GAZETTEER.capitals(each)) if part != home]
        for part in (*parts, *GAZETTEER.capitals(home)):
            around = GAZETTEER.neighbours(home).entries or countries
            claims[part.name] = chance.choice([home, chance.choice(around), chance.choice(countries)]).name
    claims = dict(chance.sample(sorted(claims.items()), min(len(claims), 160)))
    for name in MUCH_USED.split():
        claims[name] = chance.choice(countries + states * 3).name
        for town in chance.sample(GAZETTEER.namesakes(name).ranked, 4):
            county, state, *_ = (*GAZETTEER.ancestors(town.entry), None, None)
            if state and state.kind is Kind.STATE:
                claims[county.name] = chance.choice([state, *GAZETTEER.neighbours(state).entries[:2]]).name
    claims |= {"Mexico": "United States", "Navarre": "Portugal", "Campbell County": "Alabama"}
    return [pair for pair in claims.items() if all(part.replace(" ", "").isalpha() for part in pair)]


def is_tagged_as(annotation, pair):
    """Whether the model found the two names and their link, so that only their reading is in question."""
    names = tuple(place.span.text for place in annotation.places if place.form == "NAM")
    return names == pair and [(link.source, link.type) for link in annotation.links] == [(0, "IN")]


def answers(graph, claims):
    """For each claim that is stored whole: whether it is disputed, and the places that it is about."""
    disputed = {claim.iri for conflict in graph.snapshot.conflicts() for claim in conflict.claims}
    found = {}
    for claim in graph.snapshot.claims(kind=RelationClaim):
        found[int(claim.document.partition(".")[0].rpartition("/")[2])] = (
            claim.iri in disputed,
            claim.subject.iri if claim.subject.gazref else None,
        )
    return {claims[number]: answer for number, answer in found.items()}


@pytest.fixture(scope="module")
def readings(tagger, tmp_path_factory):
    claims, folder = generated_claims(), tmp_path_factory.mktemp("tables")
    texts, tables = SpatialGraph(), SpatialGraph()
    sentences = [f"{inner} is in {outer}." for inner, outer in claims]
    annotations = [tagger.tag(text, id=str(number)) for number, text in enumerate(sentences)]
    texts.add(*(each for each, pair in zip(annotations, claims, strict=True) if is_tagged_as(each, pair)))
    for number, (inner, outer) in enumerate(claims):
        (folder / f"{number}.csv").write_text(
            f"subject,relation,object\n{inner},IN,{outer}\n", encoding="utf-8"
        )
    tables.add(*(read_claims(source, GAZETTEER) for source in walk([str(folder)])))
    verdicts = {pair: verify(text, gazetteer=GAZETTEER) for pair, text in zip(claims, sentences, strict=True)}
    return verdicts, {"text": answers(texts, claims), "table": answers(tables, claims)}


def test_the_claims_are_many_and_of_every_verdict(readings):
    verdicts, routes = readings
    counts = Counter(found.verdict for found in verdicts.values())
    assert len(verdicts) >= 200
    assert min(counts[outcome] for outcome in Outcome) >= 5
    assert all(len(route) > 0.85 * len(verdicts) for route in routes.values())


@pytest.mark.parametrize("route", ["text", "table"])
def test_a_store_disputes_just_what_verify_refutes(readings, route):
    verdicts, routes = readings
    refuted = {pair for pair in routes[route] if verdicts[pair].verdict is Outcome.REFUTED}
    assert {pair for pair, (disputed, _) in routes[route].items() if disputed} == refuted


@pytest.mark.parametrize("route", ["text", "table"])
def test_a_supported_claim_is_about_one_place_by_every_route(readings, route):
    verdicts, routes = readings
    for pair, (_, iri) in routes[route].items():
        if verdicts[pair].verdict is Outcome.SUPPORTED:
            typed = GAZETTEER.entry_of_iri(verdicts[pair].readings[0].iri)
            assert iri and GAZETTEER.entry_of_iri(iri).country == typed.country, pair


@pytest.fixture(scope="module")
def graph(tagger):
    graph = SpatialGraph()
    texts = ["The mill is in Paris, Texas.", "The shop is in Paris, France.", "The dock is in Mumbai."]
    graph.add(*(tagger.tag(text, id=text) for text in texts))
    return graph


@pytest.mark.parametrize(
    ("name", "label", "site"),
    [("USA", "United States", "mill"), ("Paris, Texas", "Paris", "mill"), ("Bombay", "Mumbai", "dock")],
)
def test_parameters_and_searches_take_any_name_of_a_place(graph, name, label, site):
    inside = {row["name"] for row in graph.query(name="inside", parameters={"place": name})}
    assert inside & {"mill", "shop", "dock"} == {site}
    assert catalogue.places(graph.snapshot, name, 0)["items"][0]["name"] == label


def test_a_search_for_an_alias_finds_the_documents_that_use_the_name(graph):
    assert catalogue.documents(graph.snapshot, "Bombay", 0)["total"] == 1


def test_a_corrected_name_keeps_its_reading_in_a_typed_claim(tagger):
    graph, tagged = SpatialGraph(), tagger.tag("The bakery is in London.", id="note")
    graph.add(tagged)
    (ontario,) = places_meant(GAZETTEER, "London, Ontario")[:1]
    bakery, london = tagged.places
    graph.correct(replace(tagged, places=(bakery, Place(london.span, gazref=ontario.gazref))))
    found = graph.verify("The bakery is in London.")
    assert (found.verdict, found.readings[-1].iri) == (Outcome.SUPPORTED, ontario.iri)
    assert graph.verify("The bakery is in England.").verdict is Outcome.REFUTED
    assert graph.verify("London is in England.").verdict is Outcome.SUPPORTED
