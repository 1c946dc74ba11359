import io
from pathlib import Path

import pytest

from spatialkg.extract.readers import FileKind, document_key, read, walk


@pytest.fixture
def folder(tmp_path, monkeypatch):
    for name in ("docs/b.txt", "docs/sub/a.TXT", "docs/.hidden/c.txt", "docs/photo.png", "other/b.txt"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("Kisumu")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def keys(*paths):
    return [document_key(reading.document) for reading in read(paths)]


def test_folders_are_walked_in_order_and_skipped_files_are_named(folder, caplog):
    assert [source.id for source in walk(["docs"])] == ["docs/b.txt", "docs/sub/a.TXT"]
    assert "photo.png: skipped" in caplog.text


def test_a_file_has_one_key_however_it_is_spelled(folder):
    for path in ("./docs/b.txt", "other/../docs/b.txt", folder / "docs/b.txt"):
        assert keys(path) == keys("docs")[:1]
    assert len(keys("docs", "./docs/b.txt")) == 2


def test_files_outside_the_working_directory_are_distinct_and_hold_no_absolute_path(folder, monkeypatch):
    (folder / "here").mkdir()
    monkeypatch.chdir(folder / "here")
    documents = [reading.document for reading in read([folder / "docs", folder / "other"])]
    assert [document.id for document in documents] == ["b.txt", "sub/a.TXT", "b.txt"]
    assert len(set(map(document_key, documents))) == 3
    assert folder.name not in repr(documents)
    assert keys("../docs/sub/a.TXT") == [document_key(documents[1])]


def test_the_same_id_in_two_files_is_two_documents(folder):
    for name in ("a.jsonl", "b.jsonl"):
        Path(name).write_text('{"id": 1, "text": ""}')
    assert keys("a.jsonl", "b.jsonl") == [("a.jsonl", "1"), ("b.jsonl", "1")]


@pytest.mark.parametrize("template", ["%s", '{"text": "%s"}'])
def test_unnamed_text_from_a_pipe_is_known_by_its_content(monkeypatch, template):
    found = []
    for text in ("Rome", "Oslo", "Rome"):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO((template % text).encode())))
        found += keys("-")
    assert found[0] == found[2] != found[1]


def test_excluded_folders_and_loops_are_not_entered(folder):
    (folder / "docs/loop").symlink_to(folder / "docs")
    assert [source.id for source in walk(["docs"], exclude=[Path("docs/sub")])] == ["docs/b.txt"]


def test_each_unreadable_file_is_one_error_and_the_rest_go_on(folder):
    Path("note.odt").write_bytes(b"PK")
    *errors, reading = read(["missing.txt", "missing.csv", "note.odt", "other"])
    assert [str(error) for error in errors] == [
        "missing.txt: No such file or directory",
        "missing.csv: No such file or directory",
        "note.odt: .odt files are not read: save it as .docx",
    ]
    assert reading.document.text == "Kisumu"


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("a.csv", "Claims\nSubject;Relation;Object\n", FileKind.CLAIMS),
        ("a.csv", "subject,relation,object,text\n", FileKind.CLAIMS),
        ("a.csv", "Subject,Body\n", FileKind.CSV),
        ("a.json", '{"type": "FeatureCollection", "features": []}', FileKind.GEOJSON),
        ("a.json", '{"features": [{"geometry": null, "type": "Feature"}]}', FileKind.GEOJSON),
        ("a.json", '{"@context": {}}', FileKind.RDF),
        ("a.json", '[{"text": ""}]', FileKind.JSON),
        ("a.xml", '<?xml version="1.0"?>\n<!-- a > b -->\n<rdf:RDF>', FileKind.RDF),
        ("a.xml", "<SpatialML/>", FileKind.SPATIALML),
        ("a", "<!DOCTYPE html>", FileKind.HTML),
        ("a", '{"text": ""}', FileKind.JSONL),
        ("a.log", "Kisumu", FileKind.TEXT),
    ],
)
def test_the_content_settles_what_the_extension_leaves_open(folder, name, content, kind):
    Path(name).write_text(content)
    assert [source.kind for source in walk([name])] == [kind]
