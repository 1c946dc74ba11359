"""Chooses the format of an answer from an Accept header (RFC 9110, section 12.5.1)."""

from collections.abc import Mapping

from spatialkg.queries.formats import GRAPH_FORMATS, RESULT_FORMATS

__all__ = ["GRAPH_TYPES", "RESULT_TYPES", "SOLUTION_TYPES", "negotiate"]

_GENERIC = {"application/json": "json", "application/xml": "xml"}
RESULT_TYPES = {f.media_type.partition(";")[0]: name for name, f in RESULT_FORMATS.items()} | _GENERIC
"""The format for each media type in which SELECT and ASK are answered. The first is the default."""
SOLUTION_TYPES = RESULT_TYPES | {"application/geo+json": "geojson"}
"""The same for SELECT alone."""
GRAPH_TYPES = {f.media_type.partition(";")[0]: name for name, f in GRAPH_FORMATS.items()} | _GENERIC
"""The same for CONSTRUCT and DESCRIBE."""


def negotiate(accept: str, offered: Mapping[str, str]) -> str | None:
    """The offered media type that the client likes best, if it takes any.

    >>> negotiate("text/*;q=0.5, text/csv;q=0.1, application/json;q=0.2", RESULT_TYPES)
    'text/tab-separated-values'
    """
    weights: dict[str, tuple[float, int]] = {}
    for position, entry in enumerate((accept.strip() or "*/*").lower().split(",")):
        kind, *parameters = (part.strip() for part in entry.split(";"))
        try:
            weight = next((float(p[2:]) for p in parameters if p.startswith("q=")), 1.0)
        except ValueError:
            continue
        weights.setdefault(kind, (weight, -position))

    def liking(media_type: str) -> tuple[float, int, int]:
        for vagueness, kind in enumerate((media_type, media_type.partition("/")[0] + "/*", "*/*")):
            if kind in weights:
                return weights[kind][0], -vagueness, weights[kind][1]
        return 0, 0, 0

    best = max(offered, key=liking)
    return best if liking(best)[0] > 0 else None
