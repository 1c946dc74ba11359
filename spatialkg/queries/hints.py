"""Why a query may find nothing: the mistakes that its terms and constants show, without running it."""

import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from functools import cache
from importlib.resources import files
from itertools import islice, takewhile

from pyoxigraph import Literal, NamedNode, RdfFormat, Store, parse

from spatialkg.errors import InputError
from spatialkg.kg.snapshot import Snapshot
from spatialkg.ontology.terms import GEOF, OWL, QUERY_PREFIXES, RDF, RDFS, SKG, SKOS, UNIT, UOM, XSD
from spatialkg.queries.formats import abbreviated
from spatialkg.queries.geosparql.units_of_measure import DEGREES, SQUARE_METRES
from spatialkg.queries.geosparql.vocabulary import DERIVED_TERMS, GEOMETRY_DATATYPES
from spatialkg.queries.sparql.tree import Node, Pattern, Select, Values, Words, is_variable, terms, walk

__all__ = ["hints", "nearest_term"]

_MOST = 5
_MOST_CONSTANTS = 100
"""Of each kind, so many are looked into."""
_COMPARISONS = frozenset({"=", "!=", "<", "<=", ">", ">="})
_VOCABULARIES = tuple(
    f"<{iri}"
    for prefix, iri in QUERY_PREFIXES.items()
    if prefix not in ("xsd", "geof", "uom", "unit", "column")
)
_WKT = re.compile(r"\s*(<[^>]*>\s*)?(MULTI)?(POINT|LINESTRING|POLYGON|GEOMETRYCOLLECTION)[\sZM]*\(", re.I)
_NUMBERS = (XSD.integer, XSD.decimal, XSD.double, XSD.float, XSD.int, XSD.long)


def hints(select: Select, store: Store, snapshot: Snapshot) -> tuple[str, ...]:
    """Notices about misspelt terms, labels that nothing has, and constants of the wrong datatype."""
    nodes = walk(select)
    cells = (cell for node in nodes if isinstance(node, Values) for row in node.rows for cell in row)
    words = sorted(terms(select).union(islice(cells, _MOST_CONSTANTS)))
    found = [
        *_unknown_terms(words, store),
        *_misplaced_terms(nodes),
        *_unfit_constants(nodes, store, snapshot),
    ]
    if any(word.startswith(f"<{GEOF.iri}") for word in words):
        found += *_unfit_geometry(words), *_places_as_geometries(nodes)
    return tuple(dict.fromkeys(found))[:_MOST]


def nearest_term(iri: str, known: Iterable[str]) -> str:
    """The end of a message that suggests the known term which is most like this one, if any is."""

    def local(term: str) -> str:
        return abbreviated(term).partition(":")[2].lower().removeprefix("sf")

    # Where two vocabularies have a name, the term's own wins.
    ordered = sorted(known, key=lambda term: (abbreviated(term)[:4] == abbreviated(iri)[:4], term))
    by_name = {local(term): term for term in ordered}
    nearest = get_close_matches(local(iri), by_name, 1, 0.7)
    return f"; did you mean {abbreviated(by_name[nearest[0]])}?" if nearest else ""


def _holds(store: Store, predicate: NamedNode | None, value: NamedNode | Literal | None) -> bool:
    return next(store.quads_for_pattern(None, predicate, value), None) is not None


@cache
def _ontology() -> frozenset[str]:
    turtle = (files("spatialkg.ontology") / "spatialkg.ttl").read_bytes()
    nodes = (quad.subject for quad in parse(turtle, RdfFormat.TURTLE))
    declared = (node.value for node in nodes if isinstance(node, NamedNode))
    used = (RDF.type, RDFS.label, OWL.sameAs, SKG.relation)
    return frozenset({*declared, *(term.value for term in used), *(term[1:-1] for term in DERIVED_TERMS)})


