"""RDF files, in any of the usual syntaxes."""

import io
import re
from collections.abc import Collection, Iterator
from typing import BinaryIO

from pyoxigraph import NamedNode, Quad, RdfFormat, parse

from spatialkg.errors import InputError
from spatialkg.extract.readers.sources import Source
from spatialkg.files.text import read_text
from spatialkg.gazetteer import Gazetteer
from spatialkg.kg.claims.claimset import ClaimSet
from spatialkg.kg.structured.naming import file_iri
from spatialkg.kg.structured.triples import claims_of_triples

__all__ = ["read"]

_HEAD = 4096
_XML = re.compile(r"<[?!]|<[\w:]+\s+xml")
_JSON = re.compile(r"\[?\s*\{\s*[\"}]")
# Ontology editors abbreviate namespaces as entities. Short ones that hold no others cannot blow up.
_RISKY_ENTITY = re.compile(r"""<!ENTITY(?!\s+[\w.-]+\s+(["'])[^"'&%<]{0,200}\1\s*>)""")


def read(source: Source, gazetteer: Gazetteer, encoding: str) -> ClaimSet:
    """The topological triples and the geometries of an RDF file, from all its graphs."""
    prefixes: dict[str, str] = {}

    def quads(predicates: Collection[NamedNode]) -> Iterator[Quad]:
        wanted = frozenset(predicates)
        with source.open() as stream:
            syntax = _syntax(source, stream.read(_HEAD).decode(encoding, "replace").lstrip())
            stream.seek(0)
            text = (
                _xml(stream, source, encoding)
                if syntax == RdfFormat.RDF_XML
                else io.TextIOWrapper(stream, encoding)
            )
            try:
                parser = parse(text, syntax, base_iri=file_iri(source.key))
                yield from (quad for quad in parser if quad.predicate in wanted)
            except SyntaxError as error:
                raise InputError(
                    f"not valid {syntax.name}: {error.msg[:300]}", source.label, error.lineno
                ) from None
            except UnicodeError:
                raise InputError(
                    f"not valid {encoding}: save it as UTF-8, or use --encoding", source.label
                ) from None
            prefixes.update(parser.prefixes)

    return claims_of_triples(quads, source.id, source.key, gazetteer, prefixes)


def _syntax(source: Source, head: str) -> RdfFormat:
    """Extensions such as .rdf and .owl are given to every syntax, so the content decides where it can."""
    if _XML.match(head):
        return RdfFormat.RDF_XML
    if _JSON.match(head):
        return RdfFormat.JSON_LD
    named = RdfFormat.from_extension(source.id.rpartition(".")[2].lower())
    return (
        named
        if named in (RdfFormat.N_QUADS, RdfFormat.N_TRIPLES, RdfFormat.N3, RdfFormat.TURTLE)
        else RdfFormat.TRIG
    )


def _xml(stream: BinaryIO, source: Source, encoding: str) -> str:
    text = read_text(stream, source.label, encoding)
    if risky := _RISKY_ENTITY.search(text):
        line = text.count("\n", 0, risky.start()) + 1
        raise InputError("an XML entity may only abbreviate a short, plain text", source.label, line)
    return re.sub(r"\A(\s*)<\?xml[^>]*\?>", r"\1", text)  # It is decoded, whatever encoding it declares.
