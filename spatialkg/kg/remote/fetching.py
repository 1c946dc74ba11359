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
    endpoint = Endpoint(url)
    for subject, predicate, value in endpoint.select_all(query, "spo"):
        if not isinstance(subject, NamedNode | BlankNode) or predicate is None or value is None:
            raise endpoint.connection.error(
                f"answers with a row that is no triple: {subject} {predicate} {value}"
            )
        # Virtuoso can label a predicate as a literal, where a filter leaves it one value.
        yield Quad(subject, checked_iri(predicate.value), value)
