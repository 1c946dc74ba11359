"""Mirrors a store's named graphs in a triplestore.

One more graph, the manifest, lists those that were pushed, with a digest of each. It is how a later
push knows what is unchanged, and which graphs are its own to delete.
"""

import socket
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from hashlib import blake2b
from itertools import chain
from pathlib import Path

from pyoxigraph import Literal, NamedNode, Quad, Triple
from tqdm import tqdm

from spatialkg.kg.identifiers import Graphs
from spatialkg.kg.rdf.export import unstored_quads
from spatialkg.kg.remote.endpoint import Endpoint
from spatialkg.kg.remote.writers import GraphStoreWriter, UpdateWriter, Writer
from spatialkg.kg.snapshot import Snapshot
from spatialkg.kg.store import open_store
from spatialkg.ontology.terms import DCTERMS

__all__ = ["PushReport", "check_base", "push"]

_DIGEST = NamedNode("http://spdx.org/rdf/terms#checksumValue")
_MANIFEST = "graph/pushed"
_UNFINISHED = "unfinished"
_GRAPHS_PER_COUNT = 200


@dataclass(frozen=True, slots=True)
class PushReport:
    """What a push did, in graphs, and how many triples the triplestore now holds for the store."""

    written: int
    unchanged: int
    deleted: int
    triples: int


def push(
    store: str | Path,
    url: str,
    *,
    graph_store: str | None = None,
    update: str | None = None,
    full_closure: bool = False,
    replace: bool = False,
    progress: bool = False,
) -> PushReport:
    """Make the triplestore whose query endpoint is ``url`` hold a store's graphs, and check its counts.

    Args:
        graph_store: Write by the Graph Store Protocol at this URL.
        update: Write by SPARQL Update at this URL; by default, at ``url``.
        full_closure: Add the entailed disjointness and "not there" facts to the inferred graph.
        replace: Take over graphs that another store with the same base has pushed.

    Raises:
        RemoteError: A request fails, the counts differ afterwards, or the graphs are another store's.
    """
    endpoint = Endpoint(url)
    writer: Writer = GraphStoreWriter(graph_store) if graph_store else UpdateWriter(update or url)
    with open_store(store) as snapshot:
        owner, manifest = _owner(snapshot, Path(store)), _manifest(snapshot.base)
        pushed, previous = _read_manifest(endpoint, snapshot.base)
        if previous not in (None, owner) and not replace:
            raise endpoint.connection.error(
                f"holds the graphs of another store under {snapshot.base} (or of this one, before it was "
                "moved or made anew). To keep both, build this one with a --base of its own; to overwrite "
                "the other, add --replace"
            )
        lines = partial(_lines, snapshot, full_closure)
        graphs = {graph.value for graph in snapshot.dataset.graphs()} | {snapshot.graphs.inferred.value}
        surveys = {graph: survey for graph in sorted(graphs) if (survey := _survey(lines(graph)))[0]}
        sizes = {graph: size for graph, (size, _) in surveys.items()}
        digests = {graph: digest for graph, (_, digest) in surveys.items()}

        same = [graph for graph in digests if pushed.get(graph) == digests[graph]]
        intact = {graph for graph, size in _counts(endpoint, same).items() if size == sizes[graph]}
        changed = [graph for graph in digests if graph not in intact]
        stale = sorted(pushed.keys() - digests.keys())
        if changed or stale or previous != owner:
            unfinished = dict.fromkeys((*changed, *stale), _UNFINISHED)
            writer.replace(manifest.value, _manifest_lines(manifest, owner, digests | unfinished))
            total = sum(sizes[graph] for graph in changed)
            with tqdm(total=total, unit=" triples", disable=None if progress else True, leave=False) as bar:
                for graph in changed:
                    writer.replace(graph, (line for line in lines(graph) if bar.update() or True))
            for graph in stale:
                writer.delete(graph)
            _check_counts(endpoint, {graph: sizes.get(graph, 0) for graph in unfinished})
            writer.replace(manifest.value, _manifest_lines(manifest, owner, digests))
        for base in sorted(set(snapshot.settings.get("former bases", "").split()) - {snapshot.base}):
            stale += _withdraw(endpoint, writer, base, owner)
    return PushReport(len(changed), len(intact), len(stale), sum(sizes.values()))


