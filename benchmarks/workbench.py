"""How long the workbench's requests take on a store, which is only read.

python -m benchmarks.workbench STORE
"""

import multiprocessing
import os
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from spatialkg.server.workbench import Workbench

RUNS = 9


def main(store: Path) -> None:
    """Print the time of each request: its first, and the median and the slowest of later ones."""
    bench = Workbench(store)
    size = bench.overview()
    print(f"{size['documents']:,} documents, {size['places']:,} places")
    document = bench.documents()["items"][0]["iri"]
    place, entity = bench.places()["items"][0], bench.entities()["items"][0]
    everywhere = [
        each["iri"]
        for offset in range(0, 1000, 50)
        for each in bench.places(offset=size["places"] // 2 + offset)["items"]
    ]
    requests = {
        "the store's size": bench.overview,
        "the base map": bench.base_map,
        "search documents": partial(bench.documents, place["name"]),
        "open a document": partial(bench.document, document),
        "list places": bench.places,
        "search places": partial(bench.places, place["name"]),
        "open a place": partial(bench.place, place["iri"]),
        "map the most mentioned places": bench.most_mentioned,
        "map a query's 1,000 places": partial(bench.locate, everywhere),
        "list names": bench.entities,
        f"timeline of a name in {entity['documents']:,} documents": partial(bench.timeline, entity["name"]),
        "a place's documents": partial(bench.mentioning, place["iri"]),
        "the documents on its parts": partial(bench.mentioning, place["iri"], parts=True),
        "who was in it": partial(bench.visitors, place["iri"]),
        "list documents": bench.documents,
    }
    print("| Request | First, CPU ms | Again, median | Again, slowest |\n|---|---|---|---|")
    for name, request in requests.items():
        _measure(name, request)
    for name, scan in {"conflicts": bench.conflicts, "events": partial(bench.events, {})}.items():
        _measure(f"{name}, while the store is being read", scan)
        before = os.times().children_user
        while scan()["partial"] or multiprocessing.active_children():
            time.sleep(2)
        _measure(f"{name}, afterwards", scan)
        spent = (os.times().children_user - before) * 1000
        print(f"| {name}: the reading, in its own process | {spent:,.0f} | | |")
    event = bench.events({})["items"][0]
    filters = [
        {"what": event["word"]},
        {"what": "unheard"},
        {"place": place["name"]},
        {"place": event["country"] or event["place"]},
        {"who": entity["name"]},
        {"start": "2022"},
    ]
    for each in filters:
        _measure(f"events with {each}", partial(bench.events, each))


def _measure(name: str, request: Callable[[], object]) -> None:
    times = []
    for _ in range(1 + RUNS):
        began = time.process_time()
        request()
        times.append((time.process_time() - began) * 1000)
    first, *later = times
    print(f"| {name} | {first:,.0f} | {statistics.median(later):,.0f} | {max(later):,.0f} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
