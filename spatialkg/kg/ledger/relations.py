"""The ledger's claims of relations between places, and the containment that they come to."""

from collections.abc import Iterable
from typing import NamedTuple

from spatialkg.kg.claims.statement import Basis, Pair, Statement
from spatialkg.kg.ledger.topic import Tables

__all__ = ["BearingRow", "LinkRow", "RelationTables", "Support", "View"]

View = tuple[int, int | None, int | None]
"""A label of a pair, and each of the pair's ends if the label is looked at from there."""


class LinkRow(NamedTuple):
    """A topological claim, turned so that ``a <= b``."""

    document: int
    name: str
    a: int
    b: int
    label: int
    origin: int
    measured: bool
    confidence: float


class BearingRow(NamedTuple):
    """A direction or a nearness, by the local name of its property."""

    subject: int
    object: int
    property: str
    document: int


class Support(NamedTuple):
    """The best of the claims that make one statement."""

    origin: int
    measured: int
    documents: int
    confidence: float


class RelationTables(Tables):
    """Topological claims, turned so that ``a <= b``; directions and nearness; stored containment."""

    by_document = ("links", "bearings")

    def add(self, links: Iterable[tuple[LinkRow, tuple[int | None, int | None]]]) -> None:
        """Add claims, each with those of its ends from which it is looked at."""
        self._insert("links", ((*link, *seen_from) for link, seen_from in links))

    def pairs_in(self, document: int) -> list[Pair]:
        """The pairs that a document's topological claims relate."""
        return self._rows("SELECT a, b FROM links WHERE document = ?", document)

    def names_in(self, document: int, prefix: str) -> set[str]:
        """The names of a document's topological claims that begin with ``prefix``."""
        # GLOB would have SQLite compile the statement anew for each pattern that is bound to it.
        query = "SELECT name FROM links WHERE document = ?1 AND substr(name, 1, length(?2)) = ?2"
        return set(self._column(query, document, prefix))

    def views(self, pair: Pair) -> set[View]:
        """The claimed labels of a pair, with the ends from which each is looked at."""
        return set(self._rows("SELECT DISTINCT label, at_a, at_b FROM links WHERE a = ? AND b = ?", *pair))

    def is_visible(self, pair: Pair) -> bool:
        """Whether any claim of a pair is looked at from one of its ends."""
        query = "SELECT 1 FROM links WHERE a = ? AND b = ? AND coalesce(at_a, at_b) IS NOT NULL LIMIT 1"
        return self._exists(query, *pair)

    def claimed(self, a: int, b: int) -> list[Statement]:
        """All that claims state of a pair."""
        labels = self._column("SELECT DISTINCT label FROM links WHERE a = ? AND b = ? ORDER BY 1", a, b)
        return [Statement(a, b, label, Basis.CLAIMS) for label in labels]

    def seen_from(self, place: int) -> list[Statement]:
        """The claimed statements that are looked at from a place."""
        query = """SELECT a, b, label FROM links WHERE at_a = ?1
                   UNION SELECT a, b, label FROM links WHERE at_b = ?1 ORDER BY 1, 2, 3"""
        return [Statement(a, b, label, Basis.CLAIMS) for a, b, label in self._rows(query, place)]

    def measuring(self, a: int, b: int) -> set[int]:
        """The documents in which the polygons of a pair meet."""
        return set(self._column("SELECT document FROM links WHERE a = ? AND b = ? AND measured", a, b))

    def support(self, statement: Statement) -> Support:
        """What speaks for a claimed statement."""
        query = """SELECT max(origin), max(measured), count(DISTINCT document), max(confidence)
                   FROM links WHERE a = ? AND b = ? AND label = ?"""
        return Support(*self._row(query, *statement[:3]))

    def claim_iris(self, statement: Statement, limit: int = -1) -> list[str]:
        """The claims that make a statement, the strongest first."""
        query = """SELECT iri || '#' || links.name FROM links JOIN documents ON id = document
                   WHERE a = ? AND b = ? AND label = ?
                   ORDER BY origin DESC, measured DESC, confidence DESC, 1 LIMIT ?"""
        return self._column(query, *statement[:3], limit)

    def ends_of(self, labels: Iterable[int]) -> frozenset[int]:
        """The places of the claims that have one of some labels."""
        rows = self._rows(f"SELECT a, b FROM links WHERE label IN ({', '.join(map(str, labels))})")
        return frozenset(end for row in rows for end in row)

    def add_bearings(self, bearings: Iterable[BearingRow]) -> None:
        """Add the distinct directions and nearnesses of a document."""
        self._insert("bearings", bearings)

    def bearing_pairs_in(self, document: int) -> list[Pair]:
        """The pairs that a document's directions and nearnesses relate."""
        query = "SELECT min(subject, object), max(subject, object) FROM bearings WHERE document = ?"
        return self._rows(query, document)

    def bearings(self, a: int, b: int) -> list[tuple[int, str]]:
        """The local names of the properties between two places, each with the one that it leads from."""
        query = """SELECT subject, property FROM bearings WHERE subject = ?1 AND object = ?2
                   UNION SELECT subject, property FROM bearings WHERE subject = ?2 AND object = ?1"""
        return self._rows(query, a, b)

    def claimed_pairs(self, most: int) -> set[Pair] | None:
        """The pairs that any claim relates, unless there are more than ``most`` such claims."""
        query = """SELECT a, b FROM links
                   UNION ALL SELECT min(subject, object), max(subject, object) FROM bearings LIMIT ?"""
        rows = self._rows(query, most + 1)
        return set(rows) if len(rows) <= most else None

    def containers(self, part: int) -> dict[int, str]:
        """The places that hold one, each with the first origin that says so."""
        return dict(self._rows("SELECT whole, origin FROM containment WHERE part = ?", part))

    def add_containment(self, rows: Iterable[tuple[int, int, str]]) -> None:
        """Add parts, each with a whole and an origin, of which nothing is noted yet."""
        self._insert("containment", sorted(rows))

    def set_containment(self, part: int, whole: int, origin: str) -> bool:
        """Note the origin, or "", that puts one place in another. Returns whether that is a change."""
        noted = self._value("SELECT origin FROM containment WHERE part = ? AND whole = ?", part, whole)
        if origin == (noted or ""):
            return False
        if origin:
            self._change("REPLACE INTO containment VALUES (?, ?, ?)", part, whole, origin)
        else:
            self._change("DELETE FROM containment WHERE part = ? AND whole = ?", part, whole)
        return True
