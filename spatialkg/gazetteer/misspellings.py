"""The well-known names that an unknown one may be a slip for."""

from collections.abc import Iterator
from string import ascii_lowercase

from spatialkg.gazetteer.entry import NameKind
from spatialkg.gazetteer.lookup import Gazetteer
from spatialkg.gazetteer.namesakes import WELL_KNOWN
from spatialkg.gazetteer.spelling import fold

__all__ = ["suggestions"]

_SHORTEST, _LONGEST = 4, 30
_MOST = 3


def suggestions(gazetteer: Gazetteer, name: str) -> tuple[str, ...]:
    """The names of well-known places that are one slip of the keyboard from ``name``, the best known first.

    >>> suggestions(Gazetteer(), "Keyna")
    ('Kenya',)
    """
    key = fold(name)
    if not _SHORTEST <= len(key) <= _LONGEST or gazetteer.namesakes(name).well_known:
        return ()
    near = (gazetteer.lookup(other)[:1] for other in set(_slips(key)) if gazetteer.has_name(other))
    known = [
        best
        for (best,) in filter(None, near)
        if best.kind is NameKind.PRIMARY and best.prominence >= WELL_KNOWN
    ]
    known.sort(key=lambda each: (-each.prominence, each.entry.name))
    return tuple(dict.fromkeys(each.entry.name for each in known))[:_MOST]


def _slips(key: str) -> Iterator[str]:
    """Every key with one letter dropped, moved, changed or added."""
    for head, tail in ((key[:at], key[at:]) for at in range(len(key) + 1)):
        yield head + tail[1:]
        yield head + tail[1:2] + tail[:1] + tail[2:]
        for letter in ascii_lowercase:
            yield head + letter + tail[1:]
            yield head + letter + tail
