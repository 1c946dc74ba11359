"""This project's own tables: everyday names (``names.tsv``), and regions, former countries and landmarks.

In ``places.tsv``, ``within`` is one of: the ISO code of a container; the codes of all the countries or states
that share the place; "@" and the city that contains it; "+" and the continent that contains it; "~" and the
continents that it could reach. ``members`` lie inside it and ``doubtful`` ones may reach into it; if either
is given, it is discrete from all other countries, and from the other states of theirs.
"""

from spatialkg.gazetteer.entry import SETTLEMENTS, Kind, NameKind, Trait
from spatialkg.gazetteer.spelling import fold
from spatialkg.gazetteer.writer import Record
from spatialkg.reason import rcc
from training.gazetteer.atlas import Atlas, radius_km
from training.gazetteer.sources import table

__all__ = ["add_names", "add_places"]

_LANDS = {Kind.REGION, Kind.TERRAIN, Kind.ISLAND, Kind.RANGE, Kind.DISTRICT}


def add_names(atlas: Atlas) -> None:
    """Give well-known entries the label, names, abbreviations and demonyms of everyday English."""
    for row in table("names.tsv"):
        record = atlas.codes.get(row["code"]) or atlas.records[row["code"]]
        record.name = row["label"]
        if row["prominence"]:
            record.prominence = float(row["prominence"])
            atlas.rated.add(record)
        atlas.name(record, [row["label"], *row["names"].split(";")], NameKind.PRIMARY)
        atlas.name(record, row["abbreviations"].split(";"), NameKind.ABBREVIATION)
        atlas.name(record, row["demonyms"].split(";"), NameKind.DEMONYM)


def add_places(atlas: Atlas) -> None:
    """Add the places that no source has, or improve the entry that a source has for one."""
    for row in table("places.tsv"):
        names = row["names"].split(";")
        point, radius, kind = (float(row["lat"]), float(row["lon"])), float(row["radius"]), Kind(row["kind"])
        gazref = f"geonames:{row['geonames']}" if row["geonames"] else f"spatialkg:{fold(names[0])}"
        near = (each for name in names for each in atlas.namesakes_near(name, point, radius + 25))
        twin = next((each for each in near if each not in atlas.rated and _alike(each.kind, kind)), None)
        if twin and not (row["members"] or row["doubtful"]):
            record = twin
            if row["geonames"]:
                atlas.rekey(record, gazref)
            record.name, record.point, record.radius_km = names[0], point, max(radius, radius_km(record))
        else:
            record = atlas.add(Record(gazref, names[0], kind, point, radius_km=radius))
            if twin and twin.links:
                atlas.merge(twin, record)
        if row["geonames"]:
            atlas.successors[f"spatialkg:{fold(names[0])}"] = record
        _situate(atlas, record, row["within"])
        _link(atlas, record, row["members"].split(), row["doubtful"].split())
        record.prominence, record.traits = float(row["prominence"]), record.traits | Trait.NOTABLE
        atlas.rated.add(record)
        atlas.name(record, names, NameKind.PRIMARY)
        atlas.name(record, row["demonyms"].split(";"), NameKind.DEMONYM)


def _alike(a: Kind, b: Kind) -> bool:
    return a is b or {a, b} <= _LANDS or {a, b} <= SETTLEMENTS


def _situate(atlas: Atlas, record: Record, within: str) -> None:
    if within[0] in "+~":
        reach, fit = within[1:].split(), "inside" if within[0] == "+" else "unsure"
        record.setting = {"continent": reach[0], "fit": fit, "reach": sorted(reach)}
    elif within[0] == "@":
        towns = (
            each for each in atlas.namesakes_near(within[1:], record.point, 40) if each.kind in SETTLEMENTS
        )
        city = max(towns, key=lambda town: town.prominence)
        city.links[record.gazref] = rcc.HAS_PROPER_PART
        if not record.parent:
            record.parent = atlas.ancestor(city, Kind.STATE).gazref
    elif " " in within and "-" in within:
        country = atlas.codes[within[:2]]
        record.parent, record.certain, record.setting = country.gazref, 0, {}
        record.traits |= Trait.DRAWN
        record.links = {atlas.codes[code].gazref: rcc.PO for code in within.split()}
    elif " " in within:
        countries = [atlas.codes[code] for code in within.split()]
        record.parent, record.traits = None, record.traits & ~Trait.SHARES_PARENT | Trait.COMPLETE
        record.links |= {country.gazref: rcc.SHARES_PART for country in countries}
        _situate(atlas, record, "+" + countries[0].setting["continent"])
    else:
        record.parent, record.certain, record.setting = atlas.codes[within].gazref, 0, {}


def _link(atlas: Atlas, region: Record, members: list[str], doubtful: list[str]) -> None:
    if not (members or doubtful):
        return
    region.traits |= Trait.COMPLETE
    for country in {atlas.codes[code[:2]] for code in members + doubtful if "-" in code}:
        sharing = any(code.startswith(country.setting["country"]) for code in members)
        region.links[country.gazref] = rcc.SHARES_PART if sharing else rcc.ANY
        states = (each for each in atlas.of_kind(Kind.STATE) if each.parent == country.gazref)
        region.links |= {state.gazref: rcc.DISCRETE for state in states}
    region.links |= {atlas.codes[code].gazref: rcc.ANY for code in doubtful}
    region.links |= {atlas.codes[code].gazref: rcc.HAS_PROPER_PART for code in members}
