"""The endpoint's SPARQL 1.1 Service Description."""

from collections.abc import Iterator

from pyoxigraph import NamedNode, Triple

from spatialkg.ontology.terms import GEOF, RDF, SKG, Namespace
from spatialkg.queries.formats import GRAPH_FORMATS, RESULT_FORMATS

__all__ = ["BUILT_IN_FUNCTIONS", "describe"]

_SD = Namespace("http://www.w3.org/ns/sparql-service-description#")

BUILT_IN_FUNCTIONS = tuple(
    GEOF[family + name]
    for family, names in {
        "sf": "Equals Disjoint Intersects Touches Crosses Within Contains Overlaps",
        "eh": "Equals Disjoint Meet Overlap Covers CoveredBy Inside Contains",
        "rcc8": "eq dc ec po tppi tpp ntpp ntppi",
        "": "relate convexHull envelope centroid getSRID asGeoJSON dimension isEmpty",
    }.items()
    for name in names.split()
)
"""The GeoSPARQL functions that pyoxigraph provides."""


def describe(url: str) -> Iterator[Triple]:
    """The description of the endpoint at ``url``."""
    from spatialkg.queries.geometry import FUNCTIONS

    service = NamedNode(url)
    yield Triple(service, RDF.type, _SD["Service"])
    yield Triple(service, _SD["endpoint"], service)
    yield Triple(service, _SD["supportedLanguage"], _SD["SPARQL11Query"])
    yield Triple(service, _SD["feature"], _SD["UnionDefaultGraph"])
    for iri in [f.iri for f in RESULT_FORMATS.values()] + [f.iri for f in GRAPH_FORMATS.values()]:
        yield Triple(service, _SD["resultFormat"], NamedNode(iri))
    for function in (SKG.relation, *BUILT_IN_FUNCTIONS, *FUNCTIONS):
        yield Triple(service, _SD["extensionFunction"], function)
