"""Place mentions: names, nominals, their SpatialML attributes, and which of them are one place."""
