"""The snapshot while it is being compiled: records, with the indexes that merging sources needs."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np
import shapely
from scipy.spatial import KDTree

from spatialkg.gazetteer.entry import SETTLEMENTS, Kind, NameKind, town_radius_km
from spatialkg.gazetteer.spelling import fold, is_han
from spatialkg.gazetteer.writer import Record
from spatialkg.geometry.geodesy import Point, rough_km, unit_vector
from training.gazetteer.sources import WORDS

__all__ = ["Atlas", "radius_km", "short_name"]

_RANKS = {kind: rank for rank, kind in enumerate(NameKind)}
_SUFFIX = re.compile(rf"[ -](?:{'|'.join(WORDS['division_suffixes'])})$", re.IGNORECASE)
_PREFIX = re.compile(rf"^(?:{'|'.join(WORDS['division_prefixes'])}) ", re.IGNORECASE)
_HAN_SUFFIX = re.compile(rf"(?<=..)(?:{'|'.join(WORDS['han_suffixes'])})$")


def short_name(name: str) -> str:
    """A division's name without its generic word: "Hubei" of "Hubei Sheng", 湖北 of 湖北省."""
    if is_han(name):
        return _HAN_SUFFIX.sub("", name)
    short = _PREFIX.sub("", _SUFFIX.sub("", name))
    return short if len(short) > 2 and not short.isdigit() else name


def radius_km(record: Record) -> float:
    """The record's radius, whether stated or implied by its population."""
    return town_radius_km(record.population) if record.radius_km is None else record.radius_km


class Atlas:
    """Records by gazref, code and name. Towns must all be added before one is looked for by position."""

    def __init__(self) -> None:
        self.records: dict[str, Record] = {}
        self.codes: dict[str, Record] = {}
        """Countries and divisions by ISO 3166 code ("US-TX") and by GeoNames code ("US.TX")."""
        self.outlines: dict[Record, shapely.Geometry] = {}
        self.titles: dict[Record, str] = {}
        """Divisions' names with their generic word ("Kisumu County"), to tell them from towns."""
        self.rated: set[Record] = set()
        """The records whose prominence is stated in a table, and so is final."""
        self.successors: dict[str, Record] = {}
        """The records that took the place of others, by the keys that stores may still hold."""
        self._namesakes: dict[str, dict[Record, NameKind]] = defaultdict(dict)

    def add(self, record: Record) -> Record:
        """Add a record, and index its names."""
        self.records[record.gazref] = record
        names, record.names = record.names, []
        self.name(record, [record.name], NameKind.PRIMARY)
        for name, kind in names:
            self.name(record, [name], kind)
        return record

    def name(self, record: Record, names: Iterable[str], kind: NameKind) -> None:
        """Give a record more names. A Han name brings its short form, and a demonym its plural."""
        for name in filter(None, names):
            forms = [name]
            if kind is NameKind.DEMONYM and not name.endswith(("s", "sh", "ch", "ese", "ic")):
                forms.append(name[:-2] + "en" if name.endswith(("shman", "chman", "woman")) else name + "s")
            elif not name.isascii() and is_han(name):
                forms.append(short_name(name))
            for form in forms:
                namesakes = self._namesakes[fold(form)]
                if _misnames(record, kind, namesakes):
                    continue
                if record not in namesakes or _RANKS[kind] < _RANKS[namesakes[record]]:
                    namesakes[record] = kind
                    record.names.append((form, kind))

    def unname(self, record: Record, name: str) -> None:
        """Take a name from a record."""
        del self._namesakes[fold(name)][record]
        record.names = [each for each in record.names if fold(each[0]) != fold(name)]

    def rekey(self, record: Record, gazref: str) -> None:
        """Give another key to a record that no other cites."""
        self.records[gazref] = self.records.pop(record.gazref)
        self.successors[record.gazref], record.gazref = record, gazref

    def merge(self, twin: Record, record: Record) -> None:
        """Drop ``twin``, and give its names and outline to ``record``."""
        del self.records[twin.gazref]
        self.successors[twin.gazref] = record
        for name, kind in twin.names:
            self._namesakes[fold(name)].pop(twin, None)
            self.name(record, [name], kind)
        if twin in self.outlines:
            self.outlines[record] = self.outlines.pop(twin)

    def namesakes(self, name: str) -> dict[Record, NameKind]:
        """The records that bear a name."""
        return self._namesakes.get(fold(name), {})

    def namesakes_near(self, name: str, point: Point, km: float) -> list[Record]:
        """The records that bear a name within ``km`` of a point."""
        return [
            record
            for record in self.namesakes(name)
            if record.point
            and abs(record.point[0] - point[0]) * 111 < km
            and rough_km(record.point, point) < km
        ]

    def of_kind(self, *kinds: Kind) -> list[Record]:
        """The records of some kinds, in the order in which they were added."""
        return [record for record in self.records.values() if record.kind in kinds]

    def lineage(self, record: Record) -> Iterator[Record]:
        """A record's ancestors, innermost first."""
        while record.parent:
            yield (record := self.records[record.parent])

    def ancestor(self, record: Record, kind: Kind) -> Record | None:
        """The record itself or its innermost ancestor of a kind."""
        return next((each for each in (record, *self.lineage(record)) if each.kind is kind), None)

    def country_code(self, record: Record) -> str | None:
        """The ISO code of a record's country."""
        country = self.ancestor(record, Kind.COUNTRY)
        return country.setting["country"] if country else None

    @cached_property
    def towns(self) -> list[Record]:
        """The GeoNames towns."""
        return self.of_kind(*SETTLEMENTS)

    @cached_property
    def towns_in(self) -> dict[Record, list[Record]]:
        """The GeoNames towns under each country and division."""
        towns = defaultdict(list)
        for town in self.towns:
            for ancestor in self.lineage(town):
                towns[ancestor].append(town)
        return towns

    def nearest_towns(self, points: list[Point], count: int) -> Iterator[list[Record]]:
        """For each point, the GeoNames towns nearest to it."""
        _, rows = self._town_tree.query(np.array([unit_vector(point) for point in points]), count)
        return ([self.towns[index] for index in row] for row in rows.tolist())

    @cached_property
    def _town_tree(self) -> KDTree:
        return KDTree([unit_vector(town.point) for town in self.towns])


def _misnames(record: Record, kind: NameKind, namesakes: dict[Record, NameKind]) -> bool:
    """Whether a country or state is being given another country's own name as an alias."""
    if record.kind not in (Kind.COUNTRY, Kind.STATE) or kind not in (NameKind.SHORT, NameKind.ALTERNATE):
        return False
    countries = (Kind.COUNTRY, Kind.FORMER_COUNTRY)
    return any(each.kind in countries and how is NameKind.PRIMARY for each, how in namesakes.items())
