"""The gazetteer as its users see it: the shipped snapshot, with their own layers on top."""

import json
import os
import zlib
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from spatialkg.gazetteer.airports import Airports
from spatialkg.gazetteer.entries import Entries
from spatialkg.gazetteer.entry import SETTLEMENTS, Entry, Fact, Kind, Match, NameKind, Neighbours, Trait
from spatialkg.gazetteer.keys import MINOR_SOURCES, gazref_of_iri, number_of
from spatialkg.gazetteer.layer import Layer
from spatialkg.gazetteer.namesakes import HAMLET, Namesakes
from spatialkg.gazetteer.spelling import LONGEST_NAME, beheadings, demonym_stems, fold, is_han, respellings
from spatialkg.gazetteer.topology import Topology
from spatialkg.geometry.geodesy import rough_km
from spatialkg.reason.calculus import RCC8

__all__ = ["SNAPSHOT", "Gazetteer"]

SNAPSHOT = tuple(
    Path(__file__).with_name("snapshot") / f"{name}.gaz" for name in ("world", "towns", "localities")
)
"""The shipped layers."""

_HEADED = {
    NameKind.PRIMARY: NameKind.PRIMARY,
    NameKind.SHORT: NameKind.PRIMARY,
    NameKind.ABBREVIATION: NameKind.ABBREVIATION,
    NameKind.ALTERNATE: NameKind.ALTERNATE,
}
"""What each kind of name becomes with a generic word added."""
_INITIALS = (NameKind.CODE, NameKind.ABBREVIATION)
_WATERS = (Kind.SEA, Kind.LAKE, Kind.RIVER)
_SAME_PLACE_KM = 10


