import json
import re
import subprocess
import sys

import click
import pytest
from click.testing import CliRunner

from spatialkg.cli import group

TRUE, FALSE, OPEN = "Lyon is in France.", "Lyon is in Germany.", "Zorbleton is in France."


def verify(*arguments, **options):
    return CliRunner().invoke(group, ["verify", *arguments], **options)


@pytest.mark.parametrize(
    ("claims", "status"), [([TRUE], 0), ([TRUE, OPEN], 3), ([OPEN, FALSE, TRUE], 1), ([], 2), ([" "], 2)]
)
def test_the_status_is_that_of_the_worst_verdict(claims, status):
    assert verify(*claims).exit_code == status


def test_a_file_gives_a_line_of_json_for_each_claim(tmp_path):
    (tmp_path / "claims.txt").write_bytes(f"\ufeff{TRUE}\r\n\r\n{FALSE}\r\n".encode())
    lines = [
        json.loads(line)
        for line in verify("--file", str(tmp_path / "claims.txt"), "--format", "json").stdout.splitlines()
    ]
    assert [(line["claim"], line["verdict"]) for line in lines] == [(TRUE, "supported"), (FALSE, "refuted")]
    assert all(line["evidence"] for line in lines)


def test_claims_may_come_from_standard_input():
    assert verify("--file", "-", input=FALSE).stdout.startswith(f"refuted: {FALSE}\n  Lyon is inside France")


def test_terminal_codes_and_line_breaks_in_a_claim_are_not_printed():
    assert verify("Lyon \x1b[2J\nis here", color=True).stdout.startswith("unknown: Lyon [2J is here\n")


def test_an_undecodable_file_and_a_missing_store_are_bad_input(tmp_path):
    undecodable = verify("--file", "-", input=b"Lyon is in France\nG\x81vle is in Sweden\n")
    assert (undecodable.exit_code, "not in UTF-8" in undecodable.stderr) == (2, True)
    assert verify(TRUE, "--store", str(tmp_path / "none")).exit_code == 2


def test_the_gazetteer_alone_needs_no_heavy_library():
    claim = "Lyon is 9 km north of Nice and in Spain"
    script = f"import sys; from spatialkg.check import verify; verify({claim!r}); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout.split()
    assert not {"numpy", "numba", "shapely", "rdflib", "onnxruntime", "pyoxigraph"} & set(loaded)


@pytest.fixture
def report(tmp_path):
    path = tmp_path / "report.txt"
    path.write_text("Sales rose <b>fast</b>\x1b[2J.\n\nLyon is in France. Our mill is in Turin, Spain.\n")
    return str(path)


def test_a_document_is_printed_with_its_claims_marked(report):
    result = verify("--document", report, color=True)
    assert result.exit_code == 1
    assert "\x1b[2J" not in result.stdout
    plain = click.unstyle(result.stdout)
    assert "Lyon is in France.[1 supported]" in plain
    assert re.search(r", Spain\[\d refuted]", plain)
    assert "Turin is inside Italy" in plain


def test_a_page_marks_the_claims_and_keeps_the_text_as_text(report):
    page = verify("--document", report, "--format", "html").stdout
    assert "&lt;b&gt;fast&lt;/b&gt;" in page
    assert re.search("<mark class=refuted>[^<]*Turin", page)
    assert set(re.findall('href="#(.+?)"', page)) == set(re.findall("<li id=(.+?)>", page))


def test_a_document_that_cannot_be_read_is_named_and_the_rest_are_judged(report, tmp_path):
    (tmp_path / "bad.jsonl").write_text("{")
    result = verify("--document", str(tmp_path / "bad.jsonl"), "--document", report, "--format", "json")
    assert (result.exit_code, "bad.jsonl" in result.stderr) == (2, True)
    line = json.loads(result.stdout)
    assert line["document"].endswith("report.txt")
    assert all(line["claim"][part["start"] : part["end"]] == part["text"] for part in line["parts"])
