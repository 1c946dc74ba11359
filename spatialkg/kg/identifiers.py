"""Deterministic IRIs, which hang under a store's base, and the numbers that stand for them in its ledger."""

import re
from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2b
from urllib.parse import quote

from pyoxigraph import NamedNode

from spatialkg.errors import InputError

__all__ = [
    "DEFAULT_BASE",
    "Graphs",
    "checked_base",
    "document_iri",
    "fact_iri",
    "folded",
    "number",
    "place_iri",
    "relation_iri",
]

DEFAULT_BASE = "https://w3id.org/spatialkg/data/"


@dataclass(frozen=True, slots=True)
class Graphs:
    """The named graphs that belong to no one document."""

    gazetteer: NamedNode
    accepted: NamedNode
    inferred: NamedNode
    disputes: NamedNode

    @classmethod
    def under(cls, base: str) -> "Graphs":
        """Those of a store with this base."""
        return cls(*(NamedNode(f"{base}graph/{name}") for name in cls.__match_args__))


def checked_base(base: str) -> str:
    """``base``, ending in a separator. Raises ``InputError`` unless it is an absolute IRI without a fragment.

    >>> checked_base("https://example.org/news")
    'https://example.org/news/'
    """
    base = base if base.endswith(("/", ":")) else base + "/"
    try:
        NamedNode(base + "document#place")
    except ValueError:
        raise InputError(f"the base {base!r} must be an absolute IRI without a '#'") from None
    return base


@lru_cache(1 << 16)
def number(name: str) -> int:
    """A positive 63-bit digest."""
    return int.from_bytes(blake2b(name.encode(errors="surrogatepass"), digest_size=8).digest()) >> 1


def folded(name: str) -> str:
    """A name without its letter case and spacing."""
    return " ".join(name.casefold().split()).encode(errors="replace").decode()


def document_iri(base: str, source: str, id: str) -> str:
    """The IRI of the document with this key: something readable, and a digest that keeps it unique."""
    slug = re.sub(r"[^A-Za-z0-9]+", "-", id or source.rpartition("/")[2]).strip("-")[-32:]
    return f"{base}document/{slug}-{number(repr((source, id))):016x}"


def place_iri(base: str, gazref: str) -> str:
    """The IRI of a place whose gazetteer reference is not in the gazetteer at hand."""
    if match := re.fullmatch(r"geonames:([0-9]+)", gazref):
        return f"https://sws.geonames.org/{match[1]}/"
    return f"{base}place/{quote(gazref, safe=':', errors='replace')}"


def relation_iri(base: str, a: int, b: int, origin: str) -> str:
    """The IRI of the one relation fact that an origin gives of two places."""
    return f"{base}relation/{min(a, b):016x}-{max(a, b):016x}-{origin}"


def fact_iri(entity: str, event: str, anchor: str, place: str) -> str:
    """The IRI of the one location fact about an entity, an anchor of an event, and a place."""
    return f"{entity}-{anchor}-{event.partition('#')[2]}-{number(place):016x}"
