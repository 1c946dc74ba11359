"""``verify`` and ``check`` on real sentences and their false twins, and conflicts in real documents.

    python -m benchmarks.prose_claims twins FILE [--show]
    python -m benchmarks.prose_claims documents FILE... [--sample N] [--show]

Both read JSON Lines. A twin has the keys true, false and kind; a document has id and text.
"""

import argparse
import json
import random
from collections import Counter, defaultdict
from pathlib import Path

from spatialkg import SpatialGraph
from spatialkg.check import Outcome
from spatialkg.extract.annotation import Document

COLUMNS = {
    ("false", "refuted"): "False: refuted",
    ("false", "supported"): "supported",
    ("false", "conflict"): "caught by `check`",
    ("true", "refuted"): "True: refuted",
    ("true", "part"): "with a supported part",
    ("true", "conflict"): "accused by `check`",
}


def records(path: Path) -> list[dict[str, str]]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def twins(path: Path, *, show: bool) -> None:
    graph = SpatialGraph()
    counts: defaultdict[str, Counter[tuple[str, str] | None]] = defaultdict(Counter)
    for twin in records(path):
        count = counts[twin["kind"]]
        count[None] += 1
        for side in ("true", "false"):
            verdict, reports = graph.verify(twin[side]), graph.check(twin[side])
            count[side, verdict.verdict] += 1
            count[side, "part"] += any(part.verdict is Outcome.SUPPORTED for part in verdict.parts)
            count[side, "conflict"] += bool(reports)
            if show and (verdict.verdict is Outcome.REFUTED, bool(reports)) != (side == "false",) * 2:
                print(f"{side.upper()} ({twin['kind']}); {verdict}", *reports, sep="\n")
    counts["all"] = sum(counts.values(), Counter())
    print("| Kind | Twins |", " | ".join(COLUMNS.values()), "|\n" + "|---" * (len(COLUMNS) + 2) + "|")
    for kind, count in counts.items():
        print(f"| {kind} | {count[None]} |", *(f"{count[key] / count[None]:.1%} |" for key in COLUMNS))


def documents(paths: list[Path], sample: int, *, show: bool) -> None:
    texts = [Document(f"{path.stem} {each['id']}", each["text"]) for path in paths for each in records(path)]
    texts = random.Random(0).sample(texts, min(sample, len(texts)))
    reports = SpatialGraph().check(*texts)
    if show:
        print(*reports, sep="\n")
    possible = sum(report.possible for report in reports)
    print(f"{len(texts)} documents: {len(reports) - possible} conflicts and {possible} possible ones")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["twins", "documents"])
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--sample", type=int, default=500, help="how many documents to draw")
    parser.add_argument("--show", action="store_true", help="show the errors, or the conflicts")
    arguments = parser.parse_args()
    if arguments.measure == "documents":
        documents(arguments.files, arguments.sample, show=arguments.show)
    for path in arguments.files if arguments.measure == "twins" else ():
        twins(path, show=arguments.show)


if __name__ == "__main__":
    main()
