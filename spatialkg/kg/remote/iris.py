"""IRIs that users give, checked before they go into a query."""

from pyoxigraph import NamedNode

from spatialkg.errors import InputError

__all__ = ["checked_iri"]


def checked_iri(text: str) -> NamedNode:
    """The IRI that ``text`` is. Raises ``InputError`` if it is none."""
    try:
        return NamedNode(text)
    except ValueError as error:
        raise InputError(f"{text!r} is not a valid IRI: {error}") from error
