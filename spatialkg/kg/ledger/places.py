"""The ledger's places: those that documents mention, and the gazetteer's around them."""

from collections.abc import Iterable
from typing import NamedTuple

from spatialkg.kg.claims import Node
from spatialkg.kg.claims.claimset import Referent
from spatialkg.kg.identifiers import folded, number
from spatialkg.kg.ledger.topic import Tables, storable

__all__ = ["MentionRow", "PlaceTables"]


class MentionRow(NamedTuple):
    """A name that a document gives a place, and what it says of one that the gazetteer lacks."""

    place: int
    document: int
    name: str
    own: bool
    """Whether the place belongs to the document."""
    mapped: bool
    gazref: str | None = None
    type: str | None = None
    lat: float | None = None
    lon: float | None = None
    uncertainty_m: float | None = None
    wkt: str | None = None


class PlaceTables(Tables):
    """Places, their mentions, and the gazetteer's links between them."""

    by_document = ("mentions",)

    def add(self, iri: str, label: str, gazref: str | None = None) -> bool:
        """Add a place, with its reference if the gazetteer knows it. Returns whether it is new."""
        row = number(iri), iri, storable(label), folded(label), gazref
        return bool(self._change("INSERT OR IGNORE INTO places VALUES (?, ?, ?, ?, ?)", *row))

    def remove(self, place: int) -> str | None:
        """Delete a place and its ties. Returns its IRI, if it was here."""
        self._change("DELETE FROM ties WHERE place = ?", place)
        return next(iter(self._column("DELETE FROM places WHERE id = ? RETURNING iri", place)), None)

    def relabel(self, place: int) -> bool:
        """Label an ungrounded place by the best of its mentions. Returns whether it has any."""
        query = "SELECT name FROM mentions WHERE place = ? ORDER BY own DESC, wkt IS NULL, name LIMIT 1"
        if (name := self._value(query, place)) is None:
            return False
        update = "UPDATE places SET label = ?1, folded = ?2 WHERE id = ?3 AND label != ?1"
        self._change(update, name, folded(name), place)
        return True

    def count(self) -> int:
        """How many places there are."""
        return int(self._value("SELECT count(*) FROM places"))

    def some(self, most: int) -> list[int]:
        """Any places, up to a number."""
        return self._column("SELECT id FROM places LIMIT ?", most)

    def iris(self) -> list[str]:
        """The IRIs of all places, in order."""
        return self._column("SELECT iri FROM places ORDER BY iri")

    def iri(self, place: int) -> str | None:
        """The IRI of a place, if it is here."""
        iri: str | None = self._value("SELECT iri FROM places WHERE id = ?", place)
        return iri

    def gazref(self, place: int) -> str | None:
        """The reference of a place that the gazetteer knows."""
        gazref: str | None = self._value("SELECT entry FROM places WHERE id = ?", place)
        return gazref

    def named(self, label: str) -> list[int]:
        """The places with a label, in any letter case."""
        return self._column("SELECT id FROM places WHERE folded = ? ORDER BY iri", folded(label))

    def meant_by(self, referent: Referent) -> list[int]:
        """The mentioned places that a declaration means. Those that the gazetteer lacks come first."""
        if referent.iri:
            return [number(referent.iri)] if self.is_mentioned(number(referent.iri)) else []
        query = """SELECT DISTINCT places.id, entry IS NULL FROM places
                   JOIN mentions ON place = places.id JOIN documents ON documents.id = document
                   WHERE folded = ?1 AND (?2 IS NULL OR documents.name = ?2) ORDER BY places.iri"""
        rows = self._rows(query, folded(referent.name or ""), referent.document)
        return [place for place, unlisted in rows if unlisted] or [
            place for place, _ in rows if len(rows) == 1
        ]

    def namesakes(self) -> list[list[int]]:
        """The groups of places that belong to different documents and have one label."""
        query = """SELECT group_concat(id) FROM places JOIN mentions ON place = id WHERE own
                   GROUP BY folded HAVING count(DISTINCT document) > 1 ORDER BY folded"""
        return [sorted(map(int, group.split(","))) for group in self._column(query)]

    def node(self, place: int) -> Node:
        """A place that the gazetteer lacks, as its documents describe it."""
        query = """
            SELECT places.iri, label, gazref, lat, lon, uncertainty, CASE WHEN own THEN documents.name END
            FROM places JOIN mentions ON place = places.id JOIN documents ON documents.id = document
            WHERE places.id = ? ORDER BY own DESC, lat IS NULL, document"""
        return Node(*self._row(query, place))

    def relatable(self) -> list[tuple[int, str]]:
        """The places of which anything at all is stated, with their IRIs."""
        return self._rows(
            """SELECT id, iri FROM places WHERE entry IS NOT NULL
               OR id IN (SELECT a FROM links UNION SELECT b FROM links)
               OR id IN (SELECT place FROM mentions WHERE mapped)"""
        )

    def add_mentions(self, mentions: Iterable[MentionRow]) -> None:
        """Add the mentions of a document."""
        self._insert("mentions", mentions)

    def mentioned_in(self, document: int) -> dict[int, bool]:
        """A document's places, each with whether it gives their polygon."""
        return dict(self._rows("SELECT place, mapped FROM mentions WHERE document = ?", document))

    def is_mentioned(self, place: int) -> bool:
        """Whether any document mentions a place."""
        return self._exists("SELECT 1 FROM mentions WHERE place = ? LIMIT 1", place)

    def other_names(self, place: int, label: str) -> list[str]:
        """The names that documents give a place, but for one."""
        return self._column("SELECT DISTINCT name FROM mentions WHERE place = ? AND name != ?", place, label)

    def reference_and_type(self, place: int) -> tuple[str | None, str | None]:
        """What documents say of a place that the gazetteer lacks."""
        gazref, type = self._row("SELECT max(gazref), max(type) FROM mentions WHERE place = ?", place)
        return gazref, type

    def geometry(self, place: int) -> str | None:
        """The WKT that structured input gave a place."""
        wkt: str | None = self._value("SELECT max(wkt) FROM mentions WHERE place = ?", place)
        return wkt

    def owner(self, place: int) -> int | None:
        """The document that a place belongs to."""
        owner: int | None = self._value("SELECT max(document) FROM mentions WHERE place = ? AND own", place)
        return owner

    def siblings(self, place: int) -> list[tuple[str, str | None, str | None]]:
        """For each other place that belongs to this one's document: its IRI, this type, and its type."""
        query = """SELECT iri, mine.type, theirs.type FROM mentions mine
                   JOIN mentions theirs ON theirs.document = mine.document AND theirs.place != mine.place
                   JOIN places ON id = theirs.place WHERE mine.place = ? AND mine.own AND theirs.own"""
        return self._rows(query, place)

    def has_maps(self) -> bool:
        """Whether any document is a file of polygons."""
        return self._exists("SELECT 1 FROM mentions WHERE mapped LIMIT 1")

    def outlines(self) -> dict[int, str]:
        """The WKT of each place that a file of polygons gives."""
        query = "SELECT place, max(wkt) FROM mentions WHERE mapped AND wkt IS NOT NULL GROUP BY 1 ORDER BY 1"
        return dict(self._rows(query))

    def maps(self, place: int) -> frozenset[int]:
        """The documents that give a place's polygon."""
        return frozenset(self._column("SELECT document FROM mentions WHERE place = ? AND mapped", place))

    def has_surroundings(self, root: int) -> bool:
        """Whether the surroundings of a place are held."""
        return self._exists("SELECT 1 FROM surroundings WHERE place = ?1 AND root = ?1", root)

    def hold_surroundings(self, root: int, places: Iterable[int]) -> None:
        """Note the places that are in the graph because ``root`` is mentioned."""
        self._insert("surroundings", ((place, root) for place in places))

    def release_surroundings(self, root: int, places: Iterable[int]) -> None:
        """The inverse of ``hold_surroundings``."""
        rows = ((place, root) for place in places)
        self._db.executemany("DELETE FROM surroundings WHERE place = ? AND root = ?", rows)

    def is_held(self, place: int) -> bool:
        """Whether a place is in the surroundings of any."""
        return self._exists("SELECT 1 FROM surroundings WHERE place = ? LIMIT 1", place)

    def add_ties(self, place: int, others: set[int]) -> None:
        """Note the gazetteer's links from a place, whether or not their other ends are here."""
        self._insert("ties", ((place, other) for other in others))

    def ties(self, place: int) -> list[int]:
        """The places of the store that the gazetteer links with this one."""
        query = """SELECT other FROM ties JOIN places ON id = other WHERE place = ?1
                   UNION SELECT place FROM ties WHERE other = ?1 ORDER BY 1"""
        return self._column(query, place)
