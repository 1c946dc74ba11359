"""Digests of what a document says, by which it is recognised under another name or after an edit."""

import re

from spatialkg.extract.annotation import Annotation, Document
from spatialkg.kg.claims.claimset import ClaimSet
from spatialkg.kg.claims.patches import squeezed
from spatialkg.kg.identifiers import folded, number

__all__ = ["passages_of"]

_BREAK = re.compile(r"(?<=[.!?])\s|(?<=[。！？])|\n")


def passages_of(item: Document | Annotation | ClaimSet) -> frozenset[int]:
    """A digest for each rough sentence of a text; or for each shape, and each pair related in any way.

    >>> passages_of(Document("a", "One. Two.")) == passages_of(Document("b", "Two.\\r\\n\\r\\nOne."))
    True
    """
    if isinstance(item, ClaimSet):
        stated = (each for each in item.assertions if not each.measured)
        pairs = (sorted((folded(each.subject.label), folded(each.object.label))) for each in stated)
        declared = (repr((each.first, each.second)) for each in item.identities)
        parts = [
            *map(repr, pairs),
            *declared,
            *(each.wkt or f"{each.label} {each.lat}" for each in (*item.regions, *item.mapped)),
        ]
    else:
        text = item.document.text if isinstance(item, Annotation) else item.text
        parts = list(map(squeezed, _BREAK.split(text)))
    return frozenset(map(number, filter(None, parts)))
