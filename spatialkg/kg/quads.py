"""Triples as TriG, one a line. Text is the form that Oxigraph loads fastest."""

import math
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from functools import cache, lru_cache
from itertools import islice

from pyoxigraph import Literal, NamedNode

from spatialkg.files.text import FORBIDDEN
from spatialkg.ontology.properties import INTERVAL_PROPERTIES, PROPERTIES
from spatialkg.ontology.terms import GEO, RDF, XSD
from spatialkg.reason.calculus import ALLEN, RCC8, Calculus

__all__ = [
    "Property",
    "describe",
    "geometry",
    "holding",
    "in_pieces",
    "iri",
    "link",
    "literal",
    "point",
    "relation_literal",
    "shared_lines",
]

Property = tuple[NamedNode, object]
"""A predicate, and an object whose ``str`` is its written form; None stands for no triple."""

_PIECE = 1000
_TABLES: Mapping[Calculus, Mapping[NamedNode, int]] = {
    RCC8: PROPERTIES,
    ALLEN: INTERVAL_PROPERTIES,
}


def iri(value: str | None) -> str | None:
    """The written form of an IRI that is known to be valid."""
    return None if value is None else f"<{value}>"


def literal(value: str | bool | float | datetime | None, datatype: NamedNode | None = None) -> str | None:
    """A literal in TriG. A float is an ``xsd:decimal``, which equals the number that a query spells."""
    if value is None:
        return None
    if isinstance(value, str):
        return _string(value) if datatype is None else f"{_string(value)}^^{datatype}"
    if isinstance(value, datetime):
        return f'"{value.isoformat()}"^^{XSD.dateTime}'
    if isinstance(value, float):
        return f'"{_decimal(value)}"^^{XSD.decimal}' if math.isfinite(value) else None
    return str(value).lower()


@cache
def relation_literal(calculus: Calculus, label: int) -> str:
    """The names of a label's base relations, as in "TPP NTPP"."""
    return _string(" ".join(calculus.names(label)))


def describe(subject: str, properties: Iterable[Property]) -> str:
    """The lines that give a node its properties."""
    lines = " ;\n".join([f"{term} {value}" for term, value in properties if value is not None])
    return lines and f"<{subject}> {lines} .\n"


def shared_lines(*properties: Property) -> str:
    """Lines that many nodes have, to stand between a subject and its other properties."""
    return "".join(f"{term} {value} ;\n" for term, value in properties)


def link(subject: str, terms: Iterable[NamedNode | str], object: str) -> str:
    """The lines that join two nodes by each of ``terms``."""
    lines = f" <{object}> ;\n".join(map(str, terms))
    return lines and f"<{subject}> {lines} <{object}> .\n"


def in_pieces(parts: Iterable[str]) -> Iterator[bytes]:
    """Many short parts of TriG as few, none of which is too large to handle."""
    rest = iter(parts)
    while piece := list(islice(rest, _PIECE)):
        yield "".join(piece).encode()


@cache
def holding(calculus: Calculus, label: int, beyond: tuple[int, ...] = ()) -> tuple[str, ...]:
    """The properties that hold of a pair with this label, less those that the labels ``beyond`` give."""
    masks = _TABLES[calculus].items()
    return tuple(
        str(term) for term, mask in masks if not label & ~mask and all(other & ~mask for other in beyond)
    )


def point(lat: float | None, lon: float | None) -> str | None:
    """The WKT of a position, if it is known."""
    return None if lat is None or lon is None else f"POINT({_decimal(lon)} {_decimal(lat)})"


def geometry(name: str, wkt: str | None) -> str:
    """The lines of a geometry, if there is one."""
    if wkt is None:
        return ""
    return describe(name, [(RDF.type, GEO.Geometry), (GEO.asWKT, literal(wkt, GEO.wktLiteral))])


@lru_cache(64)
def _string(text: str) -> str:
    """Several claims in a row quote one sentence."""
    return str(Literal(FORBIDDEN.sub(" ", text)))  # A space keeps a quote's length.


def _decimal(value: float) -> str:
    return f"{value:.6f}".rstrip("0").rstrip(".")
