"""Files that are edited, moved and deleted, and the corrections and declarations that follow them."""

import json
import shutil
from pathlib import Path

import pytest

from spatialkg import SpatialGraph
from spatialkg.kg.claims.claimset import Referent
from tests.kg.building.habits import STORE, correct, corrected, run, texts, write, write_rows
from tests.kg.notation import quads

CLINIC, FARM, MILL = "The clinic is in Kisumu.", "The farm is in Lyon.", "The school is in Oslo."


def fresh(path="."):
    graph = SpatialGraph()
    graph.build(path)
    return quads(graph)


@pytest.mark.parametrize("name", ["rows.jsonl", "rows.csv"])
def test_a_file_replaces_its_rows_without_ids_and_corrections_stay_with_theirs(name):
    def build(*rows):
        write_rows(name, rows) if name.endswith("jsonl") else write(name, "\n".join(["text", *rows]))
        return SpatialGraph(STORE).build(name)

    build(CLINIC, FARM, MILL)
    correct(FARM)
    report = build(FARM, MILL, MILL)
    assert (report.added, report.unchanged, report.dropped) == (1, 2, 1)
    assert ([text for _, text in texts()], corrected()) == ([FARM, MILL, MILL], [FARM])
    assert (build(f"{CLINIC} {FARM}").unplaced, corrected(), len(texts())) == ([], [FARM], 1)
    assert (build(MILL).unplaced, corrected()) == ([FARM], [])
    assert (build(MILL, FARM).unplaced, corrected()) == ([], [FARM])


def test_a_broken_row_does_not_stop_the_others_being_replaced_but_a_broken_file_costs_nothing():
    write_rows("rows.jsonl", [CLINIC, FARM])
    run("build", ".")
    write("rows.jsonl", json.dumps({"text": FARM}) + "\n{broken\n")
    run("build", ".", status=2)
    write("rows.jsonl", "[broken")
    run("build", ".", "--prune", status=2)
    assert texts() == [("rows.jsonl", FARM)]


def test_records_with_ids_stay_until_they_are_pruned():
    write_rows("rows.jsonl", {"a": CLINIC, "b": FARM})
    write("note.txt", MILL)
    run("build", ".")
    write_rows("rows.jsonl", {"b": FARM})
    Path("note.txt").unlink()
    assert ("Kept 2 documents" in run("build", ".").stderr, len(texts())) == (True, 3)
    assert "2 pruned" in run("build", ".", "--prune").stderr
    assert quads(SpatialGraph(STORE)) == fresh()


def test_a_record_with_a_typo_is_not_pruned():
    write_rows("rows.jsonl", {"a": CLINIC, "b": FARM})
    run("build", ".")
    write("rows.jsonl", Path("rows.jsonl").read_text().replace('"b"', '"b'))
    run("build", ".", "--prune", status=2)
    assert len(texts()) == 2


def test_corrections_survive_the_merging_of_files_and_new_ids():
    write("a.txt", CLINIC)
    write("b.txt", FARM)
    write_rows("rows.jsonl", {"old": MILL})
    run("build", ".")
    correct(CLINIC)
    correct(MILL)
    Path("a.txt").unlink()
    write("b.txt", FARM, CLINIC)
    write_rows("rows.jsonl", {"new": MILL})
    run("build", ".", "--prune")
    assert (len(texts()), corrected()) == (2, [CLINIC, MILL])


def test_pruning_spares_files_that_were_not_named_and_what_came_from_no_file(folder):
    write("../outside/a.txt", CLINIC)
    write("b.txt", FARM)
    run("build", "../outside", "b.txt", "-", input=MILL)
    SpatialGraph(STORE).add_text("Peru.")
    run("build", "b.txt", "--prune")
    assert len(texts()) == 4
    shutil.rmtree("../outside")
    assert "1 pruned" in run("build", "b.txt", "--prune").stderr


def test_a_store_that_cannot_find_its_root_prunes_nothing(folder, monkeypatch):
    write("a.txt", CLINIC)
    run("build", ".")
    write("../elsewhere/b.txt", FARM)
    shutil.move(STORE, "../elsewhere")
    monkeypatch.chdir("../elsewhere")
    run("build", ".", "--prune")
    assert len(texts()) == 2


@pytest.mark.parametrize("where", ["texts", "../outside"])
def test_a_renamed_folder_holds_the_same_documents(where):
    write(f"{where}/a.txt", CLINIC)
    write_rows(f"{where}/ids.jsonl", {"1": FARM})
    write_rows(f"{where}/rows.jsonl", [MILL])
    write(f"{where}/claims.csv", "subject,relation,object\nq1,NTPP,q2\n")
    run("build", where)
    for sentence in (CLINIC, FARM, MILL):
        correct(sentence)
    Path(where).rename(f"{where}-2")
    assert "(4 moved)" in run("build", f"{where}-2").stderr
    assert (len(SpatialGraph(STORE).documents()), corrected()) == (4, [CLINIC, FARM, MILL])


def test_a_moved_text_is_not_tagged_again(monkeypatch):
    write("a.txt", CLINIC)
    run("build", ".")
    Path("a.txt").rename("b.txt")
    expected = fresh("b.txt")
    monkeypatch.setattr("spatialkg.extract.tagger.Tagger._finish", None)
    run("build", ".")
    assert quads(SpatialGraph(STORE)) == expected


def test_a_project_that_moves_away_from_its_store_is_found_by_its_files(folder, monkeypatch):
    write("texts/a.txt", CLINIC)
    run("build", ".", "--store", "../apart.kg")
    monkeypatch.chdir(folder.rename(folder.with_name("renamed")))
    write("texts/a.txt", FARM)
    run("build", ".", "--store", "../apart.kg")
    assert texts("../apart.kg") == [("texts/a.txt", FARM)]


