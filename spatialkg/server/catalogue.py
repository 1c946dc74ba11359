"""A store's documents, places and entities, searched and a page at a time."""

from collections.abc import Iterable
from dataclasses import asdict
from itertools import islice, starmap
from typing import Any

from pyoxigraph import Literal, NamedNode

from spatialkg.check.knowledge import Knowledge
from spatialkg.errors import InputError
from spatialkg.gazetteer.agreement import places_meant
from spatialkg.kg.claims import Node
from spatialkg.kg.ledger import StoredDocument
from spatialkg.kg.naming import number
from spatialkg.kg.snapshot import Snapshot
from spatialkg.ontology.terms import RDFS
from spatialkg.server.sheets import outline

__all__ = ["PAGE", "Page", "document", "documents", "entities", "located", "most_mentioned", "places"]

PAGE = 50
"""The items on a page."""
_MAPPED = 1_000

Page = dict[str, Any]
"""``items``, from ``offset`` on, of ``total``."""


def documents(snapshot: Snapshot, words: str, offset: int) -> Page:
    """The documents with ``words`` in their id, file or date, or in the name of a place or an entity."""
    total, found = snapshot.ledger.catalogue.documents(words, offset, PAGE, _meant(snapshot, words))
    return _page(map(asdict, found), offset, total)


def places(snapshot: Snapshot, words: str, offset: int) -> Page:
    """The places with ``words`` in their name, or that go by it, the most mentioned first."""
    knowledge = Knowledge(snapshot.gazetteer, snapshot)

    def item(iri: str, count: int) -> dict[str, Any]:
        node = snapshot.place(iri)
        assert node
        return _named(node, knowledge) | {"documents": count}

    total, rows = snapshot.ledger.catalogue.places(words, offset, PAGE, _meant(snapshot, words))
    return _page(starmap(item, rows), offset, total)


def entities(snapshot: Snapshot, words: str, offset: int) -> Page:
    """The names, with ``words`` in them, of those whose whereabouts some document tells."""

    def item(iri: str, count: int) -> dict[str, Any]:
        label = next(snapshot.rdf.quads_for_pattern(NamedNode(iri), RDFS.label, None)).object
        assert isinstance(label, Literal)
        return {"name": label.value, "documents": count}

    total, rows = snapshot.ledger.catalogue.entities(words, offset, PAGE)
    return _page(starmap(item, rows), offset, total)


def document(snapshot: Snapshot, *, iri: str = "", id: str = "", quote: str = "") -> StoredDocument:
    """The document with an IRI; or, as evidence cites it, the one with an id that holds a quote."""
    stored = snapshot.ledger.documents
    found = list(filter(None, [stored.get(number(iri))])) if iri else stored.with_id(id)
    if not found:
        raise InputError(f"the store has no document {iri or id!r}")
    quoting = (
        each for each in found if not each.structured and quote in snapshot.annotation(each.iri).document.text
    )
    return next(quoting, found[0]) if found[1:] else found[0]


def located(snapshot: Snapshot, iris: Iterable[str], *, outlined: bool = False) -> list[dict[str, Any]]:
    """The first thousand of ``iris`` that are places of the store, each with its position if it has one."""
    knowledge = Knowledge(snapshot.gazetteer, snapshot)
    found = []
    for node in islice(filter(None, map(snapshot.place, iris)), _MAPPED):
        bearer = knowledge.bearer(node)
        point, radius = bearer.point, node.uncertainty_m
        if point is None and (position := next(knowledge.positions(bearer), None)):
            point, radius = position.footprint.point, position.footprint.uncertainty_m
        lat, lon = point or (None, None)
        shape = outline(bearer.entry, snapshot.gazetteer) if outlined and bearer.entry else None
        whereabouts = {"lat": lat, "lon": lon, "uncertainty_m": radius, "wkt": snapshot.geometry(node.iri)}
        found.append(_named(node, knowledge) | whereabouts | {"outline": shape})
    return found


def most_mentioned(snapshot: Snapshot) -> list[dict[str, Any]]:
    """The thousand places that most documents name, among those that have a position of their own."""
    return located(snapshot, snapshot.ledger.catalogue.most_mentioned(_MAPPED))


def _meant(snapshot: Snapshot, words: str) -> list[str]:
    return [entry.gazref for entry in places_meant(snapshot.gazetteer, words)]


def _named(node: Node, knowledge: Knowledge) -> dict[str, Any]:
    description = knowledge.describe(knowledge.bearer(node))
    return {"iri": node.iri, "name": node.label, "gazref": node.gazref, "description": description}


def _page(items: Iterable[dict[str, Any]], offset: int, total: int) -> Page:
    return {"items": list(items), "offset": offset, "size": PAGE, "total": total}
