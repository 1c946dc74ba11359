"""Users' structured claims: RDF, tables of subject, relation and object, and polygons."""

from importlib import import_module

from spatialkg.extract.readers.reading import ReadOptions
from spatialkg.extract.readers.sources import Source
from spatialkg.gazetteer import Gazetteer
from spatialkg.kg.claims.claimset import ClaimSet

__all__ = ["read_claims"]

_READERS = {"rdf": "rdf", "geojson": "layers", "layers": "layers", "claims": "table"}


def read_claims(source: Source, gazetteer: Gazetteer, options: ReadOptions | None = None) -> ClaimSet:
    """What a structured file asserts, and what its polygons show. Any fault in it is an ``InputError``."""
    reader = import_module(f"{__name__}.{_READERS[source.kind]}")
    claims: ClaimSet = reader.read(source, gazetteer, options or ReadOptions())
    return claims
