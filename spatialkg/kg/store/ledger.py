"""Entering documents in the ledger and taking them out, while noting what that touches."""

import json
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from spatialkg import __version__
from spatialkg.kg.claims import Origin, RelationClaim, RelativeClaim
from spatialkg.kg.closure.statements import Background, Basis, Pair, Statement, is_part
from spatialkg.kg.closure.units import Changes
from spatialkg.kg.contents import Contents, Scope
from spatialkg.kg.naming import folded, number
from spatialkg.kg.presence.clashes import record_sightings
from spatialkg.kg.presence.identities import record_identities
from spatialkg.ontology.properties import DIRECTIONS
from spatialkg.ontology.terms import SKG
from spatialkg.reason import rcc
from spatialkg.reason.calculus import RCC8

if TYPE_CHECKING:
    from spatialkg.gazetteer import Gazetteer

__all__ = ["Ledger", "create_ledger", "settings_of"]

_BY_DOCUMENT = ("bodies", "mentions", "links", "bearings", "entities", "identities", "sightings", "clashes")
_View = tuple[int, int | None, int | None]


def settings_of(base: str, gazetteer: "Gazetteer") -> dict[str, str]:
    """What a graph depends on besides its documents. If any of it changes, the graph is derived anew."""
    layers = json.dumps([str(layer) for layer in gazetteer.layers])
    return {"base": base, "layers": layers, "gazetteer": gazetteer.fingerprint, "spatialkg": __version__}


def create_ledger(db: sqlite3.Connection, settings: dict[str, str]) -> None:
    """Make an empty database a ledger."""
    db.executescript(Path(__file__).with_name("schema.sql").read_text(encoding="utf-8"))
    db.executemany("INSERT INTO settings VALUES (?, ?)", settings.items())


