"""A store as the objects of other Python libraries. Each is a copy."""

import io
from typing import TYPE_CHECKING, Any

from pyoxigraph import NamedNode, RdfFormat, parse, serialize

from spatialkg.errors import MissingExtraError
from spatialkg.kg.rdf.export import write
from spatialkg.kg.snapshot import Snapshot
from spatialkg.ontology import ONTOLOGY
from spatialkg.ontology.properties import DIRECTIONS
from spatialkg.ontology.terms import GEO, PREFIXES, RDF, RDFS, SKG

if TYPE_CHECKING:
    import networkx
    import rdflib

__all__ = ["to_networkx", "to_owlready2", "to_rdflib"]

_EDGES = (
    GEO.sfWithin,
    GEO.sfTouches,
    GEO.sfOverlaps,
    GEO.sfEquals,
    SKG.discreteFrom,
    SKG.sharesPartWith,
    SKG.probablyWithin,
    SKG.near,
    *DIRECTIONS.values(),
)


def to_rdflib(
    snapshot: Snapshot, *, named_graphs: bool = False, full_closure: bool = False
) -> "rdflib.Graph":
    """The union of the graphs; or, with ``named_graphs``, a ``Dataset`` whose default graph is that union."""
    import rdflib

    graph = rdflib.Dataset(default_union=True) if named_graphs else rdflib.Graph()
    syntax = "nquads" if named_graphs else "ntriples"
    graph.parse(_serialized(snapshot, syntax, full_closure), format=syntax)
    for prefix, namespace in PREFIXES.items():
        graph.bind(prefix, namespace, replace=True)
    return graph


def to_networkx(snapshot: Snapshot) -> "networkx.MultiDiGraph[str]":
    """Places and entities as nodes, by IRI, with ``kind``, ``label`` and, if known, ``lat`` and ``lon``.

    An edge has a ``relation``, such as "sfWithin", and an ``origin``. A location fact is an edge from its
    entity to its place, with the relation "at" and an ``event``, ``anchor`` and ``certainty``.
    """
    import networkx

    graph: networkx.MultiDiGraph[str] = networkx.MultiDiGraph()
    match = snapshot.dataset.triples

    def value(node: Any, term: NamedNode) -> str:
        return str(next(match(node, term, None)).object.value)  # type: ignore[union-attr]

    for place in filter(None, map(snapshot.place, snapshot.places())):
        position = {} if place.lat is None else {"lat": place.lat, "lon": place.lon}
        graph.add_node(place.iri, kind="place", label=place.label, **position)
    for quad in match(None, RDF.type, SKG.Entity):
        graph.add_node(_iri(quad.subject), kind="entity", label=value(quad.subject, RDFS.label))
    for term in _EDGES:
        for quad in snapshot.dataset.quads(term=term):
            relation, origin = _local(term.value), _iri(quad.graph_name).rpartition("/")[2]
            graph.add_edge(_iri(quad.subject), _iri(quad.object), relation, relation=relation, origin=origin)
    for fact in (quad.subject for quad in match(None, RDF.type, SKG.LocationFact)):
        about = {name: _local(value(fact, SKG[name])) for name in ("origin", "anchor", "certainty")}
        ends = value(fact, SKG.entity), value(fact, SKG.place)
        graph.add_edge(*ends, _iri(fact), relation="at", event=value(fact, SKG.event), **about)
    return graph


def to_owlready2(snapshot: Snapshot) -> Any:
    """An ``owlready2.Ontology``, in a world of its own, with the vocabulary and the individuals."""
    try:
        import owlready2
    except ImportError:
        raise MissingExtraError("to_owlready2", "owl") from None

    triples = _serialized(snapshot, "ntriples", False).getvalue()
    vocabulary = serialize((quad.triple for quad in parse(path=ONTOLOGY)), format=RdfFormat.N_TRIPLES) or b""
    ontology = owlready2.World().get_ontology(SKG.iri)
    return ontology.load(fileobj=io.BytesIO(vocabulary + triples), format="ntriples")


def _serialized(snapshot: Snapshot, syntax: str, full_closure: bool) -> io.BytesIO:
    stream = io.BytesIO()
    write(snapshot, stream, syntax, full_closure=full_closure)
    stream.seek(0)
    return stream


def _iri(term: object) -> str:
    return str(term)[1:-1]


def _local(iri: str) -> str:
    return iri.rpartition("#")[2]
