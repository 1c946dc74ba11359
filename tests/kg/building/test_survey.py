"""What a store remembers of its files: their options, its gazetteers, and its own exports."""

import shutil
from pathlib import Path

import pytest

from spatialkg import SpatialGraph, Tagger
from spatialkg.extract.grounding import GroundingOptions
from spatialkg.extract.readers import ReadOptions
from tests.kg.building.habits import STORE, correct, run, texts, write, write_rows
from tests.kg.notation import quads

CLINIC, LONDON = "The clinic is in Kisumu.", "The depot is in London."
EXTENSIONS = "ttl nt nq trig jsonld json rdf xml jsonl spatialml geojson kml gml tei"


def state(name):
    annotation = SpatialGraph(STORE).annotation(name)
    return annotation.places[-1].country, annotation.document.date


def layer(name, place):
    write("../places.csv", f"name,lat,lon\n{place},0.5,35.2\n")
    run("gazetteer", "import", "../places.csv", "--output", name)


def export_all():
    for extension in EXTENSIONS.split():
        run("export", f"out.{extension}")
    run("export", "page.html", "--format", "html")
    write("piped.txt", run("export", "-").stdout)


def test_a_file_keeps_its_options_until_they_are_given_anew():
    write("a.txt", LONDON)
    write("b.txt", LONDON)
    run("build", "a.txt", "--favour", "Canada", "--date", "3 May 2021")
    assert "1 unchanged" in run("build", ".").stderr
    assert (state("a.txt"), state("b.txt")) == (("CA", "2021-05-03"), ("GB", None))
    Path("a.txt").unlink()
    write("c.txt", "It rained.", LONDON)
    run("build", ".")
    assert state("c.txt") == ("CA", "2021-05-03")
    run("build", "c.txt", "--date", "2022")
    assert state("c.txt") == ("CA", "2022")
    run("build", "c.txt", "--reset-options")
    assert state("c.txt") == ("GB", None)


def test_a_new_file_takes_the_options_of_its_folder_but_for_the_date():
    write("news/a.txt", LONDON)
    run("build", "news", "--favour", "Canada", "--date", "2021")
    Path("news").rename("canada")
    run("build", ".")
    write("canada/may/b.txt", "It rained.", LONDON)
    write("c.txt", "It snowed.", LONDON)
    run("build", ".")
    assert (state("canada/may/b.txt"), state("c.txt")) == (("CA", None), ("GB", None))


def test_how_a_table_is_read_is_remembered_through_a_move_with_an_edit():
    write("a.csv", f"id,remark\n1,{CLINIC}\n")
    run("build", "a.csv", "--text-column", "remark")
    run("build", ".")
    Path("a.csv").unlink()
    write("b.csv", f"id,remark\n1,{CLINIC}\n2,{LONDON}\n")
    run("build", ".")
    assert texts() == [("b.csv", CLINIC), ("b.csv", LONDON)]


def test_options_from_python_are_remembered_and_serve_pasted_texts():
    from spatialkg.server.workbench import Workbench

    write("a.txt", LONDON)
    tagger = Tagger(grounding=GroundingOptions(favour=("Canada",)))
    SpatialGraph(STORE, tagger=tagger).build("a.txt", options=ReadOptions(date="2021"))
    assert SpatialGraph(STORE).build("a.txt").unchanged == 1
    Workbench(Path(STORE)).add(LONDON, "pasted")
    assert state("pasted") == ("CA", None)
    assert Workbench(Path(STORE), {"favour": ()}).tag(LONDON)["annotation"]["places"][-1]["country"] == "GB"


def test_a_model_moves_with_its_project_and_one_that_has_gone_is_named(folder, monkeypatch):
    write("a.txt", LONDON)
    Path("model").mkdir()
    assert "no model" in run("serve", "--model", "model", status=2).stderr
    run("train", str(Path(__file__).parents[3] / "examples/training/bulletins.jsonl"), "--model", "model")
    run("build", "a.txt", "--model", "model")
    monkeypatch.chdir(folder.rename(folder.with_name("moved")))
    assert "1 unchanged" in run("build", "a.txt").stderr
    assert SpatialGraph(STORE).tagger.options["model"] == Path("model").absolute()
    shutil.rmtree("model")
    assert ("--reset-options" in run("build", "a.txt", "--prune", status=2).stderr, len(texts())) == (True, 1)


def test_a_bad_option_is_not_remembered():
    write("a.txt", LONDON)
    run("build", "a.txt")
    run("build", "a.txt", "--favour", "Nowhere at all", status=2)
    assert "1 unchanged" in run("build", "a.txt").stderr


def test_a_new_date_moves_the_events_of_a_corrected_text():
    write("a.txt", CLINIC, "Amina Otieno arrived in Nairobi yesterday.")
    run("build", ".", "--date", "2021-05-04")
    correct(CLINIC)
    run("build", ".", "--date", "2022-05-04")
    annotation = SpatialGraph(STORE).annotation("a.txt")
    assert ([link.type for link in annotation.links], annotation.events[-1].period.start.year) == (
        ["EC"],
        2022,
    )


