"""A document's named graph: the document, its mentions and claims, and what belongs to it alone."""

from collections.abc import Iterator
from datetime import date, datetime
from itertools import permutations, starmap

from pyoxigraph import NamedNode

from spatialkg.extract.annotation import Anchor, EntityKind, Period
from spatialkg.files.headers import identifier
from spatialkg.kg.claims import (
    Claim,
    EventClaim,
    LocationClaim,
    OrderClaim,
    Origin,
    RelationClaim,
    RelativeClaim,
)
from spatialkg.kg.claims.contents import Contents, Scope
from spatialkg.kg.compact import repeated
from spatialkg.kg.presence.short_names import short_forms
from spatialkg.kg.quads import Property, describe, geometry, iri, link, literal, point, relation_literal
from spatialkg.ontology.terms import COLUMN, DCTERMS, GEO, OA, OWL, RDF, RDFS, SKG, SKOS, TIME, XSD
from spatialkg.reason.calculus import ALLEN, RCC8

__all__ = ["document_graph"]

_SOURCES = {Origin.TEXT: SKG.text, Origin.STRUCTURED: SKG.structuredInput, Origin.CORRECTION: SKG.correction}
_KINDS = {EntityKind.PERSON: SKG.Person, EntityKind.OBJECT: SKG.PhysicalObject, EntityKind.GROUP: SKG.Group}
_LABELS = {Anchor.BEFORE: SKG.labelBefore, Anchor.DURING: SKG.labelDuring, Anchor.AFTER: SKG.labelAfter}
_DATE_TYPES = {len("2021"): XSD.gYear, len("2021-05"): XSD.gYearMonth, len("2021-05-03"): XSD.date}


def document_graph(contents: Contents) -> Iterator[str]:
    """The graph as TriG, a node at a time."""
    graph = NamedNode(contents.iri)
    yield repeated(describe(contents.iri, _document(contents)), graph)
    for node, properties in _members(contents):
        yield describe(node, [(SKG.document, graph), *properties])
    for name, site in contents.sites.items():
        if site.scope is Scope.DOCUMENT and (wkt := site.wkt or point(site.node.lat, site.node.lon)):
            shape = f"{name}-geometry"
            yield link(name, [GEO.hasGeometry], shape) + repeated(geometry(shape, wkt), graph)
    for identity in contents.identities:
        for place, alias in permutations((identity.first.iri, identity.second.iri)):
            if place in contents.sites and alias and alias not in contents.sites:
                yield repeated(describe(place or "", [(OWL.sameAs, iri(alias))]), graph)
    for period in filter(None, dict.fromkeys(each.period for each in contents.events.values())):
        yield repeated("".join(starmap(describe, _interval(contents, period))), graph)


def _document(contents: Contents) -> Iterator[Property]:
    yield RDF.type, SKG.Document
    yield DCTERMS.identifier, literal(contents.id)
    yield SKG.sourceFile, literal(contents.source or None)
    yield SKG.url, literal(contents.url)
    yield from ((COLUMN[identifier(header)], literal(cell or None)) for header, cell in contents.columns)
    yield from ((SKG.mentions, iri(place)) for place in contents.sites)
    if contents.date:
        if datatype := _DATE_TYPES.get(len(contents.date)):
            yield DCTERMS.date, literal(contents.date, datatype)
        else:
            yield DCTERMS.date, literal(datetime.fromisoformat(contents.date))
        if datatype in (None, XSD.date):
            day = date.fromisoformat(contents.date[:10])
            yield SKG.day, literal(day.isoformat(), XSD.date)
            yield SKG.week, literal("{:04}-W{:02}".format(*day.isocalendar()))