def _unknown_terms(words: list[str], store: Store) -> Iterator[str]:
    for word in islice((word for word in words if word.startswith(_VOCABULARIES)), _MOST_CONSTANTS):
        if (term := _iri(word)) is None:
            continue
        is_used = term in GEOMETRY_DATATYPES or _holds(store, term, None) or _holds(store, None, term)
        if is_used or term.value in _ontology():
            continue
        suggestion = nearest_term(term.value, _ontology())
        if term.value.startswith(SKG.iri):
            yield f"{abbreviated(term.value)} is not in the ontology{suggestion}"
        else:
            yield f"the graph never uses {abbreviated(term.value)}{suggestion}"


def _misplaced_terms(nodes: list[Node]) -> Iterator[str]:
    """A class and a property can differ by a capital alone, as skg:Place and skg:place do."""
    for pattern in (node for node in nodes if isinstance(node, Pattern)):
        is_class = pattern.predicate == str(RDF.type)
        term = pattern.object if is_class else str(pattern.predicate)
        name = term.removeprefix(f"<{SKG.iri}")[:-1]
        if term.startswith(f"<{SKG.iri}") and name and name[0].isupper() != is_class:
            twin = name[0].swapcase() + name[1:]
            if SKG.iri + twin in _ontology():
                yield f"skg:{name} is not a {'class' if is_class else 'property'}; did you mean skg:{twin}?"


def _iri(word: str) -> NamedNode | None:
    try:
        return NamedNode(word[1:-1])
    except ValueError:  # The engine reports it.
        return None


def _literal(word: str) -> Literal | None:
    if word[0] not in "\"'+-.0123456789":
        return None
    try:
        term = next(parse(f"<urn:s> <urn:p> {word} .", RdfFormat.TURTLE)).object
    except SyntaxError:
        return None
    return term if isinstance(term, Literal) else None


def _compared(nodes: list[Node]) -> Iterator[tuple[str, Literal, bool]]:
    """Each property with a constant that its values are compared to, and whether they must equal it."""
    patterns = [
        (n.predicate, n.object) for n in nodes if isinstance(n, Pattern) and str(n.predicate)[0] == "<"
    ]
    properties = {value: name for name, value in patterns if is_variable(value) and isinstance(name, str)}
    for name, value in patterns:
        if isinstance(name, str) and (literal := _literal(value)) is not None:
            yield name, literal, True
    for parts in (node.parts for node in nodes if isinstance(node, Words)):
        words = _with_casts_made([str(part) for part in parts])
        for left, operator, right in zip(words, words[1:], words[2:], strict=False):
            for variable, constant in ((left, right), (right, left)) if operator in _COMPARISONS else ():
                if variable in properties and (literal := _literal(constant)) is not None:
                    yield properties[variable], literal, operator == "="


def _with_casts_made(words: list[str]) -> list[str]:
    """The words of an expression, with each cast of a string, such as xsd:date("..."), as a literal."""
    made: list[str] = []
    for word in words:
        made.append(word)
        match made[-4:]:
            case [cast, "(", text, ")"] if cast.startswith(f"<{XSD.iri}") and text[0] in "\"'":
                made[-4:] = [f"{text}^^{cast}"]
    return made


def _unfit_constants(nodes: list[Node], store: Store, snapshot: Snapshot) -> Iterator[str]:
    for name, literal, is_equated in islice(_compared(nodes), _MOST_CONSTANTS):
        if (predicate := _iri(name)) is None:
            continue
        sample = next(store.quads_for_pattern(None, predicate, None), None)
        if sample is None or _holds(store, predicate, literal):
            continue
        shown, value = abbreviated(predicate.value), sample.object
        if not isinstance(value, Literal):
            example = abbreviated(value.value) if isinstance(value, NamedNode) else value
            yield f"{_written(literal)} is a literal, but the values of {shown} are IRIs, such as {example}"
        elif value.datatype != literal.datatype and not {value.datatype, literal.datatype} <= {*_NUMBERS}:
            yield f"{_written(literal)} does not compare with {shown}'s values, such as {_written(value)}"
        elif predicate == RDFS.label and is_equated:
            yield f"nothing has the label {_written(literal)}{_other_name(literal.value, store, snapshot)}"
        elif is_equated and (
            twins := [t for t in _spellings(literal.value) if _holds(store, predicate, Literal(t))]
        ):
            yield f"no {shown} is {_written(literal)}; it is written {Literal(twins[0])}"


