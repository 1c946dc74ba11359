import time

import pytest
from playwright.sync_api import expect
from shapely import box

from spatialkg import SpatialGraph
from spatialkg.server.dropping import Copies
from spatialkg.server.workbench import Workbench
from tests.queries.endpoint.conftest import serving

DROP = """(files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of files) dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def test_from_nothing_files_are_dropped_built_and_removed(page, tmp_path):
    store = tmp_path / "new.kg"
    with serving(store, "--create") as (endpoint, _), SpatialGraph(store) as graph:
        page.goto(endpoint.removesuffix("sparql"))
        expect(page.locator(".store")).to_contain_text("0 documents")
        files = [["a.txt", "The clinic is in Kisumu."], ["b.txt", "Ann flew to Oslo."], ["c.jsonl", "{"]]
        page.evaluate(DROP, files)
        expect(page.locator(".progress")).to_contain_text("Built 2 documents")
        expect(page.get_by_role("alert")).to_contain_text("c.jsonl")
        page.locator("a.item", has_text="The clinic is in Kisumu.").click()
        page.once("dialog", lambda dialog: dialog.accept())
        page.get_by_role("button", name="Remove").click()
        expect(page.locator("a.item")).to_have_count(1)
        assert [graph.annotation(each.iri).document.text for each in graph.documents()] == [
            "Ann flew to Oslo."
        ]
        assert [each.name for each in (tmp_path / "new.kg.files").iterdir()] == ["b.txt"]
        table = b"one,two\nThe mill is in Lyon.,The farm is in Kenya.\n"
        page.locator("[type=file]").set_input_files(
            {"name": "t.csv", "mimeType": "text/csv", "buffer": table}
        )
        page.get_by_label("Column of the text").fill("two")
        page.get_by_role("button", name="Try again").click()
        expect(page.locator("a.item", has_text="The farm is in Kenya.")).to_be_visible()


def test_a_copy_stays_in_its_folder_and_replaces_no_other(tmp_path):
    copies = Copies(tmp_path / "s.kg")
    names = [
        copies.keep(*each)
        for each in (("a.txt", b"1"), ("a.txt", b"2"), ("a.txt", b"1"), ("../a", b""), ("..", b""))
    ]
    assert names[:3] == ["a.txt", "a (2).txt", "a.txt"]
    assert {each.parent.name for each in tmp_path.rglob("*") if each.is_file()} == {"s.kg.files"}


def test_the_parts_of_a_shapefile_are_built_as_one_and_go_together(tmp_path):
    raw = pytest.importorskip("pyogrio.raw")
    numpy = pytest.importorskip("numpy")
    shapes, names = numpy.array([box(34, -1, 35, 0).wkb], object), numpy.array(["Ward"], object)
    raw.write(str(tmp_path / "w.shp"), shapes, [names], ["name"], geometry_type="Polygon", crs="EPSG:4326")
    bench, parts = Workbench(tmp_path / "s.kg"), sorted(tmp_path.glob("w.*"))
    bench.build([bench.upload(each.name, each.read_bytes()) for each in parts])
    while bench.progress()["running"]:
        time.sleep(0.05)
    assert bench.progress()["errors"] == [] and len(list((tmp_path / "s.kg.files").iterdir())) == len(parts)
    bench.remove(bench.documents()["items"][0]["iri"])
    assert list((tmp_path / "s.kg.files").iterdir()) == []
