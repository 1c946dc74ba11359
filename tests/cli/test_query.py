import json
import subprocess
import sys

import pytest

from spatialkg.queries.library import library

KENYA = "SELECT ?name { ?x rdfs:label 'ward' ; geo:sfWithin [ skg:placeKind 'country' ; rdfs:label ?name ] }"


@pytest.fixture
def run(sample_store):
    def command(name, *arguments, stdin=b""):
        words = [sys.executable, "-m", "spatialkg", name, "--store", sample_store, *arguments]
        done = subprocess.run(words, input=stdin, capture_output=True, timeout=120)
        return done.returncode, done.stdout.decode(), done.stderr.decode()

    return command


def test_a_table_is_the_default_and_json_is_the_w3cs(run):
    assert run("query", KENYA) == (0, "name\n-----\nKenya\n", "")
    assert json.loads(run("query", "--format", "json", KENYA)[1]) == {
        "head": {"vars": ["name"]},
        "results": {"bindings": [{"name": {"type": "literal", "value": "Kenya"}}]},
    }


def test_a_query_is_read_from_a_file_as_windows_saves_it_or_from_standard_input(run, tmp_path):
    saved = f"\ufeff# Côte\r\n{KENYA}\r\n".encode()
    (tmp_path / "q.rq").write_bytes(saved)
    assert run("query", "--format", "csv", "--file", tmp_path / "q.rq") == (0, "name\r\nKenya\r\n", "")
    assert run("query", "--format", "tsv", "-", stdin=saved) == (0, '?name\n"Kenya"\n', "")


def test_a_mistake_in_a_file_is_reported_with_the_file_and_the_line(run, tmp_path):
    (tmp_path / "q.rq").write_text("SELECT *\n{ ?s nope:p ?o }")
    assert "q.rq:2: the prefix 'nope:' is not declared" in run("query", "--file", tmp_path / "q.rq")[2]


def test_parameters_come_in_order_or_by_name(run):
    status, table, _ = run("query", "--name", "who-was-in", "Africa", "2021-06")
    assert status == 0 and "visited" in table and "reached" not in table
    assert run("query", "--name", "who-was-in", "-p", "at=2021-06", "Africa")[1] == table
    assert run("query", run("query", "--name", "who-was-in", "Africa", "2021-06", "--show")[1])[1] == table


def test_a_name_that_the_store_lacks_is_pointed_out(run):
    status, _, messages = run("query", "--name", "inside", "Keenya")
    assert status == 0 and "nothing in the graph is called 'Keenya'" in messages


def test_help_lists_the_named_queries(run):
    for option in ("--help", "--list"):
        listing = run("query", option)[1]
        assert all(query.usage in listing for query in library().values())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "give one of"),
        (["--name", "inside", "South", "Sudan"], "quote a name"),
        (["ASK { SERVICE <urn:a> {} }"], "--allow-network"),
        (["--store", "no-such.kg", "ASK {}"], "there is no store"),
        (["--format", "turtle", KENYA], "is for CONSTRUCT"),
        (
            ["--timeout", "1", "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l }"],
            "time limit",
        ),
    ],
)
def test_bad_use_ends_with_status_2_and_its_cause(run, arguments, message):
    status, output, messages = run("query", *arguments)
    assert (status, output) == (2, "") and message in messages and "Traceback" not in messages


def test_a_pushed_graph_answers_a_named_query_as_the_store_does(run, oxigraph_server):
    status, report, _ = run("push", oxigraph_server.query_url, "--update", oxigraph_server.update_url)
    assert status == 0 and "triples counted" in report
    named = ["--name", "where-was", "Amina Otieno", "--format", "json"]
    assert run("query", "--endpoint", oxigraph_server.query_url, *named) == run("query", *named)


def test_a_named_querys_places_are_drawn_as_geojson(run, tmp_path):
    assert run("query", "--name", "inside", "Kenya", "--output", tmp_path / "kenya.geojson") == (0, "", "")
    features = json.loads((tmp_path / "kenya.geojson").read_text("utf-8"))["features"]
    drawn = {feature["properties"]["name"]: feature["geometry"] for feature in features}
    assert drawn["Kisumu"]["coordinates"] == pytest.approx([34.8, -0.1], abs=0.1) and drawn["ward"] is None


def test_an_output_is_never_a_file_of_the_store(run, sample_store, tmp_path):
    status, _, messages = run("query", KENYA, "--output", sample_store / "answer.csv")
    assert status == 2 and "inside the store" in messages
    assert run("query", KENYA, "--output", tmp_path / "answer.csv")[0] == 0
    assert (tmp_path / "answer.csv").read_bytes() == "\ufeffname\r\nKenya\r\n".encode()


def test_a_plain_query_loads_no_heavy_module(sample_store):
    command = [sys.executable, "-X", "importtime", "-m", "spatialkg", "query", "--store", sample_store, KENYA]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert not loaded & {"numpy", "requests", "spatialkg.gazetteer", "spatialkg.extract.time.periods"}
