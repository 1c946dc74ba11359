import pytest
from click.testing import CliRunner

from spatialkg import SpatialGraph
from spatialkg.cli import group
from tests.kg.notation import Note, add

KEYS = [("a.jsonl", "1"), ("a.jsonl", "2"), ("news/b.jsonl", "1"), ("news/old/c.txt", "news/old/c.txt")]


@pytest.fixture(autouse=True)
def graph(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return add(SpatialGraph("spatial.kg"), *(Note(id, source=source) for source, id in KEYS))


def remove(*names):
    return CliRunner().invoke(group, ["remove", *names])


@pytest.mark.parametrize(
    ("name", "gone"),
    [("2", [1]), ("./a.jsonl", [0, 1]), ("news/b.jsonl#1", [2]), ("news", [2, 3]), ("news/old/c.txt", [3])],
)
def test_documents_are_named_by_id_file_or_folder(graph, name, gone):
    assert remove(name).exit_code == 0
    left = [key for index, key in enumerate(KEYS) if index not in gone]
    assert [(each.source, each.id) for each in graph.documents()] == left


@pytest.mark.parametrize(
    ("name", "message"),
    [("1", "a.jsonl#1"), ("nothing", "no document"), ("", "no document"), ("new", "no document")],
)
def test_a_doubtful_name_removes_nothing(graph, name, message):
    result = remove("2", name)
    assert (result.exit_code, len(graph.documents())) == (2, 4)
    assert message in result.stderr


def test_a_missing_store_is_not_created(tmp_path):
    assert "no store" in remove("1", "--store", "other").stderr
    assert not (tmp_path / "other").exists()
