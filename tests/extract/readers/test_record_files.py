import json

import pytest

from spatialkg.extract.annotation import Document, Place, Span


def test_the_text_of_a_record_is_never_altered(read_file):
    text = "\ufeff A\r\nb\u2028e\u0301\0 😀 <b>"
    [reading] = read_file("a.jsonl", json.dumps({"id": 7, "text": text}, ensure_ascii=False))
    assert reading.document == Document("7", text, "a.jsonl")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", '\ufeff\r\n{"ID": "x", "Text": "Kisumu", "Date": "May 3, 2021", "url": "u"},\r\n\r\n'),
        ("a.jsonl", '[\n {"id": "x", "text": "Kisumu", "date": "2021-05-03", "url": "u"}\n]'),
        ("a.json", '{\n"id": "x", "body": "Kisumu", "published_at": "2021-05-03", "link": "u"}'),
        ("a.json", '{"id": "x", "text": "Kisumu", "date": "2021-05-03", "url": "u"}\n\n'),
        ("a.csv", "Reports\n\nID;Date;Text;URL\r\nx;3.5.2021;Kisumu;u\r\n;;;\r\n"),
    ],
)
def test_records_read_the_same_however_they_were_saved(read_file, name, content):
    assert [reading.document for reading in read_file(name, content)] == [
        Document("x", "Kisumu", name, "2021-05-03", "u")
    ]


def test_json_lines_named_as_json_are_read(read_file):
    assert [item.document.text for item in read_file("a.json", '{"text": "a"}\n{"text": "b"}\n')] == [
        "a",
        "b",
    ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"id": "b", "text": ', "malformed JSON"),
        (b'{"id": "b", "words": ""}', "no 'text' key; found 'id', 'words'"),
        (b'{"text": null}', "'text' must be a string, not null"),
        (b'{"text": "", "date": "03/05/2021"}', "the date '03/05/2021' is ambiguous"),
        (b'{"id": "a", "text": "again"}', "an earlier document here has the id 'a'"),
        (b"[" * 100_000, "the JSON is nested too deeply"),
        (b"3", "expected a JSON object"),
    ],
    ids=range(7),
)
def test_a_bad_line_is_named_and_the_rest_are_read(read_file, line, cause):
    first, error, last = read_file("a.jsonl", b'{"id": "a", "text": ""}\n' + line + b'\n{"text": "z"}')
    assert error.startswith(f"a.jsonl:2: {cause}")
    assert (first.document.id, last.document.id) == ("a", "3")


def test_the_date_option_serves_only_documents_without_one(read_file):
    readings = read_file("a.csv", "text,date\na,2020\nb,\nc,N/A\n", date="3 May 2021")
    assert [reading.document.date for reading in readings] == ["2020", "2021-05-03", "2021-05-03"]


def test_a_column_of_any_name_can_hold_the_text(read_file):
    assert read_file("a.csv", "n,remark\n1,Kisumu\n") == [
        "a.csv: no column named text: name it with --text-column; found 'n', 'remark'"
    ]
    assert read_file("a.csv", "n,remark\n1,Kisumu\n", text_column="Remark")[0].document.text == "Kisumu"


def test_given_places_keep_their_order_and_lose_their_gold_coordinates(read_file):
    record = {"text": "ab", "places": [{"start": 1, "end": 2, "lat": 5, "lon": 5}, {"start": 0, "end": 1}]}
    [reading] = read_file("a.jsonl", json.dumps(record), given="places")
    assert reading.given.places == (Place(Span(1, 2, "b")), Place(Span(0, 1, "a")))


def test_given_places_whose_text_belies_their_offsets_are_refused(read_file):
    record = {"text": "😀 Rome.", "places": [{"start": 3, "end": 7, "text": "Rome"}]}
    [error] = read_file("a.jsonl", json.dumps(record), given="places")
    assert "offsets 3 to 7 hold 'ome.', not 'Rome'" in error


def test_given_needs_something_to_be_given(read_file):
    assert "no 'places' key" in read_file("a.jsonl", '{"text": "a"}', given="places")[0]
    assert "no annotation of its own" in read_file("a.txt", "a", given="places")[0]


def test_a_document_past_the_limit_is_refused(read_file):
    for name, content in (("a.txt", "a" * 20_000_001), ("a.jsonl", json.dumps({"text": "a" * 20_000_001}))):
        assert "at most 20,000,000 characters" in read_file(name, content)[0]


def test_a_row_cut_short_is_an_error_and_an_empty_table_is_none(read_file):
    assert read_file("a.csv", "id,text\nr1\n") == ["a.csv:2: the row ends before the column 'text'"]
    assert read_file("a.csv", "\n") == []


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", '{"text": "a", "Narrator": "Ann Lee"}\n{"text": "b", "narrator": " "}\n{"text": "c"}'),
        ("a.csv", "text,narrator\na, Ann Lee\nb, \nc,\n"),
    ],
)
def test_a_record_names_its_narrator_or_takes_the_default(read_file, name, content):
    readings = read_file(name, content, narrator="Tom Hill")
    assert [reading.document.narrator for reading in readings] == ["Ann Lee", "Tom Hill", "Tom Hill"]


def test_a_narrator_that_is_no_string_is_an_error(read_file):
    [error] = read_file("a.jsonl", '{"text": "a", "narrator": ["Ann"]}')
    assert "narrator" in error
