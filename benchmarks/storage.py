"""What a store costs: bytes a word, the CPU of each step after tagging, and two inputs at ten times the size.

    python -m benchmarks.storage [ARTICLES.jsonl...] [--copies 1 10] [--book FILE] [--rows 30 300]

Further copies of the articles have other towns, as in ``growth``, and cost as much to tag as the first.
"""

import argparse
import pickle
import tempfile
from itertools import islice
from pathlib import Path
from time import process_time, thread_time

from benchmarks.chronicles import HEADER, disk_bytes, measure
from benchmarks.growth import variants
from spatialkg import Annotation, Tagger
from spatialkg.extract.readers import read
from spatialkg.extract.readers.parallel import annotate_all
from spatialkg.gazetteer import Gazetteer
from spatialkg.kg.identifiers import DEFAULT_BASE
from spatialkg.kg.store.preparation import prepare
from spatialkg.kg.store.writing import revising


def steps(articles: list[Annotation], tagging: float) -> None:
    """Print a row. Workers tag and prepare; the parent closes the graph, and one of its threads loads it."""
    started, gazetteer = process_time(), Gazetteer()
    sent = [pickle.dumps(prepare(each, DEFAULT_BASE, gazetteer)) for each in articles]
    preparing = process_time() - started
    with tempfile.TemporaryDirectory() as folder:
        started, on_this_thread = process_time(), thread_time()
        with revising(folder) as revision:
            for each in sent:
                revision.put(pickle.loads(each))
        parent, serial = thread_time() - on_this_thread, process_time() - started
        size = disk_bytes(Path(folder))
    words = sum(len(each.document.text.split()) for each in articles)
    seconds = " | ".join(f"{each:.1f}" for each in (tagging, preparing, parent, serial - parent))
    print(f"| {words:,} | {size / words:.0f} | {seconds} | {serial / (tagging + preparing + serial):.0%} |")


def news(files: list[Path], copies: list[int]) -> None:
    started = process_time()
    articles = [each for each in annotate_all(Tagger(), read(files)) if isinstance(each, Annotation)]
    tagging = process_time() - started
    print("| Words | Bytes a word | Tagging | Preparing | Closing | Loading | Closing and loading |")
    print("|---" * 7 + "|")
    for count in copies:
        others = islice(variants(articles), len(articles), count * len(articles))
        steps([*articles, *(annotation for _, annotation in others)], count * tagging)


def chain(rows: int) -> str:
    return "subject,relation,object\n" + "".join(f"zone{n},inside,zone{n + 1}\n" for n in range(rows))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("articles", nargs="*", type=Path, help="JSON Lines files of news articles")
    parser.add_argument("--copies", type=int, nargs="*", default=[1, 10])
    parser.add_argument("--book", type=Path)
    parser.add_argument("--rows", type=int, nargs="*", default=[30, 300])
    options = parser.parse_args()
    if options.articles:
        news(options.articles, options.copies)
    print(f"\n{HEADER}")
    for rows in options.rows:
        measure(f"A containment chain of {rows} rows", chain(rows), "chain.csv")
    if options.book:
        text = options.book.read_text(encoding="utf-8")
        for part in (text[: len(text) // 10], text):
            measure(f"{len(part.split()):,} words of a book", part)


if __name__ == "__main__":
    main()
