import csv
import io

import pytest

from spatialkg.files.spreadsheets import csv_lines


@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize("text", ["=1+1", " =2+2", "Oslo;=4+4;", "a\t@b", "a\n+b", 'a;"=1"', "-a"])
def test_no_cell_starts_a_formula_whichever_separator_a_spreadsheet_assumes(text, separator):
    written = "".join(csv_lines(["a", "b"], [["x", text]]))
    cells = [
        cell for row in csv.reader(io.StringIO(written, newline=""), delimiter=separator) for cell in row
    ]
    assert not any(cell.lstrip().startswith(("=", "@", "+", "-")) for cell in cells)


def test_numbers_and_plain_text_are_left_alone():
    assert "".join(csv_lines("abcd", [[-1.5, "-2", None, "a-b; c"]])) == "a,b,c,d\r\n-1.5,-2,,a-b; c\r\n"
