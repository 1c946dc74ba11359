"""Structured input: what a table, an RDF file or a set of polygons asserts."""

from dataclasses import asdict, astuple, dataclass
from typing import Any

from spatialkg.reason.calculus import RCC8

__all__ = ["Assertion", "ClaimSet", "Identity", "Referent", "Region"]


@dataclass(frozen=True, slots=True)
class Region:
    """A place: the gazetteer's by ``gazref``, else every file's by ``iri``, else this file's own."""

    label: str
    iri: str | None = None
    gazref: str | None = None
    wkt: str | None = None
    """Its geometry, longitude first and without a CRS prefix."""
    lat: float | None = None
    lon: float | None = None


@dataclass(frozen=True, slots=True)
class Assertion:
    """``subject`` has one of the RCC8 ``relations`` to ``object``."""

    subject: Region
    object: Region
    relations: int
    quote: str
    line: int | None = None
    confidence: float = 1.0
    measured: bool = False
    """Computed from polygons, which outrank what is only stated."""
    near: bool = False
    """Whether it says that the two are near each other, and no more."""


@dataclass(frozen=True, slots=True)
class Referent:
    """An entity by its IRI, or the entities of a name: in the document with this id, or in all."""

    iri: str | None = None
    name: str | None = None
    document: str | None = None


@dataclass(frozen=True, slots=True)
class Identity:
    """A user's declaration that two entities are one."""

    first: Referent
    second: Referent
    quote: str = ""
    line: int | None = None


@dataclass(frozen=True, slots=True)
class ClaimSet:
    """One file of structured input, which a store holds as one document."""

    id: str
    source: str
    assertions: tuple[Assertion, ...] = ()
    identities: tuple[Identity, ...] = ()
    regions: tuple[Region, ...] = ()
    """Places that no assertion needs to name."""
    mapped: tuple[Region, ...] = ()
    """Polygons whose connected pairs are all among the measured assertions: the other pairs are DC."""

    def to_json(self) -> dict[str, Any]:
        """The form in which a store keeps it. Each region is written once."""
        numbers: dict[Region, int] = {}

        def number(region: Region) -> int:
            return numbers.setdefault(region, len(numbers))

        return {
            "id": self.id,
            "source": self.source,
            "assertions": [
                (
                    number(a.subject),
                    number(a.object),
                    sorted(RCC8.names(a.relations)),
                    a.quote,
                    a.line,
                    a.confidence,
                    a.measured,
                    a.near,
                )
                for a in self.assertions
            ],
            "identities": [asdict(identity) for identity in self.identities],
            "listed": [number(region) for region in self.regions],
            "mapped": [number(region) for region in self.mapped],
            "regions": [astuple(region) for region in numbers],
        }

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> "ClaimSet":
        """The inverse of ``to_json``."""
        regions = [Region(*fields) for fields in record["regions"]]
        return cls(
            record["id"],
            record["source"],
            tuple(
                Assertion(regions[a], regions[b], RCC8.mask(*names), *rest)
                for a, b, names, *rest in record["assertions"]
            ),
            tuple(
                Identity(
                    Referent(**each["first"]),
                    Referent(**each["second"]),
                    each["quote"],
                    each["line"],
                )
                for each in record["identities"]
            ),
            tuple(regions[number] for number in record["listed"]),
            tuple(regions[number] for number in record["mapped"]),
        )
