"""The claims in GeoSPARQL and NeoGeo triples, from a file or from someone's store.

RCC8 speaks of regions. A point or a line in, on or off a region obeys the same rules, but between two of
them, only equality, disjointness and contact do: a point on a road that runs along a border is "within" the
road and "touches" both sides. So nothing more is claimed of such a pair.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping

from pyoxigraph import BlankNode, Literal, NamedNode, Quad

from spatialkg.errors import InputError
from spatialkg.files.text import parse_json
from spatialkg.gazetteer import Gazetteer
from spatialkg.geometry.shapes import Shape, shape_of_geojson, shape_of_wkt
from spatialkg.kg.claims.claimset import Assertion, ClaimSet, Identity, Referent, Region
from spatialkg.kg.structured.mapping import drawn_region, with_measurements
from spatialkg.kg.structured.naming import file_iri, local_name, region_of_iri
from spatialkg.kg.structured.relations import TOPOLOGICAL
from spatialkg.ontology.terms import GEO, OWL, PREFIXES, RDF, RDFS, SKOS
from spatialkg.reason import rcc
from spatialkg.reason.calculus import RCC8

__all__ = ["Quads", "claims_of_triples"]

Quads = Callable[[Collection[NamedNode]], Iterable[Quad]]
"""Gives the quads that have one of these predicates."""

_Resource = NamedNode | BlankNode
_DEFAULT_GEOMETRY = (GEO.hasDefaultGeometry, GEO.defaultGeometry)
_DESCRIBING = (*_DEFAULT_GEOMETRY, GEO.hasGeometry, GEO.asWKT, GEO.asGeoJSON, RDFS.label, SKOS.prefLabel)
_READ = (*TOPOLOGICAL, *_DESCRIBING, OWL.sameAs, RDF.type)
_DIMENSIONS = {
    NamedNode(f"http://www.opengis.net/ont/sf#{name}"): dimension
    for dimension, names in enumerate(
        ["Point MultiPoint", "LineString MultiLineString Curve MultiCurve Line"]
    )
    for name in names.split()
}


def claims_of_triples(
    quads: Quads, id: str, source: str, gazetteer: Gazetteer, prefixes: Mapping[str, str]
) -> ClaimSet:
    """The claims in ``quads``, and those in subproperties that they declare. Quotes use ``prefixes``."""
    graph = _Graph(quads)
    try:
        features = _Features(graph, source, gazetteer)
    except InputError as error:
        raise InputError(error.cause, id) from None
    shown = {"spatial": "http://geovocab.org/spatial#", **PREFIXES, **prefixes}
    namespaces = {iri: prefix for prefix, iri in shown.items()}

    def quote(*terms: _Resource) -> str:
        return " ".join(_abbreviated(term, namespaces) for term in terms)

    assertions = [
        Assertion(features.region(a), features.region(b), features.meaning(a, meant, b), quote(a, written, b))
        for meant in TOPOLOGICAL
        for a, b, written in graph.links(meant)
    ]
    identities = []
    for a, b, written in graph.links(OWL.sameAs):
        if features.are_both_places(a, b):
            assertions.append(Assertion(features.region(a), features.region(b), rcc.EQ, quote(a, written, b)))
        elif isinstance(a, NamedNode) and isinstance(b, NamedNode):
            identities.append(Identity(Referent(a.value), Referent(b.value), quote(a, written, b)))
    shapes = {
        region: shape
        for node, shape in features.shapes.items()
        if not (region := features.region(node)).gazref
    }
    claims = ClaimSet(id, source, tuple(assertions), tuple(identities), tuple(shapes))
    return with_measurements(claims, shapes)


class _Graph:
    """The triples that matter, in file order, with those of subproperties filed under the standard ones."""

    def __init__(self, quads: Quads) -> None:
        self._triples: defaultdict[NamedNode, dict[tuple[_Resource, object], NamedNode]] = defaultdict(dict)
        self._load(quads((*_READ, RDFS.subPropertyOf)), {})
        children = defaultdict(list)
        for child, parent, _ in self.links(RDFS.subPropertyOf):
            if isinstance(child, NamedNode) and child not in _READ:
                children[parent].append(child)
        meanings: defaultdict[NamedNode, list[NamedNode]] = defaultdict(list)
        for standard in _READ:
            below = list(children[standard])
            for child in below:
                if standard not in meanings[child]:
                    meanings[child].append(standard)
                    below += children[child]
        if meanings:
            self._load(quads(tuple(meanings)), meanings)

    def links(self, predicate: NamedNode) -> list[tuple[_Resource, _Resource, NamedNode]]:
        """Subject, object and the predicate as written, where the object is a resource."""
        return [
            (a, b, written)
            for (a, b), written in self._triples[predicate].items()
            if isinstance(b, _Resource)
        ]

    def literals(self, predicate: NamedNode) -> list[tuple[_Resource, Literal]]:
        """Subject and object, where the object is a literal."""
        return [(a, b) for a, b in self._triples[predicate] if isinstance(b, Literal)]

    def _load(self, quads: Iterable[Quad], meanings: Mapping[NamedNode, list[NamedNode]]) -> None:
        for quad in quads:
            subject, predicate, value = quad.subject, quad.predicate, quad.object
            if isinstance(subject, _Resource) and (predicate != RDF.type or value in _DIMENSIONS):
                for meant in meanings.get(predicate, [predicate]):
                    self._triples[meant].setdefault((subject, value), predicate)


class _Features:
    """The region, shape and dimension of each resource."""

    def __init__(self, graph: _Graph, source: str, gazetteer: Gazetteer) -> None:
        self._source, self._gazetteer = source, gazetteer
        self._regions: dict[_Resource, Region] = {}
        labels = graph.literals(SKOS.prefLabel) + graph.literals(RDFS.label)
        labels.sort(
            key=lambda pair: (not (pair[1].language or "en").startswith("en"), pair[1].value), reverse=True
        )
        self._labels = {node: label.value for node, label in labels}
        self._related = {node for meant in TOPOLOGICAL for a, b, _ in graph.links(meant) for node in (a, b)}
        drawn = {node: shape for node, shape in _serialised(graph) if shape}
        self._dimensions = {node: 1 for node, _, _ in graph.links(GEO.sfCrosses)}
        self._dimensions |= {
            node: _DIMENSIONS[kind] for node, kind, _ in graph.links(RDF.type) if isinstance(kind, NamedNode)
        }
        self._dimensions |= {node: shape.dimension for node, shape in drawn.items()}
        geometries = _geometries(graph)
        owned = {geometry for _, geometry, _ in graph.links(GEO.hasGeometry)}.union(*geometries.values())
        self.shapes = {
            node: shape for node, shape in drawn.items() if node in self._related or node not in owned
        }
        for feature, candidates in geometries.items():
            if known := [geometry for geometry in candidates if geometry in self._dimensions]:
                self._dimensions[feature] = highest = max(self._dimensions[geometry] for geometry in known)
                fullest = {drawn[g] for g in known if g in drawn and self._dimensions[g] == highest}
                if len(fullest) == 1:  # Of several outlines, none is known to be the one meant.
                    self.shapes[feature] = fullest.pop()

    def region(self, node: _Resource) -> Region:
        """The place that a resource is."""
        if node not in self._regions:
            label = self._labels.get(node)
            if isinstance(node, NamedNode):
                region = region_of_iri(node.value, self._gazetteer, label)
            else:
                name = f"blank-{len(self._regions)}"
                region = Region(label or name, f"{file_iri(self._source)}#{name}")
            self._regions[node] = drawn_region(region, self.shapes[node]) if node in self.shapes else region
        return self._regions[node]

    def are_both_places(self, a: _Resource, b: _Resource) -> bool:
        """Whether two resources that are the same are each a place, and neither just another IRI of one."""
        is_described = [node in self._related or node in self._dimensions for node in (a, b)]
        return all(is_described) or self._is_ours(a) or self._is_ours(b)

    def _is_ours(self, node: _Resource) -> bool:
        return "#place-" in node.value or region_of_iri(node.value, self._gazetteer).gazref is not None

    def meaning(self, a: _Resource, predicate: NamedNode, b: _Resource) -> int:
        """What a triple says in RCC8, given the dimensions of its two ends."""
        said = TOPOLOGICAL[predicate]
        first, second = self._dimensions.get(a), self._dimensions.get(b)
        if predicate == GEO.sfCrosses:
            return rcc.PO if (first, second) in ((1, 2), (2, 1)) else said
        if said in (rcc.EQ, rcc.DC) or 1 not in (first, second):
            # A point may stand for a town or a country, so it only loses what it says about boundaries.
            return _without_boundaries(said) if 0 in (first, second) else said
        holder = (
            second
            if rcc.entails(said, rcc.PART)
            else first
            if rcc.entails(RCC8.converse(said), rcc.PART)
            else None
        )
        if holder == 1 or {first, second} <= {0, 1}:
            return rcc.CONNECTED | said
        return _without_boundaries(said)


def _without_boundaries(said: int) -> int:
    for proper in (rcc.PROPER_PART, rcc.HAS_PROPER_PART):
        if rcc.entails(said, proper):
            return proper
    return said


def _serialised(graph: _Graph) -> Iterable[tuple[_Resource, Shape | None]]:
    for predicate in (GEO.asGeoJSON, GEO.asWKT):
        for node, literal in graph.literals(predicate):
            try:
                if predicate == GEO.asWKT:
                    yield node, shape_of_wkt(literal.value)
                elif literal.value.strip():
                    yield node, shape_of_geojson(parse_json(literal.value, None))
            except InputError as error:
                raise InputError(f"the geometry {node}: {error.cause}") from None


def _geometries(graph: _Graph) -> dict[_Resource, list[_Resource]]:
    """Each feature's default geometries, or all of them if it has no default."""
    found: dict[_Resource, list[_Resource]] = {}
    for predicates in ((GEO.hasGeometry,), _DEFAULT_GEOMETRY):
        each = defaultdict(list)
        for feature, geometry, _ in (link for predicate in predicates for link in graph.links(predicate)):
            each[feature].append(geometry)
        found |= each
    return found


def _abbreviated(term: _Resource, namespaces: Mapping[str, str]) -> str:
    if isinstance(term, BlankNode):
        return "[]"
    name = local_name(term.value)
    prefix = namespaces.get(term.value.removesuffix(name))
    return str(term) if prefix is None else f"{prefix}:{name}"
