import datetime
import io
import json
import zipfile

import openpyxl
import pytest

HEADER = ["Ref", "event_date", "timestamp", "notes", "Country", "deaths"]
ROWS = [
    ["R-1", "2021-05-03", "1640000000", "A bus overturned near Lomé, at dawn.", "Togo", "3"],
    ["R-2", "2021-06-25", "1640000001", "The market burned down.", "", "0"],
]
NAMED = {"text_column": "notes", "id_column": "ref", "date_column": "Event Date"}
EXPECTED = [
    (id, date, text, (("timestamp", stamp), ("Country", country), ("deaths", deaths)))
    for id, date, stamp, text, country, deaths in ROWS
]


def delimited(separator, rows=(HEADER, *ROWS)):
    return "".join(separator.join(f'"{c}"' if separator in c else c for c in row) + "\r\n" for row in rows)


def xlsx(**sheets):
    workbook = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    workbook.save(out := io.BytesIO())
    return out.getvalue()


def ods(rows):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    table = "".join(f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>" for row in rows)
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="A">'
            f"{table}</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    return out.getvalue()


def typed(row):
    return [row[0], datetime.date.fromisoformat(row[1]), int(row[2]), row[3], row[4] or None, int(row[5])]


def summary(readings):
    return [(r.document.id, r.document.date, r.document.text, r.document.columns) for r in readings]


FILES = {
    "a.csv": delimited(","),
    "b.csv": ("Incidents;;;;;\n" + delimited(";")).encode("cp1252"),
    "a.txt": delimited("\t").encode("utf-16"),
    "b.txt": delimited(","),
    "a.xlsx": xlsx(About=[["Made by the field office"]], Data=[["Incidents"], [], HEADER, *map(typed, ROWS)]),
    "b.xlsx": xlsx(May=[HEADER, ROWS[0]], June=[HEADER, ROWS[1]]),
    "a.ods": ods([HEADER, *ROWS]),
    "a.jsonl": "\n".join(json.dumps(dict(zip(HEADER, typed(row), strict=True)), default=str) for row in ROWS),
}


@pytest.mark.parametrize("name", FILES)
def test_ids_dates_and_other_columns_are_read_however_the_table_was_saved(read_file, name):
    assert summary(read_file(name, FILES[name], **NAMED)) == EXPECTED


@pytest.mark.parametrize("name", ["a.csv", "b.csv", "a.txt", "a.xlsx", "a.ods"])
def test_a_table_without_a_known_text_column_says_which_it_could_be(read_file, name):
    [error] = read_file(name, FILES[name])
    assert "the text could be 'notes'; name it with --text-column" in error


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx", "a.jsonl"])
def test_two_columns_of_dates_are_named_and_neither_is_taken(read_file, name):
    errors = read_file(name, FILES[name], text_column="notes")
    assert all("could be 'event_date' or 'timestamp': name it with --date-column" in each for each in errors)


def test_a_column_that_an_option_names_must_exist(read_file):
    [error] = read_file("a.csv", FILES["a.csv"], **NAMED | {"id_column": "code"})
    assert "--id-column: no column named 'code'; found 'Ref', 'event_date'" in error


@pytest.mark.parametrize(
    ("headers", "cells", "date"),
    [
        ("date,timestamp", "2020,1640000000", "2020"),
        ("eventDate,dateIdentified,modified", "2020-01-02,2021-01-01,2022-01-01", "2020-01-02"),
        ("event date,deaths", "44319,44320", "2021-05-03"),
        ("Reported,date precision", "3 May 2021,exact", "2021-05-03"),
        ("date of birth,case,phone", "1980-01-01,2021-001,0712-2021-22", None),
    ],
)
def test_the_one_column_that_can_date_a_record_is_taken(read_file, headers, cells, date):
    assert read_file("a.csv", f"text,{headers}\na,{cells}\n")[0].document.date == date


def test_a_bad_cell_in_a_column_only_inferred_to_be_dates_costs_no_record(read_file, caplog):
    first, second = read_file("a.csv", "text,event_date\na,2021-05-03\nb,last spring\n")
    assert (first.document.date, second.document.columns) == ("2021-05-03", (("event_date", "last spring"),))
    assert "a.csv:3: left undated" in caplog.text


@pytest.mark.parametrize(("later", "date"), [("25/06/2021", "2021-05-03"), ("06/25/2021", "2021-03-05")])
def test_the_order_of_day_and_month_is_learned_from_the_column(read_file, later, date):
    assert read_file("a.csv", f"text,date\na,03/05/2021\nb,{later}\n")[0].document.date == date
    lines = "".join(json.dumps({"text": "a", "date": each}) + "\n" for each in ("03/05/2021", later))
    assert read_file("a.jsonl", lines)[0].document.date == date


def test_rows_of_units_and_totals_are_no_documents(read_file):
    readings = read_file("a.csv", "id,text,depth\n,,(m)\nr1,Lomé,2\nr2,,3\nTotal,,5\n")
    assert [reading.document.id for reading in readings] == ["r1", "r2"]


@pytest.mark.parametrize(
    "text",
    [
        "\tWe left Lomé.\n\tThen it rained.\n",
        "1\tWe left Lomé.\n2\tThen it rained.\n",
        "From:\tAnn\nTo:\tTom\n",
        "Name\tAnn\n\nShe left Lomé.\nThen it rained.\n",
    ],
)
def test_prose_with_tabs_is_no_table(read_file, text):
    assert [reading.document.text for reading in read_file("a.txt", text)] == [text]


def test_a_stray_cell_in_the_far_corner_of_a_sheet_is_refused(read_file):
    workbook = openpyxl.Workbook()
    workbook.active["A1"], workbook.active["XFD1048576"] = "text", "x"
    workbook.save(out := io.BytesIO())
    assert "a sheet may have at most 20,000,000 cells" in read_file("a.xlsx", out.getvalue())[0]


def test_a_broken_workbook_is_named(read_file):
    assert "a.xlsx: the workbook cannot be read" in read_file("a.xlsx", FILES["a.xlsx"][:900])[0]


@pytest.mark.parametrize(
    ("columns", "is_reported"),
    [
        ({"lat": "145.7", "lon": "4.8"}, True),
        ({"lat": "45.7", "lon": ""}, True),
        ({"lat": "about 31", "lon": "see map"}, True),
        ({"coordinates": "245.7 304.8"}, True),
        ({"lat": "45,7", "lon": "4,8"}, False),
        ({"lat": "0.0", "lon": "0"}, False),
        ({"lat": "N/A", "lon": ""}, False),
        ({"position": "driver"}, False),
        ({"position": "12"}, False),
        ({"geometry": "POLYGON ((0 0, 1 1, 1 0, 0 0))"}, False),
    ],
)
@pytest.mark.parametrize("name", ["a.csv", "a.jsonl"])
def test_coordinates_that_cannot_be_read_are_reported(read_file, caplog, name, columns, is_reported):
    record = {"text": "A fire broke out.", **columns}
    is_table = name.endswith("csv")
    (reading,) = read_file(
        name, delimited(",", [record, record.values()]) if is_table else json.dumps(record)
    )
    assert reading.document.text == record["text"]
    assert (f"{name}:{1 + is_table}: the coordinates" in caplog.text) == is_reported
