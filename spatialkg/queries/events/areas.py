"""The area that a name means, the rows that lie in it, and the documents that could have any."""

from collections.abc import Iterable
from functools import cache

from spatialkg.errors import InputError
from spatialkg.extract.grounding.record_regions import record_regions
from spatialkg.extract.record_position import record_position
from spatialkg.gazetteer import Entry
from spatialkg.gazetteer.agreement import read_address
from spatialkg.gazetteer.misspellings import suggestions
from spatialkg.gazetteer.namesakes import coincide
from spatialkg.kg.identifiers import number
from spatialkg.kg.records import Records
from spatialkg.queries.events.maps import Maps
from spatialkg.queries.events.placing import is_afloat
from spatialkg.queries.events.rows import EventRow

__all__ = ["Area"]


class Area:
    """The places that a name means: the store's own, and the gazetteer's.

    Raises ``InputError`` if it means none.
    """

    def __init__(self, name: str, records: Records) -> None:
        gazetteer = records.gazetteer
        nodes = list(filter(None, [records.place(name), *records.places_named(name)]))
        stored = {node.iri: records.statements.background.entry(number(node.iri)) for node in nodes}
        own = frozenset(number(iri) for iri, entry in stored.items() if entry is None)
        typed = read_address(gazetteer, name)
        likely = [each.entry for each in typed.likely]
        familiar = [*filter(None, stored.values()), *(each for each in likely if records.place(each.iri))]
        if (dominant := typed.dominant) and dominant in familiar:
            familiar = [each for each in familiar if coincide(dominant, each)]
        entries = familiar or ([] if own else likely) or list(filter(None, [gazetteer.entry_of_iri(name)]))
        if not (own or familiar) and (meant := suggestions(gazetteer, name)) and not typed.plain:
            raise InputError(f"the store has no place called {name!r}; did you mean {meant[0]!r}?")
        if not (own or entries):
            raise InputError(f"neither the store nor the gazetteer has a place called {name!r}")
        self._own, self._entries = own, tuple(dict.fromkeys(entries))
        self._records, self._gazetteer, self._maps = records, gazetteer, Maps(records)
        self._contains = cache(lambda inner: any(gazetteer.is_part(inner, outer) for outer in entries))
        self._leads_in, self._may_be_inside = cache(self._find_lead), cache(self._find_inside)

    def holds(self, row: EventRow) -> bool:
        """Whether a row lies in it."""
        placement = row.placement
        return not self._own.isdisjoint(placement.holders) or any(map(self._contains, placement.entries))

    def may_hold_rows_of(self, document: int, columns: tuple[tuple[str, str], ...]) -> bool:
        """False only if nothing by which ``Scenes`` places a document's events could lead into it."""
        places = self._records.ledger.places.mentioned_in(document)
        if any(map(self._leads_in, places)):
            return True
        point = record_position(columns) if columns else None
        regions = record_regions(self._gazetteer, dict(columns))
        if not (places or point or regions):
            return True  # It could be about anywhere, and is worth a note.
        return self._has_any(regions) or (point is not None and self._is_over(point.lat, point.lon))

    def doubts(self, name: str) -> list[str]:
        """A note if the name means places that lie apart."""
        if all(coincide(self._entries[0], other) for other in self._entries):
            return []
        above = map(self._gazetteer.ancestors, self._entries)
        addresses = [
            ", ".join(each.name for each in (entry, *(wider[:-1][-2:] or wider)))
            for entry, wider in zip(self._entries, above, strict=True)
        ]
        return [f"{name!r} is taken for all of: {'; '.join(dict.fromkeys(addresses))}"]

    def _find_lead(self, place: int) -> bool:
        """Whether a place, or one that holds it, lies in the area or has its position there."""
        holders = (place, *self._records.ledger.relations.containers(place))
        if any(map(self._may_be_inside, holders)):
            return True
        if self._records.statements.background.entry(place):
            return False
        node = self._records.ledger.places.node(place)
        if node.lat is None or node.lon is None:
            return False
        # Documents may each give a shared place a position of their own.
        return node.document is None or self._is_over(node.lat, node.lon)

    def _find_inside(self, place: int) -> bool:
        entry = self._records.statements.background.entry(place)
        return is_afloat([entry]) or self._has_any([entry]) if entry else place in self._own

    def _has_any(self, entries: Iterable[Entry]) -> bool:
        return any(self._contains(each) for one in entries for each in (one, *self._gazetteer.ancestors(one)))

    def _is_over(self, lat: float, lon: float) -> bool:
        is_drawn = bool(self._own) and not self._own.isdisjoint(self._maps.polygons_at(lat, lon, 0))
        return is_drawn or (bool(self._entries) and self._has_any(self._maps.divisions_at(lat, lon)))
