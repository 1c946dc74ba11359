"""Text in; a closed RDF graph of places, their relations and who was where when, out."""

from typing import TYPE_CHECKING

from spatialkg.lazy import lazy_exports
from spatialkg.version import __version__

if TYPE_CHECKING:
    from spatialkg.errors import InputError, SpatialKGError
    from spatialkg.extract.annotation import Annotation, Document
    from spatialkg.extract.tagger import Tagger
    from spatialkg.graph import SpatialGraph

__all__ = ["Annotation", "Document", "InputError", "SpatialGraph", "SpatialKGError", "Tagger", "__version__"]

# Imported on first use, so that each command pays only for the layers that it needs.
__getattr__ = lazy_exports(
    __name__,
    {
        "errors": ("InputError", "SpatialKGError"),
        "extract.annotation": ("Annotation", "Document"),
        "extract.tagger": ("Tagger",),
        "graph": ("SpatialGraph",),
    },
)
