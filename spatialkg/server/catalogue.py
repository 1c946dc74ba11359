"""A store's documents, places and entities, searched and a page at a time."""

import re
from collections.abc import Iterable
from dataclasses import asdict
from itertools import islice, starmap
from typing import Any

from pyoxigraph import Literal, NamedNode

from spatialkg.check.knowledge import Knowledge
from spatialkg.errors import InputError
from spatialkg.gazetteer.agreement import places_meant
from spatialkg.kg.claims import Node
from spatialkg.kg.identifiers import number
from spatialkg.kg.ledger import StoredDocument
from spatialkg.kg.snapshot import Snapshot
from spatialkg.ontology.terms import RDFS
from spatialkg.server.sheets import outline

__all__ = [
    "MAPPED",
    "PAGE",
    "Page",
    "document",
    "documents",
    "entities",
    "located",
    "most_mentioned",
    "page",
    "places",
]

PAGE = 50
"""The items on a page."""
MAPPED = 1_000
"""The places on a map."""
_OPENING = 120

Page = dict[str, Any]
"""``items``, from ``offset`` on, of ``total``."""


def documents(snapshot: Snapshot, words: str, offset: int) -> Page:
    """The documents that a search finds, each with its first words and the name that ``matched``."""

    def item(stored: StoredDocument, matched: str | None) -> dict[str, Any]:
        text = "" if stored.structured else snapshot.ledger.documents.text(number(stored.iri))
        spelt = matched and re.search(re.escape(matched), text, re.IGNORECASE)
        opening = " ".join(text.lstrip()[:_OPENING].split())
        return asdict(stored) | {"opening": opening, "matched": spelt[0] if spelt else matched}

    total, found = snapshot.ledger.catalogue.documents(words, offset, PAGE, _meant(snapshot, words))
    return page(starmap(item, found), offset, total)


def places(snapshot: Snapshot, words: str, offset: int) -> Page:
    """The places with ``words`` in their name, or that go by it, the most mentioned first."""
    knowledge = Knowledge(snapshot.gazetteer, snapshot)

    def item(iri: str, count: int) -> dict[str, Any]:
        node = snapshot.place(iri)
        assert node
        return _named(node, knowledge) | {"documents": count}

    total, rows = snapshot.ledger.catalogue.places(words, offset, PAGE, _meant(snapshot, words))
    return page(starmap(item, rows), offset, total)


def entities(snapshot: Snapshot, words: str, offset: int) -> Page:
    """The names, with ``words`` in them, of those whose whereabouts some document tells."""

    def item(iri: str, count: int) -> dict[str, Any]:
        label = next(snapshot.dataset.triples(NamedNode(iri), RDFS.label)).object
        assert isinstance(label, Literal)
        return {"name": label.value, "documents": count}

    total, rows = snapshot.ledger.catalogue.entities(words, offset, PAGE)
    return page(starmap(item, rows), offset, total)


def document(snapshot: Snapshot, *, iri: str = "", id: str = "", quote: str = "") -> StoredDocument:
    """The document with an IRI; or, as a query may cite it, the one with an id that holds a quote."""
    stored = snapshot.ledger.documents
    exact = stored.get(number(iri))
    found = [exact] if exact and id in ("", exact.id) else stored.with_id(id) if id else []
    if not found:
        raise InputError(f"the store has no document {id or iri!r}")
    quoting = (each for each in found if quote in stored.text(number(each.iri)))
    return next(quoting, found[0]) if found[1:] else found[0]


def located(snapshot: Snapshot, iris: Iterable[str], *, outlined: bool = False) -> list[dict[str, Any]]:
    """The first thousand of ``iris`` that are places of the store, each with its position if it has one."""
    knowledge = Knowledge(snapshot.gazetteer, snapshot)
    found = []
    for node in islice(filter(None, map(snapshot.place, iris)), MAPPED):
        candidate = knowledge.candidate(node)
        point, radius = candidate.point, node.uncertainty_m
        if point is None and (footprint := knowledge.footprint(candidate)):
            point, radius = footprint.point, footprint.uncertainty_m
        lat, lon = point or (None, None)
        shape = outline(candidate.entry, snapshot.gazetteer) if outlined and candidate.entry else None
        whereabouts = {"lat": lat, "lon": lon, "uncertainty_m": radius, "wkt": snapshot.geometry(node.iri)}
        found.append(_named(node, knowledge) | whereabouts | {"outline": shape})
    return found


def most_mentioned(snapshot: Snapshot) -> list[dict[str, Any]]:
    """The thousand places that most documents name, among those that have a position of their own."""
    return located(snapshot, snapshot.ledger.catalogue.most_mentioned(MAPPED))


def _meant(snapshot: Snapshot, words: str) -> list[str]:
    return [entry.gazref for entry in places_meant(snapshot.gazetteer, words)] if words else []


def _named(node: Node, knowledge: Knowledge) -> dict[str, Any]:
    description = knowledge.describe(knowledge.candidate(node), county=True)
    return {"iri": node.iri, "name": node.label, "gazref": node.gazref, "description": description}


def page(items: Iterable[dict[str, Any]], offset: int, total: int, size: int = PAGE) -> Page:
    """The items from ``offset`` on, as a page."""
    return {"items": list(items), "offset": offset, "size": size, "total": total}
