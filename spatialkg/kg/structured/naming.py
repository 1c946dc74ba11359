"""The places that the names in users' tables and GeoJSON files stand for."""

import re
import unicodedata
from collections.abc import Iterable
from urllib.parse import quote

from pyoxigraph import NamedNode

from spatialkg.extract.wordlists import word_lists
from spatialkg.gazetteer import Entry, Gazetteer, Kind, NameKind
from spatialkg.gazetteer.entry import DIVISIONS
from spatialkg.gazetteer.rcc8 import WITHIN
from spatialkg.kg.claimset import Region
from spatialkg.kg.naming import DEFAULT_BASE

__all__ = ["file_iri", "local_name", "name_key", "named_region", "own_region", "region_of_iri"]

_SHARED = f"{DEFAULT_BASE}region/"
_GEONAMES = re.compile(r"https?://(?:sws|www)\.geonames\.org/(\d+)(?:/[^/]*)?")
_LABEL = re.compile(r"\d|_|(^|\s)[A-Za-z]\s*$")  # "Ward 7", "zone_north", "Zone B"
_WELL_KNOWN = 4.0  # The prominence of a town of 10,000.
_HAMLET = 3.0  # Below this, a namesake does not excuse a mistake about a well-known place.


def name_key(name: str) -> str:
    """What two spellings of one name share."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def file_iri(source_key: str) -> str:
    """The base of a file's relative IRIs, and of those for its regions without a usable name."""
    return f"{_SHARED}file/{quote(source_key)}"


def local_name(iri: str) -> str:
    """The last part of an IRI."""
    return re.split(r"[#/:]", iri.rstrip("/#"))[-1]


def region_of_iri(iri: str, gazetteer: Gazetteer, label: str | None = None) -> Region:
    """The gazetteer's place if ``iri`` is one of its own, and otherwise the user's."""
    if match := _GEONAMES.fullmatch(iri):
        iri = f"https://sws.geonames.org/{match[1]}/"
    if entry := gazetteer.entry_of_iri(iri):
        return Region(entry.name, gazref=entry.gazref)
    return Region(label or local_name(iri), iri)


def own_region(name: str, gazetteer: Gazetteer) -> Region:
    """The user's place of this name or IRI, which is the same in all their files."""
    if re.match(r"<?(https?://|urn:)", name):
        try:
            return region_of_iri(NamedNode(name.strip("<>")).value, gazetteer)
        except ValueError:
            pass  # Not an IRI after all, so a name like any other.
    return Region(" ".join(name.split()), _SHARED + quote(name_key(name), safe=""))


def named_region(name: str, containers: Iterable[str], gazetteer: Gazetteer) -> Region:
    """The gazetteer's place if ``name`` plainly means one, and otherwise the user's own.

    It does if it is a gazref, if a bearer of it lies in one of the places that the user says it is in (or
    names after a comma), or if one well-known place dominates it.
    """
    entry = (gazetteer.entry(name) if ":" in name else None) or _entry(name, list(containers), gazetteer)
    if entry is None and "," in name:
        town, _, qualifier = name.partition(",")
        entry = _inside(_bearers(town, gazetteer), [qualifier.split(",")[0]], gazetteer)
    return Region(entry.name, gazref=entry.gazref) if entry else own_region(name, gazetteer)


def _entry(name: str, containers: list[str], gazetteer: Gazetteer) -> Entry | None:
    bearers = _bearers(name, gazetteer)
    dominant = gazetteer.dominant(name) if bearers else None
    if dominant and (dominant not in bearers or dominant.prominence < _WELL_KNOWN):
        dominant = None
    if dominant and dominant.kind is Kind.COUNTRY:  # Lebanon in the United States is a mistake, not a town.
        containers = [c for c in containers if any(e.kind is Kind.STATE for e in _bearers(c, gazetteer)[:1])]
    rivals = [each for each in bearers if not dominant or each.prominence >= _HAMLET]
    return _inside(rivals, containers, gazetteer) or dominant


def _bearers(name: str, gazetteer: Gazetteer) -> list[Entry]:
    if name_key(name) in word_lists(__package__, "naming.toml")["generic"] or _LABEL.search(name):
        return []
    # Short codes label users' regions far more often than they abbreviate a place.
    short = (
        len(name.strip()) < 4 and name.isascii() and name.strip().upper() not in ("US", "USA", "UK", "UAE")
    )
    spelled = (NameKind.PRIMARY,) if short else set(NameKind) - {NameKind.DEMONYM}
    return [match.entry for match in gazetteer.lookup(name) if match.kind in spelled]


def _inside(bearers: list[Entry], containers: list[str], gazetteer: Gazetteer) -> Entry | None:
    outer = [entry for name in containers if bearers for entry in _bearers(name, gazetteer)[:3]]
    outer = [entry for entry in outer if entry.kind in DIVISIONS and entry.prominence >= _WELL_KNOWN]
    inside = (a for a in bearers for b in outer if a != b and gazetteer.relation(a, b) <= WITHIN)
    return next(inside, None)
