"""Text in; a closed RDF graph of places, their relations and who was where when, out."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from spatialkg.version import __version__

if TYPE_CHECKING:
    from spatialkg.errors import InputError, SpatialKGError
    from spatialkg.extract.annotation import Annotation, Document
    from spatialkg.extract.tagger import Tagger
    from spatialkg.graph import SpatialGraph

__all__ = ["Annotation", "Document", "InputError", "SpatialGraph", "SpatialKGError", "Tagger", "__version__"]


# Imported on first use, so that each command pays only for the layers that it needs.
_MODULES = {
    "Annotation": "extract.annotation",
    "Document": "extract.annotation",
    "InputError": "errors",
    "SpatialGraph": "graph",
    "SpatialKGError": "errors",
    "Tagger": "extract.tagger",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