def test_a_project_whose_folders_are_all_renamed_at_once_is_still_followed(folder, monkeypatch):
    write("texts/a.txt", CLINIC)
    write("texts/b.txt", FARM)
    run("build", ".")
    monkeypatch.chdir(folder.rename(folder.with_name("renamed")))
    Path("texts").rename("notes")
    Path("notes/b.txt").unlink()
    run("build", ".", "--prune")
    assert texts() == [("notes/a.txt", CLINIC)]


def test_a_table_that_is_renamed_and_mended_does_not_conflict_with_its_old_self():
    write("old.csv", "subject,relation,object\nq1,NTPP,q2\n")
    run("build", ".")
    Path("old.csv").unlink()
    write("new.csv", "subject,relation,object\nq1,DC,q2\n")
    run("build", ".")
    assert quads(SpatialGraph(STORE)) == fresh()


@pytest.mark.parametrize(
    ("name", "text", "replaced"),
    [
        ("b.txt", f"{CLINIC} {FARM} {MILL}", True),
        ("old/a.txt", f"{CLINIC} {MILL}", True),
        ("b.txt", f"{CLINIC} {MILL}", False),
    ],
)
def test_a_text_that_is_moved_and_edited_keeps_its_corrections_and_goes_only_if_surely_replaced(
    name, text, replaced
):
    write("a.txt", CLINIC, FARM)
    run("build", ".")
    correct(CLINIC)
    Path("a.txt").unlink()
    write(name, text)
    assert SpatialGraph(STORE).build(".").gone == (not replaced)
    run("build", ".", "--prune")
    assert (texts(), corrected()) == ([(name, text)], [CLINIC])


def test_the_same_report_on_another_day_is_another_document():
    for day in (3, 4):
        write(f"{day}.jsonl", json.dumps({"text": CLINIC, "date": f"2021-05-0{day}"}))
        run("build", ".")
        Path(f"{day}.jsonl").unlink()
    assert len(texts()) == 2


def test_a_copy_is_another_document():
    write("a.txt", CLINIC)
    run("build", ".")
    shutil.copy("a.txt", "b.txt")
    run("build", "b.txt", "--prune")
    assert texts() == [("a.txt", CLINIC), ("b.txt", CLINIC)]


def test_a_correction_follows_its_sentence_into_another_file():
    write("today.txt", CLINIC)
    run("build", ".")
    correct(CLINIC)
    Path("today.txt").rename("monday.txt")
    write("today.txt", FARM)
    assert (SpatialGraph(STORE).build(".").unplaced, corrected()) == ([], [CLINIC])


def test_a_correction_whose_sentence_has_gone_is_reported_and_kept(caplog):
    write("a.txt", CLINIC, FARM)
    run("build", ".")
    correct(CLINIC)
    correct(FARM)
    write("a.txt", MILL, FARM.replace(" in ", "\r\nin "), "\n")
    assert "corrections of 1 sentence" in run("build", ".").stderr
    assert (corrected(), CLINIC in caplog.text) == ([FARM], True)
    correct(MILL)
    write("a.txt", MILL, CLINIC, FARM)
    run("build", ".")
    assert corrected() == [CLINIC, FARM, MILL]


def test_piped_records_that_share_an_id_replace_only_their_earlier_versions(caplog):
    def pipe(text):
        caplog.clear()
        run("build", "-", input=json.dumps({"id": "1", "text": text}) + "\n")
        return sorted(text for _, text in texts()), "'1'" in caplog.text

    assert pipe(CLINIC) == ([CLINIC], False)
    assert pipe(FARM) == ([CLINIC, FARM], True)
    assert pipe(FARM) == ([CLINIC, FARM], False)
    assert pipe(f"{FARM} {MILL}") == ([CLINIC, f"{FARM} {MILL}"], True)


@pytest.mark.parametrize("by_iri", [True, False])
def test_a_declaration_follows_its_entity_through_edits_moves_and_a_new_base(by_iri):
    def same():
        query = "SELECT ?l ?d { ?a owl:sameAs [] ; rdfs:label ?l ; skg:document/dcterms:identifier ?d }"
        return sorted(tuple(row) for row in SpatialGraph(STORE).query(query))

    for name in "ab":
        write(f"{name}.txt", "Amina Otieno arrived in Kisumu.")
    graph = SpatialGraph(STORE)
    graph.build(".")
    graph.declare_same(
        *(
            f"{each.iri}#entity-0" if by_iri else Referent(name="Amina Otieno", document=each.id)
            for each in graph.documents()
        )
    )
    write("a.txt", "Peter Njoroge arrived in Nairobi. Amina Otieno arrived in Kisumu.")
    Path("b.txt").rename("c.txt")
    for base in ([], ["--base", "https://example.org/"]):
        run("build", ".", *base)
        assert same() == [("Amina Otieno", "a.txt"), ("Amina Otieno", "c.txt")]


def test_a_declaration_follows_its_places():
    write("a.txt", CLINIC)
    write("b.txt", "The clinic is in Kenya.")
    graph = SpatialGraph(STORE)
    graph.build(".")
    graph.declare_same(*(each.iri for each in graph.snapshot.places_named("clinic")))
    Path("a.txt").unlink()
    write("c.txt", FARM, CLINIC)
    graph.build(".")
    inside = graph.query("SELECT DISTINCT ?x { ?x rdfs:label 'clinic' ; geo:sfWithin/rdfs:label 'Kisumu' }")
    assert (len(list(inside)), graph.snapshot.conflicts()) == (2, [])
