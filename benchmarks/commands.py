"""The CPU time of each operation as a command, in Python and over HTTP, on stores of several sizes.

    python -m benchmarks.commands DOCUMENTS FOLDER [--sizes 20 5481] [--only PATTERN]

DOCUMENTS is JSON Lines with ``id`` and ``text``. A store of its first N is built in FOLDER for each size, and
kept for the next run. A command's time includes its start; Python and the server are warm. A figure is the
mean over a few inputs, each new to the process, and counts every process that did the work.
"""

import argparse
import compileall
import json
import re
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import psutil
import requests

import spatialkg
from benchmarks.queries import serving
from spatialkg import SpatialGraph
from spatialkg.gazetteer import Gazetteer
from spatialkg.queries.library import named_query
from spatialkg.reason.csp import parse_csp

RUNS = 4
"""The first warms up, unless it is slow enough to stand alone."""
SLOW_SECONDS = 2
COUNTRIES = ("Canada", "Germany", "India", "Australia")
TOWNS = ("Lyon", "Turin", "Kisumu", "Osaka")
NETWORK = Path("examples/reasoner/depot.csp")
Work = Callable[[int], object]
"""An operation, on the input of a given run."""


class Operation(NamedTuple):
    name: str
    command: Work | None = None
    python: Work | None = None
    http: Work | None = None
    runs: int = RUNS


def command(*arguments: object, text: str = "") -> None:
    line = [sys.executable, "-m", "spatialkg", *map(str, arguments)]
    done = subprocess.run(line, input=text, capture_output=True, encoding="utf-8", check=False)
    if done.returncode not in (0, 1, 3):
        raise RuntimeError(done.stderr)


def own_cpu() -> float:
    return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


@dataclass
class Server:
    port: int
    process: psutil.Process

    def cpu(self) -> float:
        seconds = 0.0
        for each in (self.process, *self.process.children(recursive=True)):
            with suppress(psutil.Error):
                seconds += sum(each.cpu_times()[:4])
        return seconds

    def post(self, request: str, /, **values: object) -> Any:
        response = requests.post(f"http://127.0.0.1:{self.port}/api/{request}", json=values)
        response.raise_for_status()
        return response.json()

    def ask(self, query: str) -> None:
        requests.get(f"http://127.0.0.1:{self.port}/sparql", {"query": query}).raise_for_status()

    def complete(self, request: str, /, **values: object) -> None:
        """Wait for a view that fills in as the store is read."""
        while self.post(request, **values)["partial"]:
            time.sleep(1)

    def drop(self, file: Path) -> None:
        headers = {"Content-Type": "application/octet-stream"}
        address = f"http://127.0.0.1:{self.port}/api/upload?name={file.name}"
        self.post("build", names=[requests.post(address, file.read_bytes(), headers=headers).json()])
        while self.post("progress")["running"]:
            time.sleep(1)


