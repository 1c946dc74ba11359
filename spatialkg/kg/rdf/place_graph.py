"""The triples that describe a place which documents share."""

from typing import TYPE_CHECKING

from spatialkg.kg.compact import repeated
from spatialkg.kg.identifiers import number
from spatialkg.kg.quads import Property, describe, geometry, iri, literal, point
from spatialkg.kg.rdf.document_graph import document_graph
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


def erase_place(records: "Records", edits: "Edits", place: int, name: str) -> None:
    """Delete what ``place_graph`` gave, and no more: structured input may take any node for a place."""
    if edits.find(name, SKG.placeKind):
        edits.delete(name, _TERMS)
    elif edits.find(name, RDFS.label, graph=records.graphs.accepted):
        edits.delete_repeated(name, _TERMS, records.graphs.accepted)
        if document := records.ledger.documents.get(number(name.partition("#")[0])):
            edits.extend(document_graph(records.contents(document.iri)))  # It may say some of the same.
    else:
        return
    edits.delete(_geometry_iri(records, place))


def place_graph(records: "Records", place: int) -> str:
    """The description as TriG. It is empty for a place that its own document describes."""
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
    name, wkt = _geometry_iri(records, place), point(node.lat, node.lon)
    if entry := records.statements.background.entry(place):
        properties += [
            (SKG.placeType, literal(entry.type)),
            (SKG.placeKind, literal(entry.kind.label)),
            (SKG.countryCode, literal(entry.country)),
            (SKG.population, literal(entry.population or None)),
            (GEO.hasGeometry, iri(wkt and name)),
        ]
        return describe(node.iri, properties) + repeated(geometry(name, wkt), records.graphs.gazetteer)
    wkt = records.geometry(node.iri) or wkt
    properties += [(SKG.placeType, literal(type)), (GEO.hasGeometry, iri(wkt and name))]
    return repeated(describe(node.iri, properties) + geometry(name, wkt), records.graphs.accepted)


def _geometry_iri(records: "Records", place: int) -> str:
    return f"{records.base}geometry/{place:016x}"
