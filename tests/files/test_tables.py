import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spatialkg.errors import InputError
from spatialkg.files.tables import read_table

COLUMNS = {"name": ["place name"], "lat": ["latitude"], "population": []}


def rows(content, **options):
    data = content if isinstance(content, bytes) else content.encode()
    return list(read_table(io.BytesIO(data), COLUMNS, required=["name", "lat"], source="t.csv", **options))


@pytest.mark.parametrize(
    "content",
    [
        "name,lat\nKisumu,-0.1\n",
        "\ufeffname,lat\r\nKisumu,-0.1",
        "name,lat\rKisumu,-0.1\r",
        "sep=;\nname;lat\nKisumu;-0,1\n",
        "Latitude (deg)\tPLACE_NAME\n−0.1\tKisumu\n",
        "name | lat\nKisumu | -0.1\n",
        'Towns, by name,\nName,Field office\n\n,\n"name", "lat"\n,,\n "Kisumu", "-0.1" \n\n',
        "name,lat,\nKisumu,-0.1,,\nname,lat,\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(content):
    assert [(row["name"], row.number("lat")) for row in rows(content)] == [("Kisumu", -0.1)]


def test_rows_know_the_line_on_which_they_start():
    found = rows('Towns\nname,lat\n"Homa\nBay",1\n\nKisumu,north\n')
    assert [row.line for row in found] == [3, 6]
    with pytest.raises(InputError, match=r"t\.csv:6: lat is not a number: 'north'"):
        found[1].number("lat")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"Paris, Texas,33", "3 cells under 2 headers"),
        (b'"Paris" TX,33', "bad quoting"),
    ],
)
def test_a_malformed_row_spoils_only_itself(line, cause):
    bad, good = rows(b"name,lat\n" + line + b"\nKisumu,0\n")
    with pytest.raises(InputError, match=f"t.csv:2: .*{cause}"):
        bad["name"]
    assert good["name"] == "Kisumu"


def test_an_unclosed_quote_does_not_silently_swallow_the_rest():
    [row] = rows('name,lat\n"Paris,33\nKisumu,0\n')
    assert row.fault.line == 2


def test_a_missing_column_is_named_beside_those_found():
    with pytest.raises(InputError, match="no column named lat; found 'name', 'height'"):
        rows("name;height\nKisumu;1131\n")


def test_columns_are_assumed_where_a_header_is_optional():
    assert [row["lat"] for row in rows("Kisumu;0\nLomé;6\n", headerless=["name", "lat"])] == ["0", "6"]


@pytest.mark.parametrize("cell", ["1234000", "1,234,000", "1.234.000", "1\u00a0234\u00a0000", "1234000.0"])
def test_counts_may_have_thousands_separators(cell):
    assert rows(f"name;lat;population\nA;0;{cell}\n")[0].count("population") == 1_234_000


def test_missing_values_are_none():
    [row] = rows("name,lat,Notes\nNA,N/A, dry \n")
    assert (row["name"], row.number("lat"), row.count("population")) == ("NA", None, None)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.text('ab ,;|\t"\né', min_size=1).map("x{}x".format), max_size=4), st.sampled_from(",;\t|"))
def test_what_the_csv_module_writes_is_read_back(names, separator):
    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows([["name", "lat"], *([name, 1] for name in names)])
    assert [row["name"] for row in rows(out.getvalue())] == names