class Trial:
    """The operations on one store. ``texts`` are a few that it does not hold."""

    def __init__(self, graph: SpatialGraph, server: Server, texts: list[str], scratch: Path) -> None:
        self.graph, self.server, self.texts, self.scratch = graph, server, texts, scratch
        self.store = ("--store", graph.path)
        self.names = [each["name"] for each in server.post("entities")["items"][-RUNS:]]

    def reading(self) -> Iterator[Operation]:
        long = ["\n\n".join(self.texts[run::RUNS])[:30_000] for run in range(RUNS)]
        for name, texts in (("`tag`, one passage", self.texts), ("`tag`, 5,000 words", long)):
            yield Operation(
                name,
                lambda run, texts=texts: command("tag", "-", text=texts[run]),
                lambda run, texts=texts: self.graph.tagger.tag(texts[run]),
                lambda run, texts=texts: self.server.post("tag", text=texts[run]),
            )
        yield Operation(
            "`gazetteer lookup`",
            lambda run: command("gazetteer", "lookup", TOWNS[run]),
            lambda run: Gazetteer().lookup(TOWNS[run]),
            lambda run: self.server.post("candidates", name=TOWNS[run]),
        )
        yield Operation(
            "`solve`, four regions",
            lambda _: command("solve", NETWORK),
            lambda _: [each.network.conflict() for each in parse_csp(NETWORK.read_text())],
        )

    def asking(self) -> Iterator[Operation]:
        graph, server, names = self.graph, self.server, self.names
        for name, parameter, values in (
            ("inside", "place", COUNTRIES),
            ("who-was-in", "place", COUNTRIES),
            ("where-was", "entity", names),
        ):
            texts = [named_query(name).bind({parameter: value}) for value in values]
            yield Operation(
                f"`query --name {name}`",
                lambda run, name=name, values=values: command(
                    "query", *self.store, "--name", name, values[run]
                ),
                lambda run, texts=texts: list(graph.query(texts[run])),
                lambda run, texts=texts: server.ask(texts[run]),
            )
        yield Operation(
            "`where NAME`",
            lambda run: command("where", *self.store, names[run]),
            lambda run: str(graph.where(names[run])),
            lambda run: server.post("timeline", name=names[run]),
        )
        yield Operation(
            "`where`, everyone", lambda _: command("where", *self.store), lambda _: str(graph.where()), runs=1
        )
        yield Operation(
            "`events`",
            lambda _: command("events", *self.store, "--format", "csv"),
            lambda _: graph.events().to_csv(),
            lambda _: server.complete("events", filters={}),
            runs=1,
        )
        for option, key, values in (("--in", "place", COUNTRIES), ("--who", "who", names)):
            yield Operation(
                f"`events {option}`",
                lambda run, option=option, values=values: command("events", *self.store, option, values[run]),
                lambda run, key=key, values=values: str(graph.events(**{key: values[run]})),
                lambda run, key=key, values=values: server.complete("events", filters={key: values[run]}),
            )
        file = self.scratch / "graph.nq"
        yield Operation(
            "`export`", lambda _: command("export", *self.store, file), lambda _: graph.export(file), runs=1
        )

    def checking(self) -> Iterator[Operation]:
        graph, server = self.graph, self.server
        for name, claims in (
            ("a short claim", [f"{town} is in Germany." for town in TOWNS]),
            ("whereabouts", [f"{name} was in Germany." for name in self.names]),
            ("prose", [f"We ate well in {town}, Spain." for town in TOWNS]),
        ):
            yield Operation(
                f"`verify`, {name}",
                lambda run, claims=claims: command("verify", *self.store, claims[run]),
                lambda run, claims=claims: graph.verify(claims[run]),
                lambda run, claims=claims: server.post("verify", claim=claims[run]),
            )
        yield Operation(
            "`check --store`",
            lambda _: command("check", *self.store),
            lambda _: graph.conflicts(),
            lambda _: server.complete("conflicts"),
            runs=1,
        )
        yield Operation(
            "`check`, a text against it",
            lambda run: command("check", *self.store, "-", text=self.texts[run]),
            lambda run: graph.check(self.texts[run]),
        )

    def browsing(self) -> Iterator[Operation]:
        """The workbench's own views."""
        post = self.server.post
        documents = [each["iri"] for each in post("documents")["items"]]
        places = [each["iri"] for each in post("places")["items"]]
        own = [iri for iri in self.graph.snapshot.places() if "#" in iri][:1000]
        for name, work in {
            "Search the documents": lambda run: post("documents", words=COUNTRIES[run]),
            "Open a document": lambda run: post("document", iri=documents[run]),
            "Search the places": lambda run: post("places", words=COUNTRIES[run]),
            "A place's documents": lambda run: post("mentioning", iri=places[run], parts=True),
            "A place's visitors": lambda run: post("visitors", iri=places[run]),
            "List the names": lambda run: post("entities", offset=run),
            "Map the most mentioned places": lambda _: post("most_mentioned"),
            "Map up to 1,000 unlisted places": lambda _: post("locate", iris=own),
        }.items():
            yield Operation(name, http=work)

    def changing(self) -> Iterator[Operation]:
        """Each way adds documents of its own, which are then removed."""
        graph, server, files = self.graph, self.server, dict[str, list[Path]]()
        for number, way in enumerate(("command", "python", "http")):
            files[way] = [self.scratch / f"{way}-{run}.txt" for run in range(RUNS)]
            for file, text in zip(files[way], self.texts[number * RUNS :], strict=False):
                file.write_text(text, encoding="utf-8")

        def iri(way: str, run: int) -> str:
            return str(server.post("documents", words=files[way][run].name)["items"][0]["iri"])

        yield Operation(
            "`build`, one more document",
            lambda run: command("build", *self.store, files["command"][run]),
            lambda run: graph.build(files["python"][run]),
            lambda run: server.drop(files["http"][run]),
            runs=1,
        )
        yield Operation(
            "`remove` it",
            lambda run: command("remove", *self.store, files["command"][run]),
            lambda run: graph.remove(files["python"][run]),
            lambda run: server.post("remove", iri=iri("http", run)),
            runs=1,
        )


