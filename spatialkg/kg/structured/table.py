"""Tables of subject, relation and object, and tables of names with WKT geometries."""

from dataclasses import replace

from spatialkg.errors import InputError
from spatialkg.extract.readers import ReadOptions, Source
from spatialkg.extract.readers.record_files import missing_text
from spatialkg.files.headers import header_key
from spatialkg.files.tables import Sheet, TableRow, sheets_of, sheets_with
from spatialkg.gazetteer import Gazetteer
from spatialkg.kg.claims.claimset import ClaimSet, Identity, Referent
from spatialkg.kg.structured.features import Feature, Said, claims_of
from spatialkg.kg.structured.naming import name_key
from spatialkg.kg.structured.relations import is_identity, parse_relation, sense_named
from spatialkg.reason import rcc

__all__ = ["read"]

_TRIPLE = ("subject", "relation", "object")
_CLAIM_COLUMNS = {
    "subject": (
        "source",
        "from",
        "place",
        "region",
        "first",
        "place 1",
        "region 1",
        "place a",
        "region a",
        "subj",
    ),
    "relation": ("predicate", "link type", "rcc8", "rcc5", "relationship", "property", "link", "rel", "type"),
    "object": ("target", "to", "destination", "second", "place 2", "region 2", "place b", "region b", "obj"),
    "confidence": ("probability",),
    "subject_document": (),
    "object_document": (),
}
_SHAPE_COLUMNS = {
    "name": ("label", "place", "region", "id"),
    "id": (),
    "wkt": ("geometry", "geom", "the geom", "polygon"),
}
_WHAT_CLAIMS_ARE = "(Claims would need the columns subject, relation and object.)"
_VAGUE_RELATIONS = ("type", "link", "property")
"""Headers that other tables have too."""


def read(source: Source, gazetteer: Gazetteer, options: ReadOptions) -> ClaimSet:
    """The claims of a table. One without a header has the columns subject, relation and object."""
    with source.open() as stream:
        columns = _CLAIM_COLUMNS | _SHAPE_COLUMNS
        sheets = sheets_of(stream, columns, source=source.label, encoding=options.encoding)
    drawn = any(sheet.has(["wkt"]) for sheet in sheets) and not any(sheet.has(_TRIPLE) for sheet in sheets)
    with source.open() as stream:
        columns, required = (_SHAPE_COLUMNS, ("name", "wkt")) if drawn else (_CLAIM_COLUMNS, _TRIPLE)
        assumed = () if drawn else _TRIPLE
        sheets = sheets_of(
            stream, columns, required, source=source.label, encoding=options.encoding, headerless=assumed
        )
        fitting = sheets_with(sheets, required) if drawn else list(filter(_states_claims, sheets))
        if sheets and not fitting:
            error = missing_text(source, options)
            raise InputError(f"{error.cause}. {_WHAT_CLAIMS_ARE}", error.source)
        rows = [row for sheet in fitting for row in sheet.rows]
    if drawn:
        return claims_of(source, (), [_feature(row) for row in rows], gazetteer)
    said = [_said(row) for row in rows if not is_identity(row["relation"])]
    places = {name_key(str(name)) for each in said for name in (each.subject, each.object)}
    identities = []
    for row in rows:
        if is_identity(row["relation"]):
            first, second = _names(row)
            identities.append(
                Identity(_referent(row, "subject"), _referent(row, "object"), _quote(row), row.line)
            )
            if any(name_key(name) in places or "://" in name for name in (first, second)):
                said.append(Said(first, rcc.EQ, second, _quote(row), row.line))
    return replace(claims_of(source, said, (), gazetteer), identities=tuple(identities))


def _states_claims(sheet: Sheet) -> bool:
    """Whether its header plainly says so, or a good part of its first rows name a relation."""
    header = sheet.header
    position = header.positions["relation"]
    if header.line and header_key(header.names[position]) not in _VAGUE_RELATIONS:
        return True
    cells = [row.cells[position].strip() for row in sheet.sample if position < len(row.cells)]
    return bool(cells) and 3 * sum(map(_is_relation, cells)) >= len(cells)


def _is_relation(cell: str) -> bool:
    try:
        return is_identity(cell) or bool(len(cell) < 200 and parse_relation(cell))
    except InputError:
        return False


def _feature(row: TableRow) -> Feature:
    from spatialkg.geometry.shapes import shape_of_wkt

    wkt = row["wkt"]
    try:
        return Feature(tuple(name for name in (row["name"], row["id"]) if name), shape_of_wkt(wkt))
    except InputError as error:
        raise row.error(error.cause) from None


def _names(row: TableRow) -> tuple[str, str]:
    if missing := [field for field in _TRIPLE if not row[field]]:
        raise row.error(f"the {missing[0]} is empty: a table of claims has subject, relation and object")
    return row["subject"], row["object"]


def _quote(row: TableRow) -> str:
    return " ".join(row[field] for field in _TRIPLE)


def _said(row: TableRow) -> Said:
    subject, target = _names(row)
    confidence = row.number("confidence")
    if confidence is not None and not 0 <= confidence <= 1:
        raise row.error(f"confidence must be between 0 and 1, not {row['confidence']}")
    try:
        relations = parse_relation(row["relation"])
    except InputError as error:
        hint = "; a header must name the columns subject, relation and object" if row.line == 1 else ""
        raise row.error(error.cause + hint) from None
    confidence = 1.0 if confidence is None else confidence
    return Said(subject, relations, target, _quote(row), row.line, confidence, sense_named(row["relation"]))


def _referent(row: TableRow, field: str) -> Referent:
    if "://" in row[field]:
        return Referent(iri=row[field].strip("<>"))
    return Referent(name=row[field], document=row[f"{field}_document"] or None)
