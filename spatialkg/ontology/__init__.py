"""The vocabulary: an OWL ontology, SHACL shapes, alignments to other schemes, and typed terms."""

from pathlib import Path

__all__ = ["ALIGNMENTS", "ONTOLOGY", "SHAPES"]

ONTOLOGY = Path(__file__).with_name("spatialkg.ttl")
SHAPES = Path(__file__).with_name("shapes.ttl")
ALIGNMENTS = Path(__file__).with_name("alignments.ttl")
