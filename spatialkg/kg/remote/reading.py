"""Reads chosen triples out of someone's triplestore."""

from collections.abc import Iterable, Iterator, Sequence

from pyoxigraph import BlankNode, NamedNode, Quad

from spatialkg.kg.remote.endpoint import Endpoint
from spatialkg.kg.remote.iris import checked_iri

__all__ = ["read_triples"]


def read_triples(url: str, predicates: Iterable[str], *, graphs: Sequence[str] = ()) -> Iterator[Quad]:
    """Each triple that has one of these predicates, once, from ``graphs`` or else from the whole store.

    The whole store is its default graph and all its named graphs. The quads are in the default graph.

    Raises:
        RemoteError: The endpoint fails, or not all the triples that it counts could be read.
    """
    pattern = f"?s ?p ?o FILTER (?p IN ({', '.join(str(NamedNode(iri)) for iri in predicates)}))"
    places = [f"GRAPH {checked_iri(graph)} {{ {pattern} }}" for graph in graphs]
    places = places or [pattern, f"GRAPH ?g {{ {pattern} }}"]
    # One query, as a blank node's label means something only within one answer.
    query = f"SELECT DISTINCT ?s ?p ?o WHERE {{ {' UNION '.join(f'{{ {place} }}' for place in places)} }}"
    for subject, predicate, value in Endpoint(url).select_all(query, "spo"):
        if (
            isinstance(subject, NamedNode | BlankNode)
            and isinstance(predicate, NamedNode)
            and value is not None
        ):
            yield Quad(subject, predicate, value)
