"""The claims in someone else's triplestore."""

from collections.abc import Collection, Iterator, Sequence
from urllib.parse import urlsplit

from pyoxigraph import NamedNode, Quad

from spatialkg.gazetteer import Gazetteer
from spatialkg.kg.claims.claimset import ClaimSet
from spatialkg.kg.remote.fetching import read_triples
from spatialkg.kg.structured.triples import claims_of_triples
from spatialkg.ontology.terms import RDF

__all__ = ["read_endpoint"]


def read_endpoint(url: str, gazetteer: Gazetteer, graphs: Sequence[str] = ()) -> ClaimSet:
    """The topological triples and the geometries at a SPARQL endpoint: in ``graphs``, or in all of it."""

    def quads(predicates: Collection[NamedNode]) -> Iterator[Quad]:
        # Types only tell the dimension of what has no geometry, and are most of a large store.
        return read_triples(
            url, [predicate.value for predicate in predicates if predicate != RDF.type], graphs=graphs
        )

    parts = urlsplit(url)
    address = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"  # Without any credentials.
    return claims_of_triples(quads, address, address, gazetteer, {})
