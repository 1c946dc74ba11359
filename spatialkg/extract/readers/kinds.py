"""The kinds of input file."""

from enum import StrEnum

__all__ = ["EXTENSIONS", "STRUCTURED", "Kind"]


class Kind(StrEnum):
    """What a file holds."""

    TEXT = "text"
    MARKDOWN = "markdown"
    HTML = "html"
    JSONL = "jsonl"
    JSON = "json"
    CSV = "csv"
    MAIL = "eml"
    SPATIALML = "spatialml"
    TEI = "tei"
    ISOSPACE = "isospace"
    CONLLU = "conllu"
    PDF = "pdf"
    WORD = "docx"
    RDF = "rdf"
    GEOJSON = "geojson"
    LAYERS = "layers"
    CLAIMS = "claims"


STRUCTURED = frozenset({Kind.RDF, Kind.GEOJSON, Kind.LAYERS, Kind.CLAIMS})
"""The kinds that hold claims and no text."""

EXTENSIONS = {
    f".{extension}": kind
    for kind, extensions in {
        Kind.TEXT: "txt text",
        Kind.MARKDOWN: "md markdown",
        Kind.HTML: "html htm xhtml",
        Kind.JSONL: "jsonl ndjson",
        Kind.JSON: "json",
        Kind.CSV: "csv tsv tab xlsx xlsm xls ods",
        Kind.MAIL: "eml",
        Kind.SPATIALML: "xml spatialml sml",
        Kind.TEI: "tei",
        Kind.CONLLU: "conllu",
        Kind.PDF: "pdf",
        Kind.WORD: "docx",
        Kind.RDF: "ttl turtle nt nq trig n3 rdf owl jsonld",
        Kind.GEOJSON: "geojson",
        Kind.LAYERS: "shp gpkg",
    }.items()
    for extension in extensions.split()
}
"""The kind that each extension suggests. The content settles .json, .xml, .txt and tables."""
