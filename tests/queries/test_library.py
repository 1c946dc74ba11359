from datetime import datetime
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rdflib import Graph
from rdflib.plugins.sparql.parser import parseQuery

from spatialkg import SpatialGraph
from spatialkg.errors import InputError
from spatialkg.extract.annotation import Granularity, Period, Stance
from spatialkg.queries.entailment.demand import entailed_terms
from spatialkg.queries.evaluate import evaluate
from spatialkg.queries.library import library, named_query
from spatialkg.queries.sparql.parser import parse_query
from tests.kg.notation import Note, add, day
from tests.queries.stores import AWKWARD, NAMED


def ask(snapshot, name, *columns, **values):
    rows = evaluate(snapshot, named_query(name).bind(values))
    return [tuple(str(row[column]).rpartition("#")[2] for column in columns) for row in rows]


def test_inside_and_containing_follow_the_closure(sample):
    assert {("ward",), ("Kisumu",)} <= set(ask(sample, "inside", "name", place="Kenya"))
    assert {("clinic",), ("Africa",)} <= set(ask(sample, "containing", "name", place="ward"))
    assert ("Marseille",) not in ask(sample, "inside", "name", place="Italy")


def test_neighbours_and_relative_places(sample):
    assert ("Uganda",) in ask(sample, "borders", "name", place="Kenya")
    assert ask(sample, "around", "name", "direction", place="Kisumu") == [("depot", "E")]
    assert {("market",), ("Italy",)} <= set(ask(sample, "apart", "name", place="ward"))
    assert ask(sample, "relation", "relation", first="Kenya", second="Uganda") == [("EC",)]


def test_whereabouts_can_be_narrowed_to_a_year_a_month_or_a_day(sample):
    assert ask(sample, "who-was-in", "name", "anchor", place="Kenya") == [
        ("Amina Otieno", "after"),
        ("villagers", "before"),
    ]
    for at, verbs in ("2021", 2), ("2021-6", 1), ("2021-05-03", 1), ("2021-05-04", 0), ("2020-12", 0):
        assert len(ask(sample, "who-was-in", "verb", place="Africa", at=at)) == verbs
    assert ("Uganda", "Okello") in ask(
        sample, "where-was", "name", "speaker", entity="amina otieno", at="2021-06"
    )


def test_was_in_gives_entailed_denials_too(sample):
    found = ask(sample, "was-in", "verb", "certainty", entity="Amina Otieno", place="Uganda")
    assert found == [("reached", "certNO"), ("visited", "probYES")]


@pytest.mark.parametrize("name", ["Otieno", "amina", "Dr. Otieno", "A. Otieno", "Peter Otieno", "tieno"])
def test_where_was_finds_whom_where_finds(name):
    graph = add(SpatialGraph(), Note().at("Amina W. Otieno", "saw", "hall", "?Y?"))
    found = bool(ask(graph.snapshot, "where-was", "name", entity=name))
    assert found == bool(graph.where(name)) == (name not in ("Peter Otieno", "tieno"))


def test_an_open_period_may_hold_any_date_on_its_open_side_and_a_plan_is_no_presence():
    note = Note().at("Ann", "live", "hall", "?Y?", Period(datetime(1990, 1, 1), None, Granularity.YEAR))
    note.at("Ann", "go", "barn", "??y", day("2021-05-03"), stance=Stance.PLANNED)
    snapshot = add(SpatialGraph(), note).snapshot
    assert ask(snapshot, "where-was", "name", entity="Ann", at="2021") == [("hall",)]
    assert ask(snapshot, "where-was", "name", entity="Ann", at="1989") == []


def test_where_was_follows_declared_identities():
    graph = add(
        SpatialGraph(), Note("a").at("Ann", "saw", "hall", "?Y?"), Note("b").at("Lee", "saw", "barn", "?Y?")
    )
    graph.declare_same("Ann", "Lee")
    assert ask(graph.snapshot, "where-was", "name", entity="Lee") == [("hall",), ("barn",)]


