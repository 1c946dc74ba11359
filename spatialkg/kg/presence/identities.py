"""Entities that users declare to be one. A shared name alone never makes them so."""

import json
import sqlite3
from collections.abc import Hashable, Iterable
from dataclasses import astuple
from typing import TypeVar

from pyoxigraph import NamedNode

from spatialkg.kg.claimset import Identity, Referent
from spatialkg.kg.naming import folded, number
from spatialkg.kg.quads import link
from spatialkg.ontology.terms import OWL

__all__ = ["classes", "entities_of", "identity_graph", "parties", "record_identities"]

T = TypeVar("T", bound=Hashable)

_PAIRWISE = 50
"""In a larger class, each member is ``owl:sameAs`` only the first, and ``owl:sameAs*`` reaches the rest."""


def record_identities(db: sqlite3.Connection, document: int, identities: Iterable[Identity]) -> None:
    """Keep a document's declarations. Each change resolves them anew, as entities may come later."""
    rows = (
        (document, json.dumps(astuple(each.first)), json.dumps(astuple(each.second))) for each in identities
    )
    db.executemany("INSERT INTO identities VALUES (?, ?, ?)", rows)


def entities_of(db: sqlite3.Connection, referent: Referent) -> list[str]:
    """The IRIs of the store's entities that a referent means."""
    query = "SELECT iri || '#' || entities.name FROM entities JOIN documents ON id = document WHERE "
    if referent.iri:
        document, _, name = referent.iri.partition("#")
        rows = db.execute(query + "document = ? AND entities.name = ?", (number(document), name))
    else:
        values = folded(referent.name or ""), referent.document
        rows = db.execute(query + "folded = ?1 AND (?2 IS NULL OR documents.name = ?2)", values)
    return sorted(iri for (iri,) in rows)


def classes(groups: Iterable[Iterable[T]]) -> list[list[T]]:
    """The classes that result when the members of each group are one."""
    class_of: dict[T, list[T]] = {}
    for group in groups:
        largest, *others = sorted(
            {id(each): each for each in (class_of.setdefault(member, [member]) for member in group)}.values(),
            key=len,
            reverse=True,
        ) or [[]]
        for other in others:
            largest += other
            class_of.update(dict.fromkeys(other, largest))
    return list({id(each): each for each in class_of.values()}.values())


def parties(db: sqlite3.Connection) -> list[list[str]]:
    """The sorted classes of IRIs that are declared one and hold an entity. An outside IRI may join them."""
    entities: set[str] = set()
    groups = []
    for row in db.execute("SELECT first, second FROM identities").fetchall():
        group: list[str] = []
        for referent in (Referent(*json.loads(each)) for each in row):
            found = entities_of(db, referent)
            entities.update(found)
            group += [referent.iri] if referent.iri else found
        groups.append(group)
    return sorted(
        sorted(party) for party in classes(groups) if len(party) > 1 and not entities.isdisjoint(party)
    )


def identity_graph(db: sqlite3.Connection, graph: NamedNode) -> str:
    """The ``owl:sameAs`` triples, as N-Quads."""
    return "".join(
        link(one, [OWL.sameAs], other, graph) + link(other, [OWL.sameAs], one, graph)
        for party in parties(db)
        for index, one in enumerate(party if len(party) <= _PAIRWISE else party[:1])
        for other in party[index + 1 :]
    )
