"""Each command, and its Python and HTTP twins, on a tiny and a large input, with warm caches."""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from shutil import rmtree

import requests

from benchmarks.queries import serving
from spatialkg import SpatialGraph
from training.model.corpora import records

SENTENCE = "Amina Otieno arrived at a clinic in Kisumu on Monday."
CLAIM = "Lyon is in Germany."
QUERY = "SELECT ?x { ?x geo:sfWithin/rdfs:label 'Kenya' }"
Work = Callable[[], object] | None


def command(*arguments: object, text: str = "") -> Work:
    """A run of the command line."""

    def run() -> None:
        line = [sys.executable, "-m", "spatialkg", *map(str, arguments)]
        done = subprocess.run(line, input=text, capture_output=True, encoding="utf-8", check=False)
        if done.returncode == 2:
            raise RuntimeError(done.stderr)

    return run


def cell(work: Work) -> str:
    """The median of up to five runs that follow one to warm up; a slow run stands alone."""
    if work is None:
        return ""
    times: list[float] = []
    while len(times) < 6 and sum(times) < 5:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return f"{statistics.median(times[1:] or times):.3f}"


def rows(graph: SpatialGraph, port: int, text: str, folder: Path) -> Iterator[tuple[str, Work, Work, Work]]:
    """Each operation on a store, as a command, in Python and over HTTP."""

    def post(name: str, /, **values: str) -> Work:
        return lambda: requests.post(f"http://127.0.0.1:{port}/api/{name}", json=values).raise_for_status()

    def ask() -> None:
        requests.get(f"http://127.0.0.1:{port}/sparql", {"query": QUERY}).raise_for_status()

    store, name, export = ("--store", graph.path), "Amina Otieno", folder / "graph.nq"
    yield "tag", command("tag", "-", text=text), partial(graph.tagger.tag, text), post("tag", text=text)
    yield "query", command("query", *store, QUERY), lambda: list(graph.query(QUERY)), ask
    yield (
        "verify",
        command("verify", *store, CLAIM),
        partial(graph.verify, CLAIM),
        post("verify", claim=CLAIM),
    )
    yield "where", command("where", *store, name), partial(graph.where, name), post("timeline", name=name)
    yield "check", command("check", *store), graph.conflicts, post("conflicts")
    yield "export", command("export", *store, export), partial(graph.export, export), None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("articles", type=Path, help="JSON Lines documents, for the large store and text")
    articles = parser.parse_args().articles
    long_text = "\n\n".join(record["text"] for record in records(articles))[:60_000]
    print("| seconds | input | command | Python | HTTP |\n|---|---|---|---|---|")
    print(f"| --help | | {cell(command('--help'))} | | |")
    print(f"| verify | no store | {cell(command('verify', CLAIM))} | | |")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        note = folder / "note.txt"
        note.write_text(SENTENCE, encoding="utf-8")
        for size, paths, text in (("tiny", [note], SENTENCE), ("large", [note, articles], long_text)):
            store = folder / f"{size}.kg"

            def anew(build: Callable[[], object], store: Path = store) -> None:
                rmtree(store, ignore_errors=True)
                build()

            by_command = cell(partial(anew, command("build", "--store", store, *paths)))
            in_python = cell(partial(anew, lambda store=store, paths=paths: SpatialGraph(store).build(paths)))
            print(f"| build | {size} | {by_command} | {in_python} | |")
            with SpatialGraph(store) as graph, serving(store) as (port, _):
                for name, *ways in rows(graph, port, text, folder):
                    print(f"| {name} | {size} | {' | '.join(map(cell, ways))} |", flush=True)


if __name__ == "__main__":
    main()
