"""The GeoSPARQL Compliance Benchmark: python -m benchmarks.geosparql FOLDER [--misses]

FOLDER is a checkout of OpenLinkSoftware/GeoSPARQLBenchmark. Its dataset is served on 127.0.0.1 and read
by FROM, since ``build`` keeps only a file's claims and shapes. Weights are the benchmark's, and an answer
is right if it equals one of the benchmark's, row for row, with geometries compared as text without spaces.
"""

import argparse
import math
import re
from collections import defaultdict
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from xml.sax.saxutils import escape

from pyoxigraph import Literal, QueryResultsFormat, parse_query_results

from spatialkg import SpatialGraph
from spatialkg.errors import InputError
from spatialkg.ontology.terms import GEO
from spatialkg.queries.evaluate import Dataset, execute

UNTESTED = 1 / 30
"""The benchmark grants requirement 17, which asks for documentation."""


class Files(SimpleHTTPRequestHandler):
    def guess_type(self, path):
        return "application/rdf+xml"

    def log_message(self, *arguments):
        pass


def comparable(solutions) -> list[list[object]]:
    def cell(term: object) -> object:
        if isinstance(term, Literal) and term.datatype.value.startswith(GEO.iri):
            return "".join(term.value.lower().split()), term.datatype
        return term

    return [list(map(cell, solution)) for solution in solutions]


def expected(folder: Path, name: str) -> list[list[list[object]]]:
    answers = []
    for path in (folder / f"{name}.srx", *folder.glob(f"{name}-alternative-*.srx")):
        text = re.sub(r"<!\[CDATA\[(.*?)]]>", lambda m: escape(m[1]), path.read_text("utf-8"), flags=re.S)
        with suppress(SyntaxError):  # Some alternatives are not well-formed.
            answers.append(comparable(parse_query_results(text, QueryResultsFormat.XML)))
    return answers


def weights(folder: Path) -> dict[str, float]:
    source = next(folder.rglob("GSBConstants.java")).read_text("utf-8")
    found = {}
    for name, product in re.findall(r"double GSB_ANSWER_WEIGHT_([\d_]+) = (.*);", source):
        requirement, *rest = name.split("_")
        shares = (float(a) / float(b) for a, b in re.findall(r"([\d.]+)/([\d.]+)", product))
        found["-".join((f"query-r{int(requirement):02}", *rest))] = math.prod(shares)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--misses", action="store_true")
    arguments = parser.parse_args()
    resources = arguments.folder / "src/main/resources"
    handler = partial(Files, directory=resources / "gsb_dataset")
    lost: dict[str, float] = defaultdict(float)
    score, right, queries = UNTESTED, 0, weights(arguments.folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server, SpatialGraph() as graph:
        Thread(target=server.serve_forever, daemon=True).start()
        dataset = Dataset((f"http://127.0.0.1:{server.server_port}/dataset.rdf",))
        for name, weight in queries.items():
            text = (resources / "gsb_queries" / f"{name}.rq").read_text("utf-8")
            try:
                with execute(graph.snapshot, text, dataset=dataset, allow_network=True) as run:
                    answer: object = comparable(run.outcome)
            except InputError as error:
                answer = error
            answers = expected(resources / "gsb_answers", name)
            if answer in answers:
                score, right = score + weight, right + 1
            else:
                lost[name.split("-")[1]] += weight
                if arguments.misses:
                    print(f"{name}\n  got    {answer!s:.200}\n  wanted {answers[0]!s:.200}")
        server.shutdown()
    print(f"Compliance {score:.1%}; {right} of {len(queries)} queries")
    print("Lost:", ", ".join(f"{requirement} {weight:.1%}" for requirement, weight in lost.items()))


if __name__ == "__main__":
    main()
