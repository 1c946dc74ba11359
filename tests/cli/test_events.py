import codecs
import csv
import io
import json
import shutil
from datetime import date

import geopandas
import pyogrio
import pytest
from click.testing import CliRunner

from spatialkg import SpatialGraph
from spatialkg.cli import group
from spatialkg.errors import InputError
from spatialkg.kg.exports import recognise
from tests.kg.notation import Note, add, day


@pytest.fixture(scope="module")
def events(tmp_path_factory):
    store = tmp_path_factory.mktemp("events") / "store"
    add(
        SpatialGraph(store),
        Note("a", columns=(("note", "=1+1 é"), ("FID", "x"))).event(
            "burn", "Thiès", period=day("1492-05-03")
        ),
        Note("b").event("flood", "camp"),
    )
    return lambda *arguments: CliRunner().invoke(
        group, ["events", "--store", str(store), *map(str, arguments)]
    )


def test_the_text_formats_hold_the_same_rows(events):
    rows = [json.loads(line) for line in events("--format", "jsonl").stdout.splitlines()]
    features = json.loads(events("--format", "geojson").stdout)["features"]
    assert [each["properties"] for each in features] == rows
    assert [each["geometry"] for each in features] == [
        {"type": "Point", "coordinates": [rows[0]["lon"], rows[0]["lat"]]},
        None,
    ]
    table = list(csv.DictReader(io.StringIO(events("--format", "csv").stdout)))
    assert [row["start"] for row in table] == ["1492-05-03", ""] and list(table[0]) == list(rows[0])
    assert events().stdout.splitlines()[1].split()[:3] == ["a", "1492-05-03", "burn"]


def test_a_csv_file_opens_in_excel_with_text_as_text(events, tmp_path):
    events("-o", tmp_path / "out.csv")
    written = (tmp_path / "out.csv").read_bytes()
    assert written.startswith(codecs.BOM_UTF8) and ",'=1+1 é," in written.decode()


def test_gdal_opens_a_geopackage_with_its_dates_and_attributes(events, tmp_path):
    assert events("-o", tmp_path / "out.gpkg").exit_code == 0
    info = pyogrio.read_info(tmp_path / "out.gpkg")
    assert (info["crs"], info["geometry_type"], info["features"]) == ("EPSG:4326", "Point", 2)
    types = dict(zip(info["fields"], info["ogr_types"], strict=True))
    assert (types["start"], types["lat"], types["record_FID"]) == ("OFTDate", "OFTReal", "OFTString")
    first = pyogrio.read_arrow(tmp_path / "out.gpkg")[1].to_pylist()[0]
    assert (first["start"], first["note"], first["country"]) == (date(1492, 5, 3), "=1+1 é", "Senegal")


@pytest.mark.parametrize("name", ["out.gpkg", "out.parquet"])
@pytest.mark.parametrize(("arguments", "count"), [(["--in", "Peru"], 0), (["--by", "country,year"], 2)])
def test_counts_and_empty_tables_are_layers_too(events, tmp_path, name, arguments, count):
    assert events(*arguments, "-o", tmp_path / name).exit_code == 0
    read = geopandas.read_file if name.endswith("gpkg") else geopandas.read_parquet
    assert len(read(tmp_path / name)["country"]) == count


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "geojson", "txt"])
@pytest.mark.parametrize("arguments", [[], ["--by", "admin1"]])
def test_a_store_knows_the_table_for_its_own_output(events, tmp_path, suffix, arguments):
    events(*arguments, "-o", tmp_path / f"out.{suffix}")
    with (tmp_path / f"out.{suffix}").open("rb") as stream:
        assert recognise(stream) is not None


def test_a_source_is_not_overwritten(tmp_path):
    source = shutil.copy("examples/events/zones.geojson", tmp_path / "zones.geojson")
    before, graph = source.read_bytes(), SpatialGraph(tmp_path / "store")
    graph.build(source)
    done = CliRunner().invoke(group, ["events", "--store", str(tmp_path / "store"), "-o", str(source)])
    with pytest.raises(InputError, match="not overwritten"):
        graph.events().count("year").write(source)
    assert done.exit_code == 2 and source.read_bytes() == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--format", "gpkg"], "needs --output"),
        (["-o", "out.shp"], "cannot be written as 'shp'"),
        (["--by", "colour"], "no column 'colour'"),
        (["--from", "soon"], "not a date"),
    ],
)
def test_bad_options_are_explained(events, arguments, message):
    done = events(*arguments)
    assert done.exit_code == 2 and message in done.stderr