def test_gazetteers_add_up_move_with_the_project_and_can_be_dropped(folder, monkeypatch):
    def grounded():
        return [each.span.text for each in SpatialGraph(STORE).annotation("a.txt").places if each.gazref]

    layer("one.gaz", "Zorbwick")
    layer("../two.gaz", "Quellmouth")
    write("a.txt", "She drove from Zorbwick to Quellmouth.")
    run("build", "a.txt", "--gazetteer", "one.gaz")
    run("build", "a.txt", "--gazetteer", "../two.gaz")
    (folder.parent / "deeper").mkdir()
    monkeypatch.chdir(folder.rename(folder.parent / "deeper" / "project"))
    assert ("1 unchanged" in run("build", "a.txt").stderr, grounded()) == (True, ["Zorbwick", "Quellmouth"])
    Path("one.gaz").unlink()
    assert "--drop-gazetteer one.gaz" in run("build", "a.txt", status=2).stderr
    run("build", "a.txt", "--drop-gazetteer", "one.gaz")
    assert grounded() == ["Quellmouth"]
    assert "two.gaz" in run("build", "a.txt", "--drop-gazetteer", "one.gaz", status=2).stderr


@pytest.mark.parametrize("named", [False, True])
def test_a_store_takes_in_none_of_its_exports(named):
    write("a.txt", CLINIC)
    write_rows("rows.jsonl", [LONDON])
    write("gone.txt", "The farm is in Lyon.")
    run("build", ".")
    SpatialGraph(STORE).add_text("The mill is in Porto.", id="typed")
    export_all()
    run("remove", "gone.txt", "typed")
    Path("gone.txt").unlink()
    write("a.txt", "The clinic is in Kampala.")
    run("build", *(map(str, Path().glob("*.*[!g]")) if named else "."), "out.trig")
    expected = SpatialGraph()
    expected.build(["a.txt", "rows.jsonl"])
    assert quads(SpatialGraph(STORE)) == quads(expected)


def test_a_store_made_again_takes_in_none_of_the_exports_of_its_files():
    write("a.txt", CLINIC)
    run("build", ".")
    before = quads(SpatialGraph(STORE))
    export_all()
    shutil.rmtree(STORE)
    run("build", *map(str, Path().glob("*")))
    assert quads(SpatialGraph(STORE)) == before


@pytest.mark.parametrize("format", ["turtle", "jsonl", "spatialml"])
def test_a_piped_export_is_not_taken_in(format):
    write("a.txt", CLINIC)
    run("build", ".")
    run("build", "-", input=run("export", "-", "--format", format).stdout)
    assert len(SpatialGraph(STORE).documents()) == 1


def test_records_added_to_an_export_are_built_without_the_exported_ones():
    write("a.txt", CLINIC)
    run("build", ".")
    write("all.jsonl", run("export", "-", "--format", "jsonl").stdout + '{"id": "new", "text": "Peru."}')
    run("export", "out.jsonl")
    run("build", ".")
    version = SpatialGraph(STORE).snapshot.version
    run("build", ".")
    assert texts() == [("a.txt", CLINIC), ("all.jsonl", "Peru.")]
    assert SpatialGraph(STORE).snapshot.version == version


def test_another_store_in_a_folder_is_not_read_as_documents():
    write("a.txt", CLINIC)
    run("build", ".", "--store", "other.kg")
    run("build", ".")
    assert texts() == [("a.txt", CLINIC)]


def test_another_stores_export_and_claims_about_this_ones_places_are_built():
    write("../a.txt", CLINIC)
    run("build", "../a.txt", "--store", "../other.kg")
    for name in ("theirs.ttl", "theirs.jsonl"):
        run("export", name, "--store", "../other.kg")
    write("b.txt", LONDON)
    run("build", "b.txt")
    place = SpatialGraph(STORE).snapshot.places_named("depot")[0].iri
    prefixes = (
        "@prefix skg: <https://w3id.org/spatialkg#> . @prefix geo: <http://www.opengis.net/ont/geosparql#> ."
    )
    write("mine.ttl", prefixes, f"<urn:shed> geo:sfWithin <{place}> .")
    run("build", "theirs.ttl")
    run("build", ".")
    run("export", "theirs.ttl", status=2)
    sources = {each.source for each in SpatialGraph(STORE).documents()}
    assert sources == {"b.txt", "mine.ttl", "theirs.jsonl", "theirs.ttl"}


def test_export_overwrites_nothing_that_the_store_is_built_from():
    write_rows("a.jsonl", [CLINIC])
    write_rows("b.jsonl", [LONDON])
    write_rows("../c.jsonl", ["Peru."])
    layer("own.gaz", "Zorbwick")
    run("build", "a.jsonl", "b.jsonl", "../c.jsonl", "--gazetteer", "own.gaz")
    Path("link.jsonl").symlink_to("a.jsonl")
    Path("b.jsonl").rename("renamed.jsonl")
    for name in (
        "a.jsonl",
        "../project/a.jsonl",
        "link.jsonl",
        "renamed.jsonl",
        "../c.jsonl",
        "own.gaz",
        f"{STORE}/store.json",
    ):
        before = Path(name).read_bytes()
        run("export", name, "--format", "jsonl", "--corrected", status=2)
        assert Path(name).read_bytes() == before
    for _ in range(2):
        run("export", "out.jsonl")
