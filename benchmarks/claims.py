"""Accuracy and speed of ``verify`` on tables of claims with known verdicts.

    python -m benchmarks.claims [TABLE...] [--misses]

A table has the columns claim, verdict and kind. A verdict is wrong if it is supported or refuted and
should not be; it is missed if it is unknown and should not be.
"""

import argparse
import time
from collections import Counter, defaultdict
from pathlib import Path

from spatialkg.check import Outcome, verify
from spatialkg.files.tables import read_table
from spatialkg.gazetteer import Gazetteer

COLUMNS = {"claim": (), "verdict": (), "kind": ()}
TABLES = sorted(Path(__file__).with_name("data").glob("claims*.tsv"))


def measure(table: Path, gazetteer: Gazetteer, *, misses: bool) -> None:
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    start = time.process_time()
    for row in read_table(table, COLUMNS, required=COLUMNS):
        found = verify(row["claim"], gazetteer=gazetteer)
        undecided = found.verdict is Outcome.UNKNOWN
        grade = "right" if found.verdict == row["verdict"] else "missed" if undecided else "wrong"
        counts[row["kind"]][grade] += 1
        if grade == "wrong" or (grade == "missed" and misses):
            print(f"{grade.upper()}, should be {row['verdict']}; {found}")
    seconds = time.process_time() - start
    counts["all"] = sum(counts.values(), Counter())
    print(f"\n{table.name}: {1000 * seconds / counts['all'].total():.1f} ms of CPU a claim\n")
    print("| Kind | Claims | Right | Missed | Wrong |\n|---|---|---|---|---|")
    for kind, count in counts.items():
        right = f"{count['right']} ({count['right'] / count.total():.1%})"
        print(f"| {kind} | {count.total()} | {right} | {count['missed']} | {count['wrong']} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", type=Path, default=TABLES)
    parser.add_argument(
        "--misses", action="store_true", help="show the missed claims as well as the wrong ones"
    )
    arguments = parser.parse_args()
    gazetteer = Gazetteer()
    for table in arguments.tables:
        measure(table, gazetteer, misses=arguments.misses)


if __name__ == "__main__":
    main()
