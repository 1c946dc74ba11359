import csv
import io
import json
from datetime import date

import pytest
from pyoxigraph import QueryResultsFormat, parse_query_results
from rdflib import Graph

from spatialkg.errors import InputError, LimitError
from spatialkg.files.limits import Limit
from spatialkg.queries import formats
from spatialkg.queries.evaluate import evaluate
from spatialkg.queries.results import IRI
from tests.queries.stores import AWKWARD

LABEL = "SELECT ?name { ?x geo:sfWithin/rdfs:label 'Mombasa' ; rdfs:label ?name }"


def test_a_row_holds_python_values_by_position_and_by_name(sample):
    query = """SELECT ?x ?count ?day ?bad ?none {
        VALUES (?x ?count ?day ?bad) { (skg:a 2 '2021-05-03'^^xsd:date 'x'^^xsd:integer) } }"""
    (row,) = evaluate(sample, query)
    assert row == ("https://w3id.org/spatialkg#a", 2, date(2021, 5, 3), "x", None)
    assert isinstance(row.x, IRI) and row.count == row["count"] == row[1] == dict(row)["count"]


def test_ask_is_a_truth_value(sample):
    assert evaluate(sample, "ASK {}") and not evaluate(sample, "ASK { FILTER (false) }")
    assert json.loads(evaluate(sample, "ASK {}").serialize("json"))["boolean"] is True
    assert evaluate(sample, "ASK {}").serialize() == "true\n"


@pytest.mark.parametrize("format", ["json", "xml", "tsv"])
def test_the_exact_formats_keep_every_character(sample, format):
    text = evaluate(sample, LABEL).serialize(format)
    (solution,) = parse_query_results(text, QueryResultsFormat.from_extension(format))
    assert solution["name"].value == AWKWARD


def test_no_cell_of_csv_or_tsv_starts_a_formula(sample):
    answer = evaluate(sample, "SELECT * { VALUES ?v { '=1+1' '@a' '-a' '+1+a' -1.5 'a,\"b\"\\n' } }")
    cells = [cell for (cell,) in csv.reader(io.StringIO(answer.serialize("csv")))]
    assert cells == ["v", "'=1+1", "'@a", "'-a", "'+1+a", "-1.5", 'a,"b"\n']
    assert answer.serialize("tsv").split("\n")[1:6] == [
        r'"\u003D1+1"', r'"\u0040a"', r'"\u002Da"', r'"\u002B1+a"', "-1.5",
    ]  # fmt: skip


def test_a_table_is_aligned_and_cannot_steer_the_terminal(sample):
    answer = evaluate(sample, "SELECT ?a ?b { VALUES (?a ?b) { ('東京' skg:x) ('a\\u001b[2J\\n' UNDEF) } }")
    assert answer.serialize() == "a       b\n------  -----\n東京    skg:x\na [2J\n"


def test_a_table_past_its_limit_is_an_error(sample, monkeypatch):
    monkeypatch.setattr(formats, "TABLE_ROWS", Limit(5, "rows", "a table"))
    assert evaluate(sample, "SELECT * { ?s rdfs:label ?o } LIMIT 5").serialize()
    with pytest.raises(LimitError):
        evaluate(sample, "SELECT * { ?s rdfs:label ?o } LIMIT 6").serialize()


@pytest.mark.parametrize(
    ("ours", "theirs"), [("table", "turtle"), ("json", "json-ld"), ("xml", "xml"), ("ntriples", "nt")]
)
def test_triples_come_in_rdf_syntaxes(sample, ours, theirs):
    answer = evaluate(sample, "CONSTRUCT WHERE { ?x rdfs:label ?name }")
    labels = Graph().parse(data=answer.serialize(ours), format=theirs).objects()
    assert sorted(map(str, labels)) == sorted(row.object for row in answer)


def test_a_format_must_suit_the_form_of_the_query(sample):
    assert (
        evaluate(sample, "CONSTRUCT { skg:a skg:b 1 } {}")
        .serialize("csv")
        .startswith("subject,predicate,object")
    )
    with pytest.raises(InputError, match="is for CONSTRUCT"):
        evaluate(sample, LABEL).serialize("turtle")