def _members(contents: Contents) -> Iterator[tuple[str, list[Property]]]:
    for name, site in contents.sites.items():
        if site.scope is Scope.DOCUMENT:
            yield (
                name,
                [
                    (RDF.type, SKG.Place),
                    (RDF.type, GEO.Feature),
                    (RDFS.label, literal(site.node.label)),
                    (SKG.placeType, literal(site.type)),
                    (SKG.mod, literal(site.mod)),
                    (SKG.modifies, iri(site.modifies)),
                    (SKG.uncertaintyMetres, literal(site.node.uncertainty_m)),
                ],
            )
    for mention in contents.mentions:
        yield (
            mention.iri,
            [
                (RDF.type, SKG.Mention),
                (SKG.refersTo, iri(mention.place)),
                (OA.start, literal(mention.span.start)),
                (OA.end, literal(mention.span.end)),
                (OA.exact, literal(mention.span.text)),
                (
                    SKG.confidence,
                    None if mention.confidence is None else literal(round(float(mention.confidence), 4)),
                ),
            ],
        )
    for name, entity in contents.entities.items():
        yield (
            name,
            [
                (RDF.type, SKG.Entity),
                (RDF.type, _KINDS.get(entity.kind)),
                (RDFS.label, literal(entity.node.label)),
                (SKG.named, literal(entity.named)),
                *((SKOS.hiddenLabel, literal(form)) for form in short_forms(entity.node.label)),
            ],
        )
    for name, occurrence in contents.events.items():
        event = occurrence.event
        yield (
            name,
            [
                (RDF.type, SKG.Event),
                (RDFS.label, literal(occurrence.node.label)),
                (SKG.lemma, literal(event.lemma)),
                (SKG.start, literal(event.span.start)),
                (SKG.end, literal(event.span.end)),
                (SKG.quote, literal(occurrence.quote.text)),
                (SKG.speaker, iri(occurrence.speaker)),
                (SKG.stance, getattr(SKG, occurrence.stance)),
                *((SKG.participant, iri(each)) for each in occurrence.participants),
                *((SKG.birthOf, iri(each)) for each in occurrence.born),
                *((SKG.deathOf, iri(each)) for each in occurrence.died),
                (TIME.hasTime, iri(_period_iri(contents, occurrence.period)) if occurrence.period else None),
            ],
        )
    for claim in contents.claims:
        yield (
            claim.iri,
            [
                (RDF.type, SKG.Claim),
                (SKG.source, _SOURCES[claim.origin]),
                (SKG.quote, literal(claim.quote)),
                (SKG.start, literal(claim.start)),
                (SKG.end, literal(claim.end)),
                (SKG.line, literal(claim.line)),
                (SKG.confidence, literal(float(claim.confidence))),
                (SKG.subject, iri(claim.subject.iri)),
                (SKG.object, iri(claim.object.iri)),
                *_statement(claim),
            ],
        )


def _statement(claim: Claim) -> Iterator[Property]:
    match claim:
        case RelationClaim():
            yield RDF.type, SKG.RelationClaim
            yield SKG.deniedLinkType if claim.denied else SKG.linkType, literal(claim.link_type)
            yield SKG.rcc8, relation_literal(RCC8, claim.relations)
        case RelativeClaim():
            yield RDF.type, SKG.RelativeClaim
            yield SKG.direction, literal(claim.direction)
            yield SKG.distanceMetres, None if claim.distance_m is None else literal(float(claim.distance_m))
            yield SKG.frame, literal(claim.frame)
            yield SKG.isNear, literal(claim.near or None)
        case EventClaim():
            yield RDF.type, SKG.EventClaim
            yield SKG.isNear, literal(claim.near or None)
        case LocationClaim():
            yield SKG.isNear, literal(claim.near or None)
            yield RDF.type, SKG.LocationClaim
            yield SKG.atEvent, iri(claim.event.iri)
            yield from ((_LABELS[anchor], getattr(SKG, label)) for anchor, label in claim.labels.items())
        case OrderClaim():
            yield RDF.type, SKG.OrderClaim
            yield SKG.allen, relation_literal(ALLEN, ALLEN.mask(*claim.relations))


def _period_iri(contents: Contents, period: Period) -> str:
    start, end = (
        moment.isoformat(timespec="minutes").replace(":", "") if moment else "open"
        for moment in (period.start, period.end)
    )
    return f"{contents.iri}#{period.granularity}-{start}-{end}"


def _interval(contents: Contents, period: Period) -> Iterator[tuple[str, list[Property]]]:
    name = _period_iri(contents, period)
    yield (
        name,
        [
            (RDF.type, TIME.ProperInterval),
            (SKG.granularity, TIME[f"unit{period.granularity.title()}"]),
            (TIME.hasBeginning, iri(f"{name}-start") if period.start else None),
            (TIME.hasEnd, iri(f"{name}-end") if period.end else None),
        ],
    )
    for edge, moment in (("start", period.start), ("end", period.end)):
        if moment:
            yield f"{name}-{edge}", [(RDF.type, TIME.Instant), (TIME.inXSDDateTime, literal(moment))]
