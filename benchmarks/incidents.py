"""How often the table of events gives a short incident report its region and its month.

    python -m benchmarks.incidents [benchmarks/data/incidents.tsv ...] [--misses]

The reports are model-written, many of them loosely after real incidents, and model-labelled with a country,
a first-level division and a month before any was run. The product sees only the text and the report's date.
A report without a row is wrong.
"""

import argparse
import csv
from collections.abc import Sequence
from pathlib import Path

from spatialkg import SpatialGraph
from spatialkg.extract.annotation import Document
from spatialkg.gazetteer import Entry, Gazetteer, Kind
from spatialkg.queries.events.rows import EventRow

DATA = Path(__file__).with_name("data")


def division(gazetteer: Gazetteer, country: str, name: str) -> Entry:
    """The gazetteer's entry for a label, whatever it calls it."""
    code = next(each.entry.country for each in gazetteer.lookup(country) if each.entry.kind is Kind.COUNTRY)
    for each in gazetteer.lookup(name):
        if each.entry.kind is Kind.STATE and each.entry.country == code:
            return each.entry
    raise LookupError(f"{country} has no division {name!r}")


def score(file: Path, *, misses: bool) -> None:
    with file.open(encoding="utf-8", newline="") as lines:
        reports = dict(enumerate(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE), 2))
    graph, gazetteer = SpatialGraph(), Gazetteer()
    regions = {line: division(gazetteer, each["country"], each["admin1"]) for line, each in reports.items()}
    graph.add(*(Document(str(line), each["text"], date=each["date"]) for line, each in reports.items()))
    rows: dict[int, list[EventRow]] = {line: [] for line in reports}
    for row in graph.events().events:
        rows[int(row.claim.document)].append(row)
    marks = {
        line: [
            (row.placement.division(Kind.STATE) == regions[line], row.calendar("month") == each["month"])
            for row in rows[line]
        ]
        for line, each in reports.items()
    }
    measures = {
        "has a row": bool,
        "first row: region": lambda own: bool(own) and own[0][0],
        "first row: month": lambda own: bool(own) and own[0][1],
        "first row: both": lambda own: bool(own) and all(own[0]),
        "some row: both": lambda own: any(map(all, own)),
        "every row: both": lambda own: bool(own) and all(map(all, own)),
    }
    for line, own in marks.items():
        if misses and not measures["every row: both"](own):
            print(line, *reports[line].values(), sep=" | ")
            print(describe(rows[line], own))
    print(f"{file.name}: {len(reports)} reports, {sum(map(len, rows.values()))} rows")
    for name, measure in measures.items():
        print(f"  {name:18} {sum(map(measure, marks.values())) / len(reports):.1%}")


def describe(rows: Sequence[EventRow], marks: Sequence[tuple[bool, bool]]) -> str:
    shown = ("what", "place", "admin1", "country", "dated_as", "dated_by")
    return "\n".join(
        f"    {'ok' if all(mark) else 'NO'} {[row.values()[name] for name in shown]}"
        for row, mark in zip(rows, marks, strict=True)
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("files", nargs="*", type=Path, default=sorted(DATA.glob("incidents*.tsv")))
    parser.add_argument("--misses", action="store_true")
    arguments = parser.parse_args()
    for file in arguments.files:
        score(file, misses=arguments.misses)
