"""The country, regions and position that a record's columns give, and the candidates which they favour."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from spatialkg.extract.grounding.senses import Sense
from spatialkg.extract.lang import en
from spatialkg.extract.record_position import RecordPosition
from spatialkg.gazetteer import Entry, Gazetteer, Kind
from spatialkg.gazetteer.agreement import Agreement
from spatialkg.gazetteer.namesakes import Namesakes, coincide
from spatialkg.gazetteer.nesting import Standing, nest
from spatialkg.gazetteer.spelling import fold
from spatialkg.geometry.geodesy import rough_km

__all__ = ["record_regions", "support", "support_by_position"]

_COLUMNS: dict[str, list[str]] = en.table("cues")["columns"]
_HERE_KM, _NEARBY_KM, _REMOTE_KM = 30, 300, 1000
_AREAS = (Kind.COUNTRY, Kind.STATE, Kind.COUNTY, Kind.DISTRICT, Kind.REGION, Kind.ISLAND)


def record_regions(gazetteer: Gazetteer, columns: Mapping[str, str]) -> list[Entry]:
    """The regions that ``columns`` name, the widest first. One that fits no wider one is left out.

    >>> columns = {"stateProvince": "Punjab", "Country": "PK", "status": "open"}
    >>> [(entry.name, entry.country) for entry in record_regions(Gazetteer(), columns)]
    [('Pakistan', 'PK'), ('Punjab', 'PK')]
    """
    if not columns:
        return []
    cells = {fold(header): value.strip() for header, value in columns.items()}
    names = {level: name for level in _COLUMNS if (name := next(_named(gazetteer, level, cells), None))}
    agreement = Agreement(gazetteer, names, [(inner, outer) for outer, inner in pairwise(names)])
    alone = {level: name.ranked[0].entry if _is_sole(name) else None for level, name in names.items()}
    sure = [level for at, level in enumerate(names) if not at or level in agreement.confirmed]
    chosen = agreement.choose(alone)
    return list(dict.fromkeys(filter(None, (chosen[level] for level in sure))))


def support(gazetteer: Gazetteer, sense: Sense, regions: Sequence[Entry]) -> list[float]:
    """For each of a sense's matches, and then for "none of these", how far ``regions`` bear it out.

    The widest region counts for 1, and each one within it for a half. A name that is neither in it nor
    known beyond its own country is an unlisted place there, so that it does not land abroad.
    """
    shares = dict.fromkeys((match.entry for match in sense.matches), 0.0)
    name, unlisted = sense.namesakes(gazetteer), 0.0
    for region, weight in zip(regions, (1.0, *[0.5] * len(regions)), strict=False):
        nesting = nest(gazetteer, name, Namesakes.exactly(region.name, region))
        held = {part for part, _ in nesting.pairs} if nesting.inside else set()
        for entry in shares.keys() & {region, *held}:
            shares[entry] += weight
        abroad = nesting.standing is Standing.CONFLICT and not name.plain
        is_missing = region not in shares and (abroad or nesting.standing is Standing.NEW_PART)
        if region == regions[0] and is_missing:
            unlisted = 2.0
    return [*shares.values(), unlisted]


def support_by_position(gazetteer: Gazetteer, sense: Sense, position: RecordPosition) -> list[float]:
    """Like ``support``, by how near each match lies to the record's position."""
    point, slack_km = (position.lat, position.lon), position.uncertainty_m / 1000
    gaps = [
        rough_km(point, match.entry.point) - match.entry.radius_km - slack_km if match.entry.point else None
        for match in sense.matches
    ]
    shares = [
        0.0 if gap is None else 1.5 if gap < _HERE_KM else 0.5 if gap < _NEARBY_KM else 0.0 for gap in gaps
    ]
    is_remote = all(gap is not None and gap > _REMOTE_KM for gap in gaps)
    return [*shares, 2.0 if is_remote and not sense.namesakes(gazetteer).plain else 0.0]


def _named(gazetteer: Gazetteer, level: str, cells: Mapping[str, str]) -> Iterator[Namesakes]:
    for value in filter(None, map(cells.get, _COLUMNS[level])):
        found = gazetteer.namesakes(value.upper() if len(value) < 4 else value)
        if name := found.of_kind((Kind.COUNTRY,) if level == "country" else _AREAS):
            yield replace(name, ranked=name.ranked[:1], settled=True) if level == "country" else name


def _is_sole(name: Namesakes) -> bool:
    first, *others = (each.entry for each in name.likely)
    return name.plain and all(coincide(first, other) for other in others)
