"""A store's documents, places and entities, searched and a page at a time."""

from collections.abc import Callable, Iterable
from dataclasses import asdict
from itertools import islice
from typing import Any

from pyoxigraph import Literal, NamedNode

from spatialkg.check.knowledge import Knowledge
from spatialkg.errors import InputError
from spatialkg.kg.claims import Node
from spatialkg.kg.naming import folded, number
from spatialkg.kg.store import Snapshot, StoredDocument
from spatialkg.ontology.terms import RDFS
from spatialkg.server.sheets import outline

__all__ = ["PAGE", "Page", "document", "documents", "entities", "located", "most_mentioned", "places"]

PAGE = 50
"""The items on a page."""
_MAPPED = 1_000

Page = dict[str, Any]
"""``items``, from ``offset`` on, of ``total``."""

_STORED = "SELECT iri, name, source, date, url, corrected, structured FROM documents"
_DOCUMENTS = f"""{_STORED}
    WHERE :words = '' OR instr(folded(name || ' ' || source || ' ' || coalesce(date, '')), :words)
       OR id IN (SELECT document FROM entities WHERE instr(folded, :words))
       OR id IN (SELECT document FROM mentions
                 WHERE place IN (SELECT id FROM places WHERE instr(folded, :words)))"""
_PLACES = """
    SELECT iri, (SELECT count(DISTINCT document) FROM mentions WHERE place = id) AS documents
    FROM places WHERE instr(folded, :words)"""
_ENTITIES = """
    SELECT min(iri || '#' || entities.name), count(DISTINCT document) AS documents
    FROM entities JOIN documents ON id = document WHERE instr(folded, :words) GROUP BY folded"""
_BEST_FIRST = "folded = :words DESC, documents DESC, folded"


def documents(snapshot: Snapshot, words: str, offset: int) -> Page:
    """The documents with ``words`` in their id, file or date, or in the name of a place or an entity."""
    snapshot.db.create_function("folded", 1, folded, deterministic=True)
    return _page(snapshot, _DOCUMENTS, "source, name", words, offset, lambda *row: asdict(_stored(*row)))


def places(snapshot: Snapshot, words: str, offset: int) -> Page:
    """The places with ``words`` in their name, the most mentioned first."""
    knowledge = Knowledge(snapshot.gazetteer, snapshot)

    def item(iri: str, count: int) -> dict[str, Any]:
        node = snapshot.place(iri)
        assert node
        return _named(node, knowledge) | {"documents": count}

    return _page(snapshot, _PLACES, f"{_BEST_FIRST}, iri", words, offset, item)


def entities(snapshot: Snapshot, words: str, offset: int) -> Page:
    """The names, with ``words`` in them, of those whose whereabouts some document tells."""

    def item(iri: str, count: int) -> dict[str, Any]:
        label = next(snapshot.rdf.quads_for_pattern(NamedNode(iri), RDFS.label, None)).object
        assert isinstance(label, Literal)
        return {"name": label.value, "documents": count}

    return _page(snapshot, _ENTITIES, _BEST_FIRST, words, offset, item)


def document(snapshot: Snapshot, *, iri: str = "", id: str = "", quote: str = "") -> StoredDocument:
    """The document with an IRI; or, as evidence cites it, the one with an id that holds a quote."""
    column, value = ("id", number(iri)) if iri else ("name", id)
    found = [_stored(*row) for row in snapshot.db.execute(f"{_STORED} WHERE {column} = ?", (value,))]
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
    rows = snapshot.db.execute(
        """SELECT iri FROM mentions JOIN places ON id = place
           WHERE entry IS NOT NULL OR lat IS NOT NULL OR wkt IS NOT NULL
           GROUP BY place ORDER BY count(DISTINCT document) DESC, place LIMIT ?""",
        (_MAPPED,),
    )
    return located(snapshot, [iri for (iri,) in rows])


def _stored(
    iri: str, id: str, source: str, date: str, url: str, corrected: int, structured: int
) -> StoredDocument:
    return StoredDocument(iri, id, source, date, url, bool(corrected), bool(structured))


def _named(node: Node, knowledge: Knowledge) -> dict[str, Any]:
    description = knowledge.describe(knowledge.bearer(node))
    return {"iri": node.iri, "name": node.label, "gazref": node.gazref, "description": description}


def _page(
    snapshot: Snapshot, query: str, order: str, words: str, offset: int, item: Callable[..., dict[str, Any]]
) -> Page:
    values = {"words": folded(words), "offset": offset}
    (total,) = snapshot.db.execute(f"SELECT count(*) FROM ({query})", values).fetchone()
    rows = snapshot.db.execute(f"{query} ORDER BY {order} LIMIT {PAGE} OFFSET :offset", values).fetchall()
    return {"items": [item(*row) for row in rows], "offset": offset, "size": PAGE, "total": total}
