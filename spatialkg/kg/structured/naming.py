"""The places that the names in users' tables and GeoJSON files stand for."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from urllib.parse import quote

from pyoxigraph import NamedNode

from spatialkg.files.data import word_lists
from spatialkg.gazetteer import Entry, Gazetteer, Kind, NameKind
from spatialkg.gazetteer.entry import DIVISIONS
from spatialkg.kg.claims.claimset import Region
from spatialkg.kg.naming import DEFAULT_BASE
from spatialkg.reason import rcc
from spatialkg.reason.calculus import RCC8

__all__ = ["file_iri", "local_name", "name_key", "named_region", "own_region", "region_of_iri"]

_SHARED = f"{DEFAULT_BASE}region/"
_GEONAMES = re.compile(r"https?://(?:sws|www)\.geonames\.org/(\d+)(?:/[^/]*)?")
_LABEL = re.compile(r"\d|_|(^|\s)[A-Za-z]\s*$")  # "Ward 7", "zone_north", "Zone B"
_FAMOUS, _HAMLET = 5.0, 3.5  # Prominences: about the logarithm of a population.
_ROWS_READ = 12


@lru_cache(4096)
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


def named_region(name: str, rows: Sequence[tuple[int, str]], gazetteer: Gazetteer) -> Region:
    """The gazetteer's place if ``name`` plainly means one, and otherwise the user's own.

    ``rows`` are the relations that the user gives it to other names. It means the famous bearer that they fit
    best, or a lesser one that lies where they say. Failing that, it means the place that dominates the name.
    """
    entry = gazetteer.entry(name) if ":" in name else None
    entry = entry or _fitting(name, rows[:_ROWS_READ], gazetteer) or _dominant(name, gazetteer)
    if entry is None and "," in name:
        town, qualifier, *_ = name.split(",")
        entry = _fitting(town, [(rcc.PART, qualifier)], gazetteer)
    return Region(entry.name, gazref=entry.gazref) if entry else own_region(name, gazetteer)


def _dominant(name: str, gazetteer: Gazetteer) -> Entry | None:
    bearers = _bearers(name, gazetteer)
    return bearers[0] if bearers and bearers[0] == gazetteer.dominant(name) else None


def _fitting(name: str, rows: Sequence[tuple[int, str]], gazetteer: Gazetteer) -> Entry | None:
    """The bearer of which the gazetteer confirms the most containments and borders."""
    bearers = _bearers(name, gazetteer)
    confirmed: Counter[Entry] = Counter()
    for said, other in rows if bearers else ():
        others = _bearers(other, gazetteer) if not said & rcc.DC else []
        for a, b in product(bearers, others):
            inner, outer, rivals = (
                (b, a, others) if rcc.entails(RCC8.converse(said), rcc.PART) else (a, b, bearers)
            )
            nested = rcc.entails(said, rcc.PART) or rcc.entails(RCC8.converse(said), rcc.PART)
            if (
                a != b
                and outer.prominence >= _FAMOUS
                and _could_mean(inner, rivals[0], outer if nested else None)
            ):
                known = gazetteer.label(a, b)
                confirmed[a] += (
                    bool(known & said)
                    and not known & rcc.DC
                    and (rcc.entails(known, rcc.SHARES_PART)) == (rcc.entails(said, rcc.SHARES_PART))
                )
    best = max(bearers, key=confirmed.__getitem__, default=None)
    return best if best and confirmed[best] else None


def _could_mean(bearer: Entry, first: Entry, container: Entry | None) -> bool:
    """A lesser namesake counts only in a division that the user names, and not for a country in one."""
    if bearer.prominence >= _FAMOUS:
        return True
    if container is None or container.kind not in DIVISIONS or first.kind is container.kind is Kind.COUNTRY:
        return False
    return first.prominence < _FAMOUS or bearer.prominence >= _HAMLET


def _bearers(name: str, gazetteer: Gazetteer) -> list[Entry]:
    if name_key(name) in word_lists(__package__, "naming.toml")["generic"] or _LABEL.search(name):
        return []
    # Short codes label users' regions far more often than they abbreviate a place.
    short = (
        len(name.strip()) < 4 and name.isascii() and name.strip().upper() not in ("US", "USA", "UK", "UAE")
    )
    spelled = (NameKind.PRIMARY,) if short else set(NameKind) - {NameKind.DEMONYM}
    return [match.entry for match in gazetteer.lookup(name) if match.kind in spelled]
