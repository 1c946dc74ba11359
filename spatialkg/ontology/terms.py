"""The terms of the vocabularies that a graph uses, as ``pyoxigraph.NamedNode``.

>>> SKG.quote.value
'https://w3id.org/spatialkg#quote'
"""

from inspect import get_annotations

from pyoxigraph import NamedNode

__all__ = [
    "COLUMN",
    "DCTERMS",
    "GEO",
    "GEOF",
    "GML",
    "OA",
    "OWL",
    "PREFIXES",
    "PROV",
    "QUERY_PREFIXES",
    "RDF",
    "RDFS",
    "SF",
    "SKG",
    "SKOS",
    "TIME",
    "UNIT",
    "UOM",
    "XSD",
    "Namespace",
]


class Namespace:
    """A vocabulary. A subclass declares its terms, so that a misspelt one fails type checking."""

    def __init__(self, iri: str) -> None:
        self.iri = iri
        for name in get_annotations(type(self)):
            setattr(self, name, self[name])

    def __getitem__(self, name: str) -> NamedNode:
        return NamedNode(self.iri + name)


class _Foreign(Namespace):
    """Someone else's vocabulary, in which any name is a term."""

    def __getattr__(self, name: str) -> NamedNode:
        if name.startswith("_"):
            raise AttributeError(name)
        term = self.__dict__[name] = self[name]
        return term


class _SpatialKG(Namespace):
    # Classes
    Absence: NamedNode
    Claim: NamedNode
    Conflict: NamedNode
    Document: NamedNode
    Entity: NamedNode
    Event: NamedNode
    EventClaim: NamedNode
    Fact: NamedNode
    Group: NamedNode
    LocationClaim: NamedNode
    LocationFact: NamedNode
    Mention: NamedNode
    OrderClaim: NamedNode
    OrderFact: NamedNode
    Person: NamedNode
    PhysicalObject: NamedNode
    Place: NamedNode
    RelationClaim: NamedNode
    RelationFact: NamedNode
    RelativeClaim: NamedNode
    # Documents and mentions
    day: NamedNode
    document: NamedNode
    mentions: NamedNode
    refersTo: NamedNode
    sourceFile: NamedNode
    url: NamedNode
    week: NamedNode
    # Places, entities and events
    birthOf: NamedNode
    countryCode: NamedNode
    deathOf: NamedNode
    gazref: NamedNode
    granularity: NamedNode
    lemma: NamedNode
    mod: NamedNode
    modifies: NamedNode
    named: NamedNode
    participant: NamedNode
    placeKind: NamedNode
    placeType: NamedNode
    population: NamedNode
    speaker: NamedNode
    stance: NamedNode
    tookPlaceIn: NamedNode
    tookPlaceNear: NamedNode
    uncertaintyMetres: NamedNode
    wasIn: NamedNode
    # Claims
    allen: NamedNode
    atEvent: NamedNode
    confidence: NamedNode
    direction: NamedNode
    distanceMetres: NamedNode
    end: NamedNode
    frame: NamedNode
    isNear: NamedNode
    labelAfter: NamedNode
    labelBefore: NamedNode
    labelDuring: NamedNode
    line: NamedNode
    linkType: NamedNode
    deniedLinkType: NamedNode
    object: NamedNode
    quote: NamedNode
    rcc8: NamedNode
    source: NamedNode
    start: NamedNode
    subject: NamedNode
    # Facts and conflicts
    anchor: NamedNode
    certainty: NamedNode
    disputed: NamedNode
    entity: NamedNode
    event: NamedNode
    involves: NamedNode
    origin: NamedNode
    place: NamedNode
    setsAside: NamedNode
    # Absences
    absenceAnchor: NamedNode
    absenceCertainty: NamedNode
    absenceClaim: NamedNode
    absenceEvent: NamedNode
    absentFrom: NamedNode
    absentee: NamedNode
    # Relations; those of the compass are listed in ``properties``
    above: NamedNode
    behind: NamedNode
    beneath: NamedNode
    discreteFrom: NamedNode
    inFrontOf: NamedNode
    near: NamedNode
    precedes: NamedNode
    probablyWithin: NamedNode
    properPartOf: NamedNode
    sharesPartWith: NamedNode
    # Individuals
    accepted: NamedNode
    after: NamedNode
    asserted: NamedNode
    before: NamedNode
    certNO: NamedNode
    certYES: NamedNode
    correction: NamedNode
    denied: NamedNode
    during: NamedNode
    gazetteer: NamedNode
    inferred: NamedNode
    planned: NamedNode
    probNO: NamedNode
    probYES: NamedNode
    reported: NamedNode
    structuredInput: NamedNode
    text: NamedNode
    # SPARQL functions
    relation: NamedNode


SKG = _SpatialKG("https://w3id.org/spatialkg#")
COLUMN = Namespace("https://w3id.org/spatialkg/column/")
"""The columns of users' records, each under its own header."""
GEO = _Foreign("http://www.opengis.net/ont/geosparql#")
GEOF = _Foreign("http://www.opengis.net/def/function/geosparql/")
SF = _Foreign("http://www.opengis.net/ont/sf#")
GML = _Foreign("http://www.opengis.net/ont/gml#")
UOM = _Foreign("http://www.opengis.net/def/uom/OGC/1.0/")
UNIT = _Foreign("http://qudt.org/vocab/unit/")
RDF = _Foreign("http://www.w3.org/1999/02/22-rdf-syntax-ns#")
RDFS = _Foreign("http://www.w3.org/2000/01/rdf-schema#")
XSD = _Foreign("http://www.w3.org/2001/XMLSchema#")
TIME = _Foreign("http://www.w3.org/2006/time#")
PROV = _Foreign("http://www.w3.org/ns/prov#")
OA = _Foreign("http://www.w3.org/ns/oa#")
OWL = _Foreign("http://www.w3.org/2002/07/owl#")
DCTERMS = _Foreign("http://purl.org/dc/terms/")
SKOS = _Foreign("http://www.w3.org/2004/02/skos/core#")

PREFIXES = {
    "skg": SKG.iri,
    "column": COLUMN.iri,
    "geo": GEO.iri,
    "geof": GEOF.iri,
    "rdf": RDF.iri,
    "rdfs": RDFS.iri,
    "xsd": XSD.iri,
    "time": TIME.iri,
    "prov": PROV.iri,
    "oa": OA.iri,
    "owl": OWL.iri,
    "dcterms": DCTERMS.iri,
    "skos": SKOS.iri,
}
"""The prefixes of the vocabularies that a graph uses."""

QUERY_PREFIXES = {**PREFIXES, "sf": SF.iri, "gml": GML.iri, "uom": UOM.iri, "unit": UNIT.iri}
"""The prefixes that every query has declared."""
