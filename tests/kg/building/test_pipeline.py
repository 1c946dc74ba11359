"""Faults in one document, removal from disk, and any sequence of ordinary habits."""

import json
import random
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest

from spatialkg import SpatialGraph
from spatialkg.kg.identifiers import number
from spatialkg.kg.ledger.pending import Pending
from spatialkg.kg.store import open_store
from tests.kg.building.habits import STORE, correct, corrected, on_disk, run, texts, write, write_rows
from tests.kg.notation import iri, quads

CLINIC, FARM = "The clinic is in Kisumu.", "The farm is in Lyon."


@pytest.mark.parametrize(
    "step",
    [
        "extract.tagger.Tagger._finish",
        "kg.store.preparation.interpret",
        "kg.store.preparation.document_graph",
        "kg.store.preparation.passages_of",
        "kg.build.source_contents.read_source",
        "kg.store.derivation.place_graph",
    ],
)
def test_a_fault_in_one_document_costs_no_other_nor_its_own_older_version(monkeypatch, step):
    from pkgutil import resolve_name

    write("a.txt", FARM)
    run("build", ".")
    correct(FARM)
    expected = SpatialGraph()
    expected.build(".")
    expected.correct(SpatialGraph(STORE).annotation("a.txt"))
    write("b.txt", CLINIC)
    expected.build(".")
    write("a.txt", "The farm is in Peru.")
    real = resolve_name(f"spatialkg.{step}")

    def faulty(*arguments, **options):
        marks = "is in Peru", "key='a.txt'", str(number(iri("Peru")))
        if any(mark in repr(arguments) for mark in marks):
            raise OverflowError("out of range")
        return real(*arguments, **options)

    monkeypatch.setattr(f"spatialkg.{step}", faulty)
    assert "a.txt: spatialkg failed on it: OverflowError" in run("build", ".", status=2).stderr
    assert (quads(SpatialGraph(STORE)), corrected()) == (quads(expected), [FARM])


@pytest.mark.parametrize("date", ["9999-12-31", "0001-01-01"])
def test_a_record_at_the_end_of_time_costs_no_other(date):
    text = "Amina Otieno arrived in Kisumu today. She left Kisumu yesterday, and will reach Nairobi tomorrow."
    write("a.jsonl", json.dumps({"text": text, "date": date}) + "\n" + json.dumps({"text": FARM}))
    SpatialGraph(STORE).build(".")
    assert ("a.jsonl", FARM) in texts()


@pytest.mark.parametrize("how", [["remove", "secret.txt"], ["build", "a.txt", "--prune"]])
def test_removed_means_gone_from_disk(how):
    word = "Xq7vzPw9kJ"
    write("a.txt", FARM)
    write("secret.txt", f"The {word} clinic is in Kisumu.")
    run("build", ".")
    correct("clinic is in Kisumu.")
    write("secret.txt", f"Dr {word} Otieno arrived at the farm in Kisumu.")
    run("build", ".")
    with Pending(Path(STORE, "pending.sqlite")) as pending:
        pending.keep("digest", "secret.txt", word.encode())
    assert {Path(name).suffix for name in on_disk(word)} == {".sqlite", ".sst"}
    Path("secret.txt").unlink()
    with open_store(STORE):
        run(*how)
    expected = SpatialGraph()
    expected.build(".")
    assert (on_disk(word), quads(SpatialGraph(STORE))) == ([], quads(expected))


def test_the_corrections_of_deleted_rows_are_removed_with_their_file():
    write_rows("rows.jsonl", [CLINIC])
    run("build", ".")
    correct(CLINIC)
    write_rows("rows.jsonl", [])
    run("build", ".")
    run("remove", "rows.jsonl")
    assert on_disk("clinic is in") == []


def test_what_killed_commands_left_is_cleared():
    write("a.txt", FARM)
    run("build", ".")
    kill = """if True:
        import os, pathlib, spatialkg.files.drafts as drafts
        with drafts.replacing(pathlib.Path("x.ttl")), drafts.scratch_beside(pathlib.Path("own.gaz")):
            os._exit(9)"""
    assert subprocess.run([sys.executable, "-c", kill], check=False).returncode == 9
    write(f"{STORE}/store.json.new", "{")
    write(f"{STORE}/generation-0123456789ab/ledger.sqlite", "half")
    write(".mine.part", "not a draft")
    assert len(list(Path().glob(".*"))) == 3
    run("build", ".")
    assert [path.name for path in Path().glob(".*")] == [".mine.part"]
    assert len([path for path in Path(STORE).iterdir() if path.name != "writer.lock"]) == 2


