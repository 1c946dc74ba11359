"""Documents written with their places in brackets."""

import re

from spatialkg.extract.annotation import Document, Place, Span


def marked(text):
    """The document and the places of a text such as "[Bangor], [Maine]"."""
    plain = re.sub(r"[][]", "", text)
    brackets = enumerate(re.finditer(r"\[.*?]", text, re.DOTALL))
    places = [Place(Span.of(plain, each.start() - 2 * at, each.end() - 2 * at - 2)) for at, each in brackets]
    return Document("test", plain), places
