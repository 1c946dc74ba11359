"""The endpoint's SPARQL 1.1 Service Description."""

from collections.abc import Iterator

from pyoxigraph import NamedNode, Triple

from spatialkg.ontology.terms import RDF, SKG, Namespace
from spatialkg.queries.formats import GRAPH_FORMATS, RESULT_FORMATS

__all__ = ["describe"]

_SD = Namespace("http://www.w3.org/ns/sparql-service-description#")


def describe(url: str) -> Iterator[Triple]:
    """The description of the endpoint at ``url``."""
    from spatialkg.queries.geosparql.functions import AGGREGATE_FUNCTIONS, FUNCTIONS

    service = NamedNode(url)
    yield Triple(service, RDF.type, _SD["Service"])
    yield Triple(service, _SD["endpoint"], service)
    yield Triple(service, _SD["supportedLanguage"], _SD["SPARQL11Query"])
    yield Triple(service, _SD["feature"], _SD["UnionDefaultGraph"])
    for iri in [f.iri for f in RESULT_FORMATS.values()] + [f.iri for f in GRAPH_FORMATS.values()]:
        yield Triple(service, _SD["resultFormat"], NamedNode(iri))
    for function in (SKG.relation, *FUNCTIONS):
        yield Triple(service, _SD["extensionFunction"], function)
    for aggregate in AGGREGATE_FUNCTIONS:
        yield Triple(service, _SD["extensionAggregate"], aggregate)