def test_why_gives_the_sentences_and_the_gazetteers_facts(sample):
    assert ask(sample, "why", "about", "of", "quote", subject="ward", place="Kenya") == [
        ("Kisumu", "Kenya", "None"),
        ("clinic", "Kisumu", "clinic is IN Kisumu."),
        ("ward", "clinic", "ward is IN clinic."),
    ]


def test_why_gives_every_link_of_a_long_chain():
    rooms, note = [f"room{letter}" for letter in "abcdefghijklm"], Note()
    for inner, outer in pairwise(rooms):
        note.link(inner, "IN", outer)
    found = ask(add(SpatialGraph(), note).snapshot, "why", "about", "of", subject=rooms[0], place=rooms[-1])
    assert found == list(pairwise(rooms))


def test_documents_are_rolled_up_by_week(sample):
    assert ask(sample, "documents", "document", place="Uganda") == [("clinic",), ("floods",)]
    assert ask(sample, "documents-per-week", "week", "documents", place="Africa") == [
        ("None", "1"),
        ("2021-W18", "1"),
        ("2021-W19", "1"),
    ]
    second = ask(sample, "documents-per-week", "name", level="admin2")
    assert second and ask(sample, "documents-per-week", "name", level="district") == second
    assert set(ask(sample, "documents-per-week", "name", level="continent")) == {("Africa",), ("Europe",)}


def test_a_disputed_claim_is_shown_with_what_contradicts_it(sample):
    assert ("Marseille is IN Italy.", "Marseille", "DC EC") in ask(
        sample, "disputed", "quote", "about", "relation"
    )


def test_every_query_is_tried_is_standard_sparql_and_says_if_it_needs_the_reasoner(sample):
    assert {name for name, _ in NAMED} == library().keys()
    for name, values in NAMED:
        text = named_query(name).bind(values)
        needs = "skg:relation(" in text or bool(entailed_terms(parse_query(text, sample.prefixes)))
        assert needs == ("needs the reasoner" in named_query(name).summary)
        assert needs or evaluate(sample, text) == evaluate(sample, text, entailment="none") != []
        assert parseQuery(named_query(name).text)


@pytest.mark.parametrize("name", ["inside", "who-was-in", "why"])
def test_rdflibs_engine_finds_as_many_rows(sample, name):
    graph = Graph().parse(data="".join(f"{quad.triple} .\n" for quad in sample.rdf), format="nt")
    text = named_query(name).bind(dict(NAMED)[name])
    assert len(graph.query(text, initNs=sample.prefixes)) == len(evaluate(sample, text))


def test_a_name_full_of_syntax_is_found(sample):
    assert ("Mombasa",) in ask(sample, "containing", "name", place=AWKWARD)


@given(st.text(st.sampled_from("\"\\{}#\n\r'$?.x u0>") | st.characters(codec="utf-8"), min_size=1))
def test_a_value_never_changes_the_shape_of_a_query(sample, value):
    def shape(level):
        text = named_query("documents-per-week").bind({"level": f"qxq{level}", "place": f"qxq{level}"})
        return [type(element) for element in parse_query(text, sample.prefixes).body.where.elements]

    assert shape(value) == shape("")
    assert ask(sample, "inside", "name", place=f'ward" }} {value}') == []


@pytest.mark.parametrize(
    ("name", "values", "message"),
    [
        ("nearby", {}, "there are: apart, "),
        ("inside", {"place": " "}, "needs the parameter 'place'"),
        ("inside", {"plaice": "Kenya"}, "no parameter 'plaice'"),
        ("inside", {"place": "<urn:a> } SERVICE <urn:b>"}, "not a valid IRI"),
        ("inside", {"place": "\udcff"}, "not valid Unicode"),
        ("where-was", {"entity": "A", "at": "03/05/2021"}, "write it as 2021"),
        ("where-was", {"entity": "A", "at": "2021-02-30"}, "not a date"),
    ],
)
def test_a_bad_call_is_explained(name, values, message):
    with pytest.raises(InputError, match=message):
        named_query(name).bind(values)