class Ledger:
    """The rows that come straight from documents."""

    def __init__(self, db: sqlite3.Connection, gazetteer: "Gazetteer") -> None:
        self._db = db
        self.background = Background(db, gazetteer)
        self._changes = Changes()
        self._views: dict[Pair, set[_View]] = {}
        self._arrived: set[int] = set()
        self.described: set[int] = set()
        """The places whose mentions changed, or that came or went."""
        self.departed: dict[int, str] = {}
        """The IRIs of the places that went."""

    def enter(
        self, contents: Contents, body: bytes, digest: str | None, *, structured: bool, corrected: bool
    ) -> None:
        """Add a document that is not in the ledger."""
        document = number(contents.iri)
        relative = any(isinstance(claim, RelativeClaim) for claim in contents.claims)
        about = contents.iri, contents.id, contents.source, contents.date, contents.url
        row = document, *(each and _storable(each) for each in about), digest, structured, corrected, relative
        self._db.execute("INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
        self._db.execute("INSERT INTO bodies VALUES (?, ?)", (document, body))
        self._db.executemany(
            "INSERT INTO mentions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", list(self._mentions(contents))
        )
        for claim in contents.claims:
            if isinstance(claim, RelationClaim):
                self._link(document, claim)
            elif isinstance(claim, RelativeClaim):
                self._bearing(document, claim)
        entities = [
            (document, iri.partition("#")[2], folded(each.node.label))
            for iri, each in contents.entities.items()
        ]
        self._db.executemany("INSERT INTO entities VALUES (?, ?, ?)", entities)
        record_identities(self._db, document, contents.identities)
        record_sightings(self._db, contents)

    def withdraw(self, document: int) -> None:
        """Take a document out. Its corrections stay."""
        for pair in self._db.execute("SELECT a, b FROM links WHERE document = ?", (document,)).fetchall():
            self._touch(pair)
        query = "SELECT min(subject, object), max(subject, object) FROM bearings WHERE document = ?"
        self._changes.pairs.update(self._db.execute(query, (document,)))
        for place, mapped in self._db.execute(
            "SELECT place, mapped FROM mentions WHERE document = ?", (document,)
        ):
            self.described.add(place)
            self._changes.places.update([place] if mapped else [])
        for table in _BY_DOCUMENT:
            self._db.execute(f"DELETE FROM {table} WHERE document = ?", (document,))
        self._db.execute("DELETE FROM documents WHERE id = ?", (document,))

    def settle(self) -> Changes:
        """Bring the places into line with the mentions, and say what the closure must take into account."""
        for place in list(self.described):
            if self.background.entry(place):
                self._surround(place)
            else:
                self._relabel(place)
        leaving = [
            place for place in self.described if self.background.entry(place) and not self._needed(place)
        ]
        for place in (*self._arrived, *leaving):
            self._note_presence(place)
        for place in leaving:
            self._depart(place)
        for (a, b), before in self._views.items():
            for label, at_a, at_b in before ^ self._views_of((a, b)):
                if at_a is not None or at_b is not None:
                    self._changes.statements.add(Statement(a, b, label, Basis.CLAIMS))
        return self._changes

    def _mentions(self, contents: Contents) -> Iterator[tuple[object, ...]]:
        names: dict[str, set[str]] = {}
        for mention in contents.mentions:
            if mention.name and contents.sites[mention.place].scope is Scope.GAZETTEER:
                names.setdefault(mention.place, set()).add(" ".join(mention.span.text.split()))
        for iri, site in contents.sites.items():
            place, node = number(iri), site.node
            self.described.add(place)
            if site.mapped:
                self._changes.places.add(place)
            if site.scope is Scope.GAZETTEER and (
                entry := self.background.gazetteer.entry(node.gazref or "")
            ):
                self.background.know(entry)
                details: tuple[object, ...] = (None,) * 5
            else:
                row = place, iri, _storable(node.label), folded(node.label)
                self._db.execute("INSERT OR IGNORE INTO places VALUES (?, ?, ?, ?, NULL)", row)
                details = node.gazref, site.type, node.lat, node.lon, node.uncertainty_m
            own = site.scope is Scope.DOCUMENT
            for name in set(map(_storable, names.get(iri, [node.label]))):
                yield place, number(contents.iri), name, own, site.mapped, *details, site.wkt

    def _link(self, document: int, claim: RelationClaim) -> None:
        label = RCC8.mask(*claim.relations)
        statement = Statement.of(number(claim.subject.iri), number(claim.object.iri), label, Basis.CLAIMS)
        self._touch((statement.a, statement.b))
        ends = self._viewpoints(statement, claim.origin)
        row = (
            document,
            claim.iri.partition("#")[2],
            *statement[:3],
            claim.origin,
            claim.measured,
            claim.confidence,
            *ends,
        )
        self._db.execute("INSERT INTO links VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)

    def _viewpoints(self, statement: Statement, origin: Origin) -> tuple[int | None, int | None]:
        """The ends from which a statement must be found. A country need not see the claims that lead into it.

        No end sees a statement that the gazetteer already proves or refutes: only its own pair's unit does.
        """
        a, b, label, _ = statement
        grounded = self.background.entry(a), self.background.entry(b)
        if all(grounded) and origin < Origin.GAZETTEER:
            given = self.background.statement(a, b)
            known = given.label if given else rcc.ANY
            if label & known in (0, known):
                return None, None
        first, second = (
            not mine or is_part(statement.seen_from(end)) or (theirs and not statement.parts())
            for end, (mine, theirs) in ((a, grounded), (b, grounded[::-1]))
        )
        return a if first else None, b if second else None

    def _bearing(self, document: int, claim: RelativeClaim) -> None:
        ends = number(claim.subject.iri), number(claim.object.iri)
        self._changes.pairs.add((min(ends), max(ends)))
        for term in filter(None, (DIRECTIONS.get(claim.direction or ""), SKG.near if claim.near else None)):
            row = *ends, term.value.removeprefix(SKG.iri), document
            self._db.execute("INSERT OR IGNORE INTO bearings VALUES (?, ?, ?, ?)", row)

    def _touch(self, pair: Pair) -> None:
        if pair not in self._views:
            self._views[pair] = self._views_of(pair)
            self._changes.pairs.add(pair)

    def _views_of(self, pair: Pair) -> set[_View]:
        return set(
            self._db.execute("SELECT DISTINCT label, at_a, at_b FROM links WHERE a = ? AND b = ?", pair)
        )

    def _relabel(self, place: int) -> None:
        query = "SELECT name FROM mentions WHERE place = ? ORDER BY own DESC, wkt IS NULL, name LIMIT 1"
        if row := self._db.execute(query, (place,)).fetchone():
            update = "UPDATE places SET label = ?1, folded = ?2 WHERE id = ?3 AND label != ?1"
            self._db.execute(update, (row[0], folded(row[0]), place))
        else:
            self._depart(place)

    def _surround(self, root: int) -> None:
        """Keep a place's surroundings in the graph for as long as it is mentioned."""
        mentioned = self._db.execute("SELECT 1 FROM mentions WHERE place = ? LIMIT 1", (root,)).fetchone()
        held = self._db.execute(
            "SELECT 1 FROM surroundings WHERE place = ?1 AND root = ?1", (root,)
        ).fetchone()
        if bool(mentioned) == bool(held):
            return
        for place in self._surroundings(root):
            if mentioned:
                self._db.execute("INSERT INTO surroundings VALUES (?, ?)", (place, root))
                self._arrive(place)
            else:
                self._db.execute("DELETE FROM surroundings WHERE place = ? AND root = ?", (place, root))
                self.described.add(place)

    def _surroundings(self, root: int) -> set[int]:
        """A place, its neighbours and those of its country, and all that is above these."""
        from spatialkg.gazetteer import Kind

        upward = self.background.upward
        countries = (
            place
            for place in upward(root)
            if (entry := self.background.entry(place)) and entry.kind is Kind.COUNTRY
        )
        places = {root}.union(*map(self.background.neighbours, (root, *countries)))
        return places.union(*map(upward, places))

    def _arrive(self, place: int) -> None:
        entry = self.background.entry(place)
        if entry and place not in self._arrived:
            row = place, entry.iri, entry.name, folded(entry.name), entry.gazref
            if self._db.execute("INSERT OR IGNORE INTO places VALUES (?, ?, ?, ?, ?)", row).rowcount:
                self._arrived.add(place)
                self.described.add(place)
                linked = {(place, number(other.iri)) for other in self.background.gazetteer.linked(entry)}
                self._db.executemany("INSERT INTO ties VALUES (?, ?)", linked)

    def _needed(self, place: int) -> bool:
        return (
            self._db.execute("SELECT 1 FROM surroundings WHERE place = ? LIMIT 1", (place,)).fetchone()
            is not None
        )

    def _note_presence(self, place: int) -> None:
        self._changes.places.add(place)
        ties = self.background.ties(place)
        for other in (*self.background.upward(place), *ties):
            pair = min(place, other), max(place, other)
            self._changes.pairs.add(pair)
            if other in ties and (given := self.background.statement(*pair)) and given.parts():
                self._changes.statements.add(given)

    def _depart(self, place: int) -> None:
        for (iri,) in self._db.execute("DELETE FROM places WHERE id = ? RETURNING iri", (place,)).fetchall():
            self.departed[place] = iri
        self._db.execute("DELETE FROM ties WHERE place = ?", (place,))


def _storable(text: str) -> str:
    return text.encode(errors="replace").decode()
