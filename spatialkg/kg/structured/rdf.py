"""RDF files, in any of the usual syntaxes."""

import re
from collections.abc import Collection, Iterator
from itertools import chain
from tempfile import SpooledTemporaryFile

from pyoxigraph import NamedNode, Quad, RdfFormat, parse

from spatialkg.errors import InputError
from spatialkg.extract.readers import ReadOptions, Source
from spatialkg.files.limits import Limit
from spatialkg.files.text import read_blocks
from spatialkg.gazetteer import Gazetteer
from spatialkg.kg.claims.claimset import ClaimSet
from spatialkg.kg.structured.naming import file_iri
from spatialkg.kg.structured.triples import claims_of_triples

__all__ = ["read"]

_XML = re.compile(r"<[?!]|<[\w:]+\s+xml")
_JSON = re.compile(r"\[?\s*\{\s*[\"}]")
# Ontology editors abbreviate namespaces as entities. Short ones that hold no others cannot blow up.
_RISKY_ENTITY = re.compile(r"""<!ENTITY(?!\s+[\w.-]+\s+(["'])[^"'&%<]{0,200}\1\s*>)""")
_DEPTH = Limit(100, "levels of nesting", "JSON-LD")
_JSON_TOKEN = re.compile(r""""(?:[^"\\\n]++|\\.)*+"?|([\[{])|([\]}])""")
_IN_MEMORY = 1 << 26


def read(source: Source, gazetteer: Gazetteer, options: ReadOptions) -> ClaimSet:
    """The topological triples and the geometries of an RDF file, from all its graphs."""
    prefixes: dict[str, str] = {}
    with SpooledTemporaryFile(_IN_MEMORY) as text:
        with source.open() as stream:
            blocks = read_blocks(stream, source.label, options.encoding)
            syntax = _syntax(source, (first := next(blocks, "")).lstrip())
            for block in _vetted(chain([first], blocks), syntax, source):
                text.write(block.encode())

        def quads(predicates: Collection[NamedNode]) -> Iterator[Quad]:
            wanted = frozenset(predicates)
            text.seek(0)
            try:
                parser = parse(text, syntax, base_iri=file_iri(source.key))
                yield from (quad for quad in parser if quad.predicate in wanted)
            except SyntaxError as error:
                cause = f"not valid {syntax.name}: {error.msg[:300]}"
                raise InputError(cause, source.label, error.lineno) from None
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


def _vetted(blocks: Iterator[str], syntax: RdfFormat, source: Source) -> Iterator[str]:
    """The text, unless it would exhaust the parser's memory or its stack."""
    if syntax == RdfFormat.RDF_XML:
        yield _xml("".join(blocks), source)
        return
    depth = 0
    for block in blocks:
        for token in _JSON_TOKEN.finditer(block) if syntax == RdfFormat.JSON_LD else ():
            depth += bool(token[1]) - bool(token[2])
            _DEPTH.check(depth, source.label)
        yield block


def _xml(text: str, source: Source) -> str:
    if risky := _RISKY_ENTITY.search(text):
        line = text.count("\n", 0, risky.start()) + 1
        raise InputError("an XML entity may only abbreviate a short, plain text", source.label, line)
    return re.sub(r"\A(\s*)<\?xml[^>]*\?>", r"\1", text)  # It is decoded, whatever encoding it declares.