class User:
    """Keeps files of sentences, each of which is in one place at most, and knows which were corrected."""

    def __init__(self, seed, monkeypatch):
        self.random, self.monkeypatch, self.numbers = random.Random(seed), monkeypatch, count()
        sites = ["clinic", "farm", "school", "hospital", "factory", "hotel", "museum", "church"]
        towns = ["Kisumu", "Lyon", "Oslo", "Nairobi", "Toronto", "Kampala", "Madrid", "Tokyo"]
        self.unused = [f"The {site} is in {town}." for site in sites for town in towns]
        self.random.shuffle(self.unused)
        self.files, self.corrected, self.cut = {}, set(), {}
        for kind in ("txt", "txt", "rows.jsonl", "ids.jsonl"):
            self.save(f"texts/{next(self.numbers)}.{kind}", [self.unused.pop() for _ in range(3)])

    def save(self, name, sentences):
        self.files[name] = sentences
        if name.endswith("txt"):
            write(
                name,
                self.random.choice([" ", "\n", "\r\n\r\n"]).join(sentences) + self.random.choice(["", "\n"]),
            )
        else:
            write_rows(name, {each[4:]: each for each in sentences} if "ids" in name else sentences)

    def pick(self):
        return self.random.choice(sorted(self.files))

    def edit(self):
        sentences = self.files[name := self.pick()]
        if len(sentences) > 2 and self.random.random() < 0.5:
            self.cut[name] = sentences.pop(self.random.randrange(len(sentences)))
        else:
            sentences.insert(
                self.random.randrange(len(sentences)), self.cut.pop(name, None) or self.unused.pop()
            )
        self.save(name, sentences)
        if "ids" in name:
            # Pruning a record removes its corrections.
            self.corrected.discard(self.cut.pop(name, None))

    def rename(self):
        name = self.pick()
        self.shift(
            name, f"texts/{self.random.choice(['', 'old/'])}{next(self.numbers)}.{name.partition('.')[2]}"
        )

    def move(self):
        folder = f"folder-{next(self.numbers)}"
        for name in list(self.files):
            self.shift(name, f"texts/{folder}/{Path(name).name}")

    def shift(self, old, new):
        Path(new).parent.mkdir(exist_ok=True)
        Path(old).rename(new)
        self.files[new] = self.files.pop(old)
        self.cut[new] = self.cut.pop(old, None)

    def move_project(self):
        self.monkeypatch.chdir(Path.cwd().rename(Path.cwd().with_name(f"project-{next(self.numbers)}")))

    def correct(self):
        sentence = self.random.choice(self.files[self.pick()])
        correct(sentence)
        self.corrected.add(sentence)

    def export(self):
        run(
            "export",
            f"texts/out.{self.random.choice(['ttl', 'nq', 'jsonld', 'jsonl', 'geojson', 'spatialml'])}",
        )

    def remove(self):
        if len(self.files) > 2:
            run("remove", name := self.pick())
            Path(name).unlink()
            del self.files[name]

    def rebuild(self):
        run("build", ".", "--prune")
        graph, fresh = SpatialGraph(STORE), SpatialGraph()
        fresh.build(sorted(self.files))
        for each in graph.documents():
            if each.corrected:
                fresh.correct(graph.annotation(each.iri))
        assert quads(graph) == quads(fresh)
        assert corrected() == sorted(self.corrected & {each for held in self.files.values() for each in held})


@pytest.mark.parametrize("seed", range(3))
def test_any_sequence_of_habits_gives_the_graph_of_a_fresh_build_with_no_correction_lost(seed, monkeypatch):
    user = User(seed, monkeypatch)
    run("build", ".")
    for _ in range(5):
        for habit in user.random.choices([user.correct, user.export, user.remove], [6, 3, 1], k=2):
            habit()
        for habit in user.random.sample([user.edit, user.edit, user.rename, user.move, user.move_project], 2):
            habit()
        user.rebuild()
