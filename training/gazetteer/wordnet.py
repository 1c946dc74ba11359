"""WordNet's places: other names and demonyms for known entries, and well-known features without a point."""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from spatialkg.gazetteer.entry import SETTLEMENTS, Kind, NameKind, Trait
from spatialkg.gazetteer.writer import Record
from spatialkg.geometry.geodesy import destination, rough_km
from training.gazetteer.atlas import Atlas, radius_km
from training.gazetteer.sources import WORDS

__all__ = ["add_wordnet"]

_ARTEFACTS, _LOCATIONS, _OBJECTS, _PEOPLE = 6, 15, 17, 18
_BEARINGS = {
    "north": 0,
    "northeast": 45,
    "east": 90,
    "southeast": 135,
    "south": 180,
    "southwest": 225,
    "west": 270,
    "northwest": 315,
}
_PART = r"\b(?:in|of) (?:the )?(north|south|(?:north|south)?(?:east|west))(?:ern| central) "
_INHABITANT = re.compile(
    r"an? (?:native|resident|inhabitant)(?: or (?:an? )?\w+)? of (?:the )?([A-Z][\w ]+?)\s*(?:$|[;(,])"
)
_IMAGINARY = re.compile("mytholog|imaginary|legend|fiction")
_AREAS = {Kind.COUNTRY, Kind.STATE, Kind.COUNTY, Kind.DISTRICT, Kind.REGION, Kind.ISLAND, Kind.FORMER_COUNTRY}
_WATERS = {Kind.SEA, Kind.LAKE}
_LANDFORMS = {Kind.MOUNTAIN, Kind.RANGE, Kind.TERRAIN, Kind.REGION}


@dataclass(frozen=True)
class _Synset:
    category: int
    words: list[str]
    pointers: dict[str, list[int]]
    gloss: str


def add_wordnet(atlas: Atlas, sources: Path) -> None:
    """Match WordNet's places to entries, add those that have none, and attach demonyms."""
    folder = sources / "debian/usr/share/wordnet"
    nouns = _read(folder / "data.noun")
    places = _Places(atlas, nouns)
    for offset in nouns:
        places.record(offset)
    for synset in _read(folder / "data.adj").values():
        for record in filter(None, map(places.record, synset.pointers.get("\\", ()))):
            _add_demonyms(atlas, record, synset.words)
    for synset in nouns.values():
        is_a_people = synset.category == _PEOPLE and "@i" not in synset.pointers
        if is_a_people and (home := _INHABITANT.match(synset.gloss)):
            cited = [*filter(None, map(places.record, synset.pointers.get("#m", ())))]
            known = [each for each in atlas.namesakes(home[1]) if Trait.NOTABLE in each.traits]
            if cited or known:
                _add_demonyms(
                    atlas, cited[0] if cited else max(known, key=lambda each: each.prominence), synset.words
                )


def _add_demonyms(atlas: Atlas, record: Record, words: list[str]) -> None:
    for word in words:
        taken = any(
            kind is NameKind.DEMONYM and each.prominence > record.prominence + 0.7
            for each, kind in atlas.namesakes(word).items()
        )
        if word[0].isupper() and not taken and word not in record.name.split():
            atlas.name(record, [word], NameKind.DEMONYM)


def _read(path: Path) -> dict[int, _Synset]:
    """The synsets of a data file, with their pointers to nouns. The format is that of wndb(5WN)."""
    synsets = {}
    for line in path.read_text(encoding="utf-8").splitlines():
        if not line.startswith(" "):
            head, _, gloss = line.partition(" | ")
            offset, category, _, count, *rest = head.split()
            end = 2 * int(count, 16)
            pointers = defaultdict(list)
            for at in range(end + 1, end + 1 + 4 * int(rest[end]), 4):
                if rest[at + 2] == "n":
                    pointers[rest[at]].append(int(rest[at + 1]))
            words = [word.partition("(")[0].replace("_", " ") for word in rest[:end:2]]
            synsets[int(offset)] = _Synset(int(category), words, dict(pointers), gloss.strip())
    return synsets


