"""Enters documents' places and relations in the ledger, and notes what each change touches."""

from typing import TYPE_CHECKING

from spatialkg.kg.claims import Origin
from spatialkg.kg.claims.statement import Basis, Pair, Statement, is_part
from spatialkg.kg.closure.geography import Geography
from spatialkg.kg.closure.statements import Background
from spatialkg.kg.closure.units import Changes
from spatialkg.kg.identifiers import number
from spatialkg.kg.ledger import Ledger
from spatialkg.kg.ledger.relations import LinkRow, View
from spatialkg.reason import rcc

if TYPE_CHECKING:
    from spatialkg.gazetteer import Gazetteer

__all__ = ["Intake"]


class Intake:
    """Keeps the ledger's places and relations in line with its documents."""

    def __init__(self, ledger: Ledger, gazetteer: "Gazetteer") -> None:
        self._places, self._relations = ledger.places, ledger.relations
        self.background = Background(ledger, gazetteer)
        self._changes = Changes()
        self._views: dict[Pair, set[View]] = {}
        self._arrived: set[int] = set()
        self.described: set[int] = set()
        """The places whose mentions changed, or that came or went."""
        self.departed: dict[int, str] = {}
        """The IRIs of the places that went."""

    def enter(self, geography: Geography) -> None:
        """Add the places and relations of a document."""
        for gazref in geography.listed:
            entry = self.background.gazetteer.entry(gazref)
            assert entry
            self.background.know(entry)
        for iri, label in geography.unlisted:
            self._places.add(iri, label)
        self._places.add_mentions(geography.mentions)
        self.described.update(each.place for each in geography.mentions)
        self._changes.places.update(each.place for each in geography.mentions if each.mapped)
        for link in geography.links:
            self._touch((link.a, link.b))
        self._relations.add((link, self._viewpoints(link)) for link in geography.links)
        self._relations.add_bearings(geography.bearings)
        self._changes.pairs.update((min(each[:2]), max(each[:2])) for each in geography.bearings)

    def note_withdrawal(self, document: int) -> None:
        """Note what is touched by a document that is about to leave the ledger."""
        for pair in self._relations.pairs_in(document):
            self._touch(pair)
        self._changes.pairs.update(self._relations.bearing_pairs_in(document))
        for place, mapped in self._places.mentioned_in(document).items():
            self.described.add(place)
            self._changes.places.update([place] if mapped else [])

    def settle(self) -> Changes:
        """Bring the places into line with the mentions, and say what the closure must take into account."""
        for place in list(self.described):
            if self.background.entry(place):
                self._surround(place)
            elif not self._places.relabel(place):
                self._depart(place)
        leaving = [
            place
            for place in self.described
            if self.background.entry(place) and not self._places.is_held(place)
        ]
        for place in (*self._arrived, *leaving):
            self._note_presence(place)
        for place in leaving:
            self._depart(place)
        for (a, b), before in self._views.items():
            for label, at_a, at_b in before ^ self._relations.views((a, b)):
                if at_a is not None or at_b is not None:
                    self._changes.statements.add(Statement(a, b, label, Basis.CLAIMS))
        return self._changes

    def _viewpoints(self, link: LinkRow) -> tuple[int | None, int | None]:
        """The ends from which a statement must be found. A country need not see the claims that lead into it.

        No end sees a statement that the gazetteer already proves or refutes: only its own pair's unit does.
        """
        a, b, label, _ = statement = Statement(link.a, link.b, link.label, Basis.CLAIMS)
        grounded = self.background.entry(a), self.background.entry(b)
        if all(grounded) and link.origin < Origin.GAZETTEER:
            given = self.background.statement(a, b)
            known = given.label if given else rcc.ANY
            if label & known in (0, known):
                return None, None
        first, second = (
            not mine or is_part(statement.seen_from(end)) or (theirs and not statement.parts())
            for end, (mine, theirs) in ((a, grounded), (b, grounded[::-1]))
        )
        return a if first else None, b if second else None

    def _touch(self, pair: Pair) -> None:
        if pair not in self._views:
            self._views[pair] = self._relations.views(pair)
            self._changes.pairs.add(pair)

    def _surround(self, root: int) -> None:
        """Keep a place's surroundings in the graph for as long as it is mentioned."""
        mentioned = self._places.is_mentioned(root)
        if mentioned == self._places.has_surroundings(root):
            return
        places = self._surroundings(root)
        if mentioned:
            self._places.hold_surroundings(root, places)
            for place in places:
                self._arrive(place)
        else:
            self._places.release_surroundings(root, places)
            self.described.update(places)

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
        if entry and place not in self._arrived and self._places.add(entry.iri, entry.name, entry.gazref):
            self._arrived.add(place)
            self.described.add(place)
            self._places.add_ties(
                place, {number(other.iri) for other in self.background.gazetteer.linked(entry)}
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
        if iri := self._places.remove(place):
            self.departed[place] = iri