def cell(work: Work | None, cpu: Callable[[], float], runs: int) -> str:
    if work is None:
        return ""
    times: list[float] = []
    while len(times) < runs and sum(times) < SLOW_SECONDS:
        before = cpu()
        work(len(times))
        times.append(cpu() - before)
    seconds = sum(times[1:] or times) / len(times[1:] or times)
    return f"{seconds:.{2 if seconds < 1 else 1}f}"


def measured(lines: list[str], size: int, folder: Path, only: str) -> Iterator[tuple[str, list[str]]]:
    """Each operation's three figures on the store of one size."""
    source, store = folder / f"{size}.jsonl", folder / f"{size}.kg"
    source.write_text("".join(lines[:size]), encoding="utf-8")
    build = partial(cell, lambda _: command("build", "--store", store, source), own_cpu, 1)
    if not store.exists():
        yield "`build`", [build(), "", ""]
    if re.search(only, name := "`build`, nothing new"):
        yield name, [build(), cell(lambda _: SpatialGraph(store).build(source), own_cpu, 2), ""]
    texts = [json.loads(line)["text"] for line in lines[-400:]]
    with SpatialGraph(store) as graph, serving(store) as served, tempfile.TemporaryDirectory() as scratch:
        trial = Trial(graph, server := Server(*served), texts, Path(scratch))
        for part in (trial.reading, trial.asking, trial.checking, trial.browsing, trial.changing):
            for name, *ways, runs in (each for each in part() if re.search(only, each.name)):
                clocks = (own_cpu, own_cpu, server.cpu)
                yield name, [cell(way, clock, runs) for way, clock in zip(ways, clocks, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("documents", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[20, 5000])
    parser.add_argument("--only", default="", help="a pattern for the names of the operations")
    arguments = parser.parse_args()
    compileall.compile_dir(spatialkg.__path__[0], quiet=1)  # As installing does.
    arguments.folder.mkdir(exist_ok=True)
    lines = arguments.documents.read_text(encoding="utf-8").removesuffix("\n").split("\n")
    lines = [f"{line}\n" for line in lines]
    table: dict[str, dict[int, list[str]]] = {}
    for size in arguments.sizes:
        for name, cells in measured(lines, size, arguments.folder.absolute(), arguments.only):
            table.setdefault(name, {})[size] = cells
            print(size, name, *cells, sep=" | ", file=sys.stderr, flush=True)
    heads = [f"{way}, {size:,}" for size in arguments.sizes for way in ("Command", "Python", "HTTP")]
    print("| CPU seconds |", " | ".join(heads), "|\n" + "|---" * (len(heads) + 1) + "|")
    for name, row in table.items():
        print(f"| {name} |", *(f"{each} |" for size in arguments.sizes for each in row.get(size, [""] * 3)))


if __name__ == "__main__":
    main()