class _Places:
    """Resolves each synset once, after the places that it is a part of."""

    def __init__(self, atlas: Atlas, nouns: dict[int, _Synset]) -> None:
        self.atlas, self.nouns = atlas, nouns
        self._records: dict[int, Record | None] = {}

    def record(self, offset: int) -> Record | None:
        if offset not in self._records:
            self._records[offset] = None
            synset = self.nouns[offset]
            named = synset.category in (_ARTEFACTS, _LOCATIONS, _OBJECTS) and synset.words[0][0].isupper()
            is_real = named and not _IMAGINARY.search(synset.gloss)
            if is_real and (kind := self._kind(synset.pointers.get("@i", []))):
                self._records[offset] = self._resolve(offset, synset, kind)
        return self._records[offset]

    def _kind(self, classes: list[int]) -> Kind | None:
        for word in (word.replace(" ", "_") for offset in classes for word in self.nouns[offset].words):
            if word in WORDS["wordnet_kinds"]:
                return Kind(WORDS["wordnet_kinds"][word])
        above = [parent for offset in classes for parent in self.nouns[offset].pointers.get("@", ())]
        return self._kind(above) if above else None

    def _resolve(self, offset: int, synset: _Synset, kind: Kind) -> Record | None:
        wholes = [each for each in map(self.record, synset.pointers.get("#p", ())) if each and each.point]
        names = [word for word in synset.words if word[0].isupper() and len(word) > 3]
        found = {
            each: rank
            for rank, name in reversed(list(enumerate(names)))
            for each in self.atlas.namesakes(name)
        }
        fitting = [each for each in found if _alike(each.kind, kind) and self._lies_in(each, wholes)]
        if fitting:
            record = max(
                fitting, key=lambda each: each.prominence + (each.kind is kind) - 3 * bool(found[each])
            )
            if Trait.NOTABLE not in record.traits and record not in self.atlas.rated:
                record.prominence = max(record.prominence + (0.6 if record.kind is Kind.STATE else 0.3), 4.3)
            record.traits |= Trait.NOTABLE
            if record.gazref.startswith(("spatialkg:", "swot:")):
                self.atlas.successors[f"wordnet:{offset}"] = record
            self.atlas.name(record, names[:1], NameKind.SHORT)
            self.atlas.name(record, names[1:], NameKind.ALTERNATE)
            return record
        known = kind in SETTLEMENTS and any(each.prominence > 4 for each in found)
        return self._add(offset, synset, kind, names, wholes) if names and wholes and not known else None

    def _lies_in(self, record: Record, wholes: list[Record]) -> bool:
        if not wholes or record.kind is Kind.CONTINENT:
            return record.prominence >= 5.3
        if record.kind is Kind.COUNTRY and all(whole.kind is not Kind.COUNTRY for whole in wholes):
            return True
        lineage = list(self.atlas.lineage(record))
        return any(
            whole in lineage
            or (
                (
                    whole.kind not in (Kind.COUNTRY, Kind.STATE)
                    or record.kind not in SETTLEMENTS
                    or record.prominence > 5.5
                )
                and record.point
                and rough_km(record.point, whole.point) < 1.3 * radius_km(whole) + radius_km(record) + 30
            )
            for whole in wholes
        )

    def _add(
        self, offset: int, synset: _Synset, kind: Kind, names: list[str], wholes: list[Record]
    ) -> Record:
        """WordNet says only what a place is a part of, and loosely, so nothing certainly contains it."""
        whole = min(wholes, key=radius_km)
        kind = {
            Kind.COUNTRY: Kind.FORMER_COUNTRY,
            Kind.STATE: Kind.REGION,
            Kind.COUNTY: Kind.REGION,
            Kind.CONTINENT: Kind.REGION,
        }.get(kind, kind)
        point, radius = whole.point, radius_km(whole)
        if part := re.search(_PART + re.escape(whole.name), synset.gloss):
            point = destination(point, _BEARINGS[part[1]], 500 * radius)
        record = Record(f"wordnet:{offset}", names[0], kind, point, 0, 4.6, 1.5 * radius + 10, certain=None)
        record.traits = Trait.NOTABLE | Trait.APPROXIMATE
        record.names = [(name, NameKind.ALTERNATE) for name in names[1:]]
        holder = self.atlas.ancestor(whole, Kind.STATE) or self.atlas.ancestor(whole, Kind.COUNTRY)
        if holder and len(wholes) == 1:
            record.parent = holder.gazref
        return self.atlas.add(record)


def _alike(a: Kind, b: Kind) -> bool:
    return a is b or any({a, b} <= family for family in (SETTLEMENTS, _AREAS, _WATERS, _LANDFORMS))
