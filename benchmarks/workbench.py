"""How long the workbench's requests take on a store, which is only read.

python -m benchmarks.workbench STORE
"""

import statistics
import sys
import time
from functools import partial
from pathlib import Path

from spatialkg.server.workbench import Workbench

RUNS = 3


def main(store: Path) -> None:
    """Print the CPU time of each request: its first, and the median of later ones."""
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
        "search documents": partial(bench.documents, place["name"]),
        "open a document": partial(bench.document, document),
        "list places": bench.places,
        "map the most mentioned places": bench.most_mentioned,
        "map a query's 1,000 places": partial(bench.locate, everywhere),
        "list names": bench.entities,
        f"timeline of a name in {entity['documents']:,} documents": partial(bench.timeline, entity["name"]),
        "conflicts": bench.conflicts,
    }
    print("| Request | First, ms | Again, ms |\n|---|---|---|")
    for name, request in requests.items():
        times = []
        for _ in range(1 + RUNS):
            began = time.process_time()
            request()
            times.append((time.process_time() - began) * 1000)
        print(f"| {name} | {times[0]:,.0f} | {statistics.median(times[1:]):,.0f} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
