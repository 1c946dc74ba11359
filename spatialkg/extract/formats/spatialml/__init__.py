"""SpatialML 3.0, read and written without loss.

What the scheme has no place for is kept in the namespace ``https://w3id.org/spatialkg#``, in attributes
and empty elements, so that other tools see the same text and markup.
"""

from pathlib import Path

from spatialkg.extract.formats.spatialml.reader import from_spatialml, read_documents
from spatialkg.extract.formats.spatialml.serializer import to_spatialml, write

__all__ = ["SCHEMA", "from_spatialml", "read_documents", "to_spatialml", "write"]

SCHEMA = Path(__file__).with_name("spatialml.xsd")
"""The XML Schema of what is read and written."""
