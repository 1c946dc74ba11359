import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from spatialkg.cli import group

EXAMPLES = Path(__file__).parents[2] / "examples" / "checking"
HEADER = "subject,relation,object\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def run(*arguments):
    return CliRunner().invoke(group, arguments, catch_exceptions=False)


def conflicts(*arguments):
    result = run("check", *arguments, "--format", "json")
    found = [json.loads(line) for line in result.stdout.splitlines()]
    assert result.exit_code == (1 if found else 0), result.stderr
    return [{(claim["document"], claim["quote"]) for claim in conflict["claims"]} for conflict in found]


def test_a_table_is_compared_with_polygons():
    assert conflicts("zones.csv") == conflicts("zones.geojson") == []
    (conflict,) = conflicts("zones.csv", "zones.geojson")
    assert ("zones.csv", "Old Quarry borders Wetland") in conflict


def test_polygons_in_separate_files_are_compared_with_a_table():
    for number, feature in enumerate(json.loads(Path("zones.geojson").read_text())["features"]):
        Path(f"{number}.geojson").write_text(json.dumps(feature))
    (conflict,) = conflicts("zones.csv", *map(str, Path().glob("?.geojson")))
    assert ("zones.csv", "Old Quarry borders Wetland") in conflict


def test_rdf_that_contradicts_itself_is_found_out():
    (conflict,) = conflicts("campus.ttl")
    assert {quote for _, quote in conflict} == {
        ":lab geo:sfWithin :library",
        ":library geo:rcc8ntpp :campus",
        ":lab geo:sfTouches :campus",
    }


def test_files_are_checked_against_a_store_that_stays_as_it_was():
    Path("a.csv").write_text(HEADER + "Plot 7,IN,Kenya\n")
    Path("b.csv").write_text(HEADER + "Plot 7,IN,Peru\n")
    assert run("build", "a.csv", "--store", "kg").exit_code == 0
    (conflict,) = conflicts("b.csv", "--store", "kg")
    assert {("a.csv", "Plot 7 IN Kenya"), ("b.csv", "Plot 7 IN Peru")} <= conflict
    assert conflicts("--store", "kg") == []


@pytest.mark.parametrize("extension", ["ttl", "nq", "jsonld", "rdf"])
def test_our_own_export_passes_although_the_store_has_conflicts(extension):
    assert run("build", ".", "--store", "kg").exit_code == 0
    assert len(conflicts("--store", "kg")) >= 3
    assert run("export", "--store", "kg", f"out.{extension}").exit_code == 0
    assert conflicts(f"out.{extension}") == []


def test_text_is_checked_with_its_sentences():
    found = conflicts("report.txt")
    quotes = {quote for conflict in found for document, quote in conflict if document == "report.txt"}
    assert quotes == {"Eldoret is a town in Uganda.", "Nakuru lies 140 km southeast of Nairobi."}


def test_an_unreadable_file_is_named_and_the_rest_are_still_checked():
    Path("bad.csv").write_text(HEADER + "A,NTP,B\n")
    result = run("check", "bad.csv", "campus.ttl")
    assert (result.exit_code, "bad.csv:2" in result.stderr, "Conflict" in result.stdout) == (2, True, True)
    assert result.stderr.endswith("; 1 unreadable and not checked.\n")


def test_there_must_be_something_to_check():
    assert run("check").exit_code == run("check", "--store", "none").exit_code == 2


def test_someone_elses_store_is_checked_through_its_endpoint(triplestore):
    drawn = """@prefix : <http://example.org/map#> . @prefix geo: <http://www.opengis.net/ont/geosparql#> .
        :a geo:sfTouches :b ; geo:hasGeometry :shapeA . :b geo:hasGeometry :shapeB .
        :shapeA geo:asWKT "POLYGON((0 0, 1 0, 1 1, 0 0))"^^geo:wktLiteral .
        :shapeB geo:asWKT "POLYGON((5 0, 6 0, 6 1, 5 0))"^^geo:wktLiteral ."""
    triplestore.load(Path("campus.ttl").read_text(), "urn:check:campus")
    triplestore.load(drawn, "urn:check:map")
    address = ("--endpoint", triplestore.query_url)
    (stated,) = conflicts(*address, "--graph", "urn:check:campus")
    (measured,) = conflicts(*address, "--graph", "urn:check:map")
    assert (len(stated), {document for document, _ in stated}) == (3, {triplestore.query_url})
    assert any("is apart from" in quote for _, quote in measured)


@pytest.mark.parametrize("format", ["text", "json"])
def test_half_a_surrogate_pair_is_quoted_as_its_escape(format):
    Path("cut.jsonl").write_text(json.dumps({"id": "a", "text": "Lyon is in Germany \ud83d."}))
    command = [sys.executable, "-m", "spatialkg", "check", "cut.jsonl", "--format", format]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    assert (result.returncode, result.stderr) == (1, "1 conflict.\n")
    assert r'"Lyon is in Germany \ud83d."' in result.stdout
