import codecs
import json

import pytest
from click.testing import CliRunner

from spatialkg import SpatialGraph
from spatialkg.cli import group
from tests.kg.notation import Note, add, day


@pytest.fixture(scope="module")
def where(tmp_path_factory):
    store = tmp_path_factory.mktemp("where") / "store"
    add(SpatialGraph(store), Note().at("Amina Otieno", "reach", "Kisumu", "NNY", day("2021-05-03")))
    return lambda *arguments: CliRunner().invoke(group, ["where", "--store", str(store), *arguments])


def test_the_timeline_has_the_date_the_place_and_the_quote(where):
    lines = where("Amina", "Otieno").stdout.splitlines()
    assert lines[1].split() == ["2021-05-03", "to", "Kisumu,", "Kenya", "(reach)"]
    assert lines[2].strip() == 'note: "Amina Otieno reach Kisumu."'


def test_each_format_holds_the_place(where):
    assert (
        json.loads(where("Otieno", "--format", "json").stdout)["tracks"][0]["last_seen"]["place"] == "Kisumu"
    )
    assert (
        json.loads(where("Otieno", "--format", "geojson").stdout)["features"][0]["properties"]["name"]
        == "Kisumu"
    )
    assert "<name>Kisumu</name>" in where("Otieno", "--format", "kml").stdout


def test_a_csv_file_of_everyone_opens_in_excel(where, tmp_path):
    assert where("--output", str(tmp_path / "tracks.csv")).exit_code == 0
    written = (tmp_path / "tracks.csv").read_bytes()
    assert written == codecs.BOM_UTF8 + where("--format", "csv").stdout_bytes
    assert written.splitlines()[1].startswith(b"Amina Otieno,person,1,to,Kisumu,")


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["Otieno"], 0),
        (["Zed"], 3),
        (["Otieno", "--at", "2020"], 3),
        (["Otieno", "--at", "soon"], 2),
        ([], 0),
    ],
)
def test_the_status_tells_found_from_unknown_and_from_bad_input(where, arguments, status):
    assert where(*arguments).exit_code == status
