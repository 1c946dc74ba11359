"""The generic words of English place names: "Street", "North", "County"."""

import re

from spatialkg.extract.annotation import Span
from spatialkg.extract.lang import en
from spatialkg.gazetteer import Gazetteer, Kind
from spatialkg.gazetteer.spelling import HEADS, fold

__all__ = ["NOUNS", "full_name", "is_generic_name", "is_local_name", "names_any_part"]

_CUES = en.table("cues")
NOUNS = HEADS | {noun: frozenset(map(Kind, kinds)) for noun, kinds in _CUES["nouns"].items()}
"""The nouns that say what a place is, with the kinds of entry that each fits."""

_LOCAL = frozenset(_CUES["local"])
_GENERIC = _LOCAL.union(_CUES["parts"], _CUES["openers"], NOUNS)
_PLURALS: dict[str, str] = _CUES["plurals"]
_NAME = r"[A-Z][\w.'’-]*(?: [A-Z][\w.'’-]*){0,2}"
_SHARED_NOUN = re.compile(rf"(?:, {_NAME}){{0,8}}(?:,? and {_NAME})? (?i:({'|'.join(_PLURALS)}))\b")


def is_local_name(name: str) -> bool:
    """Whether a name has a word such as "Street", "Hospital" or "Creek"."""
    return any(word.lower().rstrip(".") in _LOCAL for word in name.split())


def is_generic_name(name: str) -> bool:
    """Whether a name has only words such as "Western", "North Shore" or "City Hall"."""
    return all(word in _GENERIC for word in name.lower().split())


def names_any_part(gazetteer: Gazetteer, name: str) -> bool:
    """Whether any place has a part of this name, as of "Far North", but not of "Northern Territory"."""
    if not is_generic_name(name):
        return False
    if is_local_name(name):
        return name.lower().endswith(("district", "region"))
    found = gazetteer.namesakes(name)
    return not (found.kinds and found.dominant and fold(found.dominant.name) == fold(name))


def full_name(text: str, span: Span) -> str:
    """A name with the noun that it shares with the others of a list.

    >>> text = "in Erie and Huron counties"
    >>> full_name(text, Span.of(text, 3, 7))
    'Erie county'
    """
    name, shared = " ".join(span.text.split()), _SHARED_NOUN.match(text, span.end)
    listed = shared and (" and " in shared[0] or text.endswith(" and ", 0, span.start))
    return f"{name} {_PLURALS[shared[1].lower()]}" if shared and listed else name