class Gazetteer:
    """Places by name and by key, and what is true of them.

    ``layers`` are files made by ``spatialkg gazetteer import``. Opening reads no entries; threads may
    share a gazetteer, and it pickles as its paths. A file that is no layer raises ``InputError``.
    >>> gazetteer = Gazetteer()
    >>> kisumu = gazetteer.dominant("Kisumu")
    >>> [entry.name for entry in gazetteer.ancestors(kisumu)][-2:]
    ['Kenya', 'Africa']
    >>> sorted(gazetteer.relation(kisumu, gazetteer.dominant("Spain")))
    ['DC']
    """

    def __init__(self, layers: Iterable[str | os.PathLike[str]] = ()) -> None:
        self.layers = tuple(Path(layer).absolute() for layer in layers)
        self._entries = Entries([Layer(path) for path in (*SNAPSHOT, *self.layers)])
        self._topology = Topology(self._entries)
        self._airports = Airports(self._entries)
        self._lookup = lru_cache(16_384)(self._find)
        self._has_name = lru_cache(65_536)(self._is_listed)
        self._namesakes = lru_cache(16_384)(lambda name: Namesakes.of(name, self.lookup))
        self._label = lru_cache(65_536)(self._topology.label)

    def __reduce__(self) -> tuple[type["Gazetteer"], tuple[object, ...]]:
        return Gazetteer, (self.layers,)

    @cached_property
    def fingerprint(self) -> str:
        """A digest of every layer's content."""
        digests = " ".join(layer.about("fingerprint") for layer in self._entries.layers)
        return sha256(digests.encode()).hexdigest()[:16]

    def sizes(self) -> dict[Path, int]:
        """The number of entries in each layer, the snapshot's first."""
        return {layer.path: int(layer.about("entries")) for layer in self._entries.layers}

    def lookup(self, name: str) -> tuple[Match, ...]:
        """The entries that bear ``name``, the best known first.

        Case, accents, punctuation and a leading "the" are ignored, except that a code such as "IN"
        matches only in capitals. Demonyms and abbreviations are names. An unknown name gives nothing.

        >>> [match.entry.country for match in Gazetteer().lookup("Kenyan")]
        ['KE']
        """
        return self._lookup(name) if len(name) <= LONGEST_NAME else ()

    def has_name(self, name: str) -> bool:
        """Whether some entry bears ``name``; cheaper than ``lookup``, and without its respellings."""
        return self._has_name(name) if len(name) <= LONGEST_NAME else self._is_listed(name)

    def han_names(self) -> Iterator[tuple[str, Kind]]:
        """Every name in Han characters, with the kind of the best-known place so called."""
        query = """SELECT key, max(prominence), entry.kind FROM name JOIN entry USING (id)
            WHERE key >= '\u3400' AND key < '\ua000' GROUP BY key"""
        rows = sorted(row for layer in self._entries.layers for row in layer.rows(query))
        kinds = tuple(Kind)
        return iter({key: kinds[kind] for key, _, kind in rows if is_han(key)}.items())

    def entry(self, gazref: str) -> Entry | None:
        """The entry with a key such as ``geonames:2988507``; None if no layer has it.

        >>> Gazetteer().entry("geonames:2988507").name
        'Paris'
        """
        return self._entries.get(number_of(gazref)) or self._successor(gazref)

    def entry_of_iri(self, iri: str) -> Entry | None:
        """The entry whose ``iri`` this is."""
        gazref = gazref_of_iri(iri)
        return self.entry(gazref) if gazref else None

    def namesakes(self, name: str) -> Namesakes:
        """The places that ``name`` could mean, ranked by the one policy on namesakes."""
        return self._namesakes(name)

    def dominant(self, name: str) -> Entry | None:
        """The place that ``name`` alone means by far: well known, and ten times more so than a namesake.

        A division that bears the name of a town in it is no rival to that town.

        >>> Gazetteer().dominant("Paris").country, Gazetteer().dominant("Springfield")
        ('FR', None)
        """
        return self.namesakes(name).dominant

    def is_demonym(self, word: str) -> bool:
        """Whether ``word`` is chiefly a place's adjective or the name of its people."""
        matches = self.lookup(word)
        return bool(matches) and matches[0].kind is NameKind.DEMONYM

    def ancestors(self, entry: Entry) -> tuple[Entry, ...]:
        """County, state, country and continent, in the source's view. ``relation`` says which are certain."""
        continent = self._entries.continent(entry.continent)
        return (*self._entries.lineage(entry), *([continent] if continent and continent != entry else []))

    def neighbours(self, entry: Entry) -> Neighbours:
        """The countries that border a country, or the first-level divisions that border one."""
        return self._topology.neighbours(entry)

    def states(self, country: Entry) -> tuple[Entry, ...]:
        """The first-level divisions of a country."""
        return tuple(filter(None, map(self._entries.get, self._states.get(country.number, ()))))

    def capitals(self, division: Entry) -> tuple[Entry, ...]:
        """Every town that may be called the capital of a country or state; none if that is unknown."""
        return tuple(filter(None, map(self._entries.get, self._capitals.get(str(division.number), ()))))

    def is_island(self, entry: Entry) -> bool | None:
        """Whether a place is an island or a group of them; ``None`` if that is unknown or arguable."""
        if entry.kind is Kind.ISLAND or Trait.ISLAND in entry.traits:
            return True
        return False if entry.kind in _WATERS or Trait.MAINLAND in entry.traits else None

    def lists_all(self, kind: Kind, within: Entry) -> bool:
        """Whether every place of a kind in ``within`` has an entry, so that a missing name is no such place.

        That is so of countries, of a country's first-level divisions, and of the counties of the United
        States. Of towns it is so only from ``LARGE_CITY`` people up.
        """
        if kind is Kind.COUNTY:
            return within.country == "US" and within.kind in (Kind.COUNTRY, Kind.STATE)
        return kind is Kind.COUNTRY or (kind is Kind.STATE and within.kind is Kind.COUNTRY)

    def wholly_in(self, a: Entry, b: Entry) -> bool:
        """Whether no part of ``a`` lies outside ``b``: Spain is in Europe, but not wholly."""
        return self._topology.wholly_in(a, b)

    def mostly_in(self, a: Entry, b: Entry) -> bool:
        """Whether people say that ``a`` is in ``b`` without qualification, as of Egypt in Africa."""
        return self._topology.mostly_in(a, b)

    def linked(self, entry: Entry) -> tuple[Entry, ...]:
        """The entries whose relation to this one is stored with it: possible neighbours, a region's
        members, a river's countries. A link is not always stored at both of its ends."""
        return tuple(self._entries.linked(entry))

    def shape(self, entry: Entry) -> dict[str, Any] | None:
        """The entry's GeoJSON geometry. Shipped shapes are generalised: fit for maps, not for topology."""
        rows = self._entries.first("SELECT geometry FROM shape WHERE id = ?", entry.number)
        return json.loads(zlib.decompress(rows[0][0])) if rows else None

    def shapes(self, kind: Kind) -> Iterator[tuple[Entry, dict[str, Any]]]:
        """Every shipped entry of a kind that has a shape, with its GeoJSON geometry."""
        query = "SELECT id, geometry FROM shape JOIN entry USING (id) WHERE kind = ?"
        for number, geometry in self._entries.layers[0].rows(query, list(Kind).index(kind)):
            if entry := self._entries.get(number):
                yield entry, json.loads(zlib.decompress(geometry))

    def base_map(self) -> dict[str, Any]:
        """A coarse GeoJSON FeatureCollection of the countries, with ``name`` and ``gazref``."""
        features: dict[str, Any] = json.loads(self._entries.layers[0].about("base_map"))
        return features

    def relation(self, a: Entry, b: Entry) -> frozenset[str]:
        """The RCC8 base relations of which one holds of ``a`` to ``b``: all eight if nothing is known.

        >>> gazetteer = Gazetteer()
        >>> sorted(gazetteer.relation(gazetteer.dominant("Kenya"), gazetteer.dominant("Uganda")))
        ['EC']
        """
        return frozenset(RCC8.names(self._label(a, b)))

    def label(self, a: Entry, b: Entry) -> int:
        """``relation`` as a mask of ``spatialkg.reason``, the form that constraint networks take."""
        return self._label(a, b)

    def is_part(self, a: Entry, b: Entry) -> bool:
        """Whether ``relation`` entails that ``a`` is a part of ``b``. It is the faster of the two."""
        return self._topology.is_part(a, b)

    def shares_part(self, a: Entry, b: Entry) -> bool:
        """Whether ``relation`` entails that the two have a part in common. It is the faster of the two."""
        return self._topology.shares_part(a, b)

    def facts_of(self, entry: Entry) -> list[Fact]:
        """The facts that lead up from ``entry``, one to each place that holds it."""
        return self._topology.facts_of(entry)

    def facts(self, entries: Iterable[Entry]) -> list[Fact]:
        """The sparse facts for a graph of ``entries``: containment up to the continents, and the borders
        and overlaps among all the places so reached. Discreteness is left to ``relation``."""
        return self._topology.facts(entries)

    @cached_property
    def _states(self) -> dict[int, list[int]]:
        states: dict[int, list[int]] = {}
        query = "SELECT parent, id FROM entry WHERE kind = ?"
        for country, state in self._entries.layers[0].rows(query, list(Kind).index(Kind.STATE)):
            states.setdefault(country, []).append(state)
        return states

    @cached_property
    def _capitals(self) -> dict[str, list[int]]:
        capitals: dict[str, list[int]] = json.loads(self._entries.layers[0].about("capitals") or "{}")
        return capitals

    @cached_property
    def _successors(self) -> dict[str, int]:
        notes = (json.loads(layer.about("successors") or "{}") for layer in self._entries.layers)
        return {gazref: number for note in notes for gazref, number in note.items()}

    def _successor(self, gazref: str) -> Entry | None:
        """The entry that an earlier snapshot or an imported dump knows by another key."""
        return self._entries.get(self._successors[gazref]) if gazref in self._successors else None

    def _is_listed(self, name: str) -> bool:
        return bool(self._entries.first("SELECT 1 FROM name WHERE key = ? LIMIT 1", fold(name)))

    def _find(self, name: str) -> tuple[Match, ...]:
        matches = self._entries.named(key := fold(name))
        if not name.isupper():
            matches = [match for match in matches if match.kind is not NameKind.CODE]
        elif len(key) == 2 and any(match.kind in _INITIALS for match in matches):
            matches = [match for match in matches if match.kind in _INITIALS]
        matches = self._with_generic_word(name, matches) if len(name.split()) > 1 else matches
        matches = matches or next(filter(None, map(self._entries.named, respellings(name))), [])
        matches = matches or self._regular_demonyms(name)
        if not matches and (airport := self._airports.named(name)):
            matches = [Match(airport, NameKind.PRIMARY)]
        if self.layers:
            matches = [match for match in matches if not _superseded(match.entry, matches)]
        if len(matches) < 2:
            return tuple(matches)
        return tuple(sorted(matches, key=lambda match: (-match.prominence, match.entry.number)))

    def _with_generic_word(self, name: str, exact: Sequence[Match]) -> Sequence[Match]:
        """Add the entries that bear the rest of a name such as "Kano State", and are of a kind that fits.

        They are only aliases beside a place that is really so called: "Nevada County" is not Nevada.
        """
        if not (heads := list(beheadings(name))):
            return exact
        matches = {match.entry: match for match in exact}
        called = any(match.kind is NameKind.PRIMARY and match.prominence > HAMLET for match in exact)
        countries = {match.entry.country for match in exact}
        for rest, kinds in heads:
            for match in self._entries.named(fold(rest)):
                if match.entry.kind not in kinds or match.kind not in _HEADED:
                    continue
                if not called:
                    headed = Match(match.entry, _HEADED[match.kind])
                    matches[match.entry] = max(
                        headed, matches.get(match.entry, headed), key=lambda each: each.prominence
                    )
                elif match.entry.kind is not Kind.STATE or match.entry.country not in countries:
                    matches.setdefault(match.entry, Match(match.entry, NameKind.ALTERNATE))
        return list(matches.values())

    def _regular_demonyms(self, word: str) -> list[Match]:
        stems = (match for key in demonym_stems(word) for match in self._entries.named(key))
        known = (each.entry for each in stems if each.kind is NameKind.PRIMARY and each.prominence >= 5.5)
        return [Match(entry, NameKind.DEMONYM) for entry in dict.fromkeys(known)]


def _superseded(entry: Entry, matches: Sequence[Match]) -> bool:
    """Whether an imported GeoNames entry is the same place as this minor one of the snapshot."""
    if not entry.gazref.startswith(MINOR_SOURCES) or entry.point is None:
        return False
    return any(
        other.geonameid
        and other.point
        and (other.kind in SETTLEMENTS) == (entry.kind in SETTLEMENTS)
        and abs(other.point[0] - entry.point[0]) < 0.1
        and rough_km(other.point, entry.point) < _SAME_PLACE_KM
        for other in (match.entry for match in matches)
    )
