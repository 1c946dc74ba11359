import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from spatialkg.cli import group
from spatialkg.extract.formats.jsonl import from_json
from spatialkg.extract.formats.spatialml import to_spatialml

GOLD = Path(__file__).parents[2] / "examples/formats/gold.jsonl"
RECORD = json.loads(GOLD.read_text())


def score(predicted, *options, input=None):
    return CliRunner().invoke(group, ["score", str(GOLD), str(predicted), *options], input=input)


def test_an_annotation_agrees_fully_with_itself_in_another_format(tmp_path):
    (tmp_path / "other.xml").write_text(to_spatialml(from_json({**RECORD, "id": ""})), encoding="utf-8")
    report = json.loads(score(tmp_path, "--format", "json").stdout)
    assert report.keys() == {"documents", "named_places", "located", "links", "extent_kappa"}
    assert [report[name]["f1"] for name in ("named_places", "located", "links")] == [1, 1, 1]
    assert report["extent_kappa"] == 1


def test_a_missed_place_lowers_recall():
    result = score("-", input=json.dumps({**RECORD, "places": RECORD["places"][:1], "links": []}))
    assert result.stdout.splitlines()[1].split() == ["named_places", "1.000", "0.500", "0.667", "1", "2"]


@pytest.mark.parametrize(("id", "cause"), [("a", "has a different text in"), ("b", "is missing from")])
def test_different_texts_are_not_compared(id, cause):
    result = score("-", input=json.dumps({"id": id, "text": "Rome"}))
    assert (result.exit_code, result.stdout) == (2, "")
    assert f"the document 'a' {cause}" in result.stderr
