import json
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from spatialkg.cli import group
from spatialkg.extract.formats.spatialml import from_spatialml

EXAMPLES = Path(__file__).parents[2] / "examples"
CLINIC = "The clinic is in Kisumu."


def tag(*arguments, input=None):
    return CliRunner().invoke(group, ["tag", *map(str, arguments)], input=input)


def records(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def lines(*documents):
    return "".join(json.dumps(document) + "\n" for document in documents)


def test_documents_come_out_in_order_and_the_same_on_any_number_of_threads():
    input = lines(*({"id": str(n), "text": f"{CLINIC} " * (1 + n % 3)} for n in range(12)))
    result = tag("-", "--jobs", 3, input=input)
    assert [record["id"] for record in records(result)] == [str(n) for n in range(12)]
    assert result.stdout == tag("-", "--jobs", 1, input=input).stdout


@pytest.mark.parametrize(
    "text", ["😀 Cafe\u0301 owners\r\nlive in Kisumu.", "\ufeffTHE CLINIC IS IN\r\nKISUMU."]
)
def test_offsets_index_the_text_as_it_is_printed(text):
    for input in (text, lines({"text": text})):
        [record] = records(tag("-", input=input))
        assert "kisumu" in [
            record["text"][place["start"] : place["end"]].lower() for place in record["places"]
        ]
    assert record["text"] == text


def test_an_unreadable_document_is_named_and_the_others_are_tagged(tmp_path):
    (tmp_path / "a.txt").write_bytes(b"\0\1")
    (tmp_path / "b.txt").write_text("")
    result = tag(tmp_path)
    assert (result.exit_code, [record["id"] for record in records(result)]) == (2, ["b.txt"])
    assert "a.txt: it is a binary file" in result.stderr


def test_given_places_come_back_one_for_one():
    places = [{"start": 17, "end": 23}, {"start": 4, "end": 10}]
    input = lines({"text": CLINIC, "places": places}, {"text": CLINIC, "places": []})
    some, none = records(tag("-", "--given", "places", input=input))
    assert (some["places"][0]["text"], some["places"][0]["country"]) == ("Kisumu", "KE")
    assert (len(some["places"]), none["places"]) == (2, [])


def test_given_locations_come_back_one_for_one():
    location = {
        "entity": {"start": 0, "end": 5},
        "event": {"start": 6, "end": 13},
        "place": {"start": 14, "end": 23},
    }
    input = lines(*({"text": "Amina arrived in Kisumu.", "locations": [location] * n} for n in (2, 0)))
    some, none = records(tag("-", "--given", "locations", input=input))
    assert ([item["place"]["text"] for item in some["locations"]], none["locations"]) == (
        ["in Kisumu"] * 2,
        [],
    )


def test_spatialml_is_converted_as_it_is():
    path = EXAMPLES / "formats/mill.xml"
    [converted] = from_spatialml(tag(path, "--format", "spatialml").stdout)
    [original] = from_spatialml(path.read_bytes())
    assert (converted.places, converted.rlinks) == (original.places, original.rlinks)


def test_what_is_tagged_survives_spatialml():
    path = EXAMPLES / "input/reports.csv"
    again = records(tag("-", input=tag(path, "--format", "spatialml").stdout))
    assert [{**record, "source_file": ""} for record in again] == [
        {**record, "source_file": ""} for record in records(tag(path))
    ]


@pytest.mark.parametrize("option", [("--encoding", "klingon"), ("--date", "soon")])
def test_a_bad_option_is_named(option):
    result = tag("-", *option, input=CLINIC)
    assert (result.exit_code, result.stdout) == (2, "")
    assert option[1] in result.stderr


def test_each_line_of_a_pipe_is_answered_before_the_next_is_sent():
    command = [sys.executable, "-m", "spatialkg", "tag", "-", "--jobs", "2"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        for id in "abc":
            print(json.dumps({"id": id, "text": CLINIC}), file=process.stdin, flush=True)
            assert json.loads(process.stdout.readline())["id"] == id
        process.stdin.close()
        assert process.wait() == 0