def check_base(endpoint: Endpoint, base: str) -> None:
    """Raise ``RemoteError`` unless a store's graphs were pushed or loaded under ``base``."""
    own = Graphs.under(base)
    graphs = (_manifest(base), own.gazetteer, own.accepted, own.inferred)
    held = " UNION ".join(f"{{ GRAPH {graph} {{ ?s ?p ?o }} }}" for graph in graphs)
    if endpoint.select(f"SELECT ?s {{ {held} }} LIMIT 1", "s"):
        return
    manifests = f'GRAPH ?g {{ ?s {DCTERMS.source} ?o }} FILTER (STRENDS(STR(?s), "{_MANIFEST}"))'
    found = endpoint.select(f"SELECT DISTINCT ?s {{ {manifests} }} LIMIT 10", "s")
    options = sorted(f"--base {name.value.removesuffix(_MANIFEST)}" for (name,) in found if name)
    advice = f"give {' or '.join(options)}" if options else "nothing has been pushed there"
    raise endpoint.connection.error(f"holds no graphs under the base {base}: {advice}")


def _owner(snapshot: Snapshot, folder: Path) -> str:
    """What tells a store from its copies, and from earlier stores at its path. Format 1 gave no identity."""
    identity = snapshot.settings.get("identity", "")
    where = repr((socket.gethostname(), folder.resolve()))
    return blake2b((where + identity).encode(), digest_size=8).hexdigest()


def _withdraw(endpoint: Endpoint, writer: Writer, base: str, owner: str) -> list[str]:
    """Delete the graphs under a base, if this owner pushed them, and list them."""
    pushed, previous = _read_manifest(endpoint, base)
    if previous != owner:
        return []
    for graph in pushed:
        writer.delete(graph)
    _check_counts(endpoint, dict.fromkeys(pushed, 0))
    writer.delete(_manifest(base).value)
    return list(pushed)


def _check_counts(endpoint: Endpoint, sizes: Mapping[str, int]) -> None:
    for graph, size in _counts(endpoint, sizes).items():
        if size != sizes[graph]:
            raise endpoint.connection.error(
                f"counts {size:,} triples in <{graph}>, where there should be {sizes[graph]:,}"
            )


def _lines(snapshot: Snapshot, full_closure: bool, graph: str) -> Iterator[str]:
    """A graph's triples, as lines of N-Triples."""
    name = NamedNode(graph)
    quads: Iterable[Quad] = snapshot.dataset.quads(name)
    if full_closure and name == snapshot.graphs.inferred:
        quads = chain(quads, unstored_quads(snapshot))
    return (f"{quad.triple} .\n" for quad in quads)


def _survey(lines: Iterable[str]) -> tuple[int, str]:
    """How many lines there are, and a digest that does not depend on their order."""
    count = total = 0
    for line in lines:
        count += 1
        total += int.from_bytes(blake2b(line.encode(), digest_size=16).digest())
    return count, f"{total % (1 << 128):032x}"


def _manifest(base: str) -> NamedNode:
    return NamedNode(base + _MANIFEST)


def _read_manifest(endpoint: Endpoint, base: str) -> tuple[dict[str, str], str | None]:
    digests, owner = {}, None
    for graph, name, value in endpoint.select_all(
        f"SELECT ?s ?p ?o {{ GRAPH {_manifest(base)} {{ ?s ?p ?o }} }}", "spo"
    ):
        if name == DCTERMS.source and value is not None:
            owner = value.value
        elif (
            name == _DIGEST
            and isinstance(graph, NamedNode)
            and graph.value.startswith(base)
            and value is not None
        ):
            digests[graph.value] = value.value
    return digests, owner


def _manifest_lines(manifest: NamedNode, owner: str, digests: Mapping[str, str]) -> Iterator[str]:
    yield f"{Triple(manifest, DCTERMS.source, Literal(owner))} .\n"
    for graph, digest in digests.items():
        yield f"{Triple(NamedNode(graph), _DIGEST, Literal(digest))} .\n"


def _counts(endpoint: Endpoint, graphs: Iterable[str]) -> dict[str, int]:
    """How many triples the triplestore has in each graph."""
    counts = dict.fromkeys(graphs, 0)
    names = list(counts)
    for start in range(0, len(names), _GRAPHS_PER_COUNT):
        batch = " ".join(f"<{name}>" for name in names[start : start + _GRAPHS_PER_COUNT])
        query = (
            f"SELECT ?g (COUNT(*) AS ?n) {{ VALUES ?g {{ {batch} }} GRAPH ?g {{ ?s ?p ?o }} }} GROUP BY ?g"
        )
        for graph, size in endpoint.select_all(query, "gn"):
            if graph is not None and size is not None:
                counts[graph.value] = int(size.value)
    return counts
