"""The kinds of input file."""

from enum import StrEnum

__all__ = ["EXTENSIONS", "STRUCTURED", "FileKind"]


class FileKind(StrEnum):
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


STRUCTURED = frozenset({FileKind.RDF, FileKind.GEOJSON, FileKind.LAYERS, FileKind.CLAIMS})
"""The kinds that hold claims and no text."""

EXTENSIONS = {
    f".{extension}": kind
    for kind, extensions in {
        FileKind.TEXT: "txt text",
        FileKind.MARKDOWN: "md markdown",
        FileKind.HTML: "html htm xhtml",
        FileKind.JSONL: "jsonl ndjson",
        FileKind.JSON: "json",
        FileKind.CSV: "csv tsv tab xlsx xlsm xls ods",
        FileKind.MAIL: "eml",
        FileKind.SPATIALML: "xml spatialml sml",
        FileKind.TEI: "tei",
        FileKind.CONLLU: "conllu",
        FileKind.PDF: "pdf",
        FileKind.WORD: "docx",
        FileKind.RDF: "ttl turtle nt nq trig n3 rdf owl jsonld",
        FileKind.GEOJSON: "geojson",
        FileKind.LAYERS: "shp gpkg",
    }.items()
    for extension in extensions.split()
}
"""The kind that each extension suggests. The content settles .json, .xml, .txt and tables."""
