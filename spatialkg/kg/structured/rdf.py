"""RDF files, in any of the usual syntaxes."""

import json
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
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
_DEPTH = Limit(100, "levels of nesting", "RDF")
_JSON_TOKEN = re.compile(r""""(?:[^"\\\n]++|\\.)*+"?|(?P<opening>[\[{])|(?P<closing>[\]}])""")
_TRIPLE_TERM = re.compile(r"(?P<opening><<\()|(?P<closing>\)>>)")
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
    if syntax in (RdfFormat.RDF_XML, RdfFormat.JSON_LD):
        yield (_xml if syntax == RdfFormat.RDF_XML else _json_ld)("".join(blocks), source)
        return
    depth = 0
    for block in blocks:
        depth = _depth_after(_TRIPLE_TERM.finditer(block), depth, source)
        yield block


def _depth_after(tokens: Iterator[re.Match[str]], depth: int, source: Source) -> int:
    for token in tokens:
        depth += bool(token["opening"]) - bool(token["closing"])
        _DEPTH.check(depth, source.label)
    return depth


def _json_ld(text: str, source: Source) -> str:
    def checked(members: dict[str, object]) -> object:
        """A term that is defined by way of another nests too. An object gives way to its IRI."""
        for start in members if len(members) > _DEPTH.maximum else ():
            chain_of_terms = {term := start}
            while isinstance(iri := members[term], str) and (term := iri.partition(":")[0]) in members:
                if term in chain_of_terms:
                    break
                chain_of_terms.add(term)
                _DEPTH.check(len(chain_of_terms), source.label)
        return members.get("@id") or members.get("@reverse") or members.get("@type")

    _depth_after(_JSON_TOKEN.finditer(text), 0, source)
    with suppress(ValueError):  # The RDF parser says what is malformed, and where.
        json.loads(text, object_hook=checked)
    return text


def _xml(text: str, source: Source) -> str:
    if risky := _RISKY_ENTITY.search(text):
        line = text.count("\n", 0, risky.start()) + 1
        raise InputError("an XML entity may only abbreviate a short, plain text", source.label, line)
    return re.sub(r"\A(\s*)<\?xml[^>]*\?>", r"\1", text)  # It is decoded, whatever encoding it declares.