def _spellings(text: str) -> list[str]:
    return [each for each in (text.strip(), text.title(), text.lower(), text.upper()) if each != text]


def _written(literal: Literal) -> str:
    text = str(Literal(literal.value[:60], language=literal.language))
    is_plain = literal.language or literal.datatype == XSD.string
    return text if is_plain else f"{text}^^{abbreviated(literal.datatype.value)}"


def _other_name(name: str, store: Store, snapshot: Snapshot) -> str:
    """The end of a message that gives the label of what goes by a name."""
    for how, things in _things_named(name, store, snapshot):
        for thing in things:
            for quad in store.quads_for_pattern(thing, RDFS.label, None):
                return f"; it is {how} {quad.object}"
    return ""


def _things_named(name: str, store: Store, snapshot: Snapshot) -> Iterator[tuple[str, list[NamedNode]]]:
    def having(predicate: NamedNode, texts: Iterable[str]) -> list[NamedNode]:
        quads = (quad for text in texts for quad in store.quads_for_pattern(None, predicate, Literal(text)))
        return [quad.subject for quad in islice(quads, 1) if isinstance(quad.subject, NamedNode)]

    yield "a skos:altLabel of", having(SKOS.altLabel, [name])
    yield "written", having(RDFS.label, _spellings(name))

    from spatialkg.gazetteer.agreement import places_meant
    from spatialkg.kg.presence.short_names import search_keys

    yield "short for", having(SKOS.hiddenLabel, search_keys(name))
    try:
        entries = places_meant(snapshot.gazetteer, name)
    except InputError:  # A gazetteer of the store has gone, which must not cost a query its answer.
        return
    yield "another name of", [NamedNode(entry.iri) for entry in entries]


def _places_as_geometries(nodes: list[Node]) -> Iterator[str]:
    """The subject of a pattern is never a literal."""
    subjects = {node.subject for node in nodes if isinstance(node, Pattern)}
    for words in (list(map(str, node.parts)) for node in nodes if isinstance(node, Words)):
        for start in (index for index, word in enumerate(words) if word.startswith(f"<{GEOF.iri}")):
            arguments = takewhile(lambda word: word not in ("(", ")"), words[start + 2 : start + 5])
            for name in sorted(subjects.intersection(filter(is_variable, arguments))):
                yield f"geof: functions take geometry literals, not {name}: use its geo:hasGeometry/geo:asWKT"


def _unfit_geometry(words: list[str]) -> Iterator[str]:
    from spatialkg.queries.geosparql.literals import drawing_of

    for word in words:
        if word.startswith((f"<{UOM.iri}", f"<{UNIT.iri}")) and word[1:-1] not in {*SQUARE_METRES, *DEGREES}:
            yield f"{abbreviated(word[1:-1])} is not a known unit{nearest_term(word[1:-1], SQUARE_METRES)}"
    for literal in islice((each for each in map(_literal, words) if each is not None), _MOST_CONSTANTS):
        if literal.datatype in GEOMETRY_DATATYPES or _WKT.match(literal.value):
            try:
                geometry = drawing_of(literal).geometry
            except InputError as error:
                yield f"{_written(literal)} is {error}"
                continue
            if literal.datatype == XSD.string:
                yield f"{_written(literal)} lacks its datatype, and is read as if it had ^^geo:wktLiteral"
            if max(-geometry.bounds[1], geometry.bounds[3]) > 90:
                yield f"{_written(literal)} has a latitude past 90: by default, longitude comes first"
