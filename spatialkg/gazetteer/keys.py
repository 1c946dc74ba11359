"""The three forms of an entry's key: its gazref, its IRI, and the integer that layers store."""

from hashlib import blake2b
from urllib.parse import quote, unquote

__all__ = [
    "MINOR_SOURCES",
    "NUMBERED_SOURCES",
    "gazref_of_iri",
    "gazref_of_number",
    "geonameid_of",
    "iri_of",
    "number_of",
]

NUMBERED_SOURCES = ("geonames", "wikidata", "naturalearth", "census", "postal", "geoboundaries", "wordnet")
"""Sources whose ids are integers, so that a key is ``position << 40 | id`` and needs no text."""

MINOR_SOURCES = ("census:", "postal:", "geoboundaries:")
"""The beginnings of the gazrefs of the snapshot's small localities."""

_ID_BITS = 40
_OWN_IRIS = "https://w3id.org/spatialkg/place/"
_GEONAMES_IRIS = "https://sws.geonames.org/"
_WIKIDATA_IRIS = "http://www.wikidata.org/entity/"


def _letter(source: str) -> str:
    return "Q" if source == "wikidata" else ""


_PREFIXES = [f"{source}:{_letter(source)}" for source in NUMBERED_SOURCES]


def number_of(gazref: str) -> int:
    """The stored key: a GeoNames id is itself, and a key that is not a number is a negative hash."""
    source, _, local = gazref.partition(":")
    digits = local.removeprefix(_letter(source))
    if source in NUMBERED_SOURCES and digits.isascii() and digits.isdigit() and len(digits) <= 12:
        return NUMBERED_SOURCES.index(source) << _ID_BITS | int(digits)
    digest = blake2b(gazref.encode(errors="surrogatepass"), digest_size=8).digest()
    return -1 - (int.from_bytes(digest) >> 1)


def gazref_of_number(number: int) -> str:
    """The inverse of ``number_of``, for keys that are not negative."""
    return f"{_PREFIXES[number >> _ID_BITS]}{number & (1 << _ID_BITS) - 1}"


def geonameid_of(number: int) -> int | None:
    """The GeoNames id that a stored key is, if it is one."""
    return number if number >> _ID_BITS == 0 else None


def iri_of(gazref: str) -> str:
    """The stable IRI of an entry.

    >>> iri_of("geonames:2988507"), iri_of("sites:Gate 4")
    ('https://sws.geonames.org/2988507/', 'https://w3id.org/spatialkg/place/sites/Gate%204')
    """
    source, _, local = gazref.partition(":")
    local = quote(local, safe="")
    if source == "geonames":
        return f"{_GEONAMES_IRIS}{local}/"
    if source == "wikidata":
        return _WIKIDATA_IRIS + local
    return f"{_OWN_IRIS}{quote(source, safe='')}/{local}"


def gazref_of_iri(iri: str) -> str | None:
    """The inverse of ``iri_of``. GeoNames IRIs are also read with ``http:`` or without the last slash."""
    if (secure := iri.replace("http:", "https:", 1)).startswith(_GEONAMES_IRIS):
        return "geonames:" + unquote(secure.removeprefix(_GEONAMES_IRIS).rstrip("/"))
    if iri.startswith(_WIKIDATA_IRIS):
        return "wikidata:" + unquote(iri.removeprefix(_WIKIDATA_IRIS))
    if iri.startswith(_OWN_IRIS):
        return unquote(iri.removeprefix(_OWN_IRIS).replace("/", ":", 1))
    return None
