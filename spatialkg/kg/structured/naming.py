"""The places that the names in users' tables and GeoJSON files stand for."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from urllib.parse import quote

from pyoxigraph import NamedNode

from spatialkg.files.data import word_lists
from spatialkg.gazetteer import Entry, Gazetteer, NameKind
from spatialkg.gazetteer.agreement import Agreement, read_address
from spatialkg.gazetteer.namesakes import Namesakes
from spatialkg.kg.claims.claimset import Region
from spatialkg.kg.identifiers import DEFAULT_BASE
from spatialkg.reason import rcc

__all__ = ["file_iri", "local_name", "name_key", "named_regions", "own_region", "region_of_iri"]

_SHARED = f"{DEFAULT_BASE}region/"
_GEONAMES = re.compile(r"https?://(?:sws|www)\.geonames\.org/(\d+)(?:/[^/]*)?")
_LABEL = re.compile(r"\d|_|(^|\s)[A-Za-z]\s*$")  # "Ward 7", "zone_north", "Zone B"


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


def named_regions(
    names: Iterable[str], rows: Sequence[tuple[str, int, str]], gazetteer: Gazetteer
) -> dict[str, Region]:
    """The region of each of ``names``, by its key: the gazetteer's where it means one, or else the user's.

    ``rows`` relate names, these or others. Beside a region of the user's own, only a name that one place
    dominates is taken for the gazetteer's.
    """
    spellings = {name_key(name): name for name in reversed(list(names))}
    namesakes = {key: _namesakes(name, gazetteer) for key, name in spellings.items()}
    keyed = [(name_key(a), label, name_key(b)) for a, label, b in rows]
    listed = [(a, label, b) for a, label, b in keyed if a in namesakes and b in namesakes]
    containments = [(a, b) for a, label, b in listed if label != rcc.EQ and rcc.entails(label, rcc.PART)]
    containments += [(b, a) for a, label, b in listed if label != rcc.EQ and rcc.entails(label, rcc.HAS_PART)]
    links = [(a, label, b) for a, label, b in listed if label in (rcc.EC, rcc.PO, rcc.EQ)]
    agreement = Agreement(gazetteer, namesakes, containments, links)
    plain = {key for key, name in agreement.names.items() if name.plain}
    local = {key for a, _, b in keyed if not {a, b} <= plain for key in (a, b)}
    alone = {key: _alone(name, among_listed=key not in local) for key, name in namesakes.items()}
    return {
        key: Region(entry.name, gazref=entry.gazref) if entry else own_region(spellings[key], gazetteer)
        for key, entry in agreement.choose(alone).items()
    }


def _alone(name: Namesakes, *, among_listed: bool) -> Entry | None:
    return name.ranked[0].entry if name.settled or (among_listed and name.plain) else name.dominant


def _namesakes(name: str, gazetteer: Gazetteer) -> Namesakes:
    """The places that a cell could mean; none, if it only labels a region of the user's."""
    if "," in name or ":" in name:
        return read_address(gazetteer, name)
    generic = name_key(name) in word_lists(__package__, "naming.toml")["generic"]
    if generic or _LABEL.search(name) or gazetteer.is_demonym(name):
        return Namesakes(name)
    found = gazetteer.namesakes(name)
    # Short codes label users' regions far more often than they abbreviate a place.
    if len(name.strip()) < 4 and name.isascii() and name.strip().upper() not in ("US", "USA", "UK", "UAE"):
        spelt = {match.entry for match in gazetteer.lookup(name) if match.kind is NameKind.PRIMARY}
        return replace(found, ranked=tuple(each for each in found.ranked if each.entry in spelt))
    return found
