import json
import subprocess
import sys

from playwright.sync_api import expect

from spatialkg.extract.formats import write
from tests.server.notes import MARKUP


def test_tag_writes_one_file_that_loads_nothing_and_keeps_markup_as_text(page, tmp_path):
    texts = {MARKUP: f"🌍 {MARKUP}\u2028<script> The clinic is in Kisumu.", "second": "She flew to Lisbon."}
    (tmp_path / "in.jsonl").write_text(
        "".join(json.dumps({"id": k, "text": v, "severity": "high"}) + "\n" for k, v in texts.items())
    )
    with (tmp_path / "out.html").open("wb") as out:
        command = [sys.executable, "-m", "spatialkg", "tag", "in.jsonl", "--format", "html"]
        subprocess.run(command, cwd=tmp_path, stdout=out, check=True)
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "out.html").as_uri())
    expect(page.locator("mark.place").last).to_have_text("Kisumu")
    assert page.locator(".text").text_content() == texts[MARKUP]
    expect(page.locator(".columns")).to_have_text("severity: high")
    assert page.title() == f"{MARKUP} · spatialkg"
    page.get_by_label("Document").select_option(label="second · in.jsonl · She flew to Lisbon.")
    page.reload()
    expect(page.locator(".marker", has_text="Lisbon")).to_be_visible()
    assert page.locator("img").count() == 0 and len(requests) == 2


def test_a_page_without_documents_says_so(page, tmp_path):
    with (tmp_path / "out.html").open("w", encoding="utf-8", newline="\r\n") as out:
        write("html", [], out)
    page.goto((tmp_path / "out.html").as_uri())
    expect(page.locator("main")).to_have_text("No documents")
