"""Triples as TriG, one a line. Text is the form that Oxigraph loads fastest."""

import math
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from functools import cache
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


def literal(value: str | bool | float | datetime | None, datatype: NamedNode | None = None) -> Literal | None:
    """A literal. A float is an ``xsd:decimal``, which compares equal to the number that a query spells."""
    if isinstance(value, str):
        return Literal(FORBIDDEN.sub(" ", value), datatype=datatype)  # A space keeps a quote's length.
    if isinstance(value, datetime):
        return Literal(value.isoformat(), datatype=XSD.dateTime)
    if isinstance(value, float):
        return Literal(_decimal(value), datatype=XSD.decimal) if math.isfinite(value) else None
    return None if value is None else Literal(value)


@cache
def relation_literal(calculus: Calculus, label: int) -> Literal:
    """The names of a label's base relations, as in "TPP NTPP"."""
    return Literal(" ".join(calculus.names(label)))


def describe(subject: str, properties: Iterable[Property]) -> str:
    """The lines that give a node its properties."""
    lines = " ;\n".join([f"{term} {value}" for term, value in properties if value is not None])
    return lines and f"<{subject}> {lines} .\n"


def link(subject: str, terms: Iterable[NamedNode], object: str) -> str:
    """The lines that join two nodes by each of ``terms``."""
    return "".join([f"<{subject}> {term} <{object}> .\n" for term in terms])


def in_pieces(parts: Iterable[str]) -> Iterator[bytes]:
    """Many short parts of TriG as few, none of which is too large to handle."""
    rest = iter(parts)
    while piece := list(islice(rest, _PIECE)):
        yield "".join(piece).encode()


@cache
def holding(calculus: Calculus, label: int, beyond: tuple[int, ...] = ()) -> tuple[NamedNode, ...]:
    """The properties that hold of a pair with this label, less those that the labels ``beyond`` give."""
    masks = _TABLES[calculus].items()
    return tuple(term for term, mask in masks if not label & ~mask and all(other & ~mask for other in beyond))


def point(lat: float | None, lon: float | None) -> str | None:
    """The WKT of a position, if it is known."""
    return None if lat is None or lon is None else f"POINT({_decimal(lon)} {_decimal(lat)})"


def geometry(name: str, wkt: str | None) -> str:
    """The lines of a geometry, if there is one."""
    if wkt is None:
        return ""
    return describe(name, [(RDF.type, GEO.Geometry), (GEO.asWKT, literal(wkt, GEO.wktLiteral))])


def _decimal(value: float) -> str:
    return f"{value:.6f}".rstrip("0").rstrip(".")
