"""The endpoint's memory under load, and its cost for small queries.

    python -m benchmarks.endpoint FOLDER [--documents 1000] [--seconds 600] [--rate 20] [--only PART]

The store is the one that `queries` generates in FOLDER. The load is of named queries and others, about any of
its places and people, in every format, some of them wrong and some abandoned. No two have the same text.
"""

import argparse
import http.client
import itertools
import random
import statistics
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from urllib.parse import urlencode

import psutil

from benchmarks.queries import Calls, calls, cpu_ms, serving, store, timed
from spatialkg import SpatialGraph
from spatialkg.queries.endpoint.negotiation import SOLUTION_TYPES
from spatialkg.queries.library import library

CLIENTS = 8
SAMPLES = 1000
READINGS = 10
SMALL_QUERIES = 1000
OTHERS = (
    'ASK {{ ?x rdfs:label "{place}" }}',
    'DESCRIBE ?x {{ ?x rdfs:label "{place}" }}',
    'CONSTRUCT {{ ?x ?p ?o }} {{ ?x rdfs:label "{place}" ; ?p ?o }} LIMIT 200',
    'SELECT ?x {{ ?x rdfs:label "Nowhere {n}" }}',
    'SELECT ?x {{ ?x skg:noSuchProperty{n} "{place}" }}',
    'SELECT ?x {{ ?x rdfs:label "{place}" ',
    'SELECT ?name {{ ?x rdfs:label "{place}" ; skg:discreteFrom/rdfs:label ?name }} LIMIT 20',
    'SELECT ?g {{ ?x rdfs:label "{place}" . GRAPH ?g {{ ?x geo:sfWithin ?y }} }}',
    'SELECT ?who {{ ?x rdfs:label "{place}" . ?a skg:absentFrom ?x ; skg:absentee ?who }} LIMIT 5',
    'SELECT (geof:distance(?at, "POINT(0 0.{n})"^^geo:wktLiteral, uom:metre) AS ?metres) '
    '{{ ?x rdfs:label "{place}" ; geo:hasGeometry/geo:asWKT ?at }}',
)
SMALL = {
    "ASK {}": "ASK {{}}",
    "A place by its name": 'SELECT ?x {{ ?x rdfs:label "{place}" }}',
    "What holds it": 'SELECT ?name {{ ?x rdfs:label "{place}" ; geo:sfWithin/rdfs:label ?name }}',
}


def requests(samples: Calls, rng: random.Random) -> Iterator[tuple[str, str]]:
    """Queries, each with the media type to ask for."""
    names = [name for name in samples if name != "apart"]
    while True:
        n = rng.getrandbits(40)
        if rng.random() < 0.5:
            name = rng.choice(names)
            text = library()[name].bind(rng.choice(samples[name]))
        else:
            text = rng.choice(OTHERS).format(n=n, **rng.choice(samples["inside"]))
        yield f"{text} # {n}", rng.choice(list(SOLUTION_TYPES)) + ", */*;q=0.1"


def send(connection: http.client.HTTPConnection, text: str, accept: str = "*/*") -> None:
    connection.request("GET", "/sparql?" + urlencode({"query": text}), headers={"Accept": accept})


def ask(connection: http.client.HTTPConnection, text: str, accept: str = "*/*") -> int:
    send(connection, text, accept)
    response = connection.getresponse()
    response.read()
    return response.status


def megabytes(process: psutil.Process) -> float:
    """Its resident memory. A library that several processes share counts for each."""
    try:
        return process.memory_info().rss / 1e6
    except psutil.NoSuchProcess:
        return 0


def load(graph: SpatialGraph, seconds: float, rate: float) -> None:
    samples = calls(graph.snapshot, SAMPLES)
    log: list[tuple[float, int]] = []
    with serving(graph.path) as (port, server), ThreadPoolExecutor(CLIENTS) as pool:
        start = time.monotonic()

        def client(seed: int) -> None:
            rng, due = random.Random(seed), start
            with closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
                for text, accept in requests(samples, rng):
                    pause = min(rng.expovariate(rate / CLIENTS), 2)
                    due = max(due + pause, time.monotonic())
                    if due > start + seconds:
                        return
                    time.sleep(max(0, due - time.monotonic()))
                    if rng.random() < 0.02:
                        send(connection, text, accept)
                        connection.close()
                    else:
                        log.append(timed(ask, connection, text, accept))

        clients = [pool.submit(client, seed) for seed in range(CLIENTS)]
        print("| Seconds | Queries | Processes | MB in all | The server | The largest worker |")
        print("|---|---|---|---|---|---|")
        for reading in range(1, READINGS + 1):
            time.sleep(max(0, start + seconds * reading / READINGS - time.monotonic()))
            own, *others = map(megabytes, (server, *server.children(recursive=True)))
            print(
                f"| {time.monotonic() - start:.0f} | {len(log):,} | {1 + len(others)} "
                f"| {own + sum(others):.0f} | {own:.0f} | {max(others):.0f} |",
                flush=True,
            )
        for each in clients:
            each.result()
    times, statuses = zip(*log, strict=True)
    print(f"\nMedian {statistics.median(times):.0f} ms; statuses {dict(Counter(statuses))}\n")


def small(graph: SpatialGraph) -> None:
    places = itertools.cycle(calls(graph.snapshot, 100)["inside"])
    print("| Query | Median ms | CPU ms, of all the server's processes |\n|---|---|---|")
    with (
        serving(graph.path) as (port, server),
        closing(http.client.HTTPConnection("127.0.0.1", port)) as link,
    ):
        for name, text in SMALL.items():
            assert ask(link, text.format(**next(places))) == 200
            before = cpu_ms(server)
            times = [timed(ask, link, text.format(**next(places)))[0] for _ in range(SMALL_QUERIES)]
            print(
                f"| {name} | {statistics.median(times):.2f} | {(cpu_ms(server) - before) / len(times):.2f} |"
            )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--documents", type=int, default=1000)
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--rate", type=float, default=20, help="queries a second")
    parser.add_argument("--only", choices=["load", "small"])
    options = parser.parse_args()
    graph = store(options.folder, options.documents)
    if options.only in (None, "load"):
        load(graph, options.seconds, options.rate)
    if options.only in (None, "small"):
        small(graph)


if __name__ == "__main__":
    main()
