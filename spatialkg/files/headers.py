"""The names of columns, however they are spelled."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache

__all__ = ["Columns", "header_key", "header_words", "identifier", "listed", "match_columns"]

Columns = Mapping[str, Collection[str]]
"""Each field, with the other headers that may name it, best first."""


def match_columns(names: Iterable[str], columns: Columns) -> dict[str, int]:
    """Each field's position in ``names``, which are compared by their `header_key`.

    >>> match_columns(["Place Name", "Latitude (deg)"], {"name": ["placename"], "lat": ["latitude"]})
    {'name': 0, 'lat': 1}
    """
    keys = [header_key(name[:200]) for name in names]
    positions: dict[str, int] = {}
    for field, spellings in columns.items():
        for key in map(header_key, (field, *spellings)):
            if key and key in keys and keys.index(key) not in positions.values():
                positions[field] = keys.index(key)
                break
    return positions


@lru_cache(1024)
def header_key(name: str) -> str:
    """A header without its letter case, spaces, punctuation and any unit in brackets."""
    name = unicodedata.normalize("NFKC", name[:200]).casefold().strip()
    return re.sub(r"(?<=.)[(\[].*[)\]]|[\W_]", "", name)


def header_words(name: str) -> list[str]:
    """The words of a header, in lower case.

    >>> header_words("eventDate_2")
    ['event', 'date', '2']
    """
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name[:200]).casefold())


def identifier(name: str) -> str:
    """A header as a name that XML and SPARQL can both hold.

    >>> identifier("Deaths (est.)"), identifier("2021 état")
    ('Deaths_est', '_2021_état')
    """
    letters = re.findall("[0-9A-Za-zÀ-ÖØ-öø-\u02ff\u0370-\u037d\u037f-\u1fff\u3041-\ud7ff]+", name)
    return re.sub(r"^(?=\d|$)", "_", "_".join(letters))


def listed(names: Iterable[str], joint: str = ", ") -> str:
    """The first few headers, for a message."""
    return joint.join([repr(name.strip()[:40]) for name in names][:12])
