"""Answers that are saved as files open in Excel, and never come back as sources."""

import codecs
import subprocess
import sys
from pathlib import Path

import geopandas
import pytest
from click.testing import CliRunner
from shapely import box

from spatialkg import SpatialGraph
from spatialkg.cli import group
from tests.kg.notation import Note, add, day

TRIPLES = "CONSTRUCT WHERE { ?a geo:sfWithin ?b }"
QUOTES = "SELECT ?text { ?claim skg:quote ?text }"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    add(SpatialGraph("spatial.kg"), Note().at("Amina Otieno", "reach", "Thiès", "NNY", day("2021-05-03")))


def run(*arguments):
    result = CliRunner().invoke(group, arguments)
    assert result.exit_code == 0, result.stderr
    return result


def built():
    report = (graph := SpatialGraph("spatial.kg")).build(["."])
    assert not report.errors
    return {each.id for each in graph.documents()}


def test_a_build_skips_every_answer_even_under_another_name():
    for suffix in ("gpkg", "parquet", "txt"):
        run("events", "-o", f"events.{suffix}")
    for suffix in ("csv", "json", "txt", "geojson", "kml"):
        run("where", "-o", f"where.{suffix}")
    for suffix in ("csv", "tsv", "json", "xml", "txt"):
        run("query", QUOTES, "-o", f"quotes.{suffix}")
    for suffix in ("csv", "ttl", "nt"):
        run("query", TRIPLES, "-o", f"triples.{suffix}")
    Path("triples.ttl").rename("renamed.ttl")
    assert built() == {"note"}


def test_answers_that_python_wrote_are_known_by_their_content():
    graph = SpatialGraph("spatial.kg")
    graph.events().write("events.gpkg")
    graph.events().count("country").write("counts.gpkg")
    graph.events(place="Peru").write("none.gpkg")
    Path("tracks.csv").write_text(graph.where("Otieno").to_csv(), encoding="utf-8")
    assert built() == {"note"}


def test_a_layer_that_the_user_adds_to_an_export_is_read():
    run("events", "-o", "map.gpkg")
    zones = geopandas.GeoDataFrame({"name": ["Zone A"]}, geometry=[box(-17, 14, -16, 15)], crs=4326)
    zones.to_file("map.gpkg", layer="zones")
    assert built() == {"note", "map.gpkg"}


def test_csv_has_a_byte_order_mark_in_a_new_file_and_not_in_a_pipe():
    arguments = ["query", QUOTES, "--format", "csv"]
    piped = run(*arguments).stdout_bytes
    assert piped.startswith(b"text\r\n") and "Thiès".encode() in piped
    for name, mode in (("once.csv", "wb"), ("twice.csv", "wb"), ("twice.csv", "ab")):
        with Path(name).open(mode) as out:
            subprocess.run([sys.executable, "-m", "spatialkg", *arguments], stdout=out, check=True)
    assert Path("twice.csv").read_bytes() == codecs.BOM_UTF8 + 2 * piped
    Path("twice.csv").unlink()
    assert built() == {"note"}
