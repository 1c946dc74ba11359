"""The triples that describe a place which documents share."""

from typing import TYPE_CHECKING

from spatialkg.kg.quads import Property, describe, geometry, literal, point
from spatialkg.ontology.terms import GEO, RDF, RDFS, SKG, SKOS

if TYPE_CHECKING:
    from spatialkg.kg.rdf.edits import Edits
    from spatialkg.kg.records import Records

__all__ = ["erase_place", "place_graph"]

_TERMS = (
    RDF.type,
    RDFS.label,
    SKOS.altLabel,
    SKG.gazref,
    SKG.placeType,
    SKG.placeKind,
    SKG.countryCode,
    SKG.population,
    GEO.hasGeometry,
)


def erase_place(records: "Records", edits: "Edits", place: int, iri: str) -> None:
    """Delete what ``place_graph`` gave."""
    for graph in (records.graphs.gazetteer, records.graphs.accepted):
        if edits.find(iri, RDFS.label, None, graph):
            edits.delete(_geometry_iri(records, place), None, None, graph)
            for term in _TERMS:
                edits.delete(iri, term, None, graph)


def place_graph(records: "Records", place: int) -> str:
    """The description as N-Quads. It is empty for a place that its own document describes."""
    places = records.ledger.places
    node = None if places.owner(place) else records.place(records.iri(place) or "")
    if node is None:
        return ""
    gazref, type = places.reference_and_type(place)
    properties: list[Property] = [
        (RDF.type, SKG.Place),
        (RDF.type, GEO.Feature),
        (RDFS.label, literal(node.label)),
        *((SKOS.altLabel, literal(name)) for name in places.other_names(place, node.label)),
        (SKG.gazref, literal(node.gazref or gazref)),
    ]
    wkt, graph = point(node.lat, node.lon), records.graphs.gazetteer
    if entry := records.statements.background.entry(place):
        properties += [
            (SKG.placeType, literal(entry.type)),
            (SKG.placeKind, literal(entry.kind.label)),
            (SKG.countryCode, literal(entry.country)),
            (SKG.population, literal(entry.population or None)),
        ]
    else:
        properties.append((SKG.placeType, literal(type)))
        wkt, graph = records.geometry(node.iri) or wkt, records.graphs.accepted
    return describe(node.iri, graph, properties) + geometry(
        node.iri, _geometry_iri(records, place), wkt, graph
    )


def _geometry_iri(records: "Records", place: int) -> str:
    return f"{records.base}geometry/{place:016x}"
